import base64
import functools
import random

import numpy as np

import playsense
from playsense import Challenge, Matcher

PACKED = {"weights": "<f4"}
MOVES = ["wait", "jab", "hård", "😀", "kick"]  # in no sorted order
REPORTED = ("result", "hva", "rating", "calibrated", "left", "out_of_reach", "evidence")


def record(recording):
    luck = random.Random(1)
    _matches(recording, luck)
    _calibrated(recording, luck)
    _streaks(recording)
    _leaving(recording)
    _refusals(recording)
    _damage(recording)


def _play(matcher, luck, turns, *, keeps_score, pull=0.0):
    """Return the opponent's final lead, in a tug of war."""
    lead = 0.0
    for turn in range(turns):
        reach = 0.06 if keeps_score else 0.7
        scores = {move: round(lead + luck.uniform(-reach, reach), 3) for move in MOVES}
        if keeps_score:
            lead = scores[matcher.choose(scores, lead=lead, progress=turn / turns)] - pull
        else:
            matcher.choose(scores)
    return lead


def _reported(report):
    return {name: getattr(report, name) for name in REPORTED}


def _finish(matcher, result):
    return matcher.do("finish", lambda result: _reported(matcher.model.finish(result)), result)


def _end(matcher, how):
    return matcher.do(how, lambda: _reported(getattr(matcher.model, how)()))


def _set_challenge(matcher, **terms):
    def replace(target=0.5, floor=-1, ceiling=1, strength=None):
        matcher.model.challenge = Challenge(
            target=target, floor=floor, ceiling=ceiling, strength=strength
        )

    matcher.do("set_challenge", replace, **terms)


def _matches(recording, luck):
    limited = {"target": 0.7, "floor": -0.2, "ceiling": 0.5}
    for seed, terms, keeps_score in (0, {}, False), (2**52, {}, True), (7, limited, True):
        matcher = recording.new(Matcher, seed=seed, **terms)
        for result in 1, 0.25:
            _play(matcher, luck, 3, keeps_score=keeps_score)
            _finish(matcher, result)

    matcher = recording.new(Matcher, strength=-0.4, seed=3)
    _play(matcher, luck, 2, keeps_score=False)
    _set_challenge(matcher, target=0.3, floor=0.1)  # the match under way stays frozen
    assert matcher.choose({"b": -1, "a": 1}, winning="a") == "a"
    assert matcher.challenge.strength is None
    _finish(matcher, True)
    assert matcher.choose({"b": -1, "a": 1}, lead=0.5, winning="b") == "b"
    matcher.choose({"only": 0})

    matcher = recording.new(Matcher, seed=4, stepwise=False)
    for number in range(4):
        _finish(matcher, _play(matcher, luck, 12, keeps_score=number % 2, pull=0.01) < 0)
    _play(matcher, luck, 9, keeps_score=True)
    matcher.to_json()


@functools.cache
def _scale():
    """Fitted on simulated players, who pull by their Elo."""
    luck, elos, log = random.Random(2), {f"bot {n}": 1100.0 + 120 * n for n in range(8)}, []
    for player, elo in elos.items():
        matcher = Matcher(seed=1)
        for _ in range(6):
            lead = _play(matcher, luck, 10, keeps_score=True, pull=(elo - 1500) / 20_000)
            log.append((player, matcher.finish(lead < 0).evidence))
    return playsense.calibrate_from_log(log, elos)


def changed(saved, path, value):
    key, *rest = path
    copy = saved.copy()
    copy[key] = changed(saved[key], rest, value) if rest else value
    return copy


def _calibrated(recording, luck):
    saved = _scale().to_json()
    model = saved["signal_models"]["effort"]

    def renamed(by_name):
        """One signal becomes one that no match has, and the names are out of order."""
        return {name.replace("lead", "hv"): by_name[name] for name in reversed(by_name)}

    lacking = model | {"parts": renamed(model["parts"]), "stand_ins": renamed(model["stand_ins"])}
    of_people = saved | {"people": {"players": 50, "mean": 1400.0, "sd": 250.0}}
    scales = [
        saved,
        of_people | {"signal_models": {"effort": lacking}, "counts_results": False},
        saved | {"signal_models": {"recorded": model}},
    ]
    for number, scale in enumerate(map(playsense.Calibration.from_json, scales)):
        matcher = recording.new(Matcher, calibration=scale, seed=number, stepwise=False)
        for keeps_score in False, True, True:
            _play(matcher, luck, 8, keeps_score=keeps_score, pull=0.02)
            assert _finish(matcher, 1)["calibrated"]
        _play(matcher, luck, 5, keeps_score=True)
        _end(matcher, "resign")
        for _ in range(5):
            matcher.choose({"a": -0.4, "b": -0.3})
        assert _end(matcher, "leave")["result"] is None
        matcher = recording.load(Matcher, matcher.to_json())
        _play(matcher, luck, 1, keeps_score=True)
        _finish(matcher, 0)


def _streaks(recording):
    for scale in None, _scale():
        for result, reach in (0, "too weak"), (1, "too strong"):
            matcher = recording.new(Matcher, calibration=scale, seed=1, stepwise=False)
            for _ in range(30):
                _finish(matcher, result)
            matcher = recording.load(Matcher, matcher.to_json(), stepwise=False)
            assert None in matcher.rating.to_json().values()
            assert matcher.out_of_reach == reach
            _set_challenge(matcher, strength=0)
            assert matcher.out_of_reach is None


def _leaving(recording):
    matcher = recording.new(Matcher, seed=5)
    _end(matcher, "leave")
    _end(matcher, "resign")
    for score, standing, turns, result in [
        (0.1, {}, 1, None),
        (0.8, {}, 1, 0),
        (-0.6, {}, 4, None),
        (0.1, {"lead": 0.1}, 1, None),
        (0.1, {"lead": 0.1, "progress": 0.9}, 1, 0),
    ]:
        for _ in range(turns):
            matcher.choose({"a": score, "b": score + 0.01}, **standing)
        assert _end(matcher, "leave")["result"] == result


def _refusals(recording):
    for terms in {"target": 1}, {"floor": 0.5, "ceiling": 0}, {"strength": 3}, {"floor": "low"}:
        recording.new(Matcher, seed=1, **terms)
    recording.new(Matcher, seed=-1)
    matcher = recording.new(Matcher, seed=1, stepwise=False)
    matcher.choose(scores := {"a": 0.1, "b": -0.2})
    for bad in {}, [0.1, 0.2], {"a": 1.5}, {"a": "0.5"}, {"a": None}, {"a": [0.1], "b": 0.3}:
        matcher.choose(bad)
    for standing in {"lead": 2}, {"lead": "0"}, {"progress": -0.1}, {"winning": "z"}:
        matcher.choose(scores, **standing)
    _finish(matcher, 2)
    _finish(matcher, None)
    _set_challenge(matcher, target=0.7, floor=1, ceiling=0)
    matcher.to_json()


def _damage(recording):
    matcher = Matcher(calibration=_scale(), seed=1)
    matcher.choose({"a": 0.1, "b": -0.2}, lead=0.0, progress=0.5)
    saved, scale = matcher.to_json(), ("skill", "calibration")
    model = (*scale, "signal_models", "effort")
    weights = saved["skill"]["correction"]["weights"]
    not_numbers = base64.b64encode(np.full(5 * 161, np.nan, "<f4")).decode()
    for *path, value in [
        ("version", 9),
        ("format", "playsense.taste"),
        ("style", "nobody:Knows"),
        ("seed", -1),
        ("challenge", "target", 0),
        ("in_play", "floor", 2),
        ("decisions", 0, []),
        ("decisions", 0, 1, [0.1]),
        ("decisions", 0, 2, 1.5),
        ("decisions", 0, 4, 2),
        ("decisions", 0, 5, 2),
        ("skill", "version", 9),
        ("skill", "oversights", [[0, 0]]),
        ("skill", "filter", None),
        ("skill", "filter", "weights", weights),
        ("skill", "correction", "weights", weights[:-8]),
        ("skill", "correction", "weights", not_numbers),
        ("skill", "correction", "slope_doubt", 17),
        ("skill", "correction", "slope_doubt", 16),
        (*scale, "bots", {}),
        (*scale, "people", {"players": 9, "mean": 1500, "sd": 0}),
        (*scale, "matched", "ys", [1.0]),
        (*model, "noise", {"xs": [], "ys": []}),
        (*model, "stand_ins", {}),
        (*model, "stand_ins", "hva", [0, 1]),
        (*model, "correlations", [[1.0]]),
        (*model, "correlations", 0, 1, 9.0),
    ]:
        assert recording.load(Matcher, changed(saved, path, value)) is None
    assert recording.load(Matcher, {key: saved[key] for key in saved if key != "started"}) is None
