"""A match in the arena between a player and our opponent."""

import dataclasses
from collections import deque
from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter

import numpy as np

from playsense.compiled import Floats
from playsense.decision import Choice
from playsense.errors import InputError
from playsense.fighting.review import costliest_moves, review_rounds
from playsense.fighting.seats import ARENA_SIMULATIONS, SearchSeat
from playsense.fighting.signals import evidence_of_rounds, fighter_signals, imitation_signals
from playsense.games.arena.arena import Arena, Round, checked_keys, result_of
from playsense.games.arena.frame import Frame
from playsense.games.arena.habits import fade, no_habits
from playsense.games.arena.moves import IDLE_MOVES
from playsense.games.arena.records import FRAMES_A_SECOND
from playsense.matches.leaving import outlook_of_lead
from playsense.matches.match import Match, Tallies
from playsense.matches.report import Course, Mistake, Report
from playsense.matches.session import PlayerSession
from playsense.search.settings import Budget
from playsense.skill.evidence import Evidence, Kind, effort_signals

_LEAST_RATED = 1 / 3  # of a round


class ArenaSide(Match):
    """Our opponent's side of a match, whose rounds may be run elsewhere, as in the real game."""

    def __init__(
        self, arena: Arena, session: PlayerSession, budget: Budget | None, habits: Floats, side: int
    ) -> None:
        super().__init__(session)
        self.arena, self.side, self.player_side = arena, side, 1 - side
        self.rounds: list[Round] = []
        """Those played so far, where they are known."""
        self._budget, self._habits = budget or Budget(ARENA_SIMULATIONS), habits
        self._endings: list[tuple[int, int]] = []  # the opponent's lead, and the frames played
        self._earlier_habits = no_habits()  # shown in this match's earlier rounds
        self._habits_before = habits.copy()
        self._reviewed: tuple[int, list[Choice]] = 0, []

    def new_seat(self) -> SearchSeat:
        """Return the seat for the next round."""
        self._earlier_habits = self._habits_shown()
        fade(self._habits)
        self._habits_before = self._habits.copy()
        return SearchSeat(
            self.arena,
            self.side,
            self.new_controller(),
            habits=self._habits,
            budget=self._budget,
            stream=self.stream,
            published=self.terms.published_search,
            choices=self.decisions,
        )

    def end_round(self, health: tuple[int, int], frames: int) -> None:
        """Note player 1's and player 2's health at the end of a round, and how long it lasted."""
        self._endings.append((self._lead(health), frames))

    def finish(self, rounds: Sequence[Round] = ()) -> Report:
        """Rate the player on the rounds that have ended.

        With the `rounds` themselves the player's own moves count too. Without, there is only the
        opponent's effort, which says nothing unless it was the even one.
        """
        if not self._endings:
            raise InputError("No round has ended since the match began.")
        self.rounds = list(rounds)
        self.end(result_of(-lead for lead, _ in self._endings))
        return self.report(review=False)

    def outlook(self) -> float:
        """The rounds that are over count in full, and the one under way by its health and time."""
        standing = -float(sum(np.sign(lead) for lead, _ in self._endings))
        if unfinished := self._unfinished():
            health, hp = unfinished.frame.health, self.arena.hp
            progress = max(len(unfinished.key_log) / self.arena.frames, 1 - min(health) / hp)
            standing += outlook_of_lead(-self._lead(health) / hp, progress)
        return standing / max(self.arena.rounds - len(self._endings), 1)

    def evidence(self, result: float | None) -> Evidence:
        evidence, choices = self.terms.evidence(result, self.controller), self.decisions
        if self._unfinished() and self._frames_known() < _LEAST_RATED * self.arena.frames:
            return evidence  # a scale is fitted on whole rounds, and misreads a bare opening
        reviewed = self._frames_known() > 0 and self.session.skill.wants_signals
        if self.terms.adapts and choices:
            leads, frames = np.array(self._standings()).T
            signals = effort_signals(choices)
            earned = signals["effort"] * len(choices) - leads.sum()
            signals["effort_rate"] = float(earned / frames.sum() * self.arena.frames)
            signals |= imitation_signals(self.arena, self._habits_shown(), frames.sum())
            if reviewed:
                signals |= fighter_signals(self.review(), self.rounds)
            kind: Kind = "live" if reviewed else "effort"
            return Evidence(result, evidence.strength, signals, len(choices), kind)
        if reviewed:
            recorded = evidence_of_rounds(self.rounds)[self.player_side]
            return dataclasses.replace(recorded, result=result, strength=evidence.strength)
        return evidence

    def review(self) -> list[Choice]:
        if self._reviewed[0] != (frames := self._frames_known()):
            self._reviewed = frames, review_rounds(self.rounds, self.player_side, no_habits())
        return self._reviewed[1]

    def mistakes(self) -> tuple[Mistake, ...]:
        return costliest_moves(self.review(), self.rounds, self.player_side)

    def course(self) -> Course:
        """The health gap as the opponent saw it at each decision, and as each round ended."""
        leads, start, choices = [], 0, deque(self.decisions)
        for final, frames in self._standings():
            turn = -1
            while choices and choices[0].turn > turn:  # a new round's frames count from 0 again
                choice = choices.popleft()
                turn = choice.turn
                leads.append((start + turn, float(-round(choice.decision.lead))))
            start += frames
            leads.append((start, float(-final)))
        return Course([next(run) for _, run in groupby(leads[:-1], itemgetter(1))] + leads[-1:])

    def gap(self) -> float:
        return float(np.mean([lead for lead, _ in self._standings()] or [0]))

    def tallies(self) -> Tallies:
        idle = sum(choice.move in IDLE_MOVES for choice in self.decisions)
        dealt = sum(self.arena.hp - it.frame.health[self.player_side] for it in self.rounds)
        return {
            "glaring": _blunders(self.decisions),
            "players_glaring": _blunders(self.review()),
            "idle": (idle, len(self.decisions)),
            "damage_rate": (dealt, self._frames_known() / FRAMES_A_SECOND),
        }

    def _lead(self, health: tuple[int, int]) -> int:
        return max(health[self.side], 0) - max(health[self.player_side], 0)

    def _unfinished(self) -> Round | None:
        return self.rounds[-1] if len(self.rounds) > len(self._endings) else None

    def _standings(self) -> list[tuple[int, int]]:
        if unfinished := self._unfinished():
            return [*self._endings, (self._lead(unfinished.frame.health), len(unfinished.key_log))]
        return self._endings

    def _frames_known(self) -> int:
        return sum(len(played.key_log) for played in self.rounds)

    def _habits_shown(self) -> Floats:
        """In this match alone."""
        return self._earlier_habits + np.maximum(self._habits - self._habits_before, 0.0)


def _blunders(choices: Sequence[Choice]) -> tuple[int, int]:
    return sum(choice.plain_blunder for choice in choices), len(choices)


class ArenaMatch(ArenaSide):
    """A match that is run here, a frame at a time. The player is player 1."""

    def __init__(
        self, arena: Arena, session: PlayerSession, budget: Budget | None, habits: Floats
    ) -> None:
        super().__init__(arena, session, budget, habits, side=1)
        self._begin_round()

    @property
    def round(self) -> Round:
        """The one under way, or the last."""
        return self.rounds[-1]

    def step(self, keys: int) -> Frame:
        """Play a frame with the player's keys. After a round's last frame the next round begins."""
        frame = self.play_frame(keys)
        if self.round.over:
            self.finish(self.rounds)
        return frame

    def play_frame(self, keys: int) -> Frame:
        """Like `step`, for a caller that cannot wait several frames for the match to be rated.

        Once `round.over` stays true, it calls `finish(match.rounds)` where that holds nothing up.
        """
        self.check_open()
        keys, current = checked_keys(keys), self.round
        frame = current.step(keys, current.ask(self._seat, self.side))
        if frame.over:
            self.end_round(frame.health, frame.number + 1)
            if len(self.rounds) < self.arena.rounds:
                self._begin_round()
        return frame

    def _begin_round(self) -> None:
        self.rounds.append(Round(self.arena))
        self._seat = self.new_seat()
