"""The even opponent for a game that has its own AI."""

import array
import math
import numbers
from collections.abc import Mapping
from typing import Self, TypeVar

import numpy as np

from playsense.compiled import Floats, brief
from playsense.decision import Choice, Decision
from playsense.errors import InputError
from playsense.matches.leaving import evidence_on_leaving, evidence_on_resigning, outlook_of_lead
from playsense.matches.match import effort_evidence
from playsense.matches.report import Report
from playsense.matches.session import PlayerSession, Style
from playsense.opponents.challenge import Challenge
from playsense.opponents.steering_parameters import SteeringParameters
from playsense.saving import FilePath, Json, Saveable, reading_json, restoring
from playsense.skill.calibration import Calibration
from playsense.skill.evidence import Evidence
from playsense.skill.rating import check_result
from playsense.skill.skill import Skill

_Move = TypeVar("_Move")


class Matcher(PlayerSession, Saveable):
    """Picks among moves that your game has scored, so as to match one player.

    The keywords are those of `Opponent`. `calibration` is one made by `calibrate_from_log`.
    """

    FORMAT = "matcher"

    def __init__(
        self,
        *,
        target: float = 0.5,
        floor: float = -1.0,
        ceiling: float = 1.0,
        strength: float | None = None,
        style: Style = "even",
        calibration: Calibration | None = None,
        skill: Skill | None = None,
        seed: int | None = None,
    ) -> None:
        challenge = Challenge(target=target, floor=floor, ceiling=ceiling, strength=strength)
        super().__init__(style, challenge, skill or Skill(calibration), seed)
        self._choices: list[Choice] = []

    def choose(
        self,
        scores: Mapping[_Move, float],
        *,
        lead: float | None = None,
        progress: float | None = None,
        winning: _Move | None = None,
    ) -> _Move:
        """Return the move to play.

        Args:
            scores: For each move, your AI's projected lead after it, from −1 to 1.
            lead: Its present lead, if the game has a running score. The score is then kept close.
            progress: How far the match has gone, from 0 to 1.
            winning: A move that wins at once. It is always taken.
        """
        if not isinstance(scores, dict | Mapping) or not scores:
            raise InputError("There are no moves to choose from. Give a dict of moves and scores.")
        moves = list(scores)
        if winning is not None and winning not in scores:
            raise InputError(f"The winning move {winning!r} is not among the scores.")
        if lead is not None:
            lead = _within("lead", lead, -1)
        if progress is not None:
            progress = _within("progress", progress, 0)
        trade, base = _trades(scores, lead)
        finisher = None if winning is None else moves.index(winning)
        decision = Decision(moves, trade, trade, base, lead is not None, progress, winning=finisher)
        return moves[self._play(decision)]

    def finish(self, result: float) -> Report:
        """End the match with the player's result, from 0 for a loss to 1 for a win."""
        return self._end(self._evidence(check_result(result)))

    def resign(self) -> Report:
        """End the match as the player's loss."""
        return self._end(evidence_on_resigning(self._evidence))

    def leave(self) -> Report:
        """End the match because the player has gone. It counts for what it showed."""
        return self._end(evidence_on_leaving(self._outlook(), self._evidence))

    def _play(self, decision: Decision) -> int:
        if not self._choices:
            self._terms = self.terms()
            stream = self.stream(advance=False)
            self._controller = self._terms.controller(stream, SteeringParameters())
        index = self._controller.choose(decision)
        self._choices.append(Choice(decision, index, len(self._choices)))
        return index

    def _outlook(self) -> float:
        if not self._choices:
            return 0.0
        last = self._choices[-1]
        decision = last.decision
        progress = decision.progress or 0.0
        return outlook_after(decision.lead + last.trade, decision.keeps_score, progress)

    def _evidence(self, result: float | None) -> Evidence:
        if not self._choices:
            return effort_evidence(self.terms().evidence(result, None), ())
        return effort_evidence(self._terms.evidence(result, self._controller), self._choices)

    def _end(self, evidence: Evidence) -> Report:
        matches = self.skill.matches
        report = self.record(evidence, self._choices)
        self._started += self.skill.matches == matches  # or the next match would repeat this one
        self._choices = []
        return report

    def _state(self) -> Json:
        """A match under way is kept as its decisions, with moves as text, to be replayed."""
        decisions = [
            [
                list(map(str, it.moves)),
                it.trade.tolist(),
                it.lead,
                it.keeps_score,
                it.progress,
                it.winning,
            ]
            for it in (choice.decision for choice in self._choices)
        ]
        in_play = self._terms.challenge if self._choices else self.challenge
        return self._session_state() | {"decisions": decisions, "in_play": vars(in_play)}

    @classmethod
    def from_json(cls, state: Json, style: Style | None = None) -> Self:
        """Rebuild from what `to_json` returned. A style of your own must be given again."""
        with restoring(state, cls.FORMAT, cls.MIGRATIONS) as current:
            return cls._restore(current, style)

    @classmethod
    def load(cls, path: FilePath, style: Style | None = None) -> Self:
        with reading_json(path) as state:
            return cls.from_json(state, style)

    @classmethod
    def _restore(cls, state: Json, style: Style | None = None) -> Self:
        matcher = cls.__new__(cls)
        matcher._restore_session(state, style)
        from_next_match, matcher._choices = matcher.challenge, []
        matcher.challenge = Challenge(**state["in_play"])
        for moves, trades, lead, keeps_score, progress, winning in state["decisions"]:
            trade = np.array(trades, np.float64).reshape(len(moves))
            if not (moves and np.isfinite(trade).all() and winning in (None, *range(len(moves)))):
                raise InputError("it holds a decision that makes no sense.")
            progress = None if progress is None else _within("progress", progress, 0)
            lead = _within("lead", lead, -1)
            matcher._play(
                Decision(moves, trade, trade, lead, keeps_score, progress, winning=winning)
            )
        matcher.challenge = from_next_match
        return matcher


def _within(name: str, value: float, low: int) -> float:
    if not (isinstance(value, float | numbers.Real) and low <= value <= 1):
        raise InputError(f"{name} must be a number from {low} to 1, not {value!r}.")
    return float(value)


def _trades(scores: Mapping[_Move, float], lead: float | None) -> tuple[Floats, float]:
    """Return the scores less the lead, and that lead; without one, their mean stands for it."""
    try:
        trade = np.frombuffer(array.array("d", scores.values()))
        base = subtract_lead(trade, math.nan if lead is None else lead)
    except (TypeError, OverflowError):
        base = math.nan
    if math.isnan(base):
        for move, score in scores.items():
            _within(f"The score of {move!r}", score, -1)
    return trade, base


def outlook_after(score: float, keeps_score: bool, progress: float) -> float:
    """Return the player's outlook. All that is known of it is the score of the AI's last move."""
    return outlook_of_lead(-score, progress) if keeps_score else -score


@brief
def subtract_lead(values: Floats, lead: float) -> float:
    """Turn scores into trades, and return the lead. Given NaN for it, their mean stands in.

    NaN in return means a score out of range.
    """
    total = 0.0
    for value in values:
        total += value if abs(value) <= 1.0 else np.nan
    base = total / len(values) if np.isnan(lead) or np.isnan(total) else lead
    for index in range(len(values)):
        values[index] -= base
    return base
