"""What a fighter did wrong, in words: after a match, and when a button does nothing."""

from typing import Literal, NamedTuple

from playsense.games.arena.actions import Action, Key, Posture
from playsense.games.arena.arena import Arena
from playsense.games.arena.frame import Fighter
from playsense.games.arena.moves import IDLE_MOVES, MOVE_NUMBERS, MOVES, Move
from playsense.matches.lessons import Lesson

_TOO_SOON = "Too soon: you were still in a move, or reeling."
_ENERGY_COMES = "Hitting and being hit both fill the purple bar."

_DEFEND = "Guard or step away as the opponent comes in, and hit back once its attack has missed."
_ATTACK = "Attack as soon as the opponent is in reach, before it can strike or get away."
_SPEND = "Spend your energy. The specials hit hardest, and a full bar does nothing for you."
_CHOOSE = "Suit the attack to the distance: quick ones up close, and long ones from further off."
_MOVE = "Mind the distance. Stay just out of the opponent's reach until you mean to attack."


class Hint(NamedTuple):
    cause: Literal["busy", "airborne", "energy", "motion"]
    words: str


def lesson_of(arena: Arena, side: int, made: str, better: str) -> Lesson:
    """Explain a mistake by what sort of move was made, and what sort was better."""
    own, best = (MOVES[MOVE_NUMBERS[name]] for name in (made, better))
    if not best.button:
        if own.button:
            instead = "guarding" if "GUARD" in better else "holding back"
            return Lesson(f"was an attack when {instead} was safer", _DEFEND)
        if "GUARD" in better:
            return Lesson("left you open to the opponent's attack", _DEFEND)
        return Lesson("left you in a worse place to fight from", _MOVE)
    if not own.button:
        idle = made in IDLE_MOVES
        return Lesson("let an opening go by" if idle else "passed up a chance to hit", _ATTACK)
    if _cost(arena, side, best) > 2 * _cost(arena, side, own):
        return Lesson("kept energy that was better spent", _SPEND)
    return Lesson("was not the best attack from there", _CHOOSE)


def why_no_attack(arena: Arena, before: Fighter, after: Fighter, pressed: int) -> Hint | None:
    """Say why the button that player 1 has just `pressed` began nothing, if it did not."""
    if not before.control:
        ignored = after.action == before.action
        return Hint("busy", _TOO_SOON) if ignored else None
    if not after.control:
        return None
    if not pressed & Key.C:
        return Hint("energy", f"That needs more than your {before.energy} energy. {_ENERGY_COMES}")
    if before.posture == Posture.AIR:
        return Hint("airborne", "That special works only on the ground.")
    if before.energy < (cost := _cost(arena, 0, MOVES[MOVE_NUMBERS[Action.STAND_D_DF_FC.name]])):
        return Hint(
            "energy", f"That needs {cost} energy, and you have {before.energy}. {_ENERGY_COMES}"
        )
    return Hint("motion", "Roll from down to forward before that button.")


def _cost(arena: Arena, side: int, move: Move) -> int:
    return -int(arena.setup["characters"][side]["motions"][move.action]["start_energy"])
