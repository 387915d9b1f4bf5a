"""The log loss of the Director's forecasts of picks, and its gradient back through the filter."""

import math
from typing import NamedTuple

import numpy as np

from playsense.compiled import Floats, Ints, Record, Records, inlined, kernel
from playsense.content.model import liking
from playsense.content.model.tables import NOTHING, State, Tables, compose
from playsense.fitting.content.events import Picks

# One belief as it was before a pick, with what `liking.gather` found. `at` is its feature.
STEP = np.dtype(
    [(name, "f8") for name in ("mean", "variance", "lean", "offer_mean", "offer_square", "taken")]
    + [("at", "i8")]
)
# The loss's derivatives by a belief, and by the offer's mean and mean square along it.
BY_BELIEF = np.dtype(
    [(name, "f8") for name in ("mean", "variance", "lean", "offer_mean", "offer_square", "taken")]
)


class PickGradient(NamedTuple):
    features: Floats
    """By feature: the derivative by its appeal, and by each of its factors."""
    kinds: Records
    factors: Records
    readout: Floats


class PickWork(NamedTuple):
    """Scratch space."""

    by_item: Floats
    """Like `PickGradient.features`, for items."""
    items_used: Ints
    """First their number, and then the items that this batch has composed."""
    is_used: Ints
    by_part: Records
    by_factor: Records
    tape: Records
    """For each of one run's picks, a STEP for each factor and then for each feature on offer."""
    tape_starts: Ints
    chances: Floats
    """For each item of each of one run's offers."""


@kernel
def picks_loss(
    tables: Tables, state: State, picks: Picks, runs: Ints, by: PickGradient, work: PickWork
) -> float:
    """Return some runs' loss, and add up its derivatives. `state` starts and ends a newcomer."""
    loss = 0.0
    for place in range(len(runs)):
        first, end = picks.starts[runs[place]], picks.starts[runs[place] + 1]
        taped = shown = 0
        for turn in range(end - first):
            pick, work.tape_starts[turn] = picks.order[first + turn], taped
            count, chosen = _put(tables, state, picks, pick, work), picks.chosen[pick]
            liking.read_out(tables.readout, state.factors)
            predicted = liking.forecast(tables, state, count)
            if chosen != NOTHING:
                predicted = state.candidates[chosen].chance
            loss -= math.log(predicted + 1e-300)
            liking.gather(tables, state, count, chosen)
            taped = _tape(tables, state, count, chosen, work, taped, shown)
            liking.update(tables, state, count, chosen)
            shown += count
        for turn in range(end - first - 1, -1, -1):
            pick = picks.order[first + turn]
            shown -= picks.bounds[pick + 1] - picks.bounds[pick]
            _back_over_update(tables, state, by, work, work.tape_starts[turn], taped)
            ended, taped = taped, work.tape_starts[turn]
            _back_over_choice(tables, picks, pick, work, taped, shown)
            _close_parts(tables, state, by, work, taped + len(state.factors), ended)
            _back_over_readout(tables, by, work, taped)
        for factor in range(len(state.factors)):
            work.by_factor[factor].mean = work.by_factor[factor].variance = 0.0
    _share_out(tables, by, work)
    return loss


@inlined
def _put(tables: Tables, state: State, picks: Picks, pick: int, work: PickWork) -> int:
    count: int = picks.bounds[pick + 1] - picks.bounds[pick]
    for place in range(count):
        index = state.candidates[place].item = picks.offered[picks.bounds[pick] + place]
        if not work.is_used[index]:
            compose(tables, index)
            work.items_used[0] += 1
            work.items_used[work.items_used[0]], work.is_used[index] = index, 1
    return count


@inlined
def _tape(
    tables: Tables, state: State, count: int, chosen: int, work: PickWork, taped: int, shown: int
) -> int:
    for factor in range(len(state.factors)):
        step, part = work.tape[taped], state.factors[factor]
        step.mean, step.variance, step.lean = part.mean, part.variance, part.lean
        step.offer_mean, step.offer_square, step.taken = part.offer_mean, part.offer_square, 0.0
        if chosen != NOTHING:
            step.taken = tables.item_factors[state.candidates[chosen].item, factor]
        taped += 1
    first = taped
    for place in range(count):
        item = tables.items[state.candidates[place].item]
        work.chances[shown + place] = state.candidates[place].chance
        for link in range(item.start, item.end):
            feature = tables.links[link].feature
            if (
                work.by_part[feature].lean == 0.0
            ):  # a feature has no lean, so this marks it as taped
                step, part = work.tape[taped], state.parts[feature]
                step.mean, step.variance, step.at = part.liking, part.liking_variance, feature
                step.offer_mean, step.offer_square, step.taken = part.mean, part.square, part.taken
                work.by_part[feature].lean, taped = 1.0, taped + 1
    for place in range(first, taped):
        work.by_part[work.tape[place].at].lean = 0.0
    return taped


@inlined
def _back_over_filtered(step: Record, by: Record, kept: float, usual: float) -> float:
    """Carry `by` back over `liking.filtered`, and return the derivative by `kept`."""
    surplus = step.taken - step.offer_mean
    shrink = 1.0 / (1.0 + step.variance * (step.offer_square - step.offer_mean * step.offer_mean))
    variance = step.variance * shrink
    by_kept = by.mean * (step.mean + variance * surplus)
    by_kept += 2.0 * kept * by.variance * (variance - usual)
    by.mean *= kept
    by_variance = kept * kept * by.variance + by.mean * surplus
    by.variance = by_variance * shrink * shrink
    by.taken, by.offer_square = by.mean * variance, -by_variance * variance * variance
    by.offer_mean = -by.taken - 2.0 * step.offer_mean * by.offer_square
    return float(by_kept)


@inlined
def _back_over_update(
    tables: Tables, state: State, by: PickGradient, work: PickWork, first: int, end: int
) -> None:
    """Undo `liking.update`, and carry the derivatives back over it."""
    for factor in range(len(state.factors)):
        step, by_factor = work.tape[first + factor], work.by_factor[factor]
        by.factors[factor].habit += by_factor.mean * step.taken
        by_taken = by_factor.mean * tables.factors[factor].habit
        kept = tables.factors[factor].kept
        by.factors[factor].kept += _back_over_filtered(step, by_factor, kept, 1.0)
        by_factor.taken += by_taken
        state.factors[factor].mean, state.factors[factor].variance = step.mean, step.variance
    for place in range(first + len(state.factors), end):
        step = work.tape[place]
        part, by_part, kind = (
            state.parts[step.at],
            work.by_part[step.at],
            tables.features[step.at].kind,
        )
        kept, usual = tables.kinds[kind].liking_kept, tables.kinds[kind].liking_variance
        by.kinds[kind].liking_variance += (1.0 - kept * kept) * by_part.variance
        by.kinds[kind].liking_kept += _back_over_filtered(step, by_part, kept, usual)
        part.liking, part.liking_variance, part.offers = step.mean, step.variance, part.offers - 1.0


@inlined
def _close_parts(
    tables: Tables, state: State, by: PickGradient, work: PickWork, first: int, end: int
) -> None:
    """Finish with the features that were on offer for the first time."""
    for place in range(first, end):
        feature = work.tape[place].at
        if state.parts[feature].offers == 0.0:
            by_part = work.by_part[feature]
            by.kinds[tables.features[feature].kind].liking_variance += by_part.variance
            by_part.mean = by_part.variance = 0.0


@inlined
def _back_over_choice(
    tables: Tables, picks: Picks, pick: int, work: PickWork, taped: int, shown: int
) -> None:
    """Carry the derivatives back over `liking.gather` and `liking.forecast`, and add the loss's."""
    start, factors = picks.bounds[pick], tables.item_factors.shape[1]
    count, mean = picks.bounds[pick + 1] - start, 0.0
    for place in range(count):
        mean += work.chances[shown + place] * _by_chance(tables, work, picks.offered[start + place])
    for factor in range(factors):
        work.by_factor[factor].lean = 0.0
    for place in range(count):
        index, chance = picks.offered[start + place], work.chances[shown + place]
        taken = 1.0 if place == picks.chosen[pick] else 0.0
        by_utility = chance * (_by_chance(tables, work, index) - mean + 1.0) - taken
        work.by_item[index, 0] += by_utility
        for link in range(tables.items[index].start, tables.items[index].end):
            work.by_part[tables.links[link].feature].mean += tables.links[link].weight * by_utility
        for factor in range(factors):
            value, by = tables.item_factors[index, factor], work.by_factor[factor]
            by.lean += by_utility * value
            work.by_item[index, 1 + factor] += (
                by_utility * work.tape[taped + factor].lean
                + chance * (by.offer_mean + 2.0 * value * by.offer_square)
                + taken * by.taken
            )


@inlined
def _by_chance(tables: Tables, work: PickWork, index: int) -> float:
    total = 0.0
    for link in range(tables.items[index].start, tables.items[index].end):
        weight, by = tables.links[link].weight, work.by_part[tables.links[link].feature]
        total += weight * (by.offer_mean + weight * by.offer_square)
    for factor in range(tables.item_factors.shape[1]):
        value, by = tables.item_factors[index, factor], work.by_factor[factor]
        total += value * (by.offer_mean + value * by.offer_square)
    return total


@inlined
def _back_over_readout(tables: Tables, by: PickGradient, work: PickWork, taped: int) -> None:
    readout, count = tables.readout, tables.item_factors.shape[1]
    for unit in range(len(readout)):
        total, by_output = readout[unit, count], 0.0
        for factor in range(count):
            total += readout[unit, factor] * work.tape[taped + factor].mean
            by_output += readout[unit, count + 1 + factor] * work.by_factor[factor].lean
        shrink = 1.0 / math.sqrt(1.0 + total * total)
        by_total = by_output * shrink * shrink * shrink
        by.readout[unit, count] += by_total
        for factor in range(count):
            by.readout[unit, factor] += by_total * work.tape[taped + factor].mean
            by.readout[unit, count + 1 + factor] += total * shrink * work.by_factor[factor].lean
            work.by_factor[factor].mean += by_total * readout[unit, factor]
    for factor in range(count):
        work.by_factor[factor].mean += work.by_factor[factor].lean


@inlined
def _share_out(tables: Tables, by: PickGradient, work: PickWork) -> None:
    """Carry the items' derivatives back over `compose`, to their features."""
    for place in range(work.items_used[0]):
        index = work.items_used[1 + place]
        for column in range(work.by_item.shape[1]):
            for link in range(tables.items[index].start, tables.items[index].end):
                weight, feature = tables.links[link].weight, tables.links[link].feature
                by.features[feature, column] += weight * work.by_item[index, column]
            work.by_item[index, column] = 0.0
        work.is_used[index] = 0
    work.items_used[0] = 0
