"""`Difficulty`."""

import dataclasses
from typing import Any, NamedTuple

import numpy as np

from playsense.compiled import Records
from playsense.portable.core.abilities import COMPONENT, put_ability, read_ability
from playsense.portable.core.copies import duplicate
from playsense.portable.core.names import Names, name_count, name_of, names_of, number_of
from playsense.portable.core.reading import (
    field,
    flag,
    given,
    item,
    length,
    number_field,
    numbers,
    read_days,
    read_result,
    read_target,
    shared,
    whole_field,
)
from playsense.portable.core.refusals import Value, require, text_of
from playsense.portable.core.saves import check_stamp, open_save
from playsense.portable.core.seeds import new_stream, read_seed
from playsense.portable.core.writing import (
    close,
    copied,
    entry,
    flag_entry,
    number_entry,
    open_list,
    open_map,
    put,
    put_number,
    put_numbers,
    put_text,
    taken,
)
from playsense.portable.encoding import NUMBER, TEXT
from playsense.portable.numba_internals import state_at
from playsense.saving import latest_version
from playsense.skill import ability, carrying, difficulty, next_level
from playsense.skill.levels import LARGEST_LEVEL, MAX_LISTED_LEVELS
from playsense.skill.next_level import Ends, Spacing

_PARAMETERS = ability.AbilityParameters()
_UNSTARTED = np.array(list(map(dataclasses.astuple, ability.new_components())), COMPONENT)
_VERSION = latest_version(difficulty.Difficulty.MIGRATIONS)
_PLAYER = np.dtype([("target", "f8"), ("matches", "i8"), ("phase", "f8"), ("bias", "f8")])
_SPACE, _A, _Z = b" AZ"


class Levels(NamedTuple):
    given: Names
    listed: bool
    ends: Ends


class Difficulty(NamedTuple):
    levels: Levels
    spacing: Spacing
    ability: Records
    player: Records


def new(levels: Value, target: Value, seed: Value, real: Value) -> Difficulty:
    """A range is real if `real` says so. Left out, it is so if either end is not whole."""
    state = _newcomer(_read_levels(levels, real), read_target(target, 0.5))
    state.player[0].phase = next_level.phase_of(new_stream(read_seed(seed))[0] >> np.uint64(11))
    return state


def _newcomer(levels: Levels, target: float) -> Difficulty:
    even: Any = np.zeros(2)
    state = Difficulty(levels, Spacing(even, even), duplicate(_UNSTARTED), np.zeros(1, _PLAYER))
    even[1], state.player[0].target = 1.0, target
    ability.start(state.ability, _PARAMETERS, _PARAMETERS.first_mean, _PARAMETERS.first_sd)
    return state


def _read_levels(levels: Value, real: Value) -> Levels:
    count = length(levels, "The levels")
    require(2 <= count <= MAX_LISTED_LEVELS, "List 2 to 1000 levels, or the two ends of a range.")
    names, named, whole = names_of(copied(levels)), item(levels, 0).kind == TEXT, True
    for place in range(count):
        level = item(levels, place)
        sound = level.kind == (TEXT if named else NUMBER) and abs(level.number) <= LARGEST_LEVEL
        require(sound, "The levels must be all names, or all numbers within ±1e15: {!r}.", level)
        require(number_of(names, level) == place, "The level {!r} is there twice.", level)
        whole &= level.number == int(level.number)
    is_real = flag(real, "real") or not (whole or given(real))
    if named or count > 2:
        return Levels(names, True, Ends(0.0, count - 1.0, False))
    require(whole or is_real, "Levels that are not real must have whole ends.")
    return Levels(names, False, Ends(item(levels, 0).number, item(levels, 1).number, is_real))


def _fraction_of(levels: Levels, level: Value) -> float:
    """It is −1 for what is no level."""
    place, ends = level.number if level.kind == NUMBER else np.nan, levels.ends
    if levels.listed:
        place = number_of(levels.given, level)
    within = ends.easiest <= place <= ends.hardest or ends.hardest <= place <= ends.easiest
    return next_level.fraction_at(ends, place) if within else -1.0


def _position_of(state: Difficulty, level: Value) -> float:
    fraction = _fraction_of(state.levels, level)
    require(fraction >= 0, "There is no level {!r}.", level)
    return next_level.position_at(state.spacing, fraction)


def next(state: Difficulty) -> None:
    """Answer with a level: a text or a number."""
    player, levels = state.player[0], state.levels
    aim = ability.aim(_PARAMETERS, player.target, player.bias)
    draw = next_level.even_draw(player.phase, float(player.matches))
    place = next_level.next_place(state.ability, state.spacing, levels.ends, aim, draw)
    if levels.listed:
        put(name_of(levels.given, int(place)))
    else:
        put_number(place)


def record(state: Difficulty, level: Value, result: Value) -> None:
    player, position = state.player[0], _position_of(state, level)
    score = read_result(result)
    player.bias = ability.learn(state.ability, _PARAMETERS, player.bias, position, score)
    player.matches += 1


def away(state: Difficulty, days: Value) -> None:
    absence = read_days(days)
    if state.player[0].matches:
        ability.rust(state.ability, _PARAMETERS, absence)


def chance(state: Difficulty, level: Value) -> None:
    """Answer with a number."""
    put_number(next_level.chance_at(state.ability, _PARAMETERS, _position_of(state, level)))


def rating(state: Difficulty) -> None:
    """Answer with `level`, `low` and `high`."""
    level, low, high = next_level.rated_places(state.ability, state.spacing, state.levels.ends)
    open_map()
    number_entry("level", level)
    number_entry("low", low)
    number_entry("high", high)
    close()


def out_of_reach(state: Difficulty) -> None:
    """Answer with "too strong", "too weak" or null."""
    beyond = next_level.beyond_levels(state.ability, state.player[0].target)
    if beyond > 0:
        put("too strong")
    if beyond < 0:
        put("too weak")


def levels(state: Difficulty) -> None:
    put(state.levels.given.listed)


def matches(state: Difficulty) -> None:
    put_number(state.player[0].matches)


def target(state: Difficulty) -> None:
    put_number(state.player[0].target)


def set_target(state: Difficulty, target: Value) -> None:
    state.player[0].target = read_target(target, -1.0)


def with_levels(difficulty: Value, levels: Value, real: Value) -> Difficulty:
    """Make another difficulty's player anew, on other levels."""
    old = state_at(shared(difficulty, "Difficulty", False), new)
    moved = _newcomer(_read_levels(levels, real), old.player[0].target)
    player, ours, both = moved.player[0], moved.levels, _shared(old.levels, moved.levels)
    player.matches, player.phase = old.player[0].matches, old.player[0].phase
    if player.matches and len(both.olds):
        spacing = carrying.placed(both, old.spacing, old.levels.ends, ours.ends, ours.listed)
        components = duplicate(old.ability)
        if carrying.carry(components, both, spacing):
            player.bias = old.player[0].bias
            return Difficulty(ours, spacing, components, moved.player)
    if player.matches:
        carrying.start_like(moved.ability, _PARAMETERS, old.ability)
    return moved


def _shared(old: Levels, new: Levels) -> carrying.Shared:
    old, new, count = _respelt(old), _respelt(new), 0
    olds = np.zeros(name_count(old.given) + name_count(new.given))
    news = np.zeros(len(olds))
    for levels in (old, new):
        for place in range(name_count(levels.given)):
            level = name_of(levels.given, place)
            olds[count], news[count] = _fraction_of(old, level), _fraction_of(new, level)
            count += olds[count] >= 0 and news[count] >= 0
    both = carrying.Shared(olds[:count], news[:count])
    return carrying.in_one_order(both, old.listed and new.listed)


def _respelt(levels: Levels) -> Levels:
    """Drop the spaces around each name, and put its letters from A to Z in lower case."""
    if name_of(levels.given, 0).kind != TEXT:
        return levels
    open_list()
    for place in range(name_count(levels.given)):
        text = text_of(copied(name_of(levels.given, place)))
        for at in range(len(text)):
            text[at] += 32 * (_A <= text[at] <= _Z)
        while len(text) and _SPACE in (text[0], text[-1]):
            text = text[1:] if text[0] == _SPACE else text[:-1]
        put_text(text)
    close()
    return Levels(names_of(taken()), True, levels.ends)


def to_json(state: Difficulty) -> None:
    player = state.player[0]
    open_save("playsense.difficulty", _VERSION)
    entry("levels", state.levels.given.listed)
    flag_entry("real", state.levels.ends.real)
    put("spacing")
    open_list()
    put_numbers(state.spacing.fractions)
    put_numbers(state.spacing.positions)
    close()
    number_entry("target", player.target)
    number_entry("matches", player.matches)
    number_entry("phase", player.phase)
    number_entry("bias", player.bias)
    put("ability")
    put_ability(state.ability)
    close()


def from_json(state: Value) -> Difficulty:
    check_stamp(state, "playsense.difficulty", _VERSION)
    levels = _read_levels(field(state, "levels"), field(state, "real"))
    points, rows = field(state, "spacing"), field(state, "ability")
    spacing = Spacing(numbers(item(points, 0), "spacing"), numbers(item(points, 1), "spacing"))
    require(next_level.is_spacing(spacing), "its levels' spacing does not rise from 0 to 1.")
    components, players = np.zeros(length(rows, "ability"), COMPONENT), np.zeros(1, _PLAYER)
    read_ability(rows, components)
    player = players[0]
    player.target = read_target(field(state, "target"), -1.0)
    player.matches = whole_field(state, "matches", 0.0, 1e15)
    player.phase = number_field(state, "phase", 0.0, 1.0)
    player.bias = number_field(state, "bias", -1.0, 1.0)
    return Difficulty(levels, spacing, components, players)


CONSTRUCTORS = (new, from_json, with_levels)
METHODS = (
    *(next, record, away, chance, rating, out_of_reach),
    *(levels, matches, target, set_target, to_json),
)
