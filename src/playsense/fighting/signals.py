"""What an arena round shows of a fighter."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from playsense.compiled import Floats, new_stream
from playsense.decision import Choice
from playsense.fighting.imitation import imitation_score
from playsense.fighting.review import review_rounds
from playsense.games.arena.arena import Arena, Round, result_of
from playsense.games.arena.habits import has_attacked, no_habits
from playsense.games.arena.records import FRAMES_A_SECOND
from playsense.skill.evidence import NO_ATTEMPT, OWN, Evidence, Signals, move_signals, prefixed

_TIME_TO_ATTACK = 10 * FRAMES_A_SECOND  # in less, a player may not have found the keys
_EVEN_SPREAD = 1.0  # health added to the spread of the values, so that a quiet moment says little


def evidence_of_rounds(rounds: Sequence[Round]) -> list[Evidence]:
    """A margin means little without knowing whom it was won against, so each side's signals hold
    the other's too."""
    arena, habits = rounds[0].arena, (no_habits(), no_habits())
    reviews = [review_rounds(rounds, side, habits[1 - side]) for side in (0, 1)]
    frames = sum(len(played.key_log) for played in rounds)
    own = [
        fighter_signals(reviews[side], rounds) | imitation_signals(arena, habits[side], frames)
        for side in (0, 1)
    ]
    margin = float(np.mean([np.subtract(*played.frame.health) for played in rounds])) / arena.hp
    result = result_of(played.result - 0.5 for played in rounds)
    evidence = []
    for side in 0, 1:
        signals = own[side] | prefixed("other_", own[1 - side])
        signals["margin"] = -margin if side else margin
        evidence.append(Evidence(abs(side - result), None, signals, len(reviews[side]), "recorded"))
    return evidence


def fighter_signals(review: Sequence[Choice], rounds: Sequence[Round]) -> Signals:
    if not review:
        return {}
    seconds = sum(len(played.key_log) for played in rounds) / FRAMES_A_SECOND
    pace = {"pace": len(review) / seconds}
    return prefixed(OWN, move_signals(review) | habit_signals(review) | pace)


def imitation_signals(arena: Arena, habits: Floats, frames: int) -> Signals:
    """`habits` are those that a fighter showed in so many frames."""
    signals = {"double": imitation_score(arena, habits, new_stream(0))}
    if frames >= _TIME_TO_ATTACK and not has_attacked(habits):
        signals[NO_ATTEMPT] = 1.0
    return signals


def habit_signals(choices: Sequence[Choice]) -> Signals:
    """Whether a side reads the situation, in a game where the same moves come up again and again.

    `timing` is how much better its moves were than the same moves made at random moments.
    """
    uses = Counter(choice.move for choice in choices)
    timing = 0.0
    for choice in choices:
        quality = choice.decision.quality
        habit = np.array([uses[move] for move in choice.decision.moves])
        usual = habit @ quality / habit.sum()
        timing += (quality[choice.index] - usual) / (quality.std() + _EVEN_SPREAD)
    shares = np.array(list(uses.values())) / len(choices)
    return {"timing": float(timing / len(choices)), "variety": float(-shares @ np.log(shares))}
