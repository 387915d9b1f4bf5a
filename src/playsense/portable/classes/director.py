"""`Director`. An *item* is an id, or a map of knobs if the content has those."""

import numpy as np

from playsense.content import director as python
from playsense.content.model import player as playing
from playsense.content.model.levels import MOST_SETTINGS
from playsense.content.model.player import MOST_PLACES
from playsense.content.model.tables import NOTHING
from playsense.portable.classes.director_reasons import why
from playsense.portable.classes.director_saving import (
    Director,
    Logs,
    Settings,
    from_json,
    new_logs,
    new_player,
    new_settings,
    put_director,
    read_rhythm,
    shared_content,
)
from playsense.portable.classes.director_things import (
    put_level,
    read_places,
    read_thing,
    read_things,
    rising_order,
    width_of,
)
from playsense.portable.core import reading
from playsense.portable.core.catalogues import EMPTY
from playsense.portable.core.contents import put_content
from playsense.portable.core.names import name_of
from playsense.portable.core.reading import (
    flag,
    given,
    read_days,
    read_result,
    read_target,
    shared,
    whole,
)
from playsense.portable.core.refusals import Value, require
from playsense.portable.core.seeds import new_stream, read_seed
from playsense.portable.core.writing import (
    close,
    entry,
    number_entry,
    open_list,
    open_map,
    put,
    put_flag,
    put_null,
    put_number,
    put_numbers,
    taken,
)
from playsense.portable.numba_internals import state_at

_TARGET = python.Director.__init__.__kwdefaults__["target"]  # type: ignore[index]


def new(content: Value, target: Value, rhythm: Value, repeat: Value, seed: Value) -> Director:
    base, target_value = shared_content(content), read_target(target, _TARGET)
    settings = new_settings(target_value, read_rhythm(rhythm), flag(repeat, "repeat"))
    player = new_player(base, playing.key_from(new_stream(read_seed(seed))))
    return Director(base.description, player, settings, new_logs())


def with_content(director: Value, content: Value) -> Director:
    """Make another director's player anew, on a changed content."""
    require(given(content), "A Content is needed here.")
    put_director(state_at(shared(director, "Director", False), new), True)
    return from_json(taken(), content)


def next(director: Director, among: Value) -> None:
    """Answer with an item, or null if every one is done."""
    _put_offer(director, 1, among)


def offer(director: Director, count: Value, among: Value) -> None:
    """Answer with a list of items."""
    most = MOST_SETTINGS if len(director.player.steps) else MOST_PLACES
    open_list()
    _put_offer(director, whole(count, "The count", 1.0, float(most)), among)
    close()


def _put_offer(director: Director, wanted: int, among: Value) -> None:
    catalogue, player, settings = director.description.catalogue, director.player, director.settings
    listed = read_things(catalogue, among if given(among) else EMPTY, "among")
    width, things = width_of(catalogue), np.zeros(len(listed))
    order = rising_order(listed, width)
    for at in range(len(things)):
        things[at] = listed[order[at // width] * width + at % width]
    count = playing.offer(player, things, given(among), wanted, settings.targets, settings.repeat)
    for place in range(count):
        index = player.state.candidates[place].item
        if len(player.steps) == 0:
            put(name_of(catalogue.ids, index))
        elif given(among):
            put(reading.item(among, order[index]))
        else:
            put_level(catalogue, player.fractions[index])


def observe(director: Director, offered: Value, chosen: Value) -> Logs:
    """Answer with null, or a shift's `before`, `after` and `noticed`."""
    catalogue, player, logs = director.description.catalogue, director.player, director.logs
    things = read_things(catalogue, offered, "The offer")
    places = read_places(catalogue, things, chosen)
    picks, former = playing.observe(player, logs.picks, things, places)
    if former != NOTHING:
        open_map()
        entry("before", name_of(catalogue.tags, former - 1))
        entry("after", name_of(catalogue.tags, player.state.player[0].favourite - 1))
        number_entry("noticed", player.state.player[0].picks)
        close()
    return Logs(logs.attempts, picks)


def record(director: Director, item: Value, result: Value) -> Logs:
    thing, value = read_thing(director.description.catalogue, item), np.zeros(1)
    value[0], logs, targets = read_result(result), director.logs, director.settings.targets
    return Logs(playing.record(director.player, logs.attempts, thing, value, targets), logs.picks)


def away(director: Director, days: Value) -> Logs:
    value, logs = np.zeros(1), director.logs
    value[0] = read_days(days)
    return Logs(playing.away(director.player, logs.attempts, value), logs.picks)


def chance(director: Director, item: Value) -> None:
    """Answer with a number."""
    put_number(playing.chance(director.player, read_thing(director.description.catalogue, item)))


def predict(director: Director, offered: Value) -> None:
    """Answer with the chance of each item, or of each level's place, and under null of none."""
    catalogue, player = director.description.catalogue, director.player
    things = read_things(catalogue, offered, "The offer")
    nothing = playing.predict(player, things)
    open_map()
    for place in range(len(things) // width_of(catalogue)):
        if len(player.steps):
            put_number(place)
        else:
            put(name_of(catalogue.ids, int(things[place])))
        put_number(player.state.candidates[place].chance)
    put_null()
    put_number(nothing)
    close()


def likes(director: Director) -> None:
    """Answer with each tag's worth, best first."""
    costs = playing.likes(director.player)
    for tag in range(len(costs)):
        costs[tag] = 0.0 - costs[tag]
    open_map()
    for tag in rising_order(costs, 1):
        number_entry(name_of(director.description.catalogue.tags, tag), 0.0 - costs[tag])
    close()


def aim_at(director: Director, target: Value, rhythm: Value) -> Settings:
    return new_settings(read_target(target, -1.0), read_rhythm(rhythm), director.settings.repeat)


def set_target(director: Director, target: Value) -> Settings:
    old = director.settings
    return new_settings(read_target(target, -1.0), old.rhythm, old.repeat)


def set_repeat(director: Director, repeat: Value) -> Settings:
    old = director.settings
    return Settings(old.target, old.rhythm, old.targets, flag(repeat, "repeat"))


def target(director: Director) -> None:
    put_number(director.settings.target)


def rhythm(director: Director) -> None:
    put_numbers(director.settings.rhythm)


def repeat(director: Director) -> None:
    put_flag(director.settings.repeat)


def attempts(director: Director) -> None:
    put_number(director.player.state.player[0].attempts)


def picks(director: Director) -> None:
    put_number(director.player.state.player[0].picks)


def content(director: Director) -> None:
    """Answer with the save of its content."""
    put_content(director.description)


def to_json(director: Director, content: Value) -> None:
    put_director(director, flag(content, "content") or not given(content))


CONSTRUCTORS = (new, from_json, with_content)
METHODS = (
    *(next, offer, observe, record, away, chance, predict, likes, why, aim_at),
    *(target, set_target, rhythm, repeat, set_repeat, attempts, picks, content, to_json),
)
