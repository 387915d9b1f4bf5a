"""When a probe may be spent.

Learning a taste has an allowance, which rests once the estimate is tight. After that the model
only watches for a shift, on probes that it earns turn by turn.
"""

import math
import numbers
from dataclasses import dataclass, fields
from typing import Self

from playsense.errors import InputError
from playsense.saving import Json

WINDOW = 100  # the turns over which the budget holds

_TIGHT = 0.11  # a spread of the estimate, as a Hellinger distance
_WORTHLESS = 1e-5  # a gain
_SUSPICIOUS = 0.05  # the chance of a shift at which the reserve is spent
_RESERVE = 4.0
_MOST_SAVED = 8.0


@dataclass(slots=True)
class Pacing:
    """The designer's limits, and what has been spent against them."""

    budget: int
    watch: float
    cooldown: int
    allowance: int  # the probes left for learning the present taste
    tight: bool = False  # whether the estimate has become good enough
    savings: float = 0.0  # the probes earned for watching
    usual_gain: float = 0.0  # of the probes lately considered for watching
    recent: int = 0  # one bit for each of the last turns, set if it had a probe
    rest: int = 0  # the turns of cool-down left

    @classmethod
    def starting(cls, budget: int, watch: float, cooldown: int) -> Self:
        if not (isinstance(budget, numbers.Integral) and 0 <= int(budget) <= WINDOW):
            raise InputError(
                f"The budget is the most probes in any {WINDOW} turns: a whole number from 0 to "
                f"{WINDOW}, not {budget!r}."
            )
        if not (isinstance(watch, numbers.Real) and 0.0 <= float(watch) <= 1.0):
            raise InputError(f"watch must be a share of turns from 0 to 1, not {watch!r}.")
        if not (isinstance(cooldown, numbers.Integral) and int(cooldown) >= 0):
            raise InputError(
                f"The cooldown must be a whole number of turns from 0 up, not {cooldown!r}."
            )
        return cls(int(budget), float(watch), int(cooldown), allowance=int(budget))

    @property
    def learning(self) -> bool:
        return self.allowance > 0 and not self.tight

    def may_probe(self, suspicion: float) -> bool:
        if self.rest > 0 or self.recent.bit_count() >= self.budget:
            return False
        return self.learning or self.savings >= 1.0 + (suspicion < _SUSPICIOUS) * _RESERVE

    def accepts(self, gain: float, spread: float, suspicion: float) -> bool:
        """Decide on the best probe. Watching waits for a turn that teaches more than usual."""
        if self.learning:
            self.tight = spread < _TIGHT
            return self.learning and gain > _WORTHLESS
        bar = self.usual_gain * (1.0 if suspicion < _SUSPICIOUS else 0.5)
        self.usual_gain += 0.1 * (max(gain, 0.0) - self.usual_gain)
        return gain > (0.0 if self.savings >= _MOST_SAVED else bar)

    def end_turn(self, *, probed: bool) -> None:
        self.recent = (self.recent << 1 | probed) % 2 ** (WINDOW - 1)
        self.rest = self.cooldown if probed else max(self.rest - 1, 0)
        if self.learning:
            self.allowance -= probed
        else:
            self.savings = min(self.savings - probed + self.watch, _MOST_SAVED)

    def relearn(self) -> None:
        """After a shift the player's behaviour is known, so half of the budget will do."""
        self.allowance, self.tight = max(self.allowance, (self.budget + 1) // 2), False

    def to_json(self) -> Json:
        state = {field.name: getattr(self, field.name) for field in fields(self)}
        return state | {"recent": f"{self.recent:x}"}

    @classmethod
    def from_json(cls, state: Json) -> Self:
        pacing = cls.starting(int(state["budget"]), state["watch"], int(state["cooldown"]))
        pacing.allowance, pacing.rest = int(state["allowance"]), int(state["rest"])
        pacing.savings, pacing.usual_gain = float(state["savings"]), float(state["usual_gain"])
        if not math.isfinite(pacing.savings + pacing.usual_gain):
            raise ValueError("its pacing is damaged")
        pacing.recent, pacing.tight = int(state["recent"], 16), bool(state["tight"])
        return pacing
