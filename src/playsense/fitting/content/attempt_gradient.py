"""The log loss of the Director's forecasts of results, and its gradient back through the filter."""

import math
from typing import NamedTuple

from playsense.compiled import Floats, Record, Records, inlined, kernel
from playsense.content.model.success import history_of, offset_of, update_parts
from playsense.content.model.tables import State, Tables
from playsense.fitting.content.events import Attempts
from playsense.skill.ability import PROBIT, sigmoid


class AttemptWork(NamedTuple):
    eases: Floats
    """For each attempt, the item's ease."""
    by_ease: Floats
    """For each attempt, the loss's derivative by that ease."""
    information: Floats
    """For each attempt, about its second derivative."""
    by_gain: Floats
    """For each feature, the derivatives by its GAINS."""
    by_dynamics: Records
    """For each feature, the derivatives by the fields of its kind, as scaled by its spread."""
    by_part: Records
    """Scratch space: the derivatives by the fields of the player's parts, as they were then."""
    tape: Records
    """Scratch space: each part as it was before each of one player's attempts."""
    forecasts: Floats
    """Scratch space: for each of those attempts, the logit and its shrinkage."""


@kernel
def attempts_loss(tables: Tables, state: State, attempts: Attempts, work: AttemptWork) -> float:
    """Return the total loss, and add up its derivatives. `state` is a newcomer before and after."""
    loss = 0.0
    for player in range(len(attempts.starts) - 1):
        first, end, taped = attempts.starts[player], attempts.starts[player + 1], 0
        for attempt in range(first, end):
            item, result = tables.items[attempts.items[attempt]], attempts.results[attempt]
            for link in range(item.start, item.end):
                _copy(work.tape[taped], state.parts[tables.links[link].feature])
                taped += 1
            offset, noise = offset_of(tables, state, item)
            logit, shrink = work.eases[attempt] + offset, 1.0 / math.sqrt(noise)
            chance = min(max(sigmoid(shrink * logit), 1e-15), 1.0 - 1e-15)
            loss -= math.log(1.0 - chance) + result * shrink * logit
            work.information[attempt] = shrink * shrink * chance * (1.0 - chance)
            update_parts(
                tables, state, item, result, shrink * (result - chance), work.information[attempt]
            )
            work.forecasts[attempt - first, 0], work.forecasts[attempt - first, 1] = chance, shrink
            work.by_ease[attempt] = logit
        for attempt in range(end - 1, first - 1, -1):
            item = tables.items[attempts.items[attempt]]
            taped -= item.end - item.start
            chance, shrink = work.forecasts[attempt - first, 0], work.forecasts[attempt - first, 1]
            error, logit = attempts.results[attempt] - chance, work.by_ease[attempt]
            work.by_ease[attempt] = _back(
                tables, state, work, item, taped, error, logit, chance, shrink
            )
    return loss


@inlined
def _copy(to: Record, part: Record) -> None:
    to.ability, to.ability_variance, to.tries = part.ability, part.ability_variance, part.tries
    to.form, to.form_variance, to.wins = part.form, part.form_variance, part.wins
    to.last_attempt, to.last_result = part.last_attempt, part.last_result


@inlined
def _back(
    tables: Tables,
    state: State,
    work: AttemptWork,
    item: Record,
    taped: int,
    error: float,
    logit: float,
    chance: float,
    shrink: float,
) -> float:
    """Undo one attempt, carry the derivatives back over it, and return that by its logit."""
    spread = chance * (1.0 - chance)
    gradient, curvature = shrink * error, shrink * shrink * spread
    by_gradient = by_curvature = 0.0
    for link in range(item.start, item.end):
        weight, feature = tables.links[link].weight, tables.links[link].feature
        was, by = work.tape[taped + link - item.start], work.by_part[feature]
        lasting = weight * was.ability_variance
        passing = weight * was.form_variance * tables.kinds[tables.features[feature].kind].form_kept
        by_gradient += lasting * by.ability + passing * by.form
        by_curvature -= lasting * lasting * by.ability_variance
        by_curvature -= passing * passing * by.form_variance
    by_chance = shrink * (shrink * (1.0 - 2.0 * chance) * by_curvature - by_gradient)
    by_shrunk = by_chance * spread - error
    by_shrink = by_shrunk * logit + by_gradient * error + 2.0 * by_curvature * shrink * spread
    by_logit, by_variance = by_shrunk * shrink, -0.5 * PROBIT * by_shrink * shrink * shrink * shrink
    for link in range(item.start, item.end):
        weight, feature = tables.links[link].weight, tables.links[link].feature
        was, by = work.tape[taped + link - item.start], work.by_part[feature]
        kind = tables.kinds[tables.features[feature].kind]
        by_kind, kept = work.by_dynamics[feature], kind.form_kept
        pull, firmness = weight * gradient, weight * weight * curvature
        lasting, passing = was.ability_variance, was.form_variance
        by_kind.ability_drift += by.ability_variance
        by_kind.form_variance += (1.0 - kept * kept) * by.form_variance
        by_kind.form_kept += by.form * (was.form + passing * pull)
        narrowed = passing * (1.0 - passing * firmness) - state.parts[feature].usual_form
        by_kind.form_kept += 2.0 * kept * by.form_variance * narrowed
        by.ability_variance *= 1.0 - 2.0 * lasting * firmness
        by.ability_variance += by.ability * pull + weight * weight * by_variance
        by.form_variance *= kept * kept * (1.0 - 2.0 * passing * firmness)
        by.form_variance += kept * by.form * pull + weight * weight * by_variance
        by.ability += weight * by_logit
        by.form = kept * by.form + weight * by_logit
        _copy(state.parts[feature], was)
        if was.tries > 0.0:
            for gain, value in enumerate(history_of(was, work.tape[taped].tries)):
                work.by_gain[feature, gain] += weight * by_logit * value
        else:
            by_kind.ability_variance += by.ability_variance
            by_kind.form_variance += by.form_variance
            by.ability = by.ability_variance = by.form = by.form_variance = 0.0
    return by_logit
