"""UCT for every game: from a position to a value for each move."""

import functools
import time
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from playsense.arrays import compiled_as, picked, sorting_order
from playsense.compiled import Floats, Ints, Stream, random_bits
from playsense.decision import Decision
from playsense.rules import LIVELINESS, MEASURES, TRADE, TRADE_SQUARED, Rules, State, count_moves
from playsense.search.driver import Workspace, bind, simulate, simulate_bound
from playsense.search.settings import MAX_SIMULATIONS, Budget, FlatBudget, Settings
from playsense.search.tree import NODE, WALK, plant, value_moves

_MAX_NODES = 2_000_000
_BATCH_SECONDS = 0.0005  # how far a timed search may overrun


class MoveValues(NamedTuple):
    """What a search found. The moves are in ascending order, and the rest is as in `Decision`."""

    moves: Ints
    values: Floats
    forced: Ints
    simulations: int


def new_workspace(
    rules: Rules, settings: Settings, budget: FlatBudget, stream: Stream
) -> Workspace:
    """Each thread needs its own."""
    walks, width = np.zeros(1, WALK), rules.max_moves
    walk = walks[0]
    walk["exploration"], walk["even_share"] = settings.exploration, settings.even_share
    walk["max_depth"], walk["expand_after"] = settings.max_depth, settings.expand_after
    walk["minimax"], walk["fresh_guesses"] = settings.minimax, settings.fresh_guesses
    parents = min(
        (budget.simulations or MAX_SIMULATIONS) + 1.0,
        (width + 1.0) ** min(settings.max_depth - 1, 20),
    )
    return Workspace(
        budget.simulations,
        budget.seconds,
        settings.sensible_playouts,
        np.empty(int(min(1 + width * parents, _MAX_NODES + width)), NODE),
        walks,
        stream,
        np.zeros(width, np.int64),
        np.zeros(width),
        np.zeros((width, MEASURES)),
    )


def search_moves(
    rules: Rules, space: Workspace, root: State, scratch: State, mover: int
) -> MoveValues:
    """Search from `root`, which stays as it is. Simulations are played in `scratch`."""
    count = count_moves(rules.calls.legal(root, space.moves), space.moves)
    space.walk[0]["stream"][0] = random_bits(space.stream)
    plant(space.nodes, space.walk, mover, space.moves[:count], space.weights)
    simulations = _spend(rules, space, root, scratch, count)
    shuffled = space.nodes[1 : count + 1]["move"]
    places, values, forced = sorting_order(shuffled), np.empty(count), np.empty(count, np.int64)
    value_moves(space.nodes, space.walk, places, values, forced)
    return MoveValues(picked(shuffled, places), values, forced, simulations)


def _spend_directly(rules: Rules, space: Workspace, root: State, scratch: State, least: int) -> int:
    return simulate(rules.calls, space, scratch, root, rules.horizon, max(space.simulations, least))


@compiled_as(_spend_directly)
def _spend(rules: Rules, space: Workspace, root: State, scratch: State, least: int) -> int:
    """Run the budget's simulations. Python has a clock, and calls compiled rules by pointer."""
    driver, calls = (
        (simulate_bound, bind(rules.calls)) if rules.compiled else (simulate, rules.calls)
    )
    run = functools.partial(driver, calls, space, scratch, root, rules.horizon)
    if space.seconds:
        return _run_until(run, time.perf_counter() + space.seconds, least)
    return run(max(space.simulations, least))


class Search:
    """Values every move of a game with a running score. Each thread needs its own."""

    def __init__(self, rules: Rules, settings: Settings, budget: Budget, stream: Stream) -> None:
        self._rules, self._space = rules, new_workspace(rules, settings, budget.flat, stream)
        if rules.compiled:
            bind(rules.calls)  # before any call, which would compile a rule to types of its own

    def decide(self, root: State, scratch: State, mover: int) -> Decision:
        space = self._space
        space.totals[:] = 0.0
        found = search_moves(self._rules, space, root, scratch, mover)
        children = space.nodes[1 : len(found.moves) + 1]
        means = space.totals[: len(children)] / children["visits"][:, None]
        means = means[children["move"].argsort()].T.copy()
        variance = np.maximum(means[TRADE_SQUARED] - means[TRADE] ** 2, 0.0)
        return Decision(
            found.moves.tolist(),
            means[TRADE],
            found.values,
            lead=0.0,
            keeps_score=True,
            spread=np.sqrt(variance),
            liveliness=means[LIVELINESS],
            simulations=found.simulations,
        )


def _run_until(run: Callable[[int], int], deadline: float, batch: int) -> int:
    """Run batches that are sized by the speed so far, as rules differ a thousandfold in speed."""
    started, total = time.perf_counter(), 0
    while (done := run(batch)) == batch:
        total += done
        now = time.perf_counter()
        speed = total / max(now - started, 1e-9)
        batch = int(speed * min(_BATCH_SECONDS, deadline - now))
        if now >= deadline:
            return total
        batch = max(batch, 1)
    return total + done
