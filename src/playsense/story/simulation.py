"""Simulated players at play, many times over. Built-in parts never leave compiled code."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import cast

import numpy as np

from playsense.compiled import Floats, Ints, Stream, kernel
from playsense.errors import InputError
from playsense.saving import FilePath
from playsense.story.arguments import derived_seed, shares_by_kind, whole_number
from playsense.story.managers import DEFAULT_MANAGER, Manager, Strategy, Turn, find_manager
from playsense.story.players import CompiledPlayer, Player, PlayerChoice, find_player, new_player
from playsense.story.rules.engine import (
    NONE,
    WorldState,
    WorldTables,
    list_commands,
    perform,
    show_distractions,
)
from playsense.story.rules.manager_rules import ManagerState, begin_turn, count_shares, end_turn
from playsense.story.rules.parameters import PlayerParameters
from playsense.story.rules.player_rules import choose_command
from playsense.story.session import Story
from playsense.story.world import World, load_world

MAX_NUMBERS = 100_000_000  # in the player models of one call


@dataclass(frozen=True)
class Trials:
    """What happened in each trial. One that is won early keeps its last model to the end."""

    kinds: tuple[str, ...]
    models: Floats
    """By trial, turns played (from 0) and kind: the player model."""
    added: Ints
    """By trial and turn: the number of distractions added."""
    used: Ints
    """By trial and turn: 1 if the player used a distraction."""
    lengths: Ints
    """By trial: the number of turns played."""


def simulate(
    world: World | FilePath,
    player: PlayerChoice,
    manager: str | type[Manager] = DEFAULT_MANAGER,
    *,
    preferences: Mapping[str, float],
    shifts: Mapping[int, Mapping[str, float]] | None = None,
    turns: int = 100,
    trials: int = 1,
    lifetime: int = 1,
    model_from: int = 0,
    earlier_actions: Mapping[str, float] | None = None,
    earlier_turns: Sequence[Turn] = (),
    seed: int | None = None,
) -> Trials:
    """Let a simulated player play. `shifts` maps a turn to the preferences from then on."""
    world = load_world(world)
    kinds = world.kinds
    if isinstance(manager, Manager):
        raise InputError("Give the manager's class, so that each trial can start with a new one.")
    turns, trials = whole_number(turns, "Turns", 1), whole_number(trials, "Trials", 1)
    if trials * turns * len(kinds) > MAX_NUMBERS:
        raise InputError(f"Trials × turns × kinds can be at most {MAX_NUMBERS:,}.")
    schedule = _schedule(preferences, shifts or {}, kinds, turns)
    results = Trials(
        kinds,
        models=np.empty((trials, turns + 1, len(kinds))),
        added=np.zeros((trials, turns), np.int64),
        used=np.zeros((trials, turns), np.int64),
        lengths=np.zeros(trials, np.int64),
    )

    for trial in range(trials):
        trial_seed = derived_seed(seed, trial)
        story = Story(
            world,
            manager,
            lifetime=lifetime,
            model_from=model_from,
            earlier_actions=earlier_actions,
            earlier_turns=earlier_turns,
            seed=trial_seed,
        )
        simulated = new_player(player, kinds, seed=trial_seed)
        if runs_compiled(player, manager):
            _run_compiled(story, cast(CompiledPlayer, simulated), schedule, results)
            break
        _run_in_python(story, simulated, schedule, results, trial)

    for models, length in zip(results.models, results.lengths.tolist(), strict=True):
        models[length + 1 :] = models[length]
    return results


def _schedule(
    preferences: Mapping[str, float],
    shifts: Mapping[int, Mapping[str, float]],
    kinds: tuple[str, ...],
    turns: int,
) -> Floats:
    """The player's preferences on each turn."""
    schedule = np.tile(shares_by_kind(preferences, kinds, "The preferences"), (turns, 1))
    for turn in sorted(whole_number(turn, "A shift's turn", 0, turns - 1) for turn in shifts):
        schedule[turn:] = shares_by_kind(shifts[turn], kinds, f"The shift at turn {turn}")
    return schedule


def runs_compiled(player: PlayerChoice, manager: str | type[Manager]) -> bool:
    """Say whether neither of the two needs Python on each turn."""
    compiled_player = find_player(player).choose is CompiledPlayer.choose
    return compiled_player and isinstance(find_manager(manager), Strategy)


def _run_in_python(story: Story, player: Player, schedule: Floats, out: Trials, trial: int) -> None:
    models = [list(story.manager.model().values())]
    for shares in schedule.tolist():
        command = player.choose(story, dict(zip(out.kinds, shares, strict=True)))
        if not story.offers(command):
            raise InputError(
                f"{type(player).__name__}.choose returned {command!r}, which is not one of "
                "story.commands."
            )
        story.play(command)
        models.append(list(story.manager.model().values()))
        if story.over:
            break
    history = story.manager.history
    out.lengths[trial] = len(history)
    out.models[trial, : len(models)] = models
    out.added[trial, : len(history)] = [len(turn.added) for turn in history]
    out.used[trial, : len(history)] = [turn.used_distraction for turn in history]


def _run_compiled(story: Story, player: CompiledPlayer, schedule: Floats, out: Trials) -> None:
    """Run every trial on one story's arrays, putting all but the random streams back each time."""
    tables, state, manager = story.world.tables, story.state, story.manager.state
    changing = (
        state.variables,
        state.recently_used,
        manager.policy,
        manager.ages,
        manager.arms,
        manager.actions,
    )
    starts = [(array.view(np.uint8).data, array.tobytes()) for array in changing]
    weights = np.empty(len(out.kinds))
    for trial, records in enumerate(zip(out.models, out.added, out.used, strict=True)):
        for memory, start in starts:
            memory[:] = start
        out.lengths[trial] = _play(
            tables,
            state,
            manager,
            player.PLAYER_TYPE,
            player.PARAMETERS,
            schedule,
            weights,
            player.stream,
            *records,
        )


@kernel
def _play(
    tables: WorldTables,
    state: WorldState,
    manager: ManagerState,
    player_type: int,
    parameters: PlayerParameters,
    schedule: Floats,
    weights: Floats,
    stream: Stream,
    models: Floats,
    added: Ints,
    used: Ints,
) -> int:
    """Call, turn by turn, the same steps as `Story` does, and return the number of turns."""
    count_shares(manager, models[0])
    for turn in range(len(schedule)):
        list_commands(tables, state)
        begin_turn(manager, state.counts)
        show_distractions(tables, state, manager.ages)
        for age in manager.ages:
            added[turn] += age == 0
        index = choose_command(
            tables, state, player_type, parameters, schedule[turn], weights, stream
        )
        won = perform(tables, state, index)
        command, distraction = tables.commands[index], index >= tables.pool_starts[0]
        end_turn(manager, command.kind, distraction, command.leads_to != NONE)
        used[turn] = distraction
        count_shares(manager, models[turn + 1])
        if won:
            return turn + 1
    return len(schedule)
