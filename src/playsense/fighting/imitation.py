"""An imitation bot, built from a fighter's habits, spars with one that moves at random.

How it fares says how sound those habits are, whoever they were shown against.
"""

import numpy as np

from playsense.compiled import Floats, Ints, Stream, kernel
from playsense.games.arena.arena import Arena
from playsense.games.arena.engine import is_over, run_frame, start_round
from playsense.games.arena.fighter import enter
from playsense.games.arena.habits import AIMLESS, chances_from, habitual_action
from playsense.games.arena.records import ROUND, buffer_for, round_in, setup_in

_FRAMES = 150_000  # on each side
_TRICKLE = 0.004  # health a frame, so that a bot that deals or takes none has a ratio


def imitation_score(arena: Arena, habits: Floats, stream: Stream) -> float:
    """Return the log of the health that the bot deals over what it takes, from both sides."""
    chances, losses = np.stack([chances_from(habits), AIMLESS]), np.zeros((2, 2))
    _spar(buffer_for(ROUND), arena.buffer, chances, stream, losses[0])
    _spar(buffer_for(ROUND), arena.buffer, chances[::-1].copy(), stream, losses[1])
    taken, dealt = (losses[0] + losses[1, ::-1]) / _FRAMES + _TRICKLE
    return float(np.log(dealt / taken))


@kernel
def _spar(
    buffer: Ints, setup_buffer: Ints, chances: Floats, stream: Stream, losses: Floats
) -> None:
    scene, setup = round_in(buffer).scene, setup_in(setup_buffer)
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
