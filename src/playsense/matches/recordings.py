"""Rates the sides of recorded games that no adaptive opponent played in."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from playsense.errors import InputError
from playsense.matches.game import Game, Recording
from playsense.parallel import spread
from playsense.skill.calibration import Calibration
from playsense.skill.evidence import Evidence
from playsense.skill.rating import Rating
from playsense.skill.rating_filter import RatingFilter


@dataclass(frozen=True)
class Rated:
    player: str
    rating: Rating
    games: int
    verdict: str
    """The rating in plain words."""


def rate_recordings(
    game: Game[Any], recordings: Sequence[Recording], calibration: Calibration
) -> list[Rated]:
    """Rate every player, best first. Games are taken to be in time order."""
    if calibration.game != game.fingerprint:
        raise InputError(f"The calibration is for {calibration.game}, not {game.fingerprint}.")
    reviews = [list(map(calibration.graded, sides)) for sides in review_all(game, recordings)]
    # A result tells little until the other side's strength is known, so the moves go first.
    filters = _filter(recordings, reviews, calibration, {})
    if calibration.counts_results:
        by_moves = {player: of_player.rating() for player, of_player in filters.items()}
        filters = _filter(recordings, reviews, calibration, by_moves)
    games = Counter(player for recording in recordings for player in set(recording.players))
    rated = [
        Rated(player, of_player.rating(), games[player], of_player.verdict())
        for player, of_player in filters.items()
    ]
    return sorted(rated, key=lambda row: -row.rating.elo)


def review_all(game: Game[Any], recordings: Sequence[Recording]) -> list[Sequence[Evidence]]:
    """Return what each recording shows of its two sides."""
    size = game.reviews_a_job
    jobs = [(game, recordings[start : start + size]) for start in range(0, len(recordings), size)]
    return [sides for batch in spread(_review, jobs, label="Reviewing") for sides in batch]


def _review(job: tuple[Game[Any], Sequence[Recording]]) -> list[Sequence[Evidence]]:
    game, recordings = job
    return list(map(game.review, recordings))


def _filter(
    recordings: Sequence[Recording],
    reviews: Sequence[list[Evidence]],
    calibration: Calibration,
    known: dict[str, Rating],
) -> dict[str, RatingFilter]:
    filters: dict[str, RatingFilter] = {}
    for recording, evidence in zip(recordings, reviews, strict=True):
        for side, player in enumerate(recording.players):
            other = recording.players[1 - side]
            if player not in filters:
                filters[player] = RatingFilter(calibration)
            decided = recording.result is not None and other != player
            filters[player].record(evidence[side], known.get(other) if decided else None)
    return filters
