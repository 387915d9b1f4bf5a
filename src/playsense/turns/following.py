"""What the opponent makes of its player during a match. The portable build compiles these."""

import math

import numpy as np

from playsense.arrays import picked
from playsense.compiled import Floats, Ints, Record, Records
from playsense.decision import SOUND
from playsense.games.turns import FlatBoard
from playsense.opponents.fallible import note_move, note_oversights
from playsense.opponents.strength import move_chances
from playsense.skill.evidence import Kind

NO_MOVE = -1
SIZING_STRENGTH = 0.0  # a stranger's moves are valued by the usual search
KINDS: tuple[Kind, ...] = ("recorded", "first", "settled")


def side_of_player(board: FlatBoard, player_first: bool) -> int:
    return board.mover if player_first else 1 - board.mover


def watch_move(fallible: Record, counts: Ints, move: int, last_move: int) -> None:
    """Learn what the player overlooked. `last_move` is their own, or `NO_MOVE`."""
    note_oversights(fallible, counts, move == last_move)


def can_size_up(fallible: Record, marks: Ints, chosen: int) -> bool:
    """Whether the player is a stranger, and their move says something of their strength."""
    return bool(fallible["stranger"]) and len(_considered(marks, chosen)) > 1


def size_up(fallibles: Records, quality: Floats, marks: Ints, chosen: int) -> None:
    considered, place = _considered(marks, chosen), 0
    while considered[place] != chosen:
        place += 1
    note_move(fallibles, picked(quality, considered), place, np.empty(len(considered)))


def _considered(marks: Ints, chosen: int) -> Ints:
    """Anyone may block a plain threat, so a sound move is compared only with other sound ones."""
    indexes, count = np.empty(len(marks), np.int64), 0
    for index in range(len(marks)):
        if marks[index] == SOUND or marks[chosen] != SOUND:
            indexes[count] = index
            count += 1
    return indexes[:count]


def players_outlook(values: Floats, can_win: bool, strength: float, players_turn: bool) -> float:
    """Value the position for the player, if the next move is made at the match's strength.

    A beginner who must find the one saving move stands worse than a master would.
    """
    value = 1.0
    if not can_win:
        value = move_chances(values, min(max(strength, 0.0), 1.0), np.empty(len(values)))
    return value if players_turn else -value


def kind_of_match(whole: bool, levelling: float) -> int:
    """Return a place in `KINDS`. `whole` says that the even opponent played it to the end."""
    return (1 if levelling else 2) if whole else 0


def length_signal(board: FlatBoard) -> float:
    return math.log(len(board.moves))
