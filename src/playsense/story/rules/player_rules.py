"""How the three simulated players of Vinogradov and Harrison's study choose, compiled."""

import math

from playsense.compiled import (
    Floats,
    Stream,
    inlined,
    kernel,
    random_below,
    random_index,
    random_uniform,
)
from playsense.story.rules.engine import (
    FAMILIAR_TURNS,
    NONE,
    WAIT,
    WorldState,
    WorldTables,
    menu_size,
    quest_step,
)
from playsense.story.rules.parameters import PlayerParameters

EXPLORATION, GOAL, NOVELTY = range(3)


@kernel
def choose_command(
    tables: WorldTables,
    state: WorldState,
    player_type: int,
    parameters: PlayerParameters,
    preferences: Floats,
    weights: Floats,
    stream: Stream,
) -> int:
    """Return the player's command. `weights` is scratch space, with one number for each kind."""
    if player_type == EXPLORATION:
        settles = _weigh_offered(state, preferences, weights) > 0.0
        if not settles or random_uniform(stream) < parameters.wander:
            return _any_of_kind(tables, state, NONE, stream)
    elif player_type == NOVELTY:
        _weigh_novelty(tables, state, preferences, weights)
    kind = random_index(stream, preferences if player_type == GOAL else weights)

    if state.counts[kind] == 0:
        if random_uniform(stream) < parameters.follow_quest:
            return quest_step(tables, state)
        kind = NONE
    elif player_type == NOVELTY:
        return _least_familiar(tables, state, kind)[0]
    return _any_of_kind(tables, state, kind, stream)


@inlined
def _weigh_offered(state: WorldState, preferences: Floats, weights: Floats) -> float:
    total = 0.0
    for kind in range(len(weights)):
        weights[kind] = preferences[kind] if state.counts[kind] else 0.0
        total += weights[kind]
    return total


@inlined
def _weigh_novelty(
    tables: WorldTables, state: WorldState, preferences: Floats, weights: Floats
) -> None:
    """Give novelty as much weight in all as the preferences have."""
    total = 0.0
    for kind in range(len(weights)):
        weights[kind] = 1.0 / (1.0 + _least_familiar(tables, state, kind)[1])
        total += weights[kind]
    for kind in range(len(weights)):
        weights[kind] = preferences[kind] + (weights[kind] / total if total else 0.0)


@inlined
def _least_familiar(tables: WorldTables, state: WorldState, kind: int) -> tuple[int, float]:
    best, least = WAIT, math.inf
    for index in state.menu[: menu_size(state)]:
        command = tables.commands[index]
        if command.kind == kind:
            familiarity = 0.0
            for age in range(FAMILIAR_TURNS):
                if state.recently_used[age] == command.target:
                    familiarity += 1.0 / (age + 1)
            if familiarity < least:
                best, least = index, familiarity
    return best, least


@inlined
def _any_of_kind(tables: WorldTables, state: WorldState, kind: int, stream: Stream) -> int:
    """Draw a command of this kind, or a move for NONE. With none to draw, wait."""
    drawn, seen = WAIT, 0
    for index in state.menu[: menu_size(state)]:
        if tables.commands[index].kind == kind:
            seen += 1
            if random_below(stream, seen) == 0:
                drawn = index
    return drawn
