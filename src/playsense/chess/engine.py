"""A UCI engine, run as a process, that scores a position's moves.

python-chess has a client of its own, but it replays every line that the engine prints, which for
thirty lines a position takes several times as long as the search.
"""

import contextlib
import math
import os
import re
import shutil
import subprocess
import threading
import time
import weakref
from typing import IO, cast

from playsense.errors import PlaysenseError
from playsense.search.settings import Budget

MATE = 100_000
"""The score of mate in n moves is this less n, and that of being mated is its negative."""
EVERY_MOVE = 250

_PATIENCE = 30.0  # seconds of silence, beyond any that a search was given
_HASH_MEGABYTES = 4  # the searches are short, and the table is cleared for each game
_LEAST_NODES = 1000  # enough to finish the first depth
_LINE = re.compile(rb"(?:multipv (\d+) .*?)?score (cp|mate) (-?\d+) (?!\w+bound).*?\bpv (\w+)")


class EngineError(PlaysenseError):
    """The engine is missing, or has stopped working."""


def _find(name: str) -> str:
    # Debian puts it in /usr/games, which is often not on the path.
    if path := shutil.which(name) or shutil.which(name, path="/usr/games"):
        return path
    raise EngineError(
        f"There is no chess engine {name!r} that can be run. Install Stockfish, or give a UCI "
        "engine's path with --engine or in PLAYSENSE_ENGINE."
    )


class Engine:
    """For one thread at a time. The process ends when this is closed or dropped."""

    def __init__(self, path: str) -> None:
        self._path, self._deadline = path, [math.inf]
        try:
            self._process = subprocess.Popen(
                [path], stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
            )
        except OSError as error:
            raise EngineError(f"Cannot start the chess engine {path}: {error.strerror}.") from error
        self.close = weakref.finalize(self, _end, self._process)
        threading.Thread(target=_watch, args=(self._process, self._deadline), daemon=True).start()
        greeting = b"".join(self._ask("uci", b"uciok")).decode(errors="replace")
        most = re.search(r"option name MultiPV .*max (\d+)", greeting, re.IGNORECASE)
        if not most:
            self.close()
            raise EngineError(f"The chess engine {path} cannot score every move: it lacks MultiPV.")
        self._most_lines = int(most[1])
        self.name = name[1].strip() if (name := re.search("id name (.*)", greeting)) else path
        self._ask(f"setoption name Hash value {_HASH_MEGABYTES}\nisready", b"readyok")

    @property
    def running(self) -> bool:
        return self._process.poll() is None

    def new_game(self) -> None:
        """Forget earlier searches, so that a game's scores do not depend on the games before."""
        self._ask("ucinewgame\nisready", b"readyok")

    def scores(
        self, position: str, lines: int, depth: int, budget: Budget | None = None
    ) -> dict[str, int]:
        """Return the best so many moves, each with its score in centipawns for the side to move.

        `position` is as UCI writes it, such as "startpos moves e2e4".
        """
        seconds, nodes = (budget.seconds, budget.simulations) if budget else (None, None)
        limit = f" movetime {math.ceil(1000 * seconds)}" if seconds else ""
        limit += f" nodes {max(nodes, _LEAST_NODES)}" if nodes else ""
        said = self._ask(
            f"setoption name MultiPV value {min(lines, self._most_lines)}\n"
            f"position {position}\ngo depth {depth}{limit}",
            b"bestmove",
            seconds or 0.0,
        )
        deepest = {found[1] or b"1": found for line in said if (found := _LINE.search(line))}
        if not deepest:
            raise EngineError(f"The chess engine {self._path} scored no move in {position}.")
        return {it[4].decode(): _score(it[2], int(it[3])) for it in deepest.values()}

    def _ask(self, commands: str, last_word: bytes, seconds: float = 0.0) -> list[bytes]:
        commands_in = cast(IO[bytes], self._process.stdin)
        self._deadline[0] = time.monotonic() + seconds + _PATIENCE
        said: list[bytes] = []
        try:
            with contextlib.suppress(OSError, ValueError):  # a broken pipe, or one that we closed
                commands_in.write(f"{commands}\n".encode())
                commands_in.flush()
                for line in cast(IO[bytes], self._process.stdout):
                    if line.startswith(last_word):
                        self._deadline[0] = math.inf
                        return said
                    said.append(line)
        except BaseException:  # after an interrupt, its answer would be taken for the next one's
            self.close()
            raise
        self.close()
        if time.monotonic() > self._deadline[0]:
            raise EngineError(f"The chess engine {self._path} does not answer. Does it speak UCI?")
        raise EngineError(f"The chess engine {self._path} stopped before it had answered.")


_of_thread = threading.local()


def running_engine(named: str | None) -> Engine:
    """Return this thread's engine, which is started when it is first needed or has stopped."""
    engines: dict[str, Engine] = vars(_of_thread)
    name = named or os.environ.get("PLAYSENSE_ENGINE") or "stockfish"
    if name not in engines or not engines[name].running:
        engines[name] = Engine(_find(name))
    return engines[name]


def _score(unit: bytes, amount: int) -> int:
    return amount if unit == b"cp" else (MATE if amount > 0 else -MATE) - amount


def _watch(process: subprocess.Popen[bytes], deadline: list[float]) -> None:
    """A read from a pipe has no time limit of its own."""
    while process.poll() is None:
        if time.monotonic() > deadline[0]:
            process.kill()
        time.sleep(0.5)


def _end(process: subprocess.Popen[bytes]) -> None:
    with contextlib.suppress(OSError), process:
        process.kill()
