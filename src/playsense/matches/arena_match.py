"""A match in the arena between a player and our opponent, a frame at a time."""

import dataclasses
from collections.abc import Sequence

import numpy as np

from playsense.compiled import Floats
from playsense.decision import Choice
from playsense.errors import InputError
from playsense.games.arena.arena import Arena, Round, checked_keys, result_of
from playsense.games.arena.frame import Frame
from playsense.games.arena.habits import fade, no_habits
from playsense.matches.pairing import PUBLISHED_STYLES, Pairing
from playsense.matches.recorded import double_signals, evidence_of_rounds, fighter_signals
from playsense.matches.report import Report, costliest
from playsense.matches.review import review_rounds
from playsense.matches.seats import ARENA_SIMULATIONS, SearchSeat
from playsense.search.settings import Budget
from playsense.skill.evidence import Evidence, Kind, effort_signals


class ArenaSide:
    """Our opponent's side of a match whose rounds are run elsewhere, such as in the real game."""

    def __init__(
        self, arena: Arena, pairing: Pairing, budget: Budget | None, habits: Floats, side: int
    ) -> None:
        self.side = side
        self._arena, self._pairing, self._habits = arena, pairing, habits
        self._terms, self._stream = pairing.terms(), pairing.stream()
        self._budget = budget or Budget(ARENA_SIMULATIONS)
        self._seats: list[SearchSeat] = []
        self._endings: list[tuple[int, int]] = []
        self._shown = no_habits()  # in this match alone
        self._review: list[Choice] | None = None

    @property
    def decisions(self) -> list[Choice]:
        return [choice for seat in self._seats for choice in seat.choices]

    def new_seat(self) -> SearchSeat:
        """Return the seat for the next round."""
        fade(self._habits)
        self._habits_before = self._habits.copy()
        seat = SearchSeat(
            self._arena,
            self.side,
            self._terms.controller(self._stream),
            habits=self._habits,
            budget=self._budget,
            stream=self._stream,
            published=self._terms.style in PUBLISHED_STYLES,
        )
        self._seats.append(seat)
        return seat

    def end_round(self, health: tuple[int, int], frames: int) -> None:
        """Note player 1's and player 2's health at the end of a round, and how long it lasted."""
        gap = max(health[self.side], 0) - max(health[1 - self.side], 0)
        self._endings.append((gap, frames))
        self._shown += np.maximum(self._habits - self._habits_before, 0.0)

    def finish(self, rounds: Sequence[Round] = ()) -> Report:
        """Rate the player.

        With the `rounds` themselves the player's own moves count too. Without, there is only the
        opponent's effort, which says nothing unless it was the even one.
        """
        if not self._endings:
            raise InputError("No round has ended since the match began or was last finished.")
        gaps, frames = np.array(self._endings).T
        self._endings.clear()
        result = result_of(-gaps)
        evidence = self._terms.evidence(result, self.decisions)
        reviewed = bool(rounds) and self._pairing.skill.wants_signals
        if self._terms.adapts and (choices := self.decisions):
            signals = effort_signals(choices)
            earned = signals["effort"] * len(choices) - gaps.sum()
            signals["effort_rate"] = float(earned / frames.sum() * self._arena.frames)
            signals |= double_signals(self._arena, self._shown)
            if reviewed:
                signals |= fighter_signals(self.review(rounds), rounds)
            kind: Kind = "live" if reviewed else "effort"
            evidence = Evidence(result, evidence.strength, signals, len(choices), kind)
        elif reviewed:
            recorded = evidence_of_rounds(rounds)[1 - self.side]
            evidence = dataclasses.replace(recorded, strength=evidence.strength)
        report = self._pairing.finish(evidence, self.decisions)
        return dataclasses.replace(report, gap=float(gaps.mean()))

    def review(self, rounds: Sequence[Round]) -> list[Choice]:
        """Value the player's moves in the finished match."""
        if self._review is None:
            self._review = review_rounds(rounds, 1 - self.side, no_habits())
        return self._review


class ArenaMatch:
    def __init__(self, arena: Arena, opponent: ArenaSide) -> None:
        self.arena, self._opponent = arena, opponent
        self.player_side = 1 - opponent.side
        self.rounds = [Round(arena)]
        """Those played so far; the last is under way."""
        self._seat = opponent.new_seat()
        self._report: Report | None = None

    @property
    def over(self) -> bool:
        return self._report is not None

    @property
    def round(self) -> Round:
        return self.rounds[-1]

    @property
    def decisions(self) -> list[Choice]:
        """The opponent's, so far."""
        return self._opponent.decisions

    @property
    def result(self) -> float | None:
        """The player's 1, 0.5 or 0, once the match is over."""
        return self._report.result if self._report else None

    def step(self, keys: int) -> Frame:
        """Play a frame with the player's keys. After a round's last frame the next round begins."""
        if self._report is not None:
            raise InputError("The match is over.")
        keys, current = checked_keys(keys), self.rounds[-1]
        theirs = current.ask(self._seat, self._opponent.side)
        frame = current.step(theirs, keys) if self.player_side else current.step(keys, theirs)
        if frame.over:
            self._opponent.end_round(frame.health, frame.number + 1)
            if len(self.rounds) == self.arena.rounds:
                self._report = self._opponent.finish(self.rounds)
            else:
                self.rounds.append(Round(self.arena))
                self._seat = self._opponent.new_seat()
        return frame

    def report(self, *, review: bool = True) -> Report:
        """`review` finds the player's costliest decisions, which takes a search of its own."""
        if self._report is None:
            raise InputError("The match is not over yet.")
        choices = self._opponent.review(self.rounds) if review else []
        return dataclasses.replace(self._report, costliest=costliest(choices))
