"""Python's `Opponent` and its match as one object, which is how a build has them."""

import base64
import dataclasses
import random

import numpy as np

import playsense
from playsense import Challenge, InputError

REPORTED = ("result", "hva", "rating", "calibrated", "left", "out_of_reach")
MISTAKE = ("turn", "move", "better", "cost", "why", "practice")


def opponent_of(game):
    class Opponent(_Opponent):
        played = playsense.game(game)

    return Opponent


class _Opponent:
    def __init__(
        self,
        target=0.5,
        floor=-1,
        ceiling=1,
        strength=None,
        simulations=None,
        calibration=None,
        seed=None,
    ):
        terms = {"target": target, "floor": floor, "ceiling": ceiling, "strength": strength}
        skill = calibration and playsense.Skill(calibration)
        self.session = playsense.Opponent(
            self.played, **terms, simulations=simulations, skill=skill, seed=seed
        )
        self._match = None

    @classmethod
    def from_json(cls, state):
        loaded = cls()
        loaded.session = playsense.Opponent.from_json(state, cls.played)
        return loaded

    @property
    def match(self):
        if self._match is None:
            raise InputError("There is no match yet.")
        return self._match

    def __getattr__(self, name):
        of_session = name in ("to_json", "rating", "out_of_reach", "challenge")
        return getattr(self.session if of_session else self.match, name)

    def set_challenge(self, target=0.5, floor=-1, ceiling=1, strength=None):
        self.session.challenge = Challenge(
            target=target, floor=floor, ceiling=ceiling, strength=strength
        )

    def new_match(self, first="player"):
        self._match = self.session.new_match(first)

    def board(self):
        board = self.match.board
        exact = base64.b64encode(np.asarray(board.state, "<i8").tobytes()).decode()
        side = self.match.player_side
        return {"state": board.state, "bytes": exact, "moves": board.moves, "player_side": side}

    def report(self, review=True):
        report = self.match.report(review=review)
        costliest = [{name: getattr(it, name) for name in MISTAKE} for it in report.costliest]
        scale = self.session.skill.calibration
        graded = scale.graded(report.evidence) if scale else report.evidence
        shown = {"costliest": costliest, "evidence": dataclasses.replace(graded, turns=[])}
        return {name: getattr(report, name) for name in REPORTED} | shown


def play(opponent, luck: random.Random, moves=10_000, choose=None):
    """Record so many moves of both sides, or the rest of the match. The player's are random."""
    for _ in range(moves):
        if opponent.model.over:
            break
        if opponent.turn == "player":
            opponent.play((choose or luck.choice)(opponent.legal_moves()))
        else:
            opponent.reply()


def whole_match(opponent, luck, first="player", choose=None):
    """Return the report."""
    opponent.new_match(first)
    play(opponent, luck, choose=choose)
    assert (opponent.over, opponent.turn, opponent.legal_moves()) == (True, None, [])
    assert opponent.result is not None
    opponent.board()
    return opponent.report()
