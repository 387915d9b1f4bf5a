"""OpenSpiel's two-player, turn-based games of perfect information."""

from dataclasses import dataclass
from typing import Any

from playsense.compiled import Floats, Ints, Stream, random_below
from playsense.errors import InputError, import_extra
from playsense.games.python_rules import no_measures, no_shortcut
from playsense.games.turns import TurnRules
from playsense.rules import CHANCE, OVER, Calls

_MOVERS = {0: 0, 1: 1, -1: CHANCE, -4: OVER}  # from pyspiel.PlayerId


@dataclass(slots=True)
class _State:
    position: Any
    play_out: Any = None  # OpenSpiel's own playout, which never comes back to Python


class OpenSpielRules(TurnRules):
    simulations, review_simulations = 1_000, 300

    def __init__(self, name: str) -> None:
        pyspiel = import_extra("pyspiel", "openspiel")
        self.name = f"openspiel:{name}"
        kinds = {kind.short_name: kind for kind in pyspiel.registered_games()}
        if name.partition("(")[0] not in kinds:
            playable = sorted(short for short, kind in kinds.items() if not _objection(kind))
            raise InputError(f"OpenSpiel has no game {name!r}. Try {', '.join(playable)}.")
        try:
            self._game = pyspiel.load_game(name)
        except (pyspiel.SpielError, ValueError, IndexError) as error:
            raise InputError(f"OpenSpiel cannot load {name!r}: {error}") from error
        if objection := _objection(self._game.get_type(), self._game.num_players()):
            raise InputError(f"playsense cannot play {self.name}: {objection}.")
        super().__init__(
            Calls(_begin, _legal, _legal, _apply, _score, _chances, no_measures, no_shortcut),
            compiled=False,
            max_moves=max(self._game.num_distinct_actions(), self._game.max_chance_outcomes()),
            horizon=0,
        )

    def start(self) -> tuple[_State, int]:
        position = self._game.new_initial_state()
        return _State(position), _MOVERS[position.current_player()]

    def scratch(self, stream: Stream) -> _State:
        pyspiel = import_extra("pyspiel", "openspiel")
        bots = [
            pyspiel.make_uniform_random_bot(side, random_below(stream, 2**31)) for side in (0, 1)
        ]
        return _State(
            None,
            lambda position: pyspiel.evaluate_bots(position, bots, random_below(stream, 2**31)),
        )

    def show(self, state: _State) -> str:
        return str(state.position)

    def move_name(self, state: _State, move: int) -> str:
        return str(state.position.action_to_string(move))


def _objection(kind: Any, players: int = 2) -> str | None:
    if players != 2 or not kind.min_num_players <= 2 <= kind.max_num_players:
        return "it is not for two players"
    if kind.dynamics.name != "SEQUENTIAL":
        return "its players move simultaneously, and do not take turns"
    if kind.information.name != "PERFECT_INFORMATION":
        return "it has hidden (imperfect) information"
    if kind.chance_mode.name == "SAMPLED_STOCHASTIC":
        return "it does not list its chances"
    if kind.utility.name == "IDENTICAL":
        return "its players cooperate"
    return None


def _begin(state: _State, root: _State, guess: int) -> None:
    state.position = root.position.clone()


def _legal(state: _State, out: Ints) -> int:
    moves = state.position.legal_actions()
    out[: len(moves)] = moves
    return len(moves)


def _apply(state: _State, move: int) -> int:
    state.position.apply_action(move)
    return _MOVERS[state.position.current_player()]


def _score(state: _State) -> float:
    position = state.position
    first, second = position.returns() if position.is_terminal() else state.play_out(position)
    return float((first > second) - (first < second))


def _chances(state: _State, out: Floats) -> None:
    chances = dict(state.position.chance_outcomes())
    out[:] = [chances[outcome] for outcome in state.position.legal_actions()]
