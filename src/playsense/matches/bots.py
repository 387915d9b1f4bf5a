"""Bots by name, for every game. A bot keeps one strength, and remembers nothing between matches.

A name may end in `~P`: the bot then slips, and makes a random move, with chance P.
"""

import dataclasses
import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from playsense.compiled import Stream, random_below, random_uniform
from playsense.decision import Decision
from playsense.errors import InputError
from playsense.games.arena.arena import Arena, Seat
from playsense.games.arena.habits import no_habits
from playsense.games.turns import Board, TurnGame
from playsense.matches.scripts import SCRIPTS, ScriptSeat
from playsense.matches.seats import ARENA_SIMULATIONS, SearchSeat
from playsense.matches.turn_search import TurnSearch
from playsense.opponents.dial import FixedStrength, check_strength
from playsense.search.settings import PLAIN_UCT, Budget, Settings
from playsense.search.tree import UNPROVEN_LIMIT

LEVELS = {"novice": 0.12, "easy": 0.26, "medium": 0.4, "hard": 0.58, "strongest": 1.0}

_SEARCHING = ("strength:S", "search:SIMULATIONS", "uct:SIMULATIONS")
_TURN_STYLES = ("random", "flat:SIMULATIONS", "tactician:DEPTH")


@dataclass(frozen=True)
class _Recipe:
    style: str
    number: float
    slips: float

    @property
    def strength(self) -> float:
        return self.number if self.style == "strength" else 1.0

    def budget(self, usual: int) -> Budget:
        return Budget(usual if self.style in ("strength", "tactician") else int(self.number))


def bot_names(game: Arena | TurnGame) -> list[str]:
    return [*(SCRIPTS if isinstance(game, Arena) else _TURN_STYLES), *LEVELS, *_SEARCHING]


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
    settings = {
        "uct": PLAIN_UCT,
        "flat": Settings(even_share=1.0, max_depth=1, sensible_playouts=False),
        "tactician": Settings(even_share=1.0, max_depth=int(recipe.number), exploration=100.0),
    }.get(recipe.style, Settings())
    budget = recipe.budget(game.simulations)
    if recipe.style == "tactician":
        full_width = 2 * len(Board(game, stream).legal_moves()) ** min(int(recipe.number), 8)
        budget = Budget(min(full_width, game.simulations))
    search, controller = TurnSearch(game, settings, budget, stream), _Slipping(recipe, stream)

    def move(board: Board) -> int:
        decision = search.decide(board)
        if recipe.style == "tactician":
            decision = _tactics_only(decision)
        return int(decision.moves[controller.choose(decision)])

    return move


def _tactics_only(decision: Decision) -> Decision:
    """Keep the forced wins and losses, and see no difference among the other moves."""
    proven = np.abs(decision.projected) > UNPROVEN_LIMIT + 1e-9
    return dataclasses.replace(decision, quality=np.where(proven, decision.projected, 0.0))
