"""The way to a quest's next room."""

import heapq
from collections import defaultdict

import numpy as np

from playsense.compiled import Ints, Records
from playsense.story.rules.engine import NONE


def moves_towards(goals: list[int], commands: Records, room_starts: Ints) -> dict[int, int]:
    """Map each room from which a goal can be reached to the move that starts the best way.

    The best way has the fewest doors, then the fewest moves, then the exit that is listed first.
    """
    moves = np.flatnonzero(commands["leads_to"] != NONE)
    origins = np.searchsorted(room_starts, moves, side="right") - 1
    rows = commands[moves][["leads_to", "first_test", "end_test"]].tolist()
    arrivals = defaultdict(list)
    for move, origin, (beyond, first, end) in zip(moves.tolist(), origins, rows, strict=True):
        arrivals[beyond].append((move, int(origin), end > first))

    best: dict[int, int] = {}
    waiting = [(0, 0, NONE, goal) for goal in sorted(goals)]
    while waiting:
        doors, length, first_move, room = heapq.heappop(waiting)
        if room not in best:
            best[room] = first_move
            for move, origin, has_door in arrivals[room]:
                heapq.heappush(waiting, (doors + has_door, length + 1, move, origin))
    return best
