"""The compiled rules of any text world: what is on offer, what it does, and the quest's next step.

A world arrives as tables (see `grounding.py`). Its state is a row of whole-number variables, and
each command has tests on them and effects on them.
"""

from typing import NamedTuple

import numpy as np

from playsense.compiled import Ints, Record, Records, Stream, inlined, kernel, random_below

NONE = -1
WAIT = 0  # the command that is always allowed
HERE = 0  # the variable that holds the player's room
NOWHERE, CARRIED, GONE = -1, -2, -3  # an item's place, when it is not a room
ANYWHERE = -4
FAMILIAR_TURNS = 51  # the number of turns for which a used thing stays familiar


def _fields(names: str) -> np.dtype[np.void]:
    return np.dtype([(name, np.int64) for name in names.split()])


# `target` is what the command is aimed at, and `used` what becomes familiar by it.
COMMAND = _fields(
    "kind target used leads_to small_talk first_test end_test first_effect end_effect"
)
TEST = _fields("variable low high wanted")
EFFECT = _fields("variable value only_from")
STEP = _fields("action move")


class WorldTables(NamedTuple):
    """A world's rules. The commands are WAIT, then each room's, then each kind's distractions."""

    commands: Records
    tests: Records
    effects: Records
    room_starts: Ints
    pool_starts: Ints
    stage_tests: Ints  # the test that finishes each stage of the quest, or NONE
    steps: Records  # by stage and room


class WorldState(NamedTuple):
    """One play of a world."""

    variables: Ints
    recently_used: Ints  # the things used on the last turns, latest first
    menu: Ints  # the commands on offer, ended by NONE
    counts: Ints  # how many of them are of each kind
    distractions: Ints  # for each kind, the command of the distraction that is here, or NONE
    stream: Stream


@kernel
def list_commands(tables: WorldTables, state: WorldState) -> None:
    """List the room's own commands in `state.menu`, and count them by kind."""
    for kind in range(len(state.counts)):
        state.counts[kind] = 0
    room = state.variables[HERE]
    size, last_target = 0, NONE
    for index in range(tables.room_starts[room], tables.room_starts[room + 1]):
        command = tables.commands[index]
        has_topic = command.small_talk and command.target == last_target
        if not has_topic and _allowed(tables, state, command):
            state.menu[size] = index
            size += 1
            last_target = command.target
            if command.kind != NONE:
                state.counts[command.kind] += 1
    state.menu[size] = NONE


@kernel
def show_distractions(tables: WorldTables, state: WorldState, ages: Ints) -> None:
    """Add to the menu a distraction of each kind that has an age; one of age 0 is newly drawn."""
    size = menu_size(state)
    for kind in range(len(ages)):
        if ages[kind] == NONE:
            state.distractions[kind] = NONE
            continue
        if ages[kind] == 0:
            first, end = tables.pool_starts[kind], tables.pool_starts[kind + 1]
            state.distractions[kind] = first + random_below(state.stream, end - first)
        state.menu[size] = state.distractions[kind]
        state.counts[kind] += 1
        size += 1
    state.menu[size] = NONE


@kernel
def perform(tables: WorldTables, state: WorldState, index: int) -> bool:
    """Carry out a command, and say whether the quest is now won."""
    command = tables.commands[index]
    for position in range(command.first_effect, command.end_effect):
        effect = tables.effects[position]
        if effect.only_from == ANYWHERE or effect.only_from == state.variables[effect.variable]:
            state.variables[effect.variable] = effect.value
    if command.leads_to != NONE:
        state.variables[HERE] = command.leads_to
    for age in range(FAMILIAR_TURNS - 1, 0, -1):
        state.recently_used[age] = state.recently_used[age - 1]
    state.recently_used[0] = command.used
    stages = len(tables.stage_tests)
    return stages > 0 and _finished(tables, state, stages - 1)


@kernel
def quest_stage(tables: WorldTables, state: WorldState) -> int:
    """Return the first unfinished stage, or NONE."""
    for stage in range(len(tables.stage_tests)):
        if not _finished(tables, state, stage):
            return stage
    return NONE


@kernel
def quest_step(tables: WorldTables, state: WorldState) -> int:
    """Return the stage's action if it is on offer, else the move towards it, else WAIT."""
    stage = quest_stage(tables, state)
    chosen = WAIT
    if stage != NONE:
        step = tables.steps[stage, state.variables[HERE]]
        for index in state.menu[: menu_size(state)]:
            if index == step.action or (index == step.move and chosen == WAIT):
                chosen = index
    return chosen


@kernel
def measure_rest(tables: WorldTables, state: WorldState, rested: Ints) -> None:
    """For each kind, find the most turns, up to FAMILIAR_TURNS, that a thing has gone unused."""
    for kind in range(len(rested)):
        rested[kind] = 0
    for index in state.menu[: menu_size(state)]:
        command = tables.commands[index]
        if command.kind != NONE:
            age = 0
            while age < FAMILIAR_TURNS and state.recently_used[age] != command.target:
                age += 1
            rested[command.kind] = max(rested[command.kind], age)


@inlined
def menu_size(state: WorldState) -> int:
    size = 0
    while state.menu[size] != NONE:
        size += 1
    return size


@inlined
def _allowed(tables: WorldTables, state: WorldState, command: Record) -> bool:
    for position in range(command.first_test, command.end_test):
        if not _passes(tables.tests[position], state):
            return False
    return True


@inlined
def _finished(tables: WorldTables, state: WorldState, stage: int) -> bool:
    test = tables.stage_tests[stage]
    return bool(test != NONE and _passes(tables.tests[test], state))


@inlined
def _passes(test: Record, state: WorldState) -> bool:
    return bool((test.low <= state.variables[test.variable] <= test.high) == test.wanted)
