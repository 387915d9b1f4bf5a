"""The settings of the one search, and its budget."""

import math
import numbers
from dataclasses import dataclass
from typing import NamedTuple

from playsense.errors import InputError

MAX_SIMULATIONS = 100_000_000
MAX_SECONDS = 600.0


class Settings(NamedTuple):
    exploration: float = 1.0
    """UCT's c, in `mean + c·√(ln N / n)`."""
    even_share: float = 0.5
    """The part of the budget that the root's moves share equally, so that poor ones get values."""
    max_depth: int = 1_000
    expand_after: int = 1
    """The visits that a leaf has had when it gets children."""
    minimax: bool = True
    """Prove wins and losses, and value a move by the best reply. Nothing may be hidden."""
    sensible_playouts: bool = True
    """Keep playouts to the moves that the game calls sensible."""
    fresh_guesses: bool = False
    """Guess anew at what is hidden for each simulation; all moves meet the same guesses."""


USUAL = Settings()
PLAIN_UCT = Settings(
    exploration=math.sqrt(2), even_share=0.0, minimax=False, sensible_playouts=False
)
FLAT = Settings(even_share=1.0, max_depth=1, sensible_playouts=False)


class FlatBudget(NamedTuple):
    """A budget with 0 for what is not given. The portable build has no clock, so no seconds."""

    simulations: int
    seconds: float = 0.0


@dataclass(frozen=True)
class Budget:
    """What one decision may spend. Every move is tried at least once, however small this is."""

    simulations: int | None = None
    seconds: float | None = None

    def __post_init__(self) -> None:
        count, seconds = self.simulations, self.seconds
        if (count is None) == (seconds is None):
            raise InputError("Give a budget in simulations or in seconds, but not both.")
        if count is not None and not (
            isinstance(count, numbers.Integral) and 1 <= count <= MAX_SIMULATIONS
        ):
            raise InputError(
                f"simulations must be a whole number from 1 to {MAX_SIMULATIONS:,}, not {count!r}."
            )
        if seconds is not None and not (
            isinstance(seconds, numbers.Real) and 0 < seconds <= MAX_SECONDS
        ):
            raise InputError(
                f"seconds must be above 0 and at most {MAX_SECONDS:g}, not {seconds!r}."
            )
        # NumPy's numbers would not save.
        object.__setattr__(self, "simulations", count and int(count))
        object.__setattr__(self, "seconds", seconds and float(seconds))

    @property
    def flat(self) -> FlatBudget:
        return FlatBudget(self.simulations or 0, self.seconds or 0.0)
