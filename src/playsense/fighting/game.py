"""The parts of the arena."""

import copy
import dataclasses
from collections.abc import Sequence
from typing import Any, ClassVar, Self

from playsense.compiled import Floats
from playsense.errors import InputError
from playsense.fighting.bots import ArenaBots
from playsense.fighting.key_logs import replay
from playsense.fighting.match import ArenaMatch
from playsense.fighting.signals import evidence_of_rounds
from playsense.games.arena.arena import Arena
from playsense.games.arena.habits import no_habits
from playsense.matches.catalogue import record_names, refuse_unknown_options
from playsense.matches.game import Game, Recording
from playsense.matches.session import PlayerSession
from playsense.saving import FilePath
from playsense.search.settings import Budget
from playsense.skill.evidence import OWN, Evidence


class FightingGame(Arena, Game[ArenaMatch]):
    score_name = "health"
    measures: ClassVar = {
        "glaring": ("glaring mistakes", ".1%"),
        "players_glaring": ("glaring mistakes by the player", ".1%"),
        "idle": ("idle moves", ".0%"),
        "damage_rate": ("HP dealt a second", ".1f"),
    }
    counts_results = False
    reviews_a_job = 5

    @property
    def record_name(self) -> str:
        """Other rules are another game, so only the default arena goes under "arena"."""
        return record_names().get(self.fingerprint, self.fingerprint)

    def new_match(
        self, session: PlayerSession, first: str, budget: Budget | None, habits: Floats
    ) -> ArenaMatch:
        return ArenaMatch(self, session, budget, habits)

    def strongest(self, budget: Budget | None) -> float:
        """Past 1 it plays its best, and lets the margin widen."""
        return 1.4

    def new_habits(self) -> Floats:
        return no_habits()

    @property
    def bots(self) -> ArenaBots:
        return ArenaBots(self)

    def read_recordings(self, paths: Sequence[FilePath]) -> tuple[Self, list[Recording]]:
        from playsense.fighting.recordings import read_for_rating  # it loads compiled code

        terms, recordings = read_for_rating(paths, **(self.opened_as[1] if self.opened_as else {}))
        return type(self)(**terms), recordings

    def review(self, recording: Recording) -> list[Evidence]:
        return evidence_of_rounds(replay(self, recording.moves))

    def for_calibration(self) -> Self:
        one_round = copy.copy(self)
        one_round.rounds = 1
        return one_round

    def other_evidence(self, live: Evidence) -> list[Evidence]:
        """The real game does not send the player's keys."""
        signals = {name: value for name, value in live.signals.items() if not name.startswith(OWN)}
        return [dataclasses.replace(live, signals=signals, kind="effort")]

    def check(self, name: str) -> list[str]:
        raise InputError("check is for turn-based rules. Characters are checked as they load.")


def arena(detail: str, **options: Any) -> FightingGame:
    refuse_unknown_options("The arena", Arena, options)
    return FightingGame(**options)
