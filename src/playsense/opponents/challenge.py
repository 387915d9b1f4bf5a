"""How hard a designer wants the opponent to be."""

from dataclasses import dataclass

from playsense.errors import InputError, check_target
from playsense.opponents.strength import check_strength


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

    def limits(self, strongest: float) -> tuple[float, float]:
        """Return the least and greatest strength to play at.

        `strongest` is above 1 for an opponent that can search longer than it usually does.
        """
        if self.strength is not None:
            return self.strength, self.strength
        return self.floor, self.ceiling if self.ceiling < 1 else strongest
