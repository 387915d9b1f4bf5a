"""The arena's scripted styles. Each looks at the delayed frame and lists the moves it likes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from playsense.compiled import Stream, random_below, random_uniform
from playsense.fighting.seats import MoveSeat
from playsense.games.arena.actions import Action, Posture
from playsense.games.arena.arena import Arena
from playsense.games.arena.frame import Fighter, Frame
from playsense.games.arena.moves import FIRST_AIR_MOVE, MOVE_NUMBERS, MOVES, keys_for

SUPER = "STAND_D_DF_FC"
GROUND_MOVES = [move.name for move in MOVES[:FIRST_AIR_MOVE]]
AIR_MOVES = [move.name for move in MOVES[FIRST_AIR_MOVE:]]


@dataclass(frozen=True)
class View:
    own: Fighter
    other: Fighter
    apart: int
    """Between the bodies' centres."""
    under_fire: bool
    """Whether a projectile of the other's is in flight."""

    @property
    def airborne(self) -> bool:
        return self.own.posture == Posture.AIR

    @property
    def other_attacks(self) -> bool:
        return self.other.action >= Action.THROW_A and self.other.action != Action.THROW_SUFFER


Script = Callable[[View], Sequence[str]]


@dataclass(frozen=True)
class Always:
    """The script of one move, over and over."""

    move: str

    def __call__(self, view: View) -> Sequence[str]:
        return [self.move]


def _random(view: View) -> Sequence[str]:
    return AIR_MOVES if view.airborne else GROUND_MOVES


def _one_button(view: View) -> Sequence[str]:
    return ["FORWARD_WALK"] if view.apart > 190 else ["STAND_B"]


def _rush(view: View) -> Sequence[str]:
    if view.apart > 230:
        return ["DASH", "DASH", "FOR_JUMP"]
    if view.airborne:
        return ["AIR_B", "AIR_FB"]
    if view.apart > 150:
        return ["STAND_D_DB_BB", "CROUCH_FB", "STAND_FB", "DASH"]
    return ["STAND_B", "CROUCH_B", "STAND_A", "CROUCH_A", "STAND_F_D_DFB"]


def _zone(view: View) -> Sequence[str]:
    if view.airborne:
        return ["AIR_B", "AIR_D_DF_FB"]
    if view.apart < 160:
        return ["BACK_STEP", "STAND_B", "CROUCH_B", "CROUCH_FB"]
    return [SUPER, "STAND_D_DF_FB", "STAND_D_DF_FA", "STAND_FB", "CROUCH_FB"]


def _guard(view: View) -> Sequence[str]:
    if view.apart > 200 and not view.under_fire:
        return ["FORWARD_WALK", "CROUCH_GUARD"]
    if view.other.posture == Posture.AIR:
        return ["STAND_GUARD", "STAND_GUARD", "CROUCH_FA"]
    if view.other_attacks and view.other.remaining > 20:
        return ["STAND_B", "CROUCH_B"]
    return [*["CROUCH_GUARD"] * 4, "CROUCH_B", "STAND_A"]


def _jump(view: View) -> Sequence[str]:
    if view.airborne:
        return ["AIR_DB", "AIR_B", "AIR_FB"] if view.apart < 260 else ["AIR_WAIT"]
    return ["FOR_JUMP", "FOR_JUMP", "STAND_D_DB_BA", "CROUCH_B"]


def _grapple(view: View) -> Sequence[str]:
    if view.apart > 110:
        return ["DASH", "FORWARD_WALK"]
    return ["THROW_A", "THROW_B", "CROUCH_A", "CROUCH_FA"]


def _sweep(view: View) -> Sequence[str]:
    return ["FORWARD_WALK"] if view.apart > 240 else ["CROUCH_FB", "CROUCH_FB", "CROUCH_B"]


def _counter(view: View) -> Sequence[str]:
    if view.airborne:
        return ["AIR_B"]
    if view.under_fire:
        return ["FOR_JUMP", "CROUCH_GUARD"]
    if view.other.posture == Posture.AIR and view.apart < 220:
        return ["STAND_F_D_DFB", "STAND_F_D_DFA", "CROUCH_FA"]
    if view.apart > 260:
        return [SUPER, "FORWARD_WALK"]
    if view.other_attacks:
        return ["STAND_D_DB_BB", "CROUCH_FB"] if view.other.remaining > 28 else ["STAND_B"]
    return ["STAND_B", "CROUCH_B"] if view.apart < 170 else ["CROUCH_GUARD", "STAND_B"]


def _poke(view: View) -> Sequence[str]:
    if view.airborne:
        return ["AIR_FB"]
    if view.apart < 120:
        return ["BACK_STEP", "CROUCH_A", "STAND_A"]
    return ["FORWARD_WALK"] if view.apart > 200 else ["STAND_B", "CROUCH_B", "STAND_GUARD"]


def _fireball(view: View) -> Sequence[str]:
    if view.own.energy >= 40:
        return [SUPER, "STAND_D_DF_FB"]
    return ["STAND_D_DF_FA", "FORWARD_WALK"] if view.apart > 220 else ["STAND_FA", "CROUCH_B"]


def _slide(view: View) -> Sequence[str]:
    if view.apart > 330:
        return ["DASH"]
    if view.own.energy >= 50:
        return ["STAND_D_DB_BB"]
    return ["CROUCH_B", "STAND_B", "STAND_FB"] if view.apart < 200 else ["FORWARD_WALK"]


def _hit_and_run(view: View) -> Sequence[str]:
    if view.airborne:
        return ["AIR_B", "AIR_GUARD"]
    if view.own.hp > view.other.hp + 20 and view.apart < 250:
        return ["BACK_JUMP", "CROUCH_GUARD", "BACK_STEP", "STAND_B"]
    return ["DASH"] if view.apart > 210 else ["STAND_B", "STAND_FA", "CROUCH_FB"]


def _turtle(view: View) -> Sequence[str]:
    if view.other.posture == Posture.AIR:
        return ["STAND_GUARD", "STAND_F_D_DFA"] if view.apart < 180 else ["STAND_GUARD"]
    if view.apart < 190 and not view.other_attacks:
        return ["CROUCH_B", "CROUCH_GUARD"]
    return ["CROUCH_GUARD"]


def _air_raid(view: View) -> Sequence[str]:
    if not view.airborne:
        return ["FOR_JUMP"] if view.apart > 170 else ["JUMP", "BACK_JUMP", "STAND_B"]
    if view.apart > 240:
        return ["AIR_D_DF_FB", "AIR_FB"]
    return ["AIR_DB", "AIR_D_DB_BB", "AIR_B"]


def _bully(view: View) -> Sequence[str]:
    if view.other.posture == Posture.DOWN or view.apart > 220:
        return ["DASH"]
    if view.own.energy >= 65 and view.apart < 140:
        return ["STAND_F_D_DFB"]
    return ["STAND_FB", "STAND_B", "STAND_B"] if view.apart > 120 else ["STAND_A", "THROW_B"]


def _mirror(view: View) -> Sequence[str]:
    if view.airborne:
        return ["AIR_B"]
    if view.other.action.name in GROUND_MOVES:
        return [view.other.action.name]
    return ["STAND_B", "CROUCH_FB"] if view.apart < 200 else ["FORWARD_WALK"]


SCRIPTS: dict[str, Script] = {
    "random": _random,
    "idle": Always("WAIT"),
    "one-button": _one_button,
    "rush": _rush,
    "zone": _zone,
    "guard": _guard,
    "jump": _jump,
    "grapple": _grapple,
    "sweep": _sweep,
    "counter": _counter,
    "poke": _poke,
    "fireball": _fireball,
    "slide": _slide,
    "hit-and-run": _hit_and_run,
    "turtle": _turtle,
    "air-raid": _air_raid,
    "bully": _bully,
    "mirror": _mirror,
}


class ScriptSeat(MoveSeat):
    """Plays one of the moves that its script likes and that it can pay for, or slips."""

    def __init__(
        self, arena: Arena, side: int, script: Script, *, slips: float, stream: Stream
    ) -> None:
        super().__init__()
        self._side, self._script, self._slips, self._stream = side, script, slips, stream
        energy = arena.setup["characters"][side]["motions"]["start_energy"]
        self._costs = {move.name: -int(energy[move.action]) for move in MOVES}

    def next_keys(self, seen: Frame) -> list[int]:
        own, other = seen.fighter(self._side), seen.fighter(1 - self._side)
        under_fire = any(shot.owner != self._side for shot in seen.projectiles)
        view = View(own, other, abs(own.centre - other.centre), under_fire)
        script = _random if random_uniform(self._stream) < self._slips else self._script
        liked = [name for name in script(view) if self._costs[name] <= own.energy] or ["WAIT"]
        move = MOVES[MOVE_NUMBERS[liked[random_below(self._stream, len(liked))]]]
        # A last frame with no keys lets a repeated button count as a new press.
        release = [0] if move.button else []
        return keys_for(move, 1 if own.centre < other.centre else -1) + release
