"""The published ways of keeping a match even."""

import numpy as np

from playsense.compiled import Stream, random_index
from playsense.decision import Decision

_BAND = 0.025  # of the greatest lead


def _any_of(marked: np.ndarray[tuple[int], np.dtype[np.bool_]], stream: Stream) -> int:
    return random_index(stream, marked.astype(np.float64))


class Rosas:
    """Demediuk and others' rule: the move whose projected lead is nearest zero."""

    def __init__(self, stream: Stream) -> None:
        self._stream = stream

    def choose(self, decision: Decision) -> int:
        miss = np.abs(decision.projected)
        return _any_of(miss == miss.min(), self._stream)


class Posas(Rosas):
    """After Demediuk, whose formula we have not seen: play to win while the lead is in a band."""

    def choose(self, decision: Decision) -> int:
        if abs(decision.lead) <= _BAND * decision.scale:
            return _any_of(decision.quality == decision.quality.max(), self._stream)
        return super().choose(decision)


class ChallengeSensitive:
    """Andrade and others' rule: step down the ranked moves when ahead, and up when behind."""

    def __init__(self, stream: Stream) -> None:
        self._stream = stream
        self._rank = 0.5  # 0 is the worst move and 1 the best

    def choose(self, decision: Decision) -> int:
        last = len(decision.quality) - 1
        if abs(decision.lead) > _BAND * decision.scale:
            self._rank = min(max(self._rank - np.sign(decision.lead) / max(last, 1), 0.0), 1.0)
        wanted = np.sort(decision.quality)[round(self._rank * last)]
        return _any_of(decision.quality == wanted, self._stream)
