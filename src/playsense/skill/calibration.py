"""One game's rating scale: its bots, its signal models, and their error on players left out."""

import dataclasses
import functools
import hashlib
import json
import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from playsense.compiled import Floats
from playsense.errors import InputError
from playsense.saving import Json, Saveable
from playsense.skill.choice_model import ChoiceModel
from playsense.skill.evidence import NO_ATTEMPT, Evidence
from playsense.skill.rating import win_chance
from playsense.skill.signal_model import (
    Curve,
    FlatModel,
    SignalModel,
    interpolate,
    no_model,
    rounded,
)

MEDIUM_ELO = 1500.0
LEVEL_NAMES = ("random", "novice", "easy", "medium", "hard", "strongest")


@dataclass(frozen=True)
class Accuracy:
    """How ratings from so many matches compared with the truth, for players left out of the fit."""

    kind: str
    matches: int
    ratings: int
    spearman: float
    rmse: float
    truth_error: float
    """The standard error of the true ratings, which is part of `rmse`."""
    coverage: float
    """Of the 90% intervals."""


@dataclass(frozen=True)
class People:
    """Those whom a scale was fitted on. A stranger is taken to be one of their kind."""

    players: int
    mean: float
    sd: float


class FlatScale(NamedTuple):
    """A `Calibration` without its signal models, for compiled code."""

    mean: float
    sd: float
    """Of the people whom it was fitted on, or else of its bots."""
    of_people: bool
    weakest_bot: float
    counts_results: bool
    matched: Floats
    """A row of strengths, and a row of their Elos. They are empty in a game with no scale."""


def flat_scale(
    bots: Floats, people_mean: float, people_sd: float, counts_results: bool, matched: Floats
) -> FlatScale:
    """The people's mean and sd are NaN for a scale that was fitted on bots."""
    mean, variance, weakest = 0.0, 0.0, math.inf
    for elo in bots:
        mean, weakest = mean + elo / len(bots), min(weakest, elo)
    for elo in bots:
        variance += (elo - mean) * (elo - mean) / len(bots)
    if math.isnan(people_sd):
        return FlatScale(mean, math.sqrt(variance), False, weakest, counts_results, matched)
    return FlatScale(people_mean, people_sd, True, weakest, counts_results, matched)


def no_scale() -> FlatScale:
    return FlatScale(0.0, 0.0, False, 0.0, False, np.zeros((2, 0)))


def elo_on(scale: FlatScale, strength: float) -> float:
    return interpolate(scale.matched[0], scale.matched[1], strength)


def strength_on(scale: FlatScale, elo: float) -> float:
    return interpolate(scale.matched[1], scale.matched[0], elo)


def _from_version_1(state: Json) -> Json:
    models = {
        kind: model | {"stand_ins": _guessed_stand_ins(model["parts"])}
        for kind, model in state["gauges"].items()
    }
    return state | {"signal_models": models, "people": None}


def _guessed_stand_ins(parts: Json) -> Json:
    """Version 1 fitted none. Take each part to follow the reading in proportion to its variance."""
    quartiles = np.array([0.33, 0.45, 0.55, 0.67])  # their middles, along a part's range
    values = {
        name: np.interp(part["xs"][0] + quartiles * np.ptp(part["xs"]), part["xs"], part["ys"])
        for name, part in parts.items()
    }
    mean = sum(typical.mean() for typical in values.values())
    signals = {name: it for name, it in values.items() if name not in ("strength", "result")}
    variance = sum(typical.var() for typical in signals.values()) + 1e-9
    return {
        name: rounded(
            np.array([it.mean() - mean * it.var() / variance, it.var() / variance, it.std()])
        )
        for name, it in signals.items()
    }


@dataclass(frozen=True)
class Calibration(Saveable):
    FORMAT = "calibration"
    MIGRATIONS = (_from_version_1,)

    game: str
    """The fingerprint of the rules that it holds for."""
    bots: dict[str, float]
    """The Elo of each player of the ladder."""
    signal_models: dict[str, SignalModel]
    """By the kind of evidence that each reads."""
    matched: Curve
    """The Elo of the player whom the even opponent matches at each strength."""
    counts_results: bool
    """False where the signals already hold the score, and so the result."""
    choices: ChoiceModel | None = None
    """For a turn-based game."""
    accuracy: tuple[Accuracy, ...] = ()
    people: People | None = None
    """None for a scale that was fitted on bots."""
    openings: dict[str, float] = dataclasses.field(default_factory=dict)
    """What each mark of an opening adds to the signal `opening`."""

    @property
    def version(self) -> str:
        """Changes whenever the scale does."""
        return hashlib.sha256(self._text.encode()).hexdigest()[:12]

    @functools.cached_property
    def flat(self) -> FlatScale:
        people = (self.people.mean, self.people.sd) if self.people else (math.nan, math.nan)
        bots = np.array(list(self.bots.values()), float)
        matched = np.array([self.matched.xs, self.matched.ys], float)
        return flat_scale(bots, *people, self.counts_results, matched)

    def elo_at(self, strength: float) -> float:
        return elo_on(self.flat, strength)

    def model_for(self, kind: str) -> SignalModel | None:
        """Version 0.1.0's board opponent played otherwise, so its effort meant something else. Its
        matches on a later scale, and later matches on its scales, are read by their moves alone."""
        by_moves = self.signal_models.get("recorded") if kind != "effort" else None
        return self.signal_models.get(kind, by_moves)

    def graded(self, evidence: Evidence) -> Evidence:
        """Add the signals that this scale's own choice model finds in the player's turns."""
        if self.choices is None or not evidence.turns:
            return evidence
        signals = evidence.signals | self.choices.signals(evidence.turns)
        if self.openings:
            signals["opening"] = sum(self.openings.get(mark, 0.0) for mark in evidence.opening)
        return dataclasses.replace(evidence, signals=signals, turns=[], opening=[])

    def numbered(self, evidence: Evidence) -> tuple[FlatModel, Floats]:
        """Return the model that reads a match, and the match's signals in that model's order."""
        model = self.model_for(evidence.kind)
        if model is None or not evidence.decisions or NO_ATTEMPT in evidence.signals:
            return no_model(), np.zeros(0)
        graded = self.graded(evidence)
        model.warn_of_missing(graded)
        return model.flat, model.numbered(graded.signals)

    def elo_of(self, bot: str) -> float:
        for name, elo in self.bots.items():
            if name.casefold() == bot.strip().casefold():
                return elo
        raise InputError(f"The ladder has no bot {bot!r}. Choose {', '.join(self.bots)}.")

    def in_words(self, elo: float) -> str:
        """Compare a rating with the nearest of the named levels."""
        named = [name for name in LEVEL_NAMES if name in self.bots]
        nearest = min(named or self.bots, key=lambda name: abs(self.bots[name] - elo))
        label = f"the {nearest.title()} bot" if named else nearest
        tenths = round(10 * float(win_chance(elo - self.bots[nearest])))
        often = {0: "hardly ever", 1: "about 1 time in 10", 10: "nearly every time"}
        return f"would beat {label} {often.get(tenths, f'about {tenths} times in 10')}"

    def __deepcopy__(self, memo: object) -> Self:
        return self  # it never changes, and every player of the game holds it

    @functools.cached_property
    def _text(self) -> str:
        return json.dumps(dataclasses.asdict(self))

    def _state(self) -> Json:
        return dict(json.loads(self._text))

    @classmethod
    def _restore(cls, state: Json) -> Self:
        if not state["bots"]:
            raise InputError("it lacks a ladder.")
        openings = state.get("openings", {})
        return cls(
            state["game"],
            dict(zip(state["bots"], _numbers(state["bots"].values()), strict=True)),
            {kind: _signal_model(model) for kind, model in state["signal_models"].items()},
            _curve(**state["matched"]),
            bool(state["counts_results"]),
            ChoiceModel.from_json(state["choices"]) if state["choices"] else None,
            tuple(Accuracy(**row) for row in state["accuracy"]),
            state["people"] and _people(**state["people"]),
            dict(zip(openings, _numbers(openings.values()), strict=True)),
        )


def _signal_model(saved: Json) -> SignalModel:
    parts = {name: _curve(**part) for name, part in saved["parts"].items()}
    stand_ins = {name: _numbers(numbers) for name, numbers in saved["stand_ins"].items()}
    if stand_ins.keys() != parts.keys() - {"strength", "result"} or {
        *map(len, stand_ins.values())
    } - {3}:
        raise InputError("its signals and their stand-ins do not pair up.")
    decisions, style = _numbers([saved["decisions"], saved["style"]])
    usual, noise = _curve(**saved["usual"]), _curve(**saved["noise"])
    correlations = [_numbers(row) for row in saved.get("correlations", [])]
    if correlations and not (
        {len(correlations), *map(len, correlations)} == {len(stand_ins)}
        and np.linalg.eigvalsh(np.add(correlations, np.transpose(correlations))).min() > 0
    ):
        raise InputError("its signals' correlations are not possible ones.")
    (novelty_error,) = _numbers([saved.get("novelty_error", 0.0)])
    return SignalModel(
        parts, usual, noise, decisions, style, stand_ins, correlations, novelty_error
    )


def _people(players: int, mean: float, sd: float) -> People:
    if not sd > 0:
        raise InputError("its players' ratings do not vary.")
    return People(int(players), *_numbers([mean, sd]))


def _curve(xs: Iterable[float], ys: Iterable[float]) -> Curve:
    curve = Curve(_numbers(xs), _numbers(ys))
    if not 0 < len(curve.xs) == len(curve.ys):
        raise InputError("it holds a curve whose points do not pair up.")
    return curve


def _numbers(saved: Iterable[float]) -> list[float]:
    numbers = list(map(float, saved))
    if not np.isfinite(numbers).all():
        raise InputError("it holds something that is not a number.")
    return numbers
