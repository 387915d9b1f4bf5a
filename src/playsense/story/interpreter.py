"""Answers whatever a person types, for the terminal and the page alike.

Only one of the scene's commands takes a turn. Help, looking, undoing and the like are free, and
teach the manager nothing.
"""

import re
from dataclasses import dataclass
from enum import Enum, auto

from playsense.story import prose
from playsense.story.parser import NotUnderstoodError, names_like, understand
from playsense.story.session import Place, Story

MOST_UNDOS = 20

HELP = (
    "Type a command, enough of it to be clear, or its number. These take no turn: 'look' (l) for "
    "the room, 'examine' (x) for someone or something, 'inventory' (i), 'hint', 'undo', 'restart', "
    "'learned' for what the story thinks you like, 'help' and 'quit'."
)
_WON = "You have won. Type 'restart' to play again."
_LOOKING = re.compile(r"(?:l|look|x|examine|inspect)\b(?: at\b)?(?: the\b)? ?(.*)")


class Effect(Enum):
    """What a line did, or asks of whoever shows the story."""

    NOTHING = auto()
    TURN = auto()
    ROOM = auto()
    """Show the room again. The player may have been put back in another."""
    LEARNED = auto()
    QUIT = auto()


@dataclass(frozen=True, slots=True)
class Response:
    text: str = ""
    effect: Effect = Effect.NOTHING


class Interpreter:
    def __init__(self, story: Story) -> None:
        self.story = story
        self.earlier: list[Place] = []
        """The places that `undo` can go back to, the latest last."""

    def answer(self, typed: str) -> Response:
        line = " ".join(typed.casefold().split()).rstrip(".!")
        if response := self._free_command(line):
            return response
        if self.story.over:
            return Response(_WON)
        scene = self.story.scene()
        try:
            command = understand(typed, scene.commands, scene.locked, self.story.world.file.kinds)
        except NotUnderstoodError as complaint:
            looking = _LOOKING.fullmatch(line)
            return Response(self._examine(looking[1]) if looking else str(complaint))
        self._remember()
        return Response(self.story.play(command), Effect.TURN)

    def _free_command(self, line: str) -> Response | None:
        looking = _LOOKING.fullmatch(line)
        match "look" if looking and looking[1] in ("", "around", "room", "here") else line:
            case "" | "look" | "where" | "exits":
                return Response(effect=Effect.ROOM)
            case "help" | "h" | "?" | "commands":
                return Response(HELP)
            case "inventory" | "inv" | "i":
                return Response(prose.carried(self.story.carrying))
            case "hint" | "goal" | "quest":
                return Response(self._hint())
            case "undo":
                return self._undo()
            case "restart" | "play again":
                self._remember()
                self.story.go_to(self.story.world.start.tolist())
                return Response(self.story.world.file.intro, Effect.ROOM)
            case "learned" | "model" | "taste":
                return Response(effect=Effect.LEARNED)
            case "quit" | "q" | "exit":
                return Response(effect=Effect.QUIT)
        return None

    def _remember(self) -> None:
        self.earlier = [*self.earlier, self.story.place][-MOST_UNDOS:]

    def _undo(self) -> Response:
        if not self.earlier:
            return Response("There is nothing to undo.")
        self.story.go_to(self.earlier.pop())
        return Response("You step back. The story still remembers what you chose.", Effect.ROOM)

    def _hint(self) -> str:
        if self.story.over:
            return _WON
        goal, step = self.story.scene().goal, self.story.quest_step
        if goal is None:
            return "There is no goal here. Do as you like."
        return f"{goal} " + (f"Try '{step.text}'." if step.text != "wait" else "Look elsewhere.")

    def _examine(self, words: str) -> str:
        scene, file = self.story.scene(), self.story.world.file
        names = names_like(words, [*scene.things, *scene.carrying, *scene.locked.values()])
        if not names:
            return "You see nothing like that here."
        if len(names) > 1:
            return f"Which do you mean: {prose.listed([*map(prose.the, names)], 'or')}?"
        return prose.examined(names[0], scene, file)
