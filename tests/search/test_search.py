import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numba
import numpy as np
import pyspiel
import pytest

import playsense
from playsense.compiled import new_stream
from playsense.games.turns import Board
from playsense.rules import no_shortcut
from playsense.search.settings import PLAIN_UCT, USUAL, Budget
from playsense.turns.evaluators import SearchEvaluator


def decide(game, moves=(), settings=USUAL, seed=1, **budget):
    board = Board(playsense.game(game).rules)
    for move in moves:
        board.play(move)
    budget = Budget(**budget or {"simulations": 3000})
    return SearchEvaluator(board.rules, settings, budget, new_stream(seed)).decide(board)


def values(decision):
    return dict(zip(decision.moves, decision.projected, strict=True))


class PythonConnectFour:
    def __init__(self, state=None):
        self.state = state or pyspiel.load_game("connect_four").new_initial_state()

    def player(self):
        return None if self.state.is_terminal() else self.state.current_player()

    def moves(self):
        return self.state.legal_actions()

    def play(self, move):
        self.state.apply_action(move)

    def score(self):
        return self.state.returns()[0]

    def copy(self):
        return PythonConnectFour(self.state.clone())


class Gamble:
    """Move 0 draws. Move 1 rolls a die that wins nine times in ten."""

    def __init__(self):
        self.played = []

    def player(self):
        return {(): 0, (1,): 2}.get(tuple(self.played))

    def moves(self):
        return [0, 1]

    def chances(self):
        return [1, 9]

    def play(self, move):
        self.played.append(move)

    def score(self):
        return {(0,): 0, (1, 0): -1, (1, 1): 1}[tuple(self.played)]


@pytest.mark.parametrize("game", ["connect-four", "openspiel:connect_four", PythonConnectFour])
def test_every_move_that_fails_to_block_is_valued_as_lost(game):
    worth = values(decide(game, [0, 6, 1, 6, 2], simulations=600))
    assert worth.pop(3) > -0.8
    assert len(worth) == 6 and max(worth.values()) < -0.95


def test_a_win_at_once_is_marked_and_beats_a_slower_one():
    decision = decide("connect-four", [2, 2, 3, 3, 4, 4])
    assert decision.moves[decision.winning] in (1, 5)
    assert values(decision)[1] == 1 > values(decision)[3] > 0.9


def test_noughts_and_crosses_is_solved_and_the_search_stops():
    decision = decide("in-a-row:3,3,3", [0], simulations=1_000_000)
    assert decision.simulations < 1_000_000
    assert {move for move, value in values(decision).items() if value > -0.5} == {4}


def test_compiled_and_python_rules_get_the_very_same_search():
    settings = USUAL._replace(sensible_playouts=False)
    compiled = decide("connect-four", [3, 3], settings, simulations=400)
    python = decide(PythonConnectFour, [3, 3], settings, simulations=400)
    np.testing.assert_allclose(compiled.projected, python.projected, atol=1e-12)


@pytest.mark.parametrize("settings", [USUAL, PLAIN_UCT])
def test_connect_fours_shortcut_changes_no_value(settings):
    plain = playsense.game("connect-four").rules
    plain.calls = plain.calls._replace(shortcut=no_shortcut)
    two_columns = [0, 1] * 3 + [1, 0] * 3
    draw = [left + it for left in (0, 2, 4) for it in two_columns] + [6] * 6
    for played in range(len(draw)):
        found = (
            decide(it, draw[:played], settings, simulations=300) for it in ("connect-four", plain)
        )
        assert values(next(found)) == values(next(found))


def test_chance_is_weighed():
    assert values(decide(Gamble, settings=PLAIN_UCT))[1] == pytest.approx(0.8, abs=0.05)


def test_a_horizon_stops_playouts_and_asks_the_heuristic():
    class Endless(Gamble):
        horizon = 3

        def player(self):
            return len(self.played) % 2

        def score(self):
            return 0.5 if self.played[0] else -0.5

    worth = values(decide(Endless, settings=PLAIN_UCT, simulations=50))
    assert worth == pytest.approx({0: -0.5, 1: 0.5})


def test_a_timed_search_replays_from_its_count_of_simulations():
    timed = decide("connect-four", seconds=0.02)
    again = decide("connect-four", simulations=timed.simulations)
    np.testing.assert_array_equal(timed.trade, again.trade)


def test_threads_give_the_results_of_serial_runs():
    def trades(seed):
        return decide("connect-four", seed=seed).trade.tolist()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(trades, range(8))) == list(map(trades, range(8)))


def test_an_error_in_the_rules_reaches_the_caller():
    class Broken(Gamble):
        def score(self):
            raise ZeroDivisionError("mine")

    @numba.njit
    def apply(state, move):
        if move == 0:
            raise KeyError("also mine")
        return -1

    legal, score = numba.njit(lambda state, out: 1), numba.njit(lambda state: 0)
    with pytest.raises(ZeroDivisionError, match="mine"):
        decide(Broken)
    with pytest.raises(KeyError, match="also mine"):
        decide(playsense.CompiledGame([0], legal, apply, score, max_moves=1))


@pytest.mark.parametrize("score", [50, float("nan")])
def test_a_score_out_of_range_is_refused(score):
    with pytest.raises(playsense.InputError, match="from -1 to 1"):
        decide(type("Loud", (Gamble,), {"score": lambda self: score}))


@pytest.mark.parametrize(
    "budget", [{}, {"simulations": 0}, {"seconds": float("nan")}, {"simulations": 5, "seconds": 1}]
)
def test_a_senseless_budget_is_refused(budget):
    with pytest.raises(playsense.InputError):
        Budget(**budget)


def test_a_second_process_compiles_nothing_and_plays_the_same():
    script = """
import playsense
for game in playsense.game("connect-four"), playsense.game("arena", seconds=5):
    print(next(playsense.spar(playsense.Opponent(game, seed=1), "random", 1, seed=1)).report())
"""
    first, second = (
        subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
        for _ in range(2)
    )
    assert second.stderr == ""
    assert first.stdout == second.stdout != ""
