"""The super is rare and decides rounds, so the search has to see it coming."""

import numpy as np

from playsense.games.arena.actions import Action
from playsense.games.arena.arena import Arena, Round
from playsense.games.arena.habits import chances_from, learn, no_habits
from playsense.games.arena.records import MAX_ENERGY, SCENE


def chance_of_super(*spells):
    """Each spell is the energy that a standing fighter has, its next action, and how often."""
    arena, counts = Arena(), no_habits()
    before = Round(arena).step(0, 0).buffer
    for energy, action, times in spells:
        before.view(SCENE)["fighters"]["energy"] = energy
        after = before.copy()
        after.view(SCENE)["played"] += 1
        after.view(SCENE)["fighters"]["action"] = action
        for _ in range(times):
            learn(counts, arena.buffer, 0, before, after)
    context = np.unravel_index(counts.argmax(), counts.shape)[:-1]
    return chances_from(counts)[context][Action.STAND_D_DF_FC]


def test_frames_without_the_energy_say_nothing_of_the_super():
    eager = MAX_ENERGY, Action.STAND_D_DF_FC, 3
    assert chance_of_super(eager, (0, Action.STAND, 500)) == chance_of_super(eager) > 0.5


def test_a_fighter_that_hoards_its_energy_is_not_feared():
    assert chance_of_super((MAX_ENERGY, Action.STAND, 100)) < 0.001
