"""What every match between a player and our opponent has, whatever the game."""

import dataclasses
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TypeAlias

from playsense.decision import Choice
from playsense.errors import InputError
from playsense.matches.leaving import evidence_on_leaving, evidence_on_resigning
from playsense.matches.report import Course, Mistake, Report, costliest
from playsense.matches.session import PlayerSession
from playsense.opponents.steering_parameters import SteeringParameters
from playsense.opponents.strength import Controller
from playsense.skill.evidence import Evidence, effort_signals

Tallies: TypeAlias = dict[str, tuple[float, float]]
"""For each of a game's own measures of fairness, an amount and what it is out of."""


class Match(ABC):
    """A game's match adds the methods by which it is played, and calls `end` when it is over."""

    steering = SteeringParameters()
    """How a running score is kept close in this game."""

    def __init__(self, session: PlayerSession) -> None:
        self.session = session
        self.terms = session.terms()
        self.stream = session.stream()
        """The source of all of this match's luck."""
        self.decisions: list[Choice] = []
        """The opponent's, so far."""
        self.controller: Controller | None = None
        self._report: Report | None = None

    @property
    def over(self) -> bool:
        return self._report is not None

    @property
    def result(self) -> float | None:
        """The player's, from 0 to 1, once the match is over and decided."""
        return self._report.result if self._report else None

    def resign(self) -> None:
        """End the match as the player's loss."""
        self.check_open()
        self._report = self.session.record(evidence_on_resigning(self.evidence), self.decisions)

    def leave(self) -> None:
        """End the match because the player has gone. It counts for what it showed."""
        self.check_open()
        self._report = self.session.record(self.evidence_if_left(), self.decisions)

    def report(self, *, review: bool = True) -> Report:
        """`review` finds the player's costliest decisions, which takes a search of its own."""
        if self._report is None:
            raise InputError("The match is not over yet.")
        return dataclasses.replace(
            self._report,
            gap=self.gap(),
            course=self.course(),
            costliest=self.mistakes() if review else (),
            reviewed=review,
        )

    # For a game's own match to call.

    def new_controller(self) -> Controller:
        """Return what chooses the opponent's moves for one round."""
        self.controller = self.terms.controller(self.stream, self.steering)
        return self.controller

    def check_open(self) -> None:
        if self.over:
            raise InputError("The match is over.")

    def end(self, result: float) -> None:
        """Rate the player, whose result this is."""
        self.check_open()
        self._report = self.session.record(self.evidence(result), self.decisions)

    def evidence_if_left(self) -> Evidence:
        return evidence_on_leaving(self.outlook(), self.evidence)

    # For a game's own match to supply.

    @abstractmethod
    def outlook(self) -> float:
        """Say how the player stands, from −1 for a sure loss to 1. It must change nothing."""

    def evidence(self, result: float | None) -> Evidence:
        """Return what the match has shown: by default its result and the opponent's effort."""
        return effort_evidence(self.terms.evidence(result, self.controller), self.decisions)

    def review(self) -> Sequence[Choice]:
        """Return the player's own choices, each beside the moves that they could have made."""
        return []

    def mistakes(self) -> tuple[Mistake, ...]:
        return costliest(self.review(), lost=self.result == 0)

    def course(self) -> Course | None:
        return None

    def gap(self) -> float | None:
        """Return the opponent's final lead, in a game with a running score."""
        return None

    def tallies(self) -> Tallies:
        return {}


def effort_evidence(bare: Evidence, choices: Sequence[Choice]) -> Evidence:
    """Add to a result how hard the opponent had to try."""
    signals = effort_signals(choices)
    return dataclasses.replace(bare, signals=signals, decisions=len(choices), kind="effort")
