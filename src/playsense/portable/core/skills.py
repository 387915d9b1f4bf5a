"""The save of a `Skill`."""

from playsense.compiled import Record, Records
from playsense.decision import OVERSIGHTS
from playsense.portable.core.calibrations import check_calibration, read_scale
from playsense.portable.core.reading import (
    field,
    given,
    item,
    length,
    number,
    number_field,
    whole_field,
)
from playsense.portable.core.refusals import Value, require
from playsense.portable.core.saves import base64_entry, check_stamp, open_save, read_base64
from playsense.portable.core.writing import (
    close,
    entry,
    number_entry,
    open_list,
    open_map,
    put,
    put_null,
    put_numbers,
)
from playsense.saving import latest_version
from playsense.skill.belief import MOST_SLOPE_FACTOR, Belief, begin_belief
from playsense.skill.grid import POINTS, weights_of
from playsense.skill.parameters import RATING_RECORDS
from playsense.skill.skill import Skill, new_skill, rate

MOST_MATCHES = 1e15

_VERSION, _BELIEF_VERSION = latest_version(Skill.MIGRATIONS), latest_version(Belief.MIGRATIONS)


def stranger(calibration: Value) -> Records:
    check_calibration(calibration)
    return new_skill(read_scale(calibration), RATING_RECORDS[0])


def put_skill(skill: Record, calibration: Value) -> None:
    open_save("playsense.skill", _VERSION)
    number_entry("matches", skill.matches)
    number_entry("left", skill.left)
    put("oversights")
    open_list()
    for kind in range(OVERSIGHTS):
        put_numbers(skill.oversights[kind])
    close()
    number_entry("streak", skill.streak)
    number_entry("last_strength", skill.last_strength)
    put("correction")
    open_save("playsense.belief", _BELIEF_VERSION)
    number_entry("centre", skill.correction.grid.centre)
    number_entry("slope_doubt", skill.correction.slope_factor)
    base64_entry("weights", weights_of(skill.correction.grid))
    close()
    entry("calibration", calibration)
    put("filter")
    if given(calibration):
        open_map()
        base64_entry("weights", weights_of(skill.filter.grid))
        close()
    else:
        put_null()
    close()


def read_skill(saved: Value) -> Records:
    check_stamp(saved, "playsense.skill", _VERSION)
    calibration = field(saved, "calibration")
    skills = stranger(calibration)
    check_stamp(saved, "playsense.skill", _VERSION)  # what follows is not the calibration's fault
    skill, oversights = skills[0], field(saved, "oversights")
    skill.matches = whole_field(saved, "matches", 0.0, MOST_MATCHES)
    skill.left = whole_field(saved, "left", 0.0, MOST_MATCHES)
    skill.streak = whole_field(saved, "streak", -MOST_MATCHES, MOST_MATCHES)
    skill.last_strength = number_field(saved, "last_strength")
    require(length(oversights, "oversights") == OVERSIGHTS, "it has other kinds of oversight.")
    for kind in range(OVERSIGHTS):
        for column in range(2):
            count = item(item(oversights, kind), column)
            skill.oversights[kind, column] = number(count, "oversights", 0.0, MOST_MATCHES)
    if given(calibration):
        _read_weights(field(saved, "filter"), skill.filter.grid)
    belief = field(saved, "correction")
    check_stamp(belief, "playsense.belief", _BELIEF_VERSION)
    slope_factor = number_field(belief, "slope_doubt", 1.0, float(MOST_SLOPE_FACTOR))
    begin_belief(skill.correction, number_field(belief, "centre"), 1.0, slope_factor)
    _read_weights(belief, skill.correction.grid)
    rate(skill, read_scale(calibration))
    return skills


def _read_weights(saved: Value, grid: Record) -> None:
    weights, total, positive = weights_of(grid), 0.0, True
    read_base64(field(saved, "weights"), weights)
    for row in range(len(weights)):
        for point in range(POINTS):
            total += weights[row, point]
            positive &= weights[row, point] > 0
    require(positive and abs(total - 1) < 1e-3, "its weights are not probabilities.")
