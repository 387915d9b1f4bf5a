"""What `Taste` takes in bulk and what it reports."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

Fresh: TypeAlias = Collection[str] | Mapping[str, float]


class Turn(NamedTuple):
    """The arguments of one `Taste.observe`. A plain `(offered, chosen)` pair will do for it."""

    offered: Iterable[str]
    chosen: str | None
    fresh: Fresh | None = None
    quest: str | None = None
    forced: bool = False


@dataclass(frozen=True, slots=True)
class Liking:
    """One kind's share of the player's liking, with its 90% interval."""

    mean: float
    low: float
    high: float


@dataclass(frozen=True, slots=True)
class Shift:
    """A change of taste. Turns count observations from 0."""

    turn: int  # the likeliest first turn of the new taste
    noticed: int  # the turn whose choice gave it away
    before: str  # the favourite kind until then
    after: str  # and since; `Taste.shifts` corrects this as evidence comes

    @property
    def summary(self) -> str:
        if self.before == self.after:
            return f"{self.after} still first"
        return f"from {self.before} to {self.after}"
