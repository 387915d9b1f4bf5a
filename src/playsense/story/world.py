"""A text world, loaded from a TOML file."""

from pathlib import Path

import numpy as np

from playsense.compiled import Stream
from playsense.errors import InputError
from playsense.saving import FilePath
from playsense.story.grounding import Grounding
from playsense.story.rules.engine import FAMILIAR_TURNS, NONE, WorldState
from playsense.story.worldfile import WorldFile, read_world_file

WORLDS = {path.stem: path for path in sorted(Path(__file__).with_name("worlds").glob("*.toml"))}


class World:
    """A world's prose and rules. It never changes, so any number of stories can share one."""

    def __init__(self, file: WorldFile) -> None:
        self.file = file
        self.title = file.title
        self.kinds = tuple(file.kinds)
        self.rooms = tuple(file.rooms)
        grounding = Grounding(file)
        self.commands = grounding.commands
        self.replies = grounding.replies
        self.variables = grounding.variables
        self.doorways = grounding.doorways
        self.tables = grounding.tables
        self.start = np.array(grounding.start)
        own = {command.kind for command in self.commands if not command.distraction}
        self.missing_kinds = tuple(kind for kind in self.kinds if kind not in own)

    def new_state(self, stream: Stream) -> WorldState:
        """Return the engine's state at the start of play."""
        kinds = len(self.kinds)
        longest_menu = np.diff(self.tables.room_starts).max() + kinds
        return WorldState(
            variables=self.start.copy(),
            recently_used=np.full(FAMILIAR_TURNS, NONE),
            menu=np.full(longest_menu + 1, NONE),
            counts=np.zeros(kinds, np.int64),
            distractions=np.full(kinds, NONE),
            stream=stream,
        )


def load_world(world: World | FilePath) -> World:
    """Load one of `WORLDS` by its name, or any world by the path of its file."""
    if isinstance(world, World):
        return world
    path = WORLDS.get(world, Path(world)) if isinstance(world, str) else Path(world)
    if not path.exists():
        raise InputError(f"{world} is neither a file nor a built-in world ({', '.join(WORLDS)}).")
    try:
        return World(read_world_file(path))
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
