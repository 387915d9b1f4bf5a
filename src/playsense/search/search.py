"""UCT for every game: from a position to a `Decision`."""

import functools
import time
from collections.abc import Callable

import numpy as np

from playsense.compiled import Stream, random_bits
from playsense.decision import Decision
from playsense.errors import InputError
from playsense.rules import LIVELINESS, MEASURES, TRADE, TRADE_SQUARED, Rules, State
from playsense.search.driver import Workspace, bind, simulate, simulate_bound
from playsense.search.settings import MAX_SIMULATIONS, Budget, Settings
from playsense.search.tree import NODE, UNPROVEN, WALK, plant, value_moves

_MAX_NODES = 2_000_000
_BATCH_SECONDS = 0.0005  # how far a timed search may overrun


class Search:
    """Values every move of a position. It owns its arrays, so each thread needs its own."""

    def __init__(self, rules: Rules, settings: Settings, budget: Budget, stream: Stream) -> None:
        self._rules, self._budget = rules, budget
        most_nodes = 1 + rules.max_moves * min(
            (budget.simulations or MAX_SIMULATIONS) + 1,
            (rules.max_moves + 1) ** min(settings.max_depth - 1, 20),
        )
        walk = np.zeros(1, WALK)
        for name in vars(settings).keys() & set(WALK.names or ()):
            walk[name] = getattr(settings, name)
        calls = rules.calls
        if not settings.sensible_playouts:
            calls = calls._replace(sensible=calls.legal)
        self._space = Workspace(
            nodes=np.empty(min(most_nodes, _MAX_NODES + rules.max_moves), NODE),
            walk=walk,
            stream=stream,
            moves=np.zeros(rules.max_moves, np.int64),
            weights=np.zeros(rules.max_moves),
            totals=np.zeros((rules.max_moves, MEASURES)),
        )
        self._simulate: Callable[..., int] = (
            functools.partial(simulate_bound, bind(calls), self._space)
            if rules.compiled
            else functools.partial(simulate, calls, self._space)
        )

    def decide(self, root: State, scratch: State, mover: int) -> Decision:
        """Search from `root`, which stays as it is. Simulations are played in `scratch`."""
        started, space = time.perf_counter(), self._space
        count = self._rules.calls.legal(root, space.moves)
        if not 0 < count <= len(space.moves):
            raise InputError(f"The rules gave {count} moves in a game that is not over.")
        space.walk["stream"] = random_bits(space.stream)
        space.totals[:count] = 0.0
        plant(space.nodes, space.walk, mover, space.moves[:count], space.weights)
        run = functools.partial(self._simulate, scratch, root, self._rules.horizon)
        if self._budget.seconds is None:
            simulations = run(max(self._budget.simulations or 0, count))
        else:
            simulations = _run_until(run, started + self._budget.seconds, count)
        return self._decision(count, simulations)

    def _decision(self, count: int, simulations: int) -> Decision:
        space = self._space
        values = np.empty(count)
        value_moves(space.nodes, space.walk, values)
        children = space.nodes[1 : count + 1]
        order = np.argsort(children["move"])
        moves, values = children["move"][order].tolist(), values[order]
        if self._rules.keeps_score:
            means = (space.totals[:count] / children["visits"][:, None])[order].T.copy()
            variance = np.maximum(means[TRADE_SQUARED] - means[TRADE] ** 2, 0.0)
            return Decision(
                moves,
                means[TRADE],
                values,
                lead=0.0,
                keeps_score=True,
                spread=np.sqrt(variance),
                liveliness=means[LIVELINESS],
                simulations=simulations,
            )
        forced = (children["ends_in"][order] - UNPROVEN) * np.sign(values).astype(np.int64)
        return Decision.of_values(moves, values, forced, simulations)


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
