"""Rates the sides of recorded games that no adaptive opponent played in."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from playsense.errors import InputError
from playsense.matches import known_ratings
from playsense.matches.game import Game, Recording
from playsense.parallel import spread
from playsense.skill.calibration import Calibration
from playsense.skill.evidence import Evidence
from playsense.skill.rating import Rating
from playsense.skill.rating_filter import RatingFilter, stranger

_NO_PRIOR = 2000.0  # an sd so wide that a rating rests on the evidence alone
_RATING_ERROR = 60.0  # the sd of a rating in a file


@dataclass(frozen=True)
class Rated:
    player: str
    rating: Rating
    games: int
    verdict: str
    """The rating in plain words."""


def rate_recordings(
    game: Game[Any],
    recordings: Sequence[Recording],
    calibration: Calibration,
    *,
    use_ratings: bool = False,
) -> list[Rated]:
    """Rate every player, best first. Games are taken to be in time order.

    With `use_ratings`, the opponents' ratings in the recordings and the results count too, and the
    answers are on the scale of those ratings.
    """
    if calibration.game != game.fingerprint:
        raise InputError(f"The calibration is for {calibration.game}, not {game.fingerprint}.")
    if use_ratings and all(recording.ratings == (None, None) for recording in recordings):
        raise InputError("The games have no ratings to use.")
    reviews = review_all(game, recordings, calibration)
    if use_ratings:
        filters, offsets = _with_ratings(recordings, reviews, calibration)
    else:
        filters, offsets = _filter(recordings, reviews, calibration), {}
    if calibration.counts_results and game.counts_recorded_results and not use_ratings:
        # A result tells little until the other side's strength is known, so the moves go first.
        by_moves = {player: of_player.rating() for player, of_player in filters.items()}
        filters = _filter(
            recordings, reviews, calibration, lambda it, side: by_moves[it.players[1 - side]]
        )
    games = Counter(player for recording in recordings for player in set(recording.players))
    rated = [
        Rated(player, _raised(it.rating(), -offsets.get(player, 0.0)), games[player], it.verdict())
        for player, it in filters.items()
    ]
    return sorted(rated, key=lambda row: -row.rating.elo)


def review_all(
    game: Game[Any], recordings: Sequence[Recording], grader: Calibration | None = None
) -> list[Sequence[Evidence]]:
    """Return what each recording shows of its two sides. Once graded, that takes little memory."""
    size = game.reviews_a_job
    jobs = [(game, recordings[at : at + size], grader) for at in range(0, len(recordings), size)]
    return [sides for batch in spread(_review, jobs, label="Reviewing") for sides in batch]


def _review(
    job: tuple[Game[Any], Sequence[Recording], Calibration | None],
) -> list[Sequence[Evidence]]:
    game, recordings, grader = job
    reviews = list(map(game.review, recordings))
    if not all(reviews):
        raise InputError(f"{game.name} has no review of recorded games, so they cannot be rated.")
    return [list(map(grader.graded, sides)) if grader else sides for sides in reviews]


def _with_ratings(
    recordings: Sequence[Recording], reviews: Sequence[Sequence[Evidence]], calibration: Calibration
) -> tuple[dict[str, RatingFilter], dict[str, float]]:
    """Return the filters, which work on our scale, and how far that is above the recordings'."""
    anyone = stranger(calibration)
    flat = Rating.around(anyone.elo, _NO_PRIOR)
    unshrunk = _filter(recordings, reviews, calibration, prior=lambda _: flat)
    moved = {
        player
        for recording, sides in zip(recordings, reviews, strict=True)
        for player, evidence in zip(recording.players, sides, strict=True)
        if evidence.decisions
    }
    offsets = known_ratings.offsets(recordings, {it: unshrunk[it].rating().elo for it in moved})
    priors = known_ratings.priors(recordings, anyone)

    def against(recording: Recording, side: int) -> Rating | None:
        elo, offset = recording.ratings[1 - side], offsets[recording.players[side]]
        return None if elo is None else Rating.around(elo + offset, _RATING_ERROR)

    def prior(player: str) -> Rating:
        return _raised(priors[player], offsets[player])

    return _filter(recordings, reviews, calibration, against, prior), offsets


def _filter(
    recordings: Sequence[Recording],
    reviews: Sequence[Sequence[Evidence]],
    calibration: Calibration,
    against: Callable[[Recording, int], Rating | None] = lambda recording, side: None,
    prior: Callable[[str], Rating | None] = lambda player: None,
) -> dict[str, RatingFilter]:
    """`against` gives the rating of a side's opponent."""
    filters: dict[str, RatingFilter] = {}
    for recording, evidence in zip(recordings, reviews, strict=True):
        decided = recording.result is not None and len(set(recording.players)) == 2
        for side, player in enumerate(recording.players):
            if player not in filters:
                filters[player] = RatingFilter(calibration, prior(player))
            filters[player].record(evidence[side], against(recording, side) if decided else None)
    return filters


def _raised(rating: Rating, by: float) -> Rating:
    return Rating(rating.elo + by, rating.low + by, rating.high + by)
