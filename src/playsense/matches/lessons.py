"""Why a move of a game without a running score was a mistake, and what to practise."""

from typing import NamedTuple

import numpy as np

from playsense.decision import Choice

_CLEAR = 0.3  # a position is clearly good or bad from here, where a win is 1 and a loss −1

_WINS = "Before each move, look for one that wins on the spot."
_THREATS = "Before each move, check whether it lets the opponent win with their reply."
_THEIR_TRAPS = "Look two moves ahead for a reply that makes two threats at once, and stop it early."
_OWN_TRAPS = "Look for moves that make two threats at once, as only one can be stopped."
_POSITION = "When nothing is urgent, compare two or three moves by the opponent's best reply."


class Lesson(NamedTuple):
    why: str
    """Words that follow "This move"."""
    practice: str


def lesson_of(choice: Choice, *, fatal: bool) -> Lesson:
    """`fatal` says that it was the last mistake before the game was proven to be lost."""
    made, best = proofs(choice)
    if best == 1:
        return Lesson("missed a win on the spot", _WINS)
    if made == -2:
        return Lesson("let the opponent win at once", _THREATS)
    if made < 0:
        return Lesson(f"let the opponent force a win in {-made // 2} moves", _THEIR_TRAPS)
    if best > 0 and not made:
        return Lesson(f"missed a forced win in {(best + 1) // 2} moves", _OWN_TRAPS)
    if fatal:
        return Lesson("was the last mistake before the game was lost", _POSITION)
    could, did = choice.decision.projected[[best_index(choice), choice.index]]
    if could > _CLEAR >= did:
        return Lesson("gave up a clear advantage", _POSITION)
    if did < -_CLEAR <= could:
        return Lesson("gave the opponent a clear advantage", _POSITION)
    return Lesson("weakened your position", _POSITION)


def best_index(choice: Choice) -> int:
    return int(choice.decision.quality.argmax())


def proofs(choice: Choice) -> tuple[int, int]:
    """Return what was proved of the move that was made, and of the best one."""
    forced = np.broadcast_to(choice.decision.forced, len(choice.decision.moves))
    return int(forced[choice.index]), int(forced[best_index(choice)])
