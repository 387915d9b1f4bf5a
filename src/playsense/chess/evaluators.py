"""The engine as chess's evaluator, and the opponent that chooses moves as a person would."""

import functools
from pathlib import Path

import numpy as np

from playsense.chess.analysis import REVIEW_DEPTH, analyse
from playsense.chess.engine import running_engine
from playsense.chess.rules import position_of
from playsense.compiled import Floats, Stream, random_index, random_uniform
from playsense.decision import Decision
from playsense.games.turns import Board
from playsense.opponents.strength import move_chances
from playsense.search.settings import Budget
from playsense.skill.calibration import Calibration
from playsense.skill.choice_model import ChoiceModel
from playsense.skill.evidence import ReviewedTurn
from playsense.skill.signal_model import Curve
from playsense.turns.evaluators import Evaluator, Evaluators
from playsense.turns.review import reviewed_turn

ELO_AT = Curve([-1.0, 0.0, 0.1, 0.4, 0.9, 1.4], [-200.0, 300.0, 800.0, 1500.0, 2650.0, 3300.0])
"""The rating of the person whom the opponent imitates at each strength."""

_HUMAN_RANGE = 800.0, 2700.0
_RANDOM_UNTIL = 0.1  # from strength 0 to here, ever fewer of its moves are random
_SURER_FROM = 0.75  # from here to strength 1 it turns from a person into the engine
# A random mover walks into mate so often that no opponent who always saw it could be even with one.
_MISSES_MATES_AT = -0.2
_DEPTH_AT = Curve([0.4, 0.8, 1.0, 1.4], [REVIEW_DEPTH, 8, 11, 17])


@functools.cache
def people() -> ChoiceModel:
    """Return the shipped model. A user's own scale changes ratings, not how the opponent plays."""
    model = Calibration.load(Path(__file__).with_name("scales") / "chess.json").choices
    assert model is not None
    return model


def strength_at(elo: float) -> float:
    return float(np.interp(elo, ELO_AT.ys, ELO_AT.xs))


def chances_at(strength: float, turn: ReviewedTurn) -> Floats:
    """Return how likely the opponent is to make each move, if none mates at once."""
    values = np.array(turn.values)
    if not 0 < strength < 1:  # no person plays worse than at random, or as well as the engine
        chances = np.empty(len(values))
        move_chances(values, min(max(strength, -1.0), 1.0), chances)
        return chances
    level = people().level_of(float(np.clip(ELO_AT.at(strength), *_HUMAN_RANGE)))
    sureness = (max(strength - _SURER_FROM, 0.0) / (1 - strength)) ** 2
    chances = people().chances(turn, level) * np.exp(sureness * (values - values.max()))
    random = max(1 - strength / _RANDOM_UNTIL, 0.0)
    return np.asarray((1 - random) * chances / chances.sum() + random / len(chances))


class Imitator:
    """Both an evaluator and a controller: it chooses among the moves that it has just valued."""

    def __init__(
        self, engine: str | None, strength: float, budget: Budget | None, stream: Stream
    ) -> None:
        self.strength, self.budget = strength, budget
        self._engine, self._stream = engine, stream

    def decide(self, board: Board) -> Decision:
        depth = round(float(_DEPTH_AT.at(self.strength)))
        decision, self._glance = analyse(self._engine, position_of(board), depth, self.budget)
        return decision

    def choose(self, decision: Decision) -> int:
        sees_mate = random_uniform(self._stream) < 1 - self.strength / _MISSES_MATES_AT
        if decision.winning is not None and sees_mate:
            return decision.winning
        if self.strength >= 1:  # a turn's rounded values cannot tell a near mate from a far one
            return int(decision.quality.argmax())
        return random_index(
            self._stream, chances_at(self.strength, reviewed_turn(decision, self._glance))
        )


class _View:
    """One of a review's two views, which share the work on each position."""

    def __init__(
        self, engine: str | None, number: int, latest: dict[str, tuple[Decision, Decision]]
    ) -> None:
        self._engine, self._number, self._latest = engine, number, latest

    def decide(self, board: Board) -> Decision:
        position = position_of(board)
        if position.in_uci not in self._latest:
            self._latest.clear()
            self._latest[position.in_uci] = analyse(self._engine, position, REVIEW_DEPTH)
        return self._latest[position.in_uci][self._number]


class EngineEvaluators(Evaluators):
    strongest = ELO_AT.xs[-1]

    def __init__(self, engine: str | None) -> None:
        self.engine = engine

    def for_play(self, strength: float, budget: Budget | None, stream: Stream) -> Imitator:
        running_engine(self.engine).new_game()
        return Imitator(self.engine, strength, budget, stream)

    def for_review(self, care: int, stream: Stream) -> list[Evaluator]:
        running_engine(self.engine).new_game()
        latest: dict[str, tuple[Decision, Decision]] = {}
        return [_View(self.engine, number, latest) for number in (0, 1)]
