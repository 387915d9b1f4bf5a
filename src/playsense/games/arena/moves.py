"""The moves that bots choose among, and the keys that make them."""

from typing import NamedTuple

import numpy as np

from playsense.games.arena.actions import Action, Key


class Move(NamedTuple):
    name: str
    action: Action
    levers: str
    """One digit a frame, in keypad notation. The button goes with the last."""
    button: int = 0
    hold: int = 0
    """Further frames on the last lever. A guard of one frame would stop nothing."""


def _pair(action: Action, levers: str) -> list[Move]:
    heavy = Action(action + 1)
    return [Move(action.name, action, levers, Key.A), Move(heavy.name, heavy, levers, Key.B)]


def _plain(action: Action, levers: str, hold: int = 0) -> Move:
    return Move(action.name, action, levers, hold=hold)


_GROUND = [
    Move("WAIT", Action.STAND, "5", hold=5),
    _plain(Action.STAND_GUARD, "4", 9),
    _plain(Action.CROUCH_GUARD, "1", 9),
    _plain(Action.FORWARD_WALK, "6", 7),
    _plain(Action.DASH, "656", 7),
    _plain(Action.BACK_STEP, "454"),
    _plain(Action.JUMP, "8"),
    _plain(Action.FOR_JUMP, "9"),
    _plain(Action.BACK_JUMP, "7"),
    *_pair(Action.THROW_A, "4"),
    *_pair(Action.STAND_A, "5"),
    *_pair(Action.CROUCH_A, "2"),
    *_pair(Action.STAND_FA, "6"),
    *_pair(Action.CROUCH_FA, "3"),
    *_pair(Action.STAND_D_DF_FA, "236"),
    *_pair(Action.STAND_F_D_DFA, "623"),
    *_pair(Action.STAND_D_DB_BA, "214"),
    Move(Action.STAND_D_DF_FC.name, Action.STAND_D_DF_FC, "236", Key.C),
]
_AIR = [
    Move("AIR_WAIT", Action.AIR, "5", hold=3),
    _plain(Action.AIR_GUARD, "4", 5),
    *_pair(Action.AIR_A, "5"),
    *_pair(Action.AIR_DA, "2"),
    *_pair(Action.AIR_FA, "6"),
    *_pair(Action.AIR_UA, "8"),
    *_pair(Action.AIR_D_DF_FA, "236"),
    *_pair(Action.AIR_F_D_DFA, "623"),
    *_pair(Action.AIR_D_DB_BA, "214"),
]

MOVES = (*_GROUND, *_AIR)
MOVE_NUMBERS = {move.name: number for number, move in enumerate(MOVES)}
FIRST_AIR_MOVE = len(_GROUND)
IDLE_MOVES = frozenset({"WAIT", "STAND_GUARD", "CROUCH_GUARD", "AIR_WAIT", "AIR_GUARD"})


def keys_for(move: Move, facing: int, *, held: bool = True) -> list[int]:
    """Return the keys of each frame of a move."""
    forward, back = (Key.RIGHT, Key.LEFT) if facing > 0 else (Key.LEFT, Key.RIGHT)
    keys = []
    for lever in move.levers + move.levers[-1] * (move.hold if held else 0):
        row, column = divmod(int(lever) - 1, 3)
        keys.append((Key.DOWN, 0, Key.UP)[row] + (back, 0, forward)[column])
    keys[len(move.levers) - 1] += move.button
    return keys


def _key_table() -> np.ndarray[tuple[int, ...], np.dtype[np.int8]]:
    table = np.full((2, len(MOVES), 2, 11), END_OF_KEYS, np.int8)
    for held, number, facing_right in np.ndindex(table.shape[:3]):
        keys = keys_for(MOVES[number], facing_right, held=bool(held))
        table[held, number, facing_right, : len(keys)] = keys
    return table


# The same for compiled code: MOVE_KEYS[held, move, facing right, frame].
END_OF_KEYS = -1
MOVE_KEYS = _key_table()
MOVE_ACTIONS = np.array([move.action for move in MOVES])
