"""How hard a designer wants the opponent to be."""

from dataclasses import dataclass

from playsense.errors import InputError, check_target
from playsense.opponents.dial import check_strength


@dataclass(frozen=True, kw_only=True)
class Challenge:
    target: float = 0.5
    """The player's score in the long run."""
    floor: float = -1.0
    ceiling: float = 1.0
    strength: float | None = None
    """Set, it freezes the opponent at that strength."""

    def __post_init__(self) -> None:
        check_target(self.target)
        if check_strength("floor", self.floor) > check_strength("ceiling", self.ceiling):
            raise InputError(f"The floor, {self.floor}, is above the ceiling, {self.ceiling}.")
        if self.strength is not None:
            check_strength("strength", self.strength)
        for name, value in vars(self).items():  # NumPy's numbers would not save
            object.__setattr__(self, name, None if value is None else float(value))

    def limit(self, wanted: float) -> float:
        """Return the strength to play at. Past ±1 it passes, unless the designer set a limit."""
        if self.strength is not None:
            return self.strength
        if self.floor > -1:
            wanted = max(wanted, self.floor)
        return min(wanted, self.ceiling) if self.ceiling < 1 else wanted
