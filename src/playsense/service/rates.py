"""Limits how often each caller may ask."""

import time
from collections import OrderedDict

_BURST = 10.0  # seconds' worth
_MOST_CALLERS = 50_000


class RateLimit:
    def __init__(self, per_second: float) -> None:
        self.per_second = per_second
        self._paid_until: OrderedDict[str, float] = OrderedDict()

    def allows(self, caller: str = "", requests: float = 1) -> bool:
        now = time.monotonic()
        until = max(self._paid_until.pop(caller, now), now)
        allowed = until - now < _BURST
        self._paid_until[caller] = until + allowed * requests / self.per_second
        if len(self._paid_until) > _MOST_CALLERS:
            self._paid_until.popitem(last=False)
        return allowed
