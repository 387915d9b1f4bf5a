"""Which kind, added to an offer, is expected to teach the most."""

import math
from typing import NamedTuple

import numpy as np

from playsense.compiled import Floats, Ints, Stream, compiled, inlined, random_uniform
from playsense.taste.beliefs import Bank, belief_at
from playsense.taste.choice import foresee, lesson, new_forecast
from playsense.taste.shares import shares_by_hypothesis
from playsense.taste.situation import Cues, situation_of
from playsense.taste.styles import BEHAVIOUR, NO_KIND, STYLE_SEEKS

# These bound the work of one turn, whatever the size of the catalogue and of the offer.
_WORK = 1500  # hypotheses times kinds
_FEWEST_ROWS, _MOST_ROWS = 4, 32
_CANDIDATES = 5
_OUTCOMES = 6


class Probe(NamedTuple):
    kind: int
    gain: float  # how much more the turn teaches with it than without
    spread: float  # how loose the estimate is, as a Hellinger distance


def best_probe(bank: Bank, cues: Cues, absent: Ints, stream: Stream, *, wary: bool) -> Probe:
    """Return the best of the `absent` kinds.

    If `wary`, a shift is taken to be as likely as not, so the probe is one that would reveal it.
    """
    weights, rival = bank.labels["weight"].copy(), bank.labels["rival"] == 1
    if wary and 0.0 < (suspicion := weights[rival].sum()) < 0.5:
        weights[rival] *= (1.0 - suspicion) / suspicion
    affordable = _WORK // (bank.means.shape[1] + 4 * len(cues.offer))
    count = min(max(affordable, _FEWEST_ROWS), _MOST_ROWS)
    rows = np.argsort(-weights, kind="stable")[:count]
    weights = weights[rows] / weights[rows].sum()
    shares, _, doubts = shares_by_hypothesis(bank, rows)
    promise = _promise(weights, shares, doubts, stream)
    shortlist = absent[np.argsort(-promise[absent], kind="stable")[:_CANDIDATES]]
    kind, gain = _best_of(bank, rows, weights, shares, cues, shortlist)
    return Probe(kind, gain, math.sqrt(max(0.5 * promise.sum(), 0.0)))


@compiled
def _promise(weights: Floats, shares: Floats, doubts: Floats, stream: Stream) -> Floats:
    """Roughly the variance of the root of each kind's share. Ties are broken at random."""
    promise = np.zeros(shares.shape[1])
    for kind in range(len(promise)):
        root = 0.0
        for row, weight in enumerate(weights):
            share = shares[row, kind]
            root += weight * math.sqrt(share)
            promise[kind] += weight * share * (1.0 + 0.25 * (1.0 - share) ** 2 * doubts[row, kind])
        promise[kind] = (promise[kind] - root**2) * (1.0 + 1e-3 * random_uniform(stream))
    return promise


@compiled
def _best_of(
    bank: Bank, rows: Ints, weights: Floats, shares: Floats, cues: Cues, shortlist: Ints
) -> tuple[int, float]:
    roots = np.zeros(shares.shape)
    for row in range(len(rows)):
        for kind in range(shares.shape[1]):
            roots[row, kind] = math.sqrt(shares[row, kind])
    plain = _gain(bank, rows, weights, roots, cues) if len(cues.offer) else 0.0
    offer = np.zeros(len(cues.offer) + 1, np.int64)
    fresh = np.zeros(len(cues.fresh) + (len(cues.fresh) > 0))
    for place, kind in enumerate(cues.offer):
        offer[place] = kind
    for place in range(len(fresh)):
        fresh[place] = cues.fresh[place] if place < len(cues.fresh) else 1.0
    best, most = NO_KIND, -1.0
    for kind in shortlist:
        offer[-1] = kind
        probed = Cues(offer, fresh, cues.quest, kind, cues.familiarity, cues.memory)
        gain = _gain(bank, rows, weights, roots, probed)
        if gain > most * (1.0 + 1e-4):  # so that rounding does not undo the random tie-break
            best, most = kind, gain
    return best, most - plain


@compiled
def _gain(bank: Bank, rows: Ints, weights: Floats, roots: Floats, cues: Cues) -> float:
    """The expected fall in the variance of the roots of the shares, from one turn with these cues.

    In a long offer only every so-many-th outcome is tried, besides the last kind and nothing.
    """
    situation, size = situation_of(cues), bank.means.shape[1]
    forecast, step = new_forecast(len(cues.offer), size), np.zeros(size)
    stride = 1 + len(cues.offer) // _OUTCOMES
    tried = 2 + (len(cues.offer) - 1) // stride
    chances, moved = np.zeros(tried), np.zeros((tried, roots.shape[1]))
    before = np.zeros(roots.shape[1])
    for place, row in enumerate(rows):
        belief = belief_at(bank, row)
        foresee(forecast, belief, STYLE_SEEKS[bank.labels[row].style], situation)
        for kind in range(len(before)):
            before[kind] += weights[place] * roots[place, kind]
        for trial in range(tried):
            outcome = len(cues.offer) - min(trial, 1) - max(trial - 1, 0) * stride
            lesson(forecast, belief, situation, outcome, step)
            chance = weights[place] * forecast.chance[outcome]
            chances[trial] += chance
            _add_moved_roots(moved[trial], chance, roots[place], step)
    gain = 0.0
    for trial, chance in enumerate(chances):
        stands_for = stride if trial > 1 else 1
        for kind in range(len(before)):
            gain += stands_for * chance * (moved[trial, kind] / chance - before[kind]) ** 2
    return gain


@inlined
def _add_moved_roots(total: Floats, weight: float, roots: Floats, step: Floats) -> None:
    """Add the roots of the shares as they would be after this step, to first order."""
    common = 0.0
    for kind, root in enumerate(roots):
        common += root * root * step[BEHAVIOUR + kind]
    for kind, root in enumerate(roots):
        total[kind] += weight * root * (1.0 + 0.5 * (step[BEHAVIOUR + kind] - common))
