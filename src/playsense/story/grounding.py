"""Spells out every command of a world file as the engine's tables, checking each reference."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, chain

import numpy as np

from playsense.compiled import Records
from playsense.errors import InputError
from playsense.story.routes import moves_towards
from playsense.story.rules import engine
from playsense.story.rules.engine import ANYWHERE, CARRIED, GONE, NONE, NOWHERE
from playsense.story.worldfile import Outcome, Place, WorldFile, no_such, spell

MAX_COMMANDS = 200_000

_Row = tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Command:
    """Something that a player can do. Moving and waiting have no kind."""

    text: str
    kind: str | None
    target: str | None
    leads_to: str | None
    distraction: bool
    index: int = field(repr=False)


@dataclass(slots=True)
class _Draft:
    text: str
    replies: Sequence[str] = ("",)
    kind: str | None = None
    target: str | None = None
    used: str | None = None
    leads_to: str | None = None
    small_talk: bool = False
    tests: list[_Row] = field(default_factory=list)
    effects: list[_Row] = field(default_factory=list)


def _look_up(known: Mapping[str, int], what: str, name: str | None, place: Place) -> int:
    if name is None:
        raise InputError(f"{spell(place)}: this world needs it, to name a {what}")
    if name not in known:
        raise InputError(f"{spell(place)}: {no_such(what, name, known)}")
    return known[name]


def _numbered(names: Mapping[str, object], first: int = 0) -> dict[str, int]:
    return {name: number for number, name in enumerate(names, first)}


class Grounding:
    """A world's commands, with their replies, its tables and its variables at the start."""

    def __init__(self, file: WorldFile) -> None:
        self._file = file
        self._rooms, self._kinds = _numbered(file.rooms), _numbered(file.kinds)
        self._check_names()
        self._check_size()
        flags = dict.fromkeys(flag for outcome in self._outcomes() for flag in outcome.sets)
        self.variables = _numbered({**file.items, **file.doors, **flags}, first=engine.HERE + 1)
        self._items = {name: self.variables[name] for name in file.items}
        self.start = self._start()

        self._by_room: dict[str, list[_Draft]] = {room: [] for room in file.rooms}
        self._add_people()
        self._add_things()
        self._add_items()
        self._add_exits()
        pools = [
            [_Draft(f"{kind.verb} {thing}", reply, name, thing) for thing, reply in pool.items()]
            for name, kind in file.kinds.items()
            for pool in [kind.distractions]
        ]
        groups = [[_Draft("wait", ["Time passes."])], *self._by_room.values(), *pools]
        starts = np.array(list(accumulate(map(len, groups))))
        self._room_starts = starts[: len(file.rooms) + 1]
        self._pool_starts = starts[len(file.rooms) :]
        drafts = list(chain.from_iterable(groups))
        self.replies = tuple(draft.replies for draft in drafts)
        self.commands = tuple(
            Command(d.text, d.kind, d.target, d.leads_to, bool(i >= self._pool_starts[0]), i)
            for i, d in enumerate(drafts)
        )
        self.tables = self._tables(drafts)

    def _outcomes(self) -> Iterator[Outcome]:
        yield from self._file.things.values()
        for person in self._file.people.values():
            yield from chain(person.topics.values(), person.offers.values())

    def _check_names(self) -> None:
        file = self._file
        sections: dict[Place, Mapping[str, object]] = {
            **{(part,): getattr(file, part) for part in ("people", "things", "items", "doors")},
            **{("kinds", name, "distractions"): k.distractions for name, k in file.kinds.items()},
        }
        taken: dict[str, Place] = {}
        for section, names in sections.items():
            for name in names:
                place = (*section, name)
                if (first := taken.setdefault(name.casefold(), place)) != place:
                    raise InputError(f"{spell(place)}: the name is taken by {spell(first)}")

    def _check_size(self) -> None:
        file = self._file
        pairs = len(file.items) * (len(file.people) + 2 * len(file.doors))
        if pairs > MAX_COMMANDS:
            raise InputError(
                f"items: trying each on every person and door makes {pairs:,} commands, "
                f"and the limit is {MAX_COMMANDS:,}"
            )

    def _start(self) -> list[int]:
        values = [self._room(self._file.start, ("start",))] + [0] * len(self.variables)
        for name, item in self._file.items.items():
            lies = self._room(item.room, ("items", name, "room")) if item.room else NOWHERE
            values[self._items[name]] = lies
        return values

    def _room(self, name: str, place: Place) -> int:
        return _look_up(self._rooms, "room", name, place)

    def _holds(self, fact: str, place: Place = (), *, wanted: bool = True) -> _Row:
        """Test that an item is carried, a door unlocked or a flag set."""
        variable = _look_up(self.variables, "item, door or set flag", fact, place)
        value = CARRIED if fact in self._items else 1
        return variable, value, value, wanted

    def _draft(self, text: str, kind: str | None, target: str, of: Outcome, at: Place) -> _Draft:
        def item(name: str, setting: str) -> int:
            return _look_up(self._items, "item", name, (*at, setting))

        if clash := next((flag for flag in of.sets if flag in self._items), None):
            raise InputError(f"{spell((*at, 'sets'))}: {clash!r} is an item; use 'gives'")
        draft = _Draft(text, of.text, kind, target)
        draft.tests += [self._holds(fact, (*at, "needs")) for fact in of.needs]
        draft.tests += [self._holds(fact, (*at, "unless"), wanted=False) for fact in of.unless]
        draft.effects += [(self.variables[flag], 1, ANYWHERE) for flag in of.sets]
        draft.effects += [(item(name, "gives"), CARRIED, NOWHERE) for name in of.gives]
        draft.effects += [(item(name, "takes"), GONE, CARRIED) for name in of.takes]
        for name, room in of.reveals.items():
            lies = self._room(room, (*at, "reveals", name))
            draft.effects.append((item(name, "reveals"), lies, NOWHERE))
        return draft

    def _add_people(self) -> None:
        talking = self._file.talking
        for name, person in self._file.people.items():
            _look_up(self._kinds, "kind", talking, ("talking",))
            self._room(person.room, ("people", name, "room"))
            here = self._by_room[person.room]
            for topic, outcome in person.topics.items():
                place = ("people", name, "topics", topic)
                here.append(self._draft(f"ask {name} about {topic}", talking, name, outcome, place))
            verb = self._file.kinds[str(talking)].verb
            here.append(_Draft(f"{verb} {name}", person.text, talking, name, small_talk=True))
            for item in person.offers:
                _look_up(self._items, "item", item, ("people", name, "offers"))

    def _add_things(self) -> None:
        for name, thing in self._file.things.items():
            place = ("things", name)
            self._room(thing.room, (*place, "room"))
            _look_up(self._kinds, "kind", thing.kind, (*place, "kind"))
            text = f"{self._file.kinds[thing.kind].verb} {name}"
            self._by_room[thing.room].append(self._draft(text, thing.kind, name, thing, place))

    def _add_items(self) -> None:
        file = self._file
        for name, door in file.doors.items():
            _look_up(self._items, "item", door.key, ("doors", name, "key"))
            for room in door.between:
                self._room(room, ("doors", name, "between"))
        lying = {(name, item.room): 0 for name, item in file.items.items() if item.room}
        lying |= {pair: 0 for outcome in self._outcomes() for pair in outcome.reveals.items()}
        if file.items:
            _look_up(self._kinds, "kind", file.handling, ("handling",))
        uses = [use for item in file.items for use in self._uses(item)]
        found = {name for name, _ in lying}.union(*(outcome.gives for outcome in self._outcomes()))
        if lost := [name for name in file.items if name not in found]:
            place = spell(("items", lost[0]))
            raise InputError(f"{place}: it has no room, and nothing gives or reveals it")
        for name, room in lying:
            take = _Draft(f"take {name}", [file.items[name].text], file.handling, name)
            take.tests.append((self._items[name], self._rooms[room], self._rooms[room], True))
            take.effects.append((self._items[name], CARRIED, ANYWHERE))
            self._by_room[room].append(take)
        for room, use in uses:
            self._by_room[room].append(use)

    def _uses(self, item: str) -> Iterator[tuple[str, _Draft]]:
        """Offering a carried item to each person, and trying it on each door, by room."""
        handling, carried = self._file.handling, self._holds(item)
        for name, person in self._file.people.items():
            text = f"offer {item} to {name}"
            if item in person.offers:
                place = ("people", name, "offers", item)
                offer = self._draft(text, handling, name, person.offers[item], place)
            else:
                offer = _Draft(text, ["It is politely handed back."], handling, name)
            offer.used = item
            offer.tests.append(carried)
            yield person.room, offer
        only_lock = sum(door.key == item for door in self._file.doors.values()) == 1
        for name, door in self._file.doors.items():
            attempt = _Draft(f"try {item} on {name}", ["It stays locked."], handling, name)
            attempt.tests += [carried, self._holds(name, wanted=False)]
            if item == door.key:
                attempt.replies = [door.text]
                attempt.effects.append((self.variables[name], 1, ANYWHERE))
                if only_lock:
                    attempt.effects.append((self._items[item], GONE, ANYWHERE))
            for room in door.between:
                yield room, attempt

    def _add_exits(self) -> None:
        file = self._file
        self.doorways: dict[frozenset[str], str] = {}
        for name, door in file.doors.items():
            one, other = door.between
            place = spell(("doors", name, "between"))
            joined = other in file.rooms[one].exits.values()
            if one == other or not (joined or one in file.rooms[other].exits.values()):
                raise InputError(f"{place}: no exit joins {one!r} and {other!r}")
            if (first := self.doorways.setdefault(frozenset(door.between), name)) != name:
                raise InputError(f"{place}: {first!r} already stands between these rooms")
        for name, room in file.rooms.items():
            for direction, beyond in room.exits.items():
                self._room(beyond, ("rooms", name, "exits", direction))
                move = _Draft(f"go {direction}", leads_to=beyond)
                if locked_by := self.doorways.get(frozenset((name, beyond))):
                    move.tests.append(self._holds(locked_by))
                self._by_room[name].append(move)

    def _tables(self, drafts: list[_Draft]) -> engine.WorldTables:
        things: dict[str | None, int] = defaultdict(lambda: len(things), {None: NONE})
        rows: list[_Row] = []
        tests: list[_Row] = []
        effects: list[_Row] = []
        for draft in drafts:
            rows.append((
                self._kinds.get(draft.kind or "", NONE),
                things[draft.target], things[draft.used or draft.target],
                self._rooms.get(draft.leads_to or "", NONE), draft.small_talk,
                len(tests), len(tests) + len(draft.tests),
                len(effects), len(effects) + len(draft.effects),
            ))  # fmt: skip
            tests += draft.tests
            effects += draft.effects
        commands = np.array(rows, engine.COMMAND)
        stage_tests = []
        for number, stage in enumerate(self._file.quest):
            stage_tests.append(len(tests) if stage.until else NONE)
            if stage.until:
                variable, low, high, _ = self._holds(stage.until, ("quest", number, "until"))
                # Parting with an item must not undo the stage that fetched it.
                tests.append((variable, GONE if low == CARRIED else low, high, True))
        return engine.WorldTables(
            commands,
            np.array(tests, engine.TEST),
            np.array(effects, engine.EFFECT),
            self._room_starts,
            self._pool_starts,
            np.array(stage_tests, np.int64),
            self._steps(commands),
        )

    def _steps(self, commands: Records) -> Records:
        """For each stage and room: the stage's action, if it is there, and the way to it."""
        by_text: dict[str, dict[int, int]] = defaultdict(dict)
        for room in self._rooms.values():
            for index in range(*self._room_starts[room : room + 2]):
                by_text[self.commands[index].text][room] = index
        steps = np.full((len(self._file.quest), len(self._rooms)), NONE, engine.STEP)
        for number, stage in enumerate(self._file.quest):
            place = ("quest", number)
            if not (actions := by_text.get(stage.do)):
                raise InputError(
                    f"{spell((*place, 'do'))}: {no_such('command', stage.do, by_text)}"
                )
            goals = [self._room(stage.room, (*place, "room"))] if stage.room else list(actions)
            if goals[0] not in actions:
                raise InputError(f"{spell((*place, 'room'))}: {stage.do!r} is never possible there")
            moves = moves_towards(goals, commands, self._room_starts)
            if self.start[engine.HERE] not in moves:
                raise InputError(f"{spell(place)}: no way leads there from {self._file.start!r}")
            steps["action"][number, list(actions)] = list(actions.values())
            steps["move"][number, list(moves)] = list(moves.values())
        return steps
