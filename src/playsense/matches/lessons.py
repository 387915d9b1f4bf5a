"""Which of a player's moves were the worst, why, and what to practise.

The portable build compiles the functions over verdicts.
"""

from typing import NamedTuple

import numpy as np

from playsense.compiled import Floats, Ints, Record, Records

MISTAKES_LISTED = 5
NOTICEABLE = 0.2  # a smaller loss of value could be the search's noise
_CLEAR = 0.3  # a position is clearly good or bad from here, where a win is 1 and a loss −1

VERDICT = np.dtype(
    [
        ("better", np.int64),  # the index of the best move
        ("regret", float),
        ("noticeable", bool),
        ("made", np.int64),  # what was proved of the move, as in `Decision.forced`
        ("best", np.int64),
        ("did", float),  # the value of the move
        ("could", float),
        ("fatal", bool),  # it was the last mistake before the game was proven to be lost
    ]
)
"""One of the player's moves, beside the best that they had."""

_WINS = "Before each move, look for one that wins on the spot."
_THREATS = "Before each move, check whether it lets the opponent win with their reply."
_THEIR_TRAPS = "Look two moves ahead for a reply that makes two threats at once, and stop it early."
_OWN_TRAPS = "Look for moves that make two threats at once, as only one can be stopped."
_POSITION = "When nothing is urgent, compare two or three moves by the opponent's best reply."


class Lesson(NamedTuple):
    why: str
    """Words that follow "This move"."""
    practice: str


LESSONS = (
    Lesson("missed a win on the spot", _WINS),
    Lesson("let the opponent win at once", _THREATS),
    Lesson("let the opponent force a win in {} moves", _THEIR_TRAPS),
    Lesson("missed a forced win in {} moves", _OWN_TRAPS),
    Lesson("was the last mistake before the game was lost", _POSITION),
    Lesson("gave up a clear advantage", _POSITION),
    Lesson("gave the opponent a clear advantage", _POSITION),
    Lesson("weakened your position", _POSITION),
)
_MISSED_WIN, _LET_WIN, _TRAPPED, _MISSED_TRAP, _FATAL, _GAVE_UP, _GAVE_AWAY, _WEAKENED = range(8)


def judge(
    verdict: Record, quality: Floats, lead: float, forced: Ints, chosen: int, noticeable: float
) -> None:
    better = quality.argmax()
    verdict["better"], verdict["regret"] = better, quality[better] - quality[chosen]
    verdict["noticeable"] = verdict["regret"] > noticeable
    verdict["made"], verdict["best"] = forced[chosen], forced[better]
    verdict["did"], verdict["could"] = lead + quality[chosen], lead + quality[better]


def worst_moves(verdicts: Records, lost: bool) -> Ints:
    """Return the places of the verdicts to list, and mark the fatal one.

    The move that lost a game comes first, however little hope there was before it.
    """
    places, count = np.empty(MISTAKES_LISTED, np.int64), 0
    listed, fatal = np.zeros(len(verdicts), np.bool_), _fatal(verdicts) if lost else -1
    if fatal >= 0:
        verdicts[fatal]["fatal"] = listed[fatal] = True
        places[0], count = fatal, 1
    while count < MISTAKES_LISTED:
        worst = _worst_unlisted(verdicts, listed, True)
        if worst < 0 and lost and not count:
            worst = _worst_unlisted(verdicts, listed, False)
        if worst < 0:
            break
        places[count], listed[worst] = worst, True
        count += 1
    return places[:count]


def _fatal(verdicts: Records) -> int:
    last, proven_lost = -1, False
    for place in range(len(verdicts)):
        proven_lost |= verdicts[place]["made"] < 0
        if verdicts[place]["regret"] > 0 and verdicts[place]["best"] >= 0:
            last = place
    return last if proven_lost else -1


def _worst_unlisted(verdicts: Records, listed: Record, only_noticeable: bool) -> int:
    worst, regret = -1, 0.0
    for place in range(len(verdicts)):
        wanted = not listed[place] and (verdicts[place]["noticeable"] or not only_noticeable)
        if wanted and verdicts[place]["regret"] > regret:
            worst, regret = place, verdicts[place]["regret"]
    return worst


def lesson_of(verdict: Record) -> tuple[int, int]:
    """Return a place in `LESSONS`, and the number for its `{}`. The game has no running score."""
    made, best = verdict["made"], verdict["best"]
    if best == 1:
        return _MISSED_WIN, 0
    if made < 0:
        return _LET_WIN if made == -2 else _TRAPPED, -made // 2
    if best > 0 and not made:
        return _MISSED_TRAP, (best + 1) // 2
    if verdict["fatal"]:
        return _FATAL, 0
    if verdict["could"] > _CLEAR >= verdict["did"]:
        return _GAVE_UP, 0
    return _GAVE_AWAY if verdict["did"] < -_CLEAR <= verdict["could"] else _WEAKENED, 0
