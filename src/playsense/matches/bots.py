"""Bots by name, for every game. A bot keeps one strength, and remembers nothing between matches.

A name may end in `~P`: the bot then slips, and makes a random move, with chance P.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from playsense.compiled import Floats, Ints, Stream, random_below, random_uniform
from playsense.decision import Decision
from playsense.errors import InputError
from playsense.games.arena.arena import Arena, Seat
from playsense.games.arena.habits import no_habits
from playsense.games.turns import Board, TurnGame
from playsense.matches.mixed import mixed_fighter, mixed_player
from playsense.matches.scripts import SCRIPTS, ScriptSeat
from playsense.matches.seats import ARENA_SIMULATIONS, SearchSeat
from playsense.matches.turn_search import TurnSearch, every_line, lean, settings_for
from playsense.opponents.dial import FixedStrength, check_strength
from playsense.search.settings import FLAT, PLAIN_UCT, Budget

LEVELS = {"novice": 0.12, "easy": 0.26, "medium": 0.4, "hard": 0.53, "strongest": 1.0}

_SEARCHING = ("strength:S", "search:SIMULATIONS", "uct:SIMULATIONS")
_TURN_SETTINGS = {"uct": PLAIN_UCT, "flat": FLAT}

# These bots look only for forced wins and losses. Otherwise they like a move by its number and
# that of the last move.
_LEANINGS: dict[str, Callable[[Ints, int], Floats]] = {
    "tactician": lambda moves, last: np.zeros(len(moves)),
    "centrist": lambda moves, last: -np.abs(moves - np.median(moves)),
    "shadow": lambda moves, last: -np.abs(moves - float(last)),
}
_TURN_STYLES = ("random", "flat:SIMULATIONS", *(f"{style}:DEPTH" for style in _LEANINGS))


@dataclass(frozen=True)
class _Recipe:
    style: str
    number: float
    slips: float

    @property
    def strength(self) -> float:
        return self.number if self.style == "strength" else 1.0

    def budget(self, usual: int) -> Budget:
        return Budget(usual if self.style == "strength" else int(self.number))


def bot_names(game: Arena | TurnGame) -> list[str]:
    own = SCRIPTS if isinstance(game, Arena) else _TURN_STYLES
    return [*own, *LEVELS, *_SEARCHING, "mixed:NUMBER"]


def _recipe(game: Arena | TurnGame, name: str) -> _Recipe:
    styles = {known.partition(":")[0]: ":" in known for known in bot_names(game)}
    parts = re.fullmatch(r"([a-z-]+)(?::(-?\d*\.?\d+))?(?:~(0?\.\d+|[01]))?", name.strip().lower())
    if not parts or styles.get(parts[1]) != (parts[2] is not None):
        raise InputError(f"{game.name} has no bot {name!r}. Choose {', '.join(bot_names(game))}.")
    style, number, slips = parts[1], float(parts[2] or 0), float(parts[3] or 0)
    if style in LEVELS:
        style, number = "strength", LEVELS[style]
    if style == "strength":
        check_strength(name, number)
    elif styles[style] and number < 1:
        raise InputError(f"The number in {name} must be 1 or more.")
    if style == "mixed" and slips:
        raise InputError(f"A mixed bot has slips of its own, so leave the ~ out of {name}.")
    return _Recipe(style, number, slips)


def fixed_strength(name: str) -> float | None:
    """Return the strength of a bot that is our opponent frozen, and None for any other."""
    style, _, number = name.partition(":")
    return float(number) if style == "strength" and "~" not in number else LEVELS.get(name)


def check_bot(game: Arena | TurnGame, name: str) -> str:
    _recipe(game, name)
    return name


class _Slipping(FixedStrength):
    def __init__(self, recipe: _Recipe, stream: Stream) -> None:
        super().__init__(recipe.strength, stream)
        self._slips = recipe.slips

    def choose(self, decision: Decision) -> int:
        if random_uniform(self._stream) < self._slips:
            return random_below(self._stream, len(decision.moves))
        return super().choose(decision)


def arena_bot(arena: Arena, name: str, side: int, stream: Stream) -> Callable[[], Seat]:
    """Return what makes the bot's seat for each round of one match."""
    recipe = _recipe(arena, name)
    if recipe.style == "mixed":
        return lambda: mixed_fighter(arena, int(recipe.number), side, stream)
    if recipe.style in SCRIPTS:
        script = SCRIPTS[recipe.style]
        return lambda: ScriptSeat(arena, side, script, slips=recipe.slips, stream=stream)
    habits, budget = no_habits(), recipe.budget(ARENA_SIMULATIONS)
    return lambda: SearchSeat(
        arena,
        side,
        _Slipping(recipe, stream),
        habits=habits,
        budget=budget,
        stream=stream,
        published=recipe.style == "uct",
    )


def turn_bot(game: TurnGame, name: str, stream: Stream) -> Callable[[Board], int]:
    """Return what makes the bot's moves."""
    recipe = _recipe(game, name)
    if recipe.style == "random":
        return lambda board: (moves := board.legal_moves())[random_below(stream, len(moves))]
    if recipe.style == "mixed":
        return mixed_player(game, int(recipe.number), stream)
    settings = _TURN_SETTINGS.get(recipe.style, settings_for(recipe.strength))
    budget = recipe.budget(game.simulations)
    if recipe.style in _LEANINGS:
        settings, budget = every_line(game, int(recipe.number))
    search, controller = TurnSearch(game, settings, budget, stream), _Slipping(recipe, stream)

    def move(board: Board) -> int:
        decision = search.decide(board)
        if recipe.style in _LEANINGS:
            last = board.moves[-1] if board.moves else 0
            leaning = _LEANINGS[recipe.style](np.array(decision.moves), last)
            whim = np.array([random_uniform(stream) for _ in decision.moves])
            decision = lean(decision, (leaning + 1.5 * whim) / 200)
        return int(decision.moves[controller.choose(decision)])

    return move
