"""A player's story, kept in the database so that any tab or worker can go on with it.

Only commands are written. The manager's part of a turn follows from the stored taste and a seed, so
every reader sees the same distractions, and its probe goes on the record with the player's choice.
"""

import functools
import uuid
import zlib

import sqlalchemy as sa
from pydantic import BaseModel

from playsense.groups.experiments.participants import Experiments
from playsense.groups.experiments.trials import turn_trial
from playsense.profiles.playing import StoredTaste
from playsense.profiles.store import Store
from playsense.storage.errors import ConflictError, ErasedError
from playsense.storage.schema import stories
from playsense.story import WORLDS, Story, World, load_world, prose
from playsense.story.interpreter import Effect, Interpreter
from playsense.story.managers import DEFAULT_MANAGER, TasteManager
from playsense.story.session import Place

_MOST_PASSAGES, _MOST_TURNS, _MOST_SHARES = 40, 26, 200
_load_world = functools.cache(load_world)


class Passage(BaseModel):
    """What the player said and read. `room` and `text` are there if the room was shown."""

    id: str
    said: str = ""
    reply: str = ""
    room: str = ""
    text: str = ""


class PlayedTurn(BaseModel):
    offered: tuple[str, ...]
    chosen: str | None
    probe: str | None


class ManagerMemory(BaseModel):
    """What one of the paper's managers has learnt, as in `ManagerState`."""

    turn: int
    arms: list[tuple[float, float, float]]
    actions: list[float]


class SavedStory(BaseModel):
    layout: int
    """A place means nothing in a world whose rooms, facts or commands have changed since."""
    place: Place
    earlier: list[Place] = []
    told: dict[int, int] = {}
    log: list[Passage] = []
    turns: list[PlayedTurn] = []
    shares: list[tuple[int, dict[str, float]]] = []
    """The estimate before each of the latest turns, by the number of turns until then."""
    managers: dict[str, ManagerMemory] = {}
    """By name, those that an experiment has put in the place of ours."""


class OpenStory:
    def __init__(self, store: Store, name: str, player: str, experiments: Experiments) -> None:
        self._experiments = experiments
        self._store, self._name, self._player = store, name, player
        self._world = _load_world(WORLDS[name])
        self._is_mine = (stories.c.player == player) & (stories.c.game == name)
        self._profile_id = store.reserve(name, player)
        row = {"player": player, "game": name, "version": _new_id()}
        with store.database.writing() as connection:
            connection.execute(
                store.database.upsert(stories, ["player", "game"], ["game"]),
                row | {"state": _beginning(self._world).model_dump(mode="json")},
            )
        self.load()

    def load(self) -> None:
        """Catch up with the database."""
        with self._store.database.reading() as connection:
            row = connection.execute(sa.select(stories).where(self._is_mine)).first()
        if row is None:
            raise ErasedError("This player's record was erased or set aside after this began.")
        self._version, self.saved = row.version, SavedStory.model_validate(row.state)
        if self.saved.layout != _layout(self._world):
            self.saved = _beginning(self._world)
        self.taste = StoredTaste.of(self._store, self._name, self._player, self._profile_id)
        self.manager = TasteManager(self._world.kinds, 0, self.taste)
        seed = zlib.crc32(f"{self._player} {self.taste.turns}".encode())
        self.participant = self._experiments.admit(self._name, self._player)
        self.blind = self._experiments.blinds(self._player, self._name)
        name = self.participant.arm.manager if self.participant else DEFAULT_MANAGER
        self._other_manager = None if name == DEFAULT_MANAGER else name
        self.story = Story(self._world, self._other_manager or self.manager, seed=seed)
        if memory := self.saved.managers.get(name):
            state = self.story.manager.state
            state.policy["turn"], state.actions[:] = memory.turn, memory.actions
            state.arms[:] = memory.arms
        self.story.go_to(self.saved.place)
        self.story.told.update(self.saved.told)

    def answer(self, typed: str) -> tuple[str, PlayedTurn | None]:
        """Return the reply and any turn taken. Nothing is done if the story has moved on."""
        try:
            answer = self._answer(typed)
        except ConflictError:
            answer = "The story went on in another window, so that was not done.", None
        self.load()
        return answer

    def _answer(self, typed: str) -> tuple[str, PlayedTurn | None]:
        story, saved, turn = self.story, self.saved, None
        interpreter = Interpreter(story)
        interpreter.earlier = saved.earlier
        room, before = story.room, (self.taste.turns, self.shares())
        response = interpreter.answer(typed)
        passage = Passage(id=_new_id(), said=typed, reply=response.text)
        match response.effect:
            case Effect.TURN:
                last = story.manager.history[-1]
                if self._other_manager:
                    self.manager.observe(last)
                    saved.managers[self._other_manager] = _memory(story)
                probe = self.manager.probe
                turn = PlayedTurn(offered=last.offered, chosen=last.chosen, probe=probe)
                saved.turns = [*saved.turns, turn][-_MOST_TURNS:]
                saved.shares = [*saved.shares, before][-_MOST_SHARES:]
            case Effect.LEARNED:
                passage.reply = prose.liking(self.taste.estimate())
            case Effect.QUIT:
                passage.reply = "Your place is kept. Leave whenever you like."
        if response.effect is Effect.ROOM or story.room != room:
            passage.room, passage.text = story.room, self._world.file.rooms[story.room].text
        saved.log = [*saved.log, passage][-_MOST_PASSAGES:]
        saved.place, saved.earlier, saved.told = story.place, interpreter.earlier, dict(story.told)
        self._save(with_taste=turn is not None)
        return passage.reply, turn

    def shares(self) -> dict[str, float]:
        return {kind: round(share, 3) for kind, share in self.manager.model().items()}

    def _save(self, *, with_taste: bool) -> None:
        change = stories.update().where(self._is_mine, stories.c.version == self._version)
        change = change.values(version=_new_id(), state=self.saved.model_dump(mode="json"))
        with self._store.database.writing() as connection:
            if with_taste:  # first, as erasing a player also locks the profile before the story
                trial = self.participant.trial() if self.participant else None
                self.taste.keep(connection, turn_trial(trial, self.story.manager.history[-1]))
            if not connection.execute(change).rowcount:
                raise ConflictError("The story has changed.")


def _memory(story: Story) -> ManagerMemory:
    state = story.manager.state
    turn = int(state.policy["turn"][0])
    return ManagerMemory(turn=turn, arms=state.arms.tolist(), actions=state.actions.tolist())


def _beginning(world: World) -> SavedStory:
    file = world.file
    opening = f"{file.intro}\n\n{prose.aim(file)}"
    first = Passage(id="start", reply=opening, room=file.start, text=file.rooms[file.start].text)
    return SavedStory(layout=_layout(world), place=world.start.tolist(), log=[first])


@functools.cache
def _layout(world: World) -> int:
    return zlib.crc32(repr((world.rooms, world.variables, world.commands)).encode())


def _new_id() -> str:
    return uuid.uuid4().hex
