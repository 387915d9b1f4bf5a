"""When a probe may be spent."""

import numbers
from dataclasses import dataclass, fields
from typing import Self

from playsense.errors import InputError
from playsense.saving import Json

WINDOW = 100  # the turns over which the budget holds
_SAVED_TURNS = 100  # how many turns' worth of watching may be saved up for a suspicion
_SUSPICIOUS = 0.05


@dataclass(slots=True)
class Pacing:
    """The designer's limits, and what has been spent against them."""

    budget: int
    watch: float
    cooldown: int
    allowance: int  # the probes left for learning the present taste
    savings: float = 0.0  # the probes earned for watching
    recent: int = 0  # one bit for each of the last turns, set if it had a probe
    rest: int = 0  # the turns of cool-down left

    def __post_init__(self) -> None:
        if not (isinstance(self.budget, numbers.Integral) and 0 <= self.budget <= WINDOW):
            raise InputError(
                f"The budget is the most probes in any {WINDOW} turns: a whole number from 0 to "
                f"{WINDOW}, not {self.budget!r}."
            )
        if not (isinstance(self.watch, numbers.Real) and 0 <= self.watch <= 1):
            raise InputError(f"watch must be a share of turns from 0 to 1, not {self.watch!r}.")
        if not (isinstance(self.cooldown, numbers.Integral) and self.cooldown >= 0):
            raise InputError(
                f"The cooldown must be a whole number of turns from 0 up, not {self.cooldown!r}."
            )
        self.budget, self.watch, self.cooldown = (
            int(self.budget),
            float(self.watch),
            int(self.cooldown),
        )
        self.allowance, self.savings = int(self.allowance), float(self.savings)
        self.recent, self.rest = int(self.recent), int(self.rest)

    @property
    def open(self) -> bool:
        """Whether the budget and the cool-down allow a probe on this turn."""
        return self.rest <= 0 and self.recent.bit_count() < self.budget

    def watch_is_due(self, suspicion: float) -> bool:
        """Watching keeps a reserve, which it spends only on a suspected shift."""
        reserve = 0.0 if suspicion > _SUSPICIOUS else self.watch * _SAVED_TURNS * (1.0 - self.watch)
        return self.savings >= 1.0 + 0.5 * reserve

    def end_turn(self, *, probed: bool, learning: bool) -> None:
        self.recent = (self.recent << 1 | probed) & ((1 << WINDOW - 1) - 1)
        self.rest = self.cooldown if probed else max(self.rest - 1, 0)
        if probed and learning:
            self.allowance -= 1
        else:
            self.savings = min(self.savings - probed + self.watch, 1.0 + self.watch * _SAVED_TURNS)

    def to_json(self) -> Json:
        state = {field.name: getattr(self, field.name) for field in fields(self)}
        return state | {"recent": f"{self.recent:x}"}

    @classmethod
    def from_json(cls, state: Json) -> Self:
        return cls(**state | {"recent": int(state["recent"], 16)})
