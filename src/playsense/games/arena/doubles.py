"""Lets a double, built from a fighter's habits, spar with an aimless fighter.

How it fares says how sound those habits are, whoever they were shown against.
"""

import numpy as np

from playsense.compiled import Floats, Ints, Stream, kernel
from playsense.games.arena.arena import Arena
from playsense.games.arena.engine import is_over, run_frame, start_round
from playsense.games.arena.fighter import enter
from playsense.games.arena.habits import AIMLESS, chances_from, habitual_action
from playsense.games.arena.records import ROUND, SETUP, buffer_for

_FRAMES = 250_000


def spar_double(arena: Arena, side: int, habits: Floats, stream: Stream) -> tuple[float, float]:
    """Return the health that the double deals and takes in a round's time, as shares of full."""
    both = (chances_from(habits), AIMLESS)
    chances = np.stack(both[::-1] if side else both)
    losses = np.zeros(2)
    _spar(buffer_for(ROUND), arena.buffer, chances, stream, losses)
    losses *= arena.frames / _FRAMES / arena.hp
    return float(losses[1 - side]), float(losses[side])


@kernel
def _spar(
    buffer: Ints, setup_buffer: Ints, chances: Floats, stream: Stream, losses: Floats
) -> None:
    scene, setup = buffer.view(ROUND)[0].scene, setup_buffer.view(SETUP)[0]
    for frame in range(_FRAMES):
        if scene.played == 0:
            start_round(buffer, setup_buffer)
        for side in range(2):
            if scene.fighters[side].control:
                action = habitual_action(chances[side], scene, setup, side, stream)
                enter(scene.fighters[side], setup.characters[side], action)
        run_frame(scene, setup)
        if is_over(scene, setup) or frame == _FRAMES - 1:
            scene.played = 0
            for side in range(2):
                losses[side] += setup.hp - scene.fighters[side].hp
