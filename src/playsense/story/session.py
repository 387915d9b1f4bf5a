"""One play of a world with a manager at work, a command at a time. It does no input or output."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from playsense.compiled import new_stream
from playsense.errors import InputError
from playsense.saving import FilePath
from playsense.story.arguments import WORLD_SEED
from playsense.story.experience import ExperienceManager
from playsense.story.grounding import Command
from playsense.story.managers import DEFAULT_MANAGER, ManagerChoice, Offer, Turn
from playsense.story.parser import understand
from playsense.story.rules import engine
from playsense.story.rules.engine import CARRIED, HERE, NONE, WAIT
from playsense.story.world import World, load_world

Place: TypeAlias = list[int]
"""Where the player and each item are, and which facts hold."""


@dataclass(frozen=True, slots=True)
class Scene:
    """What a person is shown before choosing."""

    room: str
    text: str
    things: tuple[str, ...]
    locked: dict[str, str]
    """Each direction that is barred, with the name of its door."""
    carrying: tuple[str, ...]
    goal: str | None
    commands: tuple[Command, ...]


class Story:
    """A world in play. The keywords are those of `ExperienceManager`."""

    def __init__(
        self,
        world: World | FilePath = "town",
        manager: ManagerChoice = DEFAULT_MANAGER,
        *,
        lifetime: int = 1,
        model_from: int = 0,
        earlier_actions: Mapping[str, float] | None = None,
        earlier_turns: Sequence[Turn] = (),
        seed: int | None = None,
    ) -> None:
        self.world = load_world(world)
        self.manager = ExperienceManager(
            self.world.kinds,
            manager,
            lifetime=lifetime,
            model_from=model_from,
            earlier_actions=earlier_actions,
            earlier_turns=earlier_turns,
            seed=seed,
        )
        self.state = self.world.new_state(new_stream(seed, WORLD_SEED))
        self.over = False
        """Whether the quest is won."""
        self.told: Counter[int] = Counter()
        """How often each command has been answered, by its index."""
        self._commands: tuple[Command, ...] = ()
        self._quest_step = self.world.commands[WAIT]

    @property
    def room(self) -> str:
        return self.world.rooms[int(self.state.variables[HERE])]

    @property
    def place(self) -> Place:
        return list(self.state.variables.tolist())

    @property
    def carrying(self) -> tuple[str, ...]:
        places = self.state.variables.tolist()
        variables = self.world.variables
        return tuple(item for item in self.world.file.items if places[variables[item]] == CARRIED)

    @property
    def commands(self) -> tuple[Command, ...]:
        """Everything that can be done now, distractions and moves included. Waiting comes last."""
        self.begin_turn()
        return self._commands

    @property
    def quest_step(self) -> Command:
        """The command that takes the quest further, or waiting if none does."""
        self.begin_turn()
        return self._quest_step

    def offers(self, command: object) -> bool:
        """Say whether this is one of `commands`."""
        return id(command) in map(id, self.commands)

    def begin_turn(self) -> None:
        """Let the manager act, unless it has on this turn. Whatever needs the offer calls this."""
        if self._commands or self.over:
            return
        world, state = self.world, self.state
        engine.list_commands(world.tables, state)
        self._quest_step = world.commands[engine.quest_step(world.tables, state)]
        self.manager.begin(self._offer())
        engine.show_distractions(world.tables, state, self.manager.state.ages)
        menu = state.menu.tolist()
        self._commands = tuple(world.commands[index] for index in [*menu[: menu.index(NONE)], WAIT])

    def scene(self) -> Scene:
        """Describe the room. Commands come kind by kind, so that distractions do not stand out."""
        file, room = self.world.file, self.room
        order = {kind: number for number, kind in enumerate((*self.world.kinds, None))}
        commands = tuple(sorted(self.commands, key=lambda command: order[command.kind]))
        locked = {
            direction: door
            for direction, beyond in file.rooms[room].exits.items()
            if (door := self.world.doorways.get(frozenset((room, beyond))))
            and not self.state.variables[self.world.variables[door]]
        }
        stage = NONE if self.over else engine.quest_stage(self.world.tables, self.state)
        return Scene(
            room=room,
            text=file.rooms[room].text,
            things=tuple(dict.fromkeys(command.target for command in commands if command.target)),
            locked=locked,
            carrying=self.carrying,
            goal=None if stage == NONE else file.quest[stage].goal,
            commands=commands,
        )

    def play(self, command: Command | str) -> str:
        """Take a turn, and return what the player reads.

        A string is what a person typed: words, or a command's number in `scene()`, from 1.
        """
        if self.over:
            raise InputError("The story is over.")
        if isinstance(command, str):
            scene = self.scene()
            command = understand(command, scene.commands, scene.locked, self.world.file.kinds)
        elif not self.offers(command):
            raise InputError(f"{command!r} is not one of this turn's commands.")
        self.over = engine.perform(self.world.tables, self.state, command.index)
        self._commands = ()
        self.manager.end(
            command.kind,
            target=command.target,
            distraction=command.distraction,
            moved=command.leads_to is not None,
            quest_step=command is self._quest_step and command.index != WAIT,
        )
        replies = self.world.replies[command.index]
        reply = replies[self.told[command.index] % len(replies)]
        self.told[command.index] += 1
        return f"{reply}\n\n{self.world.file.ending}".strip() if self.over else reply

    def play_again(self) -> None:
        """Start a won world afresh, with a manager that remembers the player."""
        if not self.over:
            raise InputError("The story is not over yet.")
        self.state.variables[:] = self.world.start
        self.over = False

    def go_to(self, place: Place) -> None:
        """Put the world back as it was at an earlier `place`. The manager forgets nothing."""
        self.state.variables[:] = place
        self.manager.withdraw()
        self._commands = ()
        self.over = self._is_won()

    def _is_won(self) -> bool:
        quest = self.world.file.quest
        if not quest or quest[-1].until is None:
            return False
        tables = self.world.tables
        test = tables.tests[tables.stage_tests[-1]]
        return bool(test["low"] <= self.state.variables[test["variable"]] <= test["high"])

    def _offer(self) -> Offer:
        kinds, counts = self.world.kinds, self.state.counts.tolist()
        rested = self.state.counts.copy()
        engine.measure_rest(self.world.tables, self.state, rested)
        offered = [number for number, count in enumerate(counts) if count]
        return Offer(
            counts={kinds[number]: counts[number] for number in offered},
            rested={kinds[number]: rested.item(number) for number in offered},
            quest=self._quest_step.kind,
        )
