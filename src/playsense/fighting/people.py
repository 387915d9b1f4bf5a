"""Simulated players with a person's hands: each has a way to choose moves and to press keys."""

from collections.abc import Sequence

from playsense.fighting.hands import Hands
from playsense.fighting.scripts import SCRIPTS, SUPER, Always, Script, View
from playsense.games.arena.actions import Posture


def _newcomer(view: View) -> Sequence[str]:
    if view.airborne:
        return ["AIR_A", "AIR_B", "AIR_WAIT"]
    if view.apart > 220:
        return [*["FORWARD_WALK"] * 4, "FOR_JUMP", "STAND_B", "STAND_D_DF_FA"]
    return [*["STAND_A", "STAND_B"] * 3, "STAND_FA", "STAND_FB", "CROUCH_B", "JUMP", "STAND_GUARD"]


def _timid(view: View) -> Sequence[str]:
    if view.apart > 260:
        return ["WAIT", "WAIT", "STAND_GUARD", "FORWARD_WALK"]
    if view.other_attacks or view.apart > 180:
        return ["STAND_GUARD", "CROUCH_GUARD", "BACK_STEP", "BACK_JUMP"]
    return ["STAND_GUARD", "STAND_GUARD", "BACK_STEP", "STAND_A", "STAND_B"]


def _show_off(view: View) -> Sequence[str]:
    if view.airborne:
        return ["AIR_D_DF_FA", "AIR_B"]
    if view.apart > 240:
        return [SUPER, "STAND_D_DF_FA", "STAND_D_DF_FB", "FORWARD_WALK", "DASH"]
    return [SUPER, "STAND_F_D_DFA", "STAND_F_D_DFB", "STAND_D_DB_BA", "STAND_D_DB_BB", "STAND_B"]


def _wanderer(view: View) -> Sequence[str]:
    if view.airborne:
        return ["AIR_WAIT", "AIR_WAIT", "AIR_A"]
    return [*["FORWARD_WALK"] * 4, "BACK_STEP", "JUMP", "FOR_JUMP", "WAIT", "STAND_A", "CROUCH_B"]


def _panicky(view: View) -> Sequence[str]:
    if view.own.hp >= view.other.hp or view.other.posture == Posture.DOWN:
        return ["CROUCH_GUARD", "WAIT", "WAIT", "STAND_FA"]
    return ["STAND_FA", "STAND_FB", "STAND_B", "CROUCH_FA", "FOR_JUMP", "FORWARD_WALK"]


# With no script, the moves are the best of a small search.
PEOPLE: dict[str, tuple[Script | None, Hands]] = {
    "newcomer": (_newcomer, Hands(reaction=8, stroke=3, burst=4, rest=8, fumbling=0.7)),
    "masher": (_newcomer, Hands(stroke=2, mashing=0.8, impatient=True)),
    "tapper": (Always("STAND_B"), Hands(impatient=True)),
    "timid": (_timid, Hands(reaction=12, stroke=3, burst=8, rest=4)),
    "clumsy": (_show_off, Hands(reaction=6, stroke=4, mashing=0.15, fumbling=0.6)),
    "slow": (None, Hands(reaction=10, stroke=2, fumbling=0.2)),
    # No scale is fitted on the rest, and the opponent was not tuned on them.
    "wanderer": (_wanderer, Hands(reaction=15, stroke=4, burst=10, rest=6)),
    "panicky": (_panicky, Hands(reaction=5, stroke=3, mashing=0.3, impatient=True)),
    "shin-kicker": (Always("CROUCH_B"), Hands(stroke=5, burst=6, rest=3, impatient=True)),
    "hopper": (SCRIPTS["air-raid"], Hands(reaction=6, stroke=3, burst=5, rest=8, fumbling=0.5)),
    "distracted": (None, Hands(reaction=3, burst=12, rest=8, fumbling=0.1)),
    "rusty": (SCRIPTS["poke"], Hands(reaction=7, stroke=2, mashing=0.05)),
}
