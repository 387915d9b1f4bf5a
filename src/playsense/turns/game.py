"""The parts of a game in which two players take turns."""

import functools
from collections.abc import Sequence
from typing import Any, ClassVar, Self, SupportsIndex

from playsense.compiled import Floats
from playsense.games.turns import TurnRules
from playsense.matches import catalogue
from playsense.matches.game import Bots, Game, Recording
from playsense.matches.session import PlayerSession
from playsense.saving import FilePath
from playsense.search.settings import Budget
from playsense.skill.evidence import Evidence
from playsense.turns.bots import TurnBots
from playsense.turns.evaluators import Evaluators
from playsense.turns.match import TurnMatch
from playsense.turns.review import evidence_of_review, review_moves


class TurnGame(Game[TurnMatch]):
    """Rules, and the evaluators that value their moves in play and in a review."""

    measures: ClassVar = {
        "glaring": ("of plain threats ignored", ".0%"),
        "players_glaring": ("ignored by the player", ".0%"),
    }

    def __init__(self, rules: TurnRules, evaluators: Evaluators) -> None:
        self.rules, self.evaluators, self.name = rules, evaluators, rules.name

    @property
    def fingerprint(self) -> str:
        """A scale reads one evaluator's values, so it holds only with that one."""
        return self.rules.fingerprint + self.evaluators.suffix

    def new_match(
        self, session: PlayerSession, first: str, budget: Budget | None, habits: Floats
    ) -> TurnMatch:
        return TurnMatch(session, self.rules, self.evaluators, budget, first)

    def strongest(self, budget: Budget | None) -> float:
        return 1.0 if budget else self.evaluators.strongest

    @property
    def bots(self) -> Bots[TurnMatch]:
        return TurnBots(self.rules, self.evaluators)

    def read_recordings(self, paths: Sequence[FilePath]) -> tuple[Self, list[Recording]]:
        from playsense.turns.move_lists import read_move_lists  # Polars is slow to import

        return self, [game for path in paths for game in read_move_lists(self.rules, path)]

    def review(self, recording: Recording) -> list[Evidence]:
        result = recording.result
        return [
            evidence_of_review(
                review_moves(self.rules, self.evaluators, recording.moves, side),
                None if result is None else abs(side - result),
            )
            for side in (0, 1)
        ]

    def check(self, name: str) -> list[str]:
        from playsense.turns.checking import check_in_own_process, time_search

        return check_in_own_process(name) + time_search(self.rules)

    def __reduce_ex__(self, protocol: SupportsIndex) -> str | tuple[Any, ...]:
        """Another process opens the game by name, and so finds its machine code in the cache."""
        if self.opened_as is None:
            return super().__reduce_ex__(protocol)
        name, options = self.opened_as
        return functools.partial(catalogue.game, name, **options), ()
