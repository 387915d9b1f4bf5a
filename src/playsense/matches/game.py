"""What a game supplies. General code asks for these parts, and never asks which game it has."""

import time
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, Self, TypeVar

import numpy as np

from playsense.compiled import Floats, Stream, new_stream
from playsense.errors import InputError
from playsense.matches.match import Match
from playsense.matches.report import Mistake
from playsense.matches.session import PlayerSession
from playsense.saving import FilePath
from playsense.search.settings import Budget
from playsense.skill.evidence import Evidence

MatchOfGame = TypeVar("MatchOfGame", bound=Match)


class NoRecordingsError(InputError):
    """A file is not of the kind that holds this game's moves. It may hold results."""


@dataclass(frozen=True)
class Recording:
    """A game that was played, already checked against the rules."""

    players: tuple[str, str]
    """Player 0, then player 1."""
    moves: Any
    """In whatever form the game's `review` reads."""
    result: float | None
    """Player 0's, or None if the game is unfinished."""
    ratings: tuple[float | None, float | None] = None, None
    """The players' ratings beforehand, where the file gives them."""


@dataclass(frozen=True)
class Bot:
    """A bot's name, taken apart: `style:number~slips`."""

    style: str
    number: float = 0.0
    slips: float = 0.0
    """The chance that it makes a random move."""


class Bots(ABC, Generic[MatchOfGame]):
    """A game's simulated players. A bot remembers nothing between matches."""

    styles: Sequence[str] = ()
    """Their names, as `rush`, or as `uct:SIMULATIONS` for a style that takes a number.

    Every game has `strength:S`, our opponent frozen. The named levels stand for it, and
    so does `random` unless the game has its own.
    """
    games_for_a_scale: ClassVar[tuple[int, int, int]] = 5, 14, 4
    """How often each bot meets anyone, others of its strength, and our opponent."""

    @abstractmethod
    def play_match(self, match: MatchOfGame, bot: Bot, stream: Stream) -> None:
        """Play the player's side of a match against our opponent, to its end."""

    @abstractmethod
    def play_game(self, first: Bot, second: Bot, stream: Stream) -> tuple[Any, float]:
        """Play one game between two bots. Return its moves, and the first's result."""

    def own_bot(self, match: MatchOfGame, make: Any) -> None:
        """Like `play_match`, for a class of the user's own."""
        raise InputError("This game takes only its own bots.")

    def seconds_a_game(self) -> float:
        """Estimate what one game of a calibration costs. Most of its bots are quicker than ours."""
        for _ in range(2):  # the first time may compile
            started = time.perf_counter()
            self.play_game(Bot("strength", 0.4), Bot("strength", 0.4), new_stream(0))
        return (time.perf_counter() - started) / 4

    def ladder(self) -> list[str]:
        """Return bots of many strengths and styles, with the named levels, for a scale."""
        strengths = (f"strength:{strength}" for strength in (-0.6, -0.25, 0, 0.65, 0.8))
        return ["novice", "easy", "medium", "hard", "strongest", *strengths]

    def crowd(self, size: int) -> list[str]:
        """Return more players for a scale, so that it is not fitted on a few styles."""
        if "mixed:NUMBER" not in self.styles:
            return [f"strength:{strength:.3f}" for strength in np.linspace(-0.3, 0.9, size)]
        return [f"mixed:{number + 1}" for number in range(size)]

    def study_players(self) -> list[str]:
        """Return the bots that `study even` plays."""
        return self.ladder()

    def held_out(self) -> tuple[list[str], list[str]]:
        """Return bots that no scale is fitted on, and some of the ladder's to measure them by."""
        return [f"strength:{strength}" for strength in (0.04, 0.33, 0.47, 0.72)], self.ladder()


class Game(ABC, Generic[MatchOfGame]):
    """Only `name` and `new_match` are needed to play and rate. The rest adds what it says."""

    name: str
    opened_as: tuple[str, dict[str, Any]] | None = None
    """The name and options that `playsense.game` was given, if it was given a name."""
    score_name: ClassVar[str] = "score"
    """What a running score counts, such as "health"."""
    measures: ClassVar[Mapping[str, tuple[str, str]]] = {}
    """For each of its matches' `tallies`, a label and a format such as ".0%"."""
    counts_results: ClassVar[bool] = True
    """False where a match's signals already hold the score, and so the result."""
    counts_recorded_results: ClassVar[bool] = True
    """False to rate each side of a recording by its own moves alone."""
    scale_note: ClassVar[str] = ""
    """Whose ratings its shipped scale follows, if anyone's."""

    @property
    def fingerprint(self) -> str:
        """The same for two games only if their rules are. A scale holds for one fingerprint."""
        return self.name

    @property
    def record_name(self) -> str:
        """The name that players' records of this game are stored under."""
        return self.fingerprint

    @abstractmethod
    def new_match(
        self, session: PlayerSession, first: str, budget: Budget | None, habits: Floats
    ) -> MatchOfGame:
        """Start a match. `first` is "player" or "opponent", and `budget` is the user's, if any."""

    def strongest(self, budget: Budget | None) -> float:
        """Return the greatest strength that makes a difference: over 1 if it can search longer."""
        return 1.0

    def new_habits(self) -> Floats:
        """Return empty counts of what a player tends to do, which are kept from match to match."""
        return np.zeros(0)

    @property
    def bots(self) -> Bots[MatchOfGame]:
        """For `spar`, `calibrate` and the studies."""
        raise InputError(f"{self.name} has no bots.")

    def read_recordings(self, paths: Sequence[FilePath]) -> tuple[Self, list[Recording]]:
        """Read files for `rate`. Return the game too, as a file may tell how it was set up."""
        raise InputError(f"{self.name} has no recordings, only tables of results.")

    reviews_a_job: ClassVar[int] = 100
    """So many recordings are worth sending to another process."""

    def review(self, recording: Recording) -> Sequence[Evidence]:
        """Return what a recorded game shows of player 0 and of player 1, if anything."""
        return ()

    def mistakes(self, recording: Recording, side: int) -> Sequence[Mistake]:
        """Return all of a side's costly moves in a recorded game."""
        raise InputError(f"{self.name} does not list the mistakes in recorded games.")

    def for_calibration(self) -> Self:
        """Return the game as a calibration plays it, which may be shorter."""
        return self

    def other_evidence(self, live: Evidence) -> list[Evidence]:
        """Return what a live match would have shown in settings where less of it can be seen."""
        return []

    def check(self, name: str) -> list[str]:
        """Try the rules of the game of this name. Say what was found, or raise InputError."""
        raise InputError(f"There is nothing to check in {self.name}.")

    def __repr__(self) -> str:
        return f"game({self.name!r})"
