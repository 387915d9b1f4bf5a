"""One match in the real game, as our side lives through it."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from playsense.bridges.fightingice.agreement import explains
from playsense.bridges.fightingice.frames import FrameReader
from playsense.bridges.sides import Side
from playsense.errors import InputError
from playsense.fighting.game import FightingGame
from playsense.fighting.replay_files import read_replay
from playsense.games.arena.arena import Round
from playsense.games.arena.frame import Frame
from playsense.matches.report import Report

_log = logging.getLogger("playsense")
_NEWEST = 8  # replays to look through, as several games may share a folder


@dataclass(frozen=True)
class Match:
    against: str
    """The game's name for the other side."""
    arena: FightingGame
    """As the game turned out to be."""
    health: list[tuple[int, int]]
    """Player 1's and player 2's at the end of each round."""
    report: Report
    """Of the other side, who is the player."""
    frames: int
    """How many arrived, not counting the empty ones that open a round."""
    disagreeing: int
    """How many of them our model could not have made."""
    missed: int
    """How many the game played without waiting for us."""


class Bout:
    """The game does not tell its version. So `arenas` are those that it may be, the likeliest
    first, and the first frame that only another explains makes us change to that one."""

    def __init__(
        self, arenas: list[FightingGame], take_side: Callable[[FightingGame], Side], against: str
    ) -> None:
        self.arena, *self._alternatives = arenas
        self._take_side, self._against = take_side, against
        self._side, self._reader = take_side(self.arena), FrameReader(self.arena)
        self._endings: list[tuple[tuple[int, int], int]] = []
        self._frames = self._disagreeing = self._missed = 0
        self._seen: Frame | None = None

    def keys(self, data: Any, control: bool) -> int:
        """Return the keys for the next frame, given pyftg's delayed `FrameData`."""
        if self._seen is None:
            self._seen, self._seat = Round(self.arena).frame, self._side.new_seat()
            self._seat.keys(self._seen, False)  # the game plays frame 0 without asking
        if not data.empty_flag:
            before, self._seen = self._seen, self._reader.read(data)
            self._check(before, self._seen)
        return self._seat.keys(self._seen, control)

    def end_round(self, health: tuple[int, int], frames: int) -> None:
        if self._seen is None:
            return
        if frames > self.arena.frames or (frames < self.arena.frames and min(health) > 0):
            _log.warning(
                "Round %d lasted %d frames, but we expected %d. Set seconds to match the game.",
                *(len(self._endings) + 1, frames, self.arena.frames),
            )
        self._endings.append((health, frames))
        self._side.end_round(health, frames)
        self._seen = None

    def finish(self, replays: Path, characters: Path) -> Match:
        """`replays` is the folder in which to look for the other side's keys."""
        rounds = self._recorded_rounds(replays, characters)
        health = [health for health, _ in self._endings]
        counts = self._frames, self._disagreeing, self._missed
        return Match(self._against, self.arena, health, self._side.finish(rounds), *counts)

    def _check(self, before: Frame, after: Frame) -> None:
        if not self._frames and max(after.health) == 0:
            raise InputError("The game's health is unlimited. Start it with --limithp 400 400.")
        self._frames += 1
        if after.number != before.number + 1:
            self._missed += max(after.number - before.number - 1, 0)
        elif not explains(self.arena, before, after):
            fitting = [arena for arena in self._alternatives if explains(arena, before, after)]
            if fitting:
                self._change_to(fitting[0])
            else:
                self._disagree(after)

    def _change_to(self, arena: FightingGame) -> None:
        self.arena, self._alternatives, self._side = arena, [], self._take_side(arena)
        for health, frames in self._endings:
            self._side.new_seat()
            self._side.end_round(health, frames)
        self._seat = self._side.new_seat()

    def _disagree(self, frame: Frame) -> None:
        self._disagreeing += 1
        if self._disagreeing == 1:
            _log.warning(
                "The game stopped agreeing with our model in round %d at frame %d, with %s in %s "
                "and %s in %s. Are the characters the game's own, and is it version 7.0 or 7.1? "
                "Play goes on, but weaker, and the rating cannot be trusted.",
                *(len(self._endings) + 1, frame.number),
                *(self.arena.p1, frame.p1.action.name, self.arena.p2, frame.p2.action.name),
            )

    def _recorded_rounds(self, folder: Path, characters: Path) -> list[Round]:
        """The game never sends the other side's keys, but it has just written them to a file."""
        for path in sorted(folder.glob("*.dat"), key=lambda path: -path.stat().st_mtime)[:_NEWEST]:
            try:
                rounds = read_replay(path, characters=characters).rounds()
            except InputError:
                continue
            if [(one.frame.health, len(one.key_log)) for one in rounds] == self._endings:
                return rounds
        _log.warning(
            "This match's replay is not in %s, so the other side's own moves were not rated. "
            "Set replays to the game's log/replay folder.",
            folder,
        )
        return []
