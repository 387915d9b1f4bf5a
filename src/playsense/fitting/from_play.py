"""Makes a game's scale from its own players' games, and compares it with the scale that it has."""

import dataclasses
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from playsense.errors import InputError
from playsense.fitting import true_ratings
from playsense.fitting.calibrating import calibration_for
from playsense.fitting.scale import accuracy_on, fit_calibration
from playsense.fitting.signal_model import Sample
from playsense.matches.game import Game, Recording
from playsense.matches.recordings import review_all
from playsense.skill.calibration import Accuracy, Calibration, People
from playsense.skill.evidence import Evidence
from playsense.skill.rating import Rating
from playsense.skill.rating_filter import RatingFilter
from playsense.skill.signal_model import Curve

LEAST_PLAYERS, LEAST_MATCHES = 20, 200
_LEAST_SPREAD = 30.0  # the sd of the players' ratings
_OTHER_SETTING = 120.0  # the sd, in Elo, of how differently someone plays a bot and a person


@dataclass(frozen=True)
class ScaleOnPeople:
    calibration: Calibration
    """Its `accuracy` is on players who were left out of the fit."""
    before: tuple[Accuracy, ...]
    """That of the scale that the game had, on the same players and with the same zero."""
    matches: int

    @property
    def is_better(self) -> bool:
        """Whether its error is smaller, over the numbers of matches that both were tried on."""
        errors = {(row.kind, row.matches): row.rmse for row in self.calibration.accuracy}
        shared = [row for row in self.before if (row.kind, row.matches) in errors]
        return sum(errors[row.kind, row.matches] - row.rmse for row in shared) <= 0


def calibrate_on_recordings(
    game: Game[Any],
    recordings: Sequence[Recording],
    ratings: dict[str, Rating] | None = None,
) -> ScaleOnPeople:
    """The truth is `ratings`, or else the ratings in the recordings, or else their results."""
    in_files = not ratings and any(it.ratings != (None, None) for it in recordings)
    truth = ratings or ({} if in_files else true_ratings.from_each_other(recordings))

    def rating_of(recording: Recording, side: int) -> Rating | None:
        elo = recording.ratings[side] if in_files else None
        return truth.get(recording.players[side]) if elo is None else Rating(elo, elo, elo)

    sides = [(it, side) for it in recordings for side in (0, 1) if rating_of(it, side)]
    _check_enough([it.players[side] for it, side in sides])  # before the long review
    current = calibration_for(game)  # live matches need its bots, and its opponent's strengths
    useful = [it for it in recordings if rating_of(it, 0) or rating_of(it, 1)]
    samples = [
        _sample(recording.players[side], rating, evidence)
        for recording, review in zip(useful, review_all(game, useful), strict=True)
        for side, evidence in enumerate(review)
        if (rating := rating_of(recording, side))
    ]
    return _fit(game.fingerprint, samples, current, known_zero=bool(ratings or in_files))


def calibrate_on_matches(
    fingerprint: str,
    matches: Sequence[tuple[str, Evidence]],
    current: Calibration | None,
    ratings: dict[str, Rating] | None = None,
) -> ScaleOnPeople:
    """The same from matches against our opponent, each with its player, in time order."""
    truth = ratings or true_ratings.from_our_opponent(matches, current)
    samples = [_sample(name, truth[name], match) for name, match in matches if name in truth]
    return _fit(fingerprint, samples, current, known_zero=bool(ratings))


def _sample(player: str, rating: Rating, evidence: Evidence) -> Sample:
    return Sample(player, player, rating.elo, evidence, rating.sd)


def _check_enough(players: Sequence[str]) -> None:
    """`players` has an entry for each side of each match."""
    if len(set(players)) < LEAST_PLAYERS or len(players) < LEAST_MATCHES:
        raise InputError(
            f"That is too little play for a scale: {len(players):,} games by {len(set(players)):,} "
            f"rated players, where {LEAST_MATCHES} by {LEAST_PLAYERS} are needed. A player is "
            f"rated if you give their rating, or after {true_ratings.LEAST_RESULTS} results."
        )


def _fit(
    fingerprint: str, samples: list[Sample], current: Calibration | None, *, known_zero: bool
) -> ScaleOnPeople:
    samples = _of_commonest_kind(samples)
    _check_enough([sample.player for sample in samples])
    # A scale that was fitted on these very players would flatter itself on them now. Its own
    # figures, from when they were left out, stand for it.
    refit = current is not None and current.people == _people(samples)
    if current is not None and not refit:
        # Results fix only the differences between ratings. So one scale takes the other's zero.
        offset = _mean_error(current, samples)
        if known_zero:
            current = _shifted(current, -offset)
        else:
            samples = [dataclasses.replace(it, elo=it.elo + offset) for it in samples]
    people = _people(samples)
    if people.sd < _LEAST_SPREAD:
        raise InputError("These players are all about as strong, so they cannot make a scale.")
    fitted = fit_calibration(
        fingerprint,
        current.bots if current else {"the average player": people.mean},
        samples + _as_other_kinds(samples, current),
        counts_results=current.counts_results if current else True,
        people=people,
        earlier=current,
    )
    kind = samples[0].evidence.kind
    own = tuple(row for row in fitted.accuracy if row.kind == kind)
    matched = current.matched if current and kind == "recorded" else fitted.matched
    models = {
        name: it
        if name == kind
        else dataclasses.replace(it, style=round(math.hypot(it.style, _OTHER_SETTING), 1))
        for name, it in fitted.signal_models.items()
    }
    fitted = dataclasses.replace(fitted, accuracy=own, matched=matched, signal_models=models)
    before = () if current is None else current.accuracy if refit else accuracy_on(current, samples)
    return ScaleOnPeople(fitted, before, len(samples))


def _people(samples: Sequence[Sample]) -> People:
    elos = list({sample.player: sample.elo for sample in samples}.values())
    return People(len(elos), round(float(np.mean(elos)), 1), round(float(np.std(elos)), 1))


def _of_commonest_kind(samples: list[Sample]) -> list[Sample]:
    """Keep the matches that have the commonest set of signals, as a fit needs them all in each."""
    groups: dict[tuple[str, ...], list[Sample]] = {}
    for sample in samples:
        if (match := sample.evidence).decisions and match.signals:
            groups.setdefault((match.kind, *sorted(match.signals)), []).append(sample)
    return max(groups.values(), key=len, default=[])


def _as_other_kinds(samples: list[Sample], current: Calibration | None) -> list[Sample]:
    """Let the new scale read each kind of match that the old one did, by the signals in common."""
    others = []
    for kind, model in (current.signal_models if current else {}).items():
        if kind != samples[0].evidence.kind and model.signals & samples[0].evidence.signals.keys():
            for sample in samples:
                shared = {
                    name: it
                    for name, it in sample.evidence.signals.items()
                    if name in model.signals
                }
                match = dataclasses.replace(sample.evidence, signals=shared, kind=kind)  # type: ignore[arg-type]
                others.append(dataclasses.replace(sample, evidence=match))
    return others


def _mean_error(scale: Calibration, samples: Sequence[Sample]) -> float:
    filters = {sample.player: RatingFilter(scale) for sample in samples}
    for sample in samples:
        filters[sample.player].record(sample.evidence)
    truth = {sample.player: sample.elo for sample in samples}
    return float(np.mean([filters[player].rating().elo - elo for player, elo in truth.items()]))


def _shifted(scale: Calibration, by: float) -> Calibration:
    def along(curve: Curve) -> Curve:
        return Curve([x + by for x in curve.xs], curve.ys)

    return dataclasses.replace(
        scale,
        bots={bot: round(elo + by, 1) for bot, elo in scale.bots.items()},
        signal_models={
            kind: dataclasses.replace(model, usual=along(model.usual), noise=along(model.noise))
            for kind, model in scale.signal_models.items()
        },
        matched=Curve.through(np.array(scale.matched.xs), np.array(scale.matched.ys) + by),
        people=scale.people and dataclasses.replace(scale.people, mean=scale.people.mean + by),
    )
