"""A compiled Inform story as the world that an experience manager manages."""

import re
import time
import weakref
from pathlib import Path
from typing import Self

from playsense.bridges.inform_interpreter import Interpreter
from playsense.bridges.inform_protocol import Conversation
from playsense.errors import InputError
from playsense.saving import FilePath
from playsense.story import ExperienceManager
from playsense.story.managers import DEFAULT_MANAGER, ManagerChoice
from playsense.story.narrator import learned, page

_LONGEST_COMMAND = 256  # what the library's parser holds
_HELP = "Type 'learned' for what the manager thinks you like, and 'quit' to stop."


def is_inform(world: str) -> bool:
    """Whether a file's name says Inform. Sources and Z-code count, to be told what is wrong."""
    return bool(re.search(r"\.(ulx|gblorb|glb|blorb|blb|inf|z[3-8]|zblorb)$", world, re.IGNORECASE))


class InformStory:
    """Plays a Glulx story that includes playsense.h. Use it in a `with` block, or `close` it.

    `timeout` is the seconds that the story may take over one command. The other arguments are
    those of `Story`.
    """

    def __init__(
        self,
        path: FilePath,
        manager: ManagerChoice = DEFAULT_MANAGER,
        *,
        lifetime: int = 1,
        timeout: float = 10.0,
        seed: int | None = None,
    ) -> None:
        if not 0 < timeout <= 3600:
            raise InputError(f"The timeout must be above 0 and at most 3600 s, not {timeout!r}.")
        self._name, self._timeout = Path(path).name, timeout
        self._conversation = Conversation(manager, lifetime=lifetime, seed=seed)
        self._interpreter = Interpreter(Path(path))
        self._stop = weakref.finalize(self, self._interpreter.close)
        self.opening = self._run()
        """What the story printed before its first prompt."""
        self.manager: ExperienceManager = self._conversation.manager

    @property
    def over(self) -> bool:
        """Whether the interpreter has stopped. A story that is won still offers to restart."""
        return not self._stop.alive

    def play(self, typed: str) -> str:
        """Type a line, and return what the story prints in reply."""
        if self.over:
            raise InputError("The story is over.")
        self._interpreter.answer(" ".join(typed.split())[:_LONGEST_COMMAND])
        return self._run()

    def close(self) -> None:
        self._stop()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _run(self) -> str:
        try:
            wants_more = self._converse()
            text = self._interpreter.text()
        except BaseException:
            self.close()
            raise
        if not wants_more:
            self.close()
        return re.sub(r"\n{3,}", "\n\n", text.rstrip().removesuffix(">")).strip("\n")

    def _converse(self) -> bool:
        """Answer the story until it wants the player's next line, or ends."""
        deadline = time.monotonic() + self._timeout
        try:
            while (line := self._interpreter.question(deadline)) not in ("read", None):
                began = time.monotonic()
                self._interpreter.answer(self._conversation.answer(line))
                deadline += time.monotonic() - began  # the manager's time is not the story's
        except TimeoutError:
            raise InputError(
                f"{self._name} did not ask for a command within {self._timeout:g} s. It is in a "
                "loop, or waits for input other than through the library."
            ) from None
        return line is not None


class InformNarrator:
    """Like `Narrator`, but passes on all that a person types except `learned` and `quit`."""

    def __init__(self, story: InformStory, *, width: int = 80) -> None:
        self.story = story
        self._width = width

    @property
    def finished(self) -> bool:
        return self.story.over

    def opening(self) -> str:
        return page([_HELP, self.story.opening], self._width)

    def answer(self, typed: str) -> str:
        word, reply = typed.strip().casefold(), ""
        if word in ("quit", "q"):
            self.story.close()
        elif word != "learned":
            reply = self.story.play(typed)
        summary = learned(self.story.manager) if word == "learned" or self.finished else ""
        return page([reply, summary], self._width)
