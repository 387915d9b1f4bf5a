"""Makes a game's rating scale: plays a ladder, has it meet our opponent, fits and validates."""

import dataclasses
import itertools
import logging
import math
import numbers
from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np

from playsense.bots.names import family, fixed_strength
from playsense.bots.sparring import spar
from playsense.bots.tournaments import Played, ladder_ratings, neighbours, play_pairs, round_robin
from playsense.compiled import Stream, new_stream, random_normal
from playsense.errors import InputError
from playsense.fitting.scale import fit_calibration
from playsense.fitting.signal_model import Sample
from playsense.matches import catalogue
from playsense.matches.calibrations import calibration_path, find_calibration
from playsense.matches.game import Game
from playsense.matches.opponent import Opponent
from playsense.parallel import spread, worker_count, workers
from playsense.skill.calibration import Calibration
from playsense.skill.evidence import Evidence
from playsense.skill.rating import Rating
from playsense.skill.skill import Skill

# The game, the bot, an even strength, the number of matches, the seed and the job's own number.
_Meeting: TypeAlias = tuple[Game[Any], str, float, int, int, int]

MOST_EFFORT = 100

_log = logging.getLogger("playsense")

_GAMES_AN_EFFORT = 1500
_WORTH_SAYING, _LONGEST_UNASKED = 30.0, 900.0  # seconds
_CROWD = 70  # mixed players
_LADDER_ENTRIES = 2  # the ladder's bots play more than the crowd, as goals are set by them
_ANYONE = 1e6  # a reach in Elo
_SERIES = 4  # matches in which the opponent keeps what it learns of a bot's habits
_MISMATCH = 0.15  # the standard deviation of the opponent's strength around an even one
_STRONGEST_ASKED = 0.9


@dataclasses.dataclass(frozen=True)
class _Plan:
    """The number of games of each player, in each part of a calibration."""

    reviewed: int
    """Against anyone."""
    close: int
    """Against others of about the same strength."""
    live: int
    """Against our opponent."""


def calibration_for(game: Game[Any]) -> Calibration:
    """Return the game's calibration, which is made and kept the first time that it is needed."""
    calibration = find_calibration(game)
    if calibration is None:
        if (seconds := estimate_seconds(game)) > _LONGEST_UNASKED:
            raise InputError(
                f"{game.name} has no rating scale yet, and making one would take about "
                f"{_in_words(seconds)}. To make it, run `playsense calibrate` with this game and "
                "the same options."
            )
        _log.warning("%s has no rating scale yet. Making one, to keep for next time.", game.name)
        calibration = calibrate(game)
        calibration.save(calibration_path(game.fingerprint))
    return calibration


def calibrate(game: Game[Any], *, effort: int = 1, seed: int = 0) -> Calibration:
    """Each unit of `effort` plays about 1,500 games, which takes about a minute if compiled."""
    if not 1 <= effort <= MOST_EFFORT:
        raise InputError(f"The effort must be from 1 to {MOST_EFFORT}, not {effort}.")
    game = catalogue.game(game).for_calibration()
    if (seconds := estimate_seconds(game, effort)) > _WORTH_SAYING:
        _log.warning("Calibrating %s will take about %s.", game.name, _in_words(seconds))
    return fit_games(game, *play_games(game, effort, seed))


def estimate_seconds(game: Game[Any], effort: int = 1) -> float:
    """Return roughly how long `calibrate` will take, on the cores that it may use."""
    return _GAMES_AN_EFFORT * effort * game.for_calibration().bots.seconds_a_game() / worker_count()


def _in_words(seconds: float) -> str:
    amount, unit = (seconds / 3600, "hours") if seconds > 7200 else (seconds / 60, "minutes")
    return f"{float(f'{amount:.2g}'):,.0f} {unit}" if seconds > 90 else "a minute"


def play_games(game: Game[Any], effort: int, seed: int) -> tuple[dict[str, Rating], list[Sample]]:
    """More effort buys more players and more games of each, in equal measure."""
    plan = _Plan(*(round(games * effort**0.5) for games in game.bots.games_for_a_scale))
    crowd = game.bots.crowd(round(_CROWD * effort**0.5))
    games = _tournament(game, crowd, plan, effort, seed)
    ratings = ladder_ratings(games)
    samples = [
        _sample(bot, ratings[bot], evidence)
        for played in games
        for bot, evidence in zip((played.first, played.second), played.evidence, strict=False)
    ]
    return ratings, samples + meet_opponent(game, ratings, plan.live, seed)


def meet_opponent(
    game: Game[Any], ratings: dict[str, Rating], matches: int, seed: int
) -> list[Sample]:
    """Have each bot play so many matches against our opponent, in short series."""
    frozen = _elo_by_strength(ratings)
    jobs: list[_Meeting] = []
    for (bot, rating), start in itertools.product(ratings.items(), range(0, matches, _SERIES)):
        even = float(np.interp(rating.elo, sorted(frozen.values()), sorted(frozen)))
        jobs.append((game, bot, even, min(matches - start, _SERIES), seed, len(jobs)))
    met = zip(jobs, spread(_meet, jobs, label="Against the opponent"), strict=True)
    return [_sample(job[1], ratings[job[1]], match) for job, series in met for match in series]


def _sample(bot: str, rating: Rating, evidence: Evidence) -> Sample:
    return Sample(bot, family(bot), rating.elo, evidence, rating.sd)


def fit_games(game: Game[Any], ratings: dict[str, Rating], samples: list[Sample]) -> Calibration:
    samples = samples + [
        dataclasses.replace(sample, evidence=evidence)
        for sample in samples
        if sample.evidence.kind == "live"
        for evidence in game.other_evidence(sample.evidence)
    ]
    named = game.bots.ladder()
    ladder = {bot: rating.elo for bot, rating in ratings.items() if bot in named}
    return fit_calibration(
        game.fingerprint,
        ladder,
        samples,
        frozen=_elo_by_strength(ratings),
        counts_results=game.counts_results,
    )


def _tournament(
    game: Game[Any], crowd: list[str], plan: _Plan, effort: int, seed: int
) -> list[Played]:
    """The ladder plays a round robin. Then all meet anyone, and then others ever more like them."""
    ladder, stream = list(dict.fromkeys(game.bots.ladder())), new_stream(seed)
    games = round_robin(game, ladder, meetings=effort, seed=seed)
    pairs = neighbours({}, ladder + crowd, _ANYONE, plan.reviewed, stream)
    games += play_pairs(game, pairs, (seed, 1), review=True, label="Reviewed games")
    for stage in 2, 3, 4:
        elos = {bot: rating.elo for bot, rating in ladder_ratings(games).items()}
        reach, entries = float(np.std(list(elos.values()))), ladder * _LADDER_ENTRIES + crowd
        pairs = neighbours(elos, entries, 0.7 * reach, -(-plan.close // 3), stream)
        games += play_pairs(game, pairs, (seed, stage), label="Close games")
    return games


def _elo_by_strength(ratings: dict[str, Rating]) -> dict[float, float]:
    """Return the Elo of our opponent at each strength at which it played, frozen."""
    strengths = {bot: fixed_strength(bot) for bot in ratings}
    return {at: ratings[bot].elo for bot, at in strengths.items() if at is not None}


def calibrate_from_log(
    matches: Iterable[tuple[str, Evidence]], ratings: dict[str, float], *, game: str = "matcher"
) -> Calibration:
    """Make a scale for `Matcher` from each match's player and `report.evidence`.

    `ratings` gives each player's known Elo. With only an order, space them by what you know of
    their results: 200 points apart is winning three games in four.
    """
    samples = []
    for player, evidence in matches:
        if player not in ratings:
            raise InputError(f"The log has matches of {player!r}, who has no rating.")
        if not (isinstance(ratings[player], numbers.Real) and math.isfinite(ratings[player])):
            raise InputError(f"The rating of {player!r} must be a number, not {ratings[player]!r}.")
        samples.append(Sample(player, player, float(ratings[player]), evidence))
    ladder = {sample.player: sample.elo for sample in samples}
    with workers(1):  # the fit is quicker than starting a worker
        return fit_calibration(game, ladder, samples, counts_results=True)


class _Examiner(Skill):
    """Sets the opponent's strength at random, so that the fit can tell its effect from skill's.

    The first match is played as with a stranger, and the others as with an old acquaintance.
    """

    wants_signals = True

    def __init__(self, even: float, stream: Stream) -> None:
        super().__init__()
        self._even, self._stream = even, stream

    def strength_for(self, target: float) -> float:
        mismatch = _MISMATCH * random_normal(self._stream) * (1 if self.matches else 2)
        return min(self._even + mismatch, _STRONGEST_ASKED)

    def record(self, evidence: Evidence) -> None:
        """Count the match and its oversights, and learn no strength from it."""
        super().record(Evidence(0.5, oversights=evidence.oversights))


def _meet(job: _Meeting) -> list[Evidence]:
    game, bot, even, matches, seed, number = job
    stream = new_stream(seed, 5, number)
    seed = int(stream[0] >> 11)
    opponent: Opponent[Any] = Opponent(game, skill=_Examiner(even, stream), seed=seed)
    played = spar(opponent, bot, matches, first="opponent" if number % 2 else "player", seed=seed)
    return [match.report(review=False).evidence for match in played]
