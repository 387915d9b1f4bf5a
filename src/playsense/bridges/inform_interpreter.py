"""Runs glulxe out of sight, with the story's Glk data files joined to pipes.

Debian's glulxe draws with curses, so its own input and output are of no use to a program. A story
can reach only the files beside it, so it runs from a temporary folder of links.
"""

import os
import re
import selectors
import shutil
import subprocess
import tempfile
import time
from contextlib import ExitStack, suppress
from pathlib import Path

from playsense.errors import InputError, PlaysenseError

_LONGEST_LINE = 4096
_MOST_TEXT_BYTES = 4_000_000
_MARK = b"\xe0psquestions\0"  # a file name in playsense.h


class Interpreter:
    def __init__(self, story: Path) -> None:
        program, image = _find_glulxe(), _read_story(story)
        self._story = story.absolute()
        with ExitStack() as stack, ExitStack() as lent:
            self._folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            self._questions, asking = os.pipe()
            hearing, self._answers = os.pipe()
            for ours, theirs in ((self._questions, asking), (self._answers, hearing)):
                stack.callback(os.close, ours)
                lent.callback(os.close, theirs)
            os.set_blocking(self._answers, False)
            self._lay_out(image, asking, hearing)
            stack.callback(self._keep_new_files)
            self._selector = stack.enter_context(selectors.DefaultSelector())
            self._selector.register(self._questions, selectors.EVENT_READ)
            process = subprocess.Popen(
                [program, "story"],
                cwd=self._folder,
                env={"TERM": "vt100", "LINES": "24", "COLUMNS": "200"},
                stdin=lent.enter_context((self._folder / "keys").open("rb")),
                stdout=lent.enter_context((self._folder / "screen").open("wb")),
                stderr=subprocess.STDOUT,
                pass_fds=(asking, hearing),
                start_new_session=True,  # Ctrl-C is ours to handle
            )
            stack.callback(process.wait, 10)
            stack.callback(process.kill)
            self.close = stack.pop_all().close

    def _lay_out(self, image: bytes, asking: int, hearing: int) -> None:
        (self._folder / "story").write_bytes(image)
        (self._folder / "keys").write_bytes(b"\n" * 8)  # for "Hit any key to exit"
        self._text = self._folder / "pstext.glkdata"
        self._text.touch()
        links = {file.name: file for file in self._story.parent.glob("*.glkdata")} | {
            "psquestions.glkdata": Path(f"/dev/fd/{asking}"),
            "psanswers.glkdata": Path(f"/dev/fd/{hearing}"),
            "pssave.glksave": self._story.with_suffix(".glksave"),
        }
        for name in links.keys() - {self._text.name}:
            (self._folder / name).symlink_to(links[name])

    def _keep_new_files(self) -> None:
        for file in self._folder.glob("*.glkdata"):
            if file != self._text and not file.is_symlink():
                try:
                    shutil.move(file, kept := self._story.with_name(file.name))
                except OSError as error:
                    raise InputError(f"Cannot write {kept}: {error.strerror}.") from error

    def question(self, deadline: float) -> str | None:
        """Return the story's next line, or None if it has ended. Raise TimeoutError if late."""
        line = b""
        while not line.endswith(b"\n"):
            left = deadline - time.monotonic()
            if left <= 0 or not self._selector.select(left):
                raise TimeoutError
            if not (more := os.read(self._questions, _LONGEST_LINE)):
                self._check_ending()
                return None
            line += more
            if len(line) > _LONGEST_LINE:
                raise InputError(f"The story said a line of over {_LONGEST_LINE} characters.")
        return line.decode("latin-1").strip()

    def answer(self, line: str) -> None:
        # A story that has ended, or does not listen, shows that at the next question.
        with suppress(BrokenPipeError, BlockingIOError):
            os.write(self._answers, line.encode("latin-1", "replace") + b"\n")

    def text(self) -> str:
        """Return what the story has printed since it last asked to read."""
        if self._text.stat().st_size > _MOST_TEXT_BYTES:
            raise InputError("The story printed over a million characters in one turn.")
        return self._text.read_text("utf-32-be", "replace")

    def _check_ending(self) -> None:
        screen = (self._folder / "screen").read_text("latin-1")
        if found := re.search(r"(Glulxe fatal error|Error opening terminal)[ -~]*", screen):
            raise InputError(f"{self._story.name} stopped. {found[0].strip()}")


def _find_glulxe() -> str:
    if found := shutil.which("glulxe") or shutil.which("glulxe", path="/usr/games"):
        return str(Path(found).absolute())
    raise PlaysenseError("An Inform story needs glulxe. On Debian, run: apt-get install glulxe")


def _read_story(story: Path) -> bytes:
    try:
        image = story.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {story}: {error.strerror}.") from error
    if not image.startswith((b"Glul", b"FORM")):
        raise InputError(f"{story} is not a Glulx story. Compile the source with inform6 -G.")
    if _MARK not in image:
        raise InputError(f"{story} was compiled without playsense.h, so it cannot be managed.")
    return image
