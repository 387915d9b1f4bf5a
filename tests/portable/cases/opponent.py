import base64
import random

import numpy as np

from playsense import Calibration
from playsense.compiled import new_stream
from playsense.search.settings import USUAL, Budget
from playsense.turns.evaluators import SearchEvaluator
from tests.portable.cases.matcher import changed
from tests.portable.matches import opponent_of, play, whole_match

PACKED, GAME = {"weights": "<f4"}, "connect-four"


def record(recording):
    cls, luck = opponent_of(GAME), random.Random(1)
    _matches(recording, cls, luck)
    _leaving(recording, cls, luck)
    _refusals(recording, cls, luck)
    _damage(recording, cls, luck)


def _searching(opponent, simulations):
    """Return how a simulated player chooses who looks ahead."""
    search = SearchEvaluator(opponent.model.played.rules, USUAL, Budget(simulations), new_stream(3))
    return lambda moves: moves[search.decide(opponent.model.match.board).quality.argmax()]


def _matches(recording, cls, luck):
    reports = []
    for seed, simulations, terms in [
        (0, 0, {}),
        (2**52, 3000, {}),
        (3, 30, {"target": 0.7, "floor": -0.2, "ceiling": 0.5, "simulations": 301}),
        (4, 100, {"strength": 1}),
        (5, 0, {"strength": -0.5}),
    ]:
        opponent = recording.new(cls, seed=seed, stepwise=False, **terms)
        choose = _searching(opponent, simulations) if simulations else None
        reports.append(whole_match(opponent, luck, "player", choose))
        assert opponent.rating == reports[-1]["rating"]
        opponent = recording.load(cls, opponent.to_json(), stepwise=False)
        choose = _searching(opponent, simulations) if simulations else None
        reports.append(whole_match(opponent, luck, "opponent", choose))
        assert not opponent.report(review=False)["costliest"]
    assert {0, 1} <= {report["result"] for report in reports}
    reasons = {it["why"] for report in reports for it in report["costliest"]}
    assert len(reasons) > 5
    assert any(reason.endswith(" moves") for reason in reasons)

    scale = opponent.model.session.skill.calibration.to_json()
    for choices in None, scale["choices"]["without_traits"]:
        other = Calibration.from_json(scale | {"choices": choices})
        opponent = recording.new(cls, calibration=other, seed=6, stepwise=False)
        opponent.new_match()
        opponent.set_challenge(strength=0.2)  # the match under way still adapts
        play(opponent, luck)
        opponent.report()


def _leaving(recording, cls, luck):
    opponent, endings = recording.new(cls, strength=0.6, seed=7, stepwise=False), set()
    for moves in 0, 3, 8, 9, 10, 11, 12, 13:
        opponent.new_match()
        play(opponent, luck, moves, _searching(opponent, 10))
        if not opponent.over:
            opponent.leave()
            evidence = opponent.model.match.report().evidence
            endings.add((opponent.report()["result"], bool(evidence.decisions)))
    assert endings >= {(None, False), (None, True), (0, True)}
    opponent = recording.new(cls, seed=8, stepwise=False)
    for moves in 2, 10:
        opponent.new_match()
        play(opponent, luck, moves, _searching(opponent, 100))
        opponent.resign()
        assert opponent.report()["result"] == 0
    for _ in range(2):
        opponent.new_match("opponent")  # the second leaves the first
        play(opponent, luck, 11, _searching(opponent, 10))
    saved = opponent.to_json()
    assert "level_by_traits" in saved["unfinished"]["signals"]
    opponent = recording.load(cls, saved, stepwise=False)
    opponent.to_json()
    opponent.new_match()
    assert opponent.to_json()["skill"]["matches"] == saved["skill"]["matches"] + 1


def _refusals(recording, cls, luck):
    for terms in {"target": 1}, {"simulations": 0}, {"simulations": 1.5}, {"simulations": 10**9}:
        assert recording.new(cls, seed=1, **terms) is None
    opponent = recording.new(cls, strength=1, simulations=300, seed=1, stepwise=False)
    scale = opponent.model.session.skill.calibration.to_json()
    other = Calibration.from_json(scale | {"game": "chess"})
    assert recording.new(cls, calibration=other, seed=1) is None
    opponent.board(), opponent.report(), opponent.new_match("nobody")
    opponent.new_match()
    for move in 7, -1, 0.5, "3", True, None, [3]:
        opponent.play(move)
    opponent.reply(), opponent.report()
    opponent.play(3), opponent.play(3)
    choose = _searching(opponent, 300)
    while len(opponent.legal_moves()) == 7 or opponent.turn == "opponent":
        play(opponent, luck, 1, choose)
    assert opponent.turn == "player"
    opponent.play(min(set(range(7)) - set(opponent.legal_moves())))  # a full column
    play(opponent, luck)
    opponent.play(0), opponent.reply(), opponent.resign(), opponent.leave()
    opponent.board(), opponent.report()


def _damage(recording, cls, luck):
    saved, choices = cls(seed=1).to_json(), ("skill", "calibration", "choices")
    layer = base64.b64decode(saved["skill"]["calibration"]["choices"]["hidden"][0])
    endless = np.full(len(layer) // 2, np.inf, "<f2").tobytes()
    for *path, value in [
        ("version", 9),
        ("game", "chess"),
        ("budget", {"simulations": -1, "seconds": None}),
        ("unfinished", {"result": 0}),
        (*choices, "weights", [0.5]),
        (*choices, "traits", 11),
        (*choices, "without_traits", None),
        (*choices, "hidden", []),
        (*choices, "hidden", 0, base64.b64encode(layer[:-2]).decode()),
        (*choices, "hidden", 0, base64.b64encode(endless).decode()),
        (*choices, "without_traits", "weights", []),
    ]:
        assert recording.load(cls, changed(saved, path, value)) is None
