"""Makes a game's rating scale: plays a ladder, has it meet our opponent, fits and validates."""

import copy
import dataclasses
import itertools
import math
import numbers
from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np

from playsense.compiled import Stream, new_stream, random_normal
from playsense.errors import InputError
from playsense.games.arena.arena import Arena
from playsense.matches import catalogue
from playsense.matches.bots import fixed_strength
from playsense.matches.catalogue import Game
from playsense.matches.ladder import (
    Played,
    family,
    ladder_ratings,
    neighbours,
    play_pairs,
    round_robin,
    usual_ladder,
)
from playsense.matches.opponent import Opponent
from playsense.matches.recorded import OWN
from playsense.matches.sparring import spar
from playsense.parallel import spread, workers
from playsense.skill.calibration import Calibration
from playsense.skill.evidence import Evidence
from playsense.skill.fitting import fit_calibration
from playsense.skill.gauge_fitting import Sample
from playsense.skill.rating import Rating
from playsense.skill.skill import Skill

# The game, the bot, an even strength, the number of matches, the seed and the job's own number.
_Meeting: TypeAlias = tuple[Game, str, float, int, int, int]

MOST_EFFORT = 100

_CROWD = 70  # mixed players
_LADDER_ENTRIES = 2  # the ladder's bots play more than the crowd, as goals are set by them
_ANYONE = 1e6  # a reach in Elo
_SERIES = 4  # matches in which the opponent keeps what it learns of a bot's habits
_MISMATCH = 0.15  # the standard deviation of the opponent's strength around an even one
_ACQUAINTED = 10  # matches, after which the opponent has no doubt left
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


_ARENA_PLAN, _TURN_PLAN = _Plan(2, 10, 2), _Plan(5, 14, 4)


def calibrate(game: Game, *, effort: int = 1, seed: int = 0) -> Calibration:
    """Each unit of `effort` plays about 1,500 games, which takes about a minute if compiled."""
    if not 1 <= effort <= MOST_EFFORT:
        raise InputError(f"The effort must be from 1 to {MOST_EFFORT}, not {effort}.")
    game = catalogue.game(game)
    if isinstance(game, Arena):
        game = copy.copy(game)
        game.rounds = 1
    return fit_games(game, *play_games(game, effort, seed))


def play_games(game: Game, effort: int, seed: int) -> tuple[dict[str, Rating], list[Sample]]:
    """More effort buys more players and more games of each, in equal measure."""
    usual = _ARENA_PLAN if isinstance(game, Arena) else _TURN_PLAN
    plan = _Plan(*(round(games * effort**0.5) for games in vars(usual).values()))
    crowd = [f"mixed:{number + 1}" for number in range(round(_CROWD * effort**0.5))]
    games = _tournament(game, crowd, plan, effort, seed)
    ratings = ladder_ratings(games)

    def sample(bot: str, evidence: Evidence) -> Sample:
        return Sample(bot, family(bot), ratings[bot].elo, evidence, ratings[bot].sd)

    samples = [
        sample(bot, evidence)
        for played in games
        for bot, evidence in zip((played.first, played.second), played.evidence, strict=False)
    ]
    dial = _dial(ratings)
    jobs: list[_Meeting] = []
    for (bot, rating), start in itertools.product(ratings.items(), range(0, plan.live, _SERIES)):
        even = float(np.interp(rating.elo, sorted(dial.values()), sorted(dial)))
        jobs.append((game, bot, even, min(plan.live - start, _SERIES), seed, len(jobs)))
    for job, series in zip(jobs, spread(_meet, jobs, label="Against the opponent"), strict=True):
        samples += [sample(job[1], match) for match in series]
    return ratings, samples


def fit_games(game: Game, ratings: dict[str, Rating], samples: list[Sample]) -> Calibration:
    in_arena, named = isinstance(game, Arena), usual_ladder(game)
    if in_arena:
        samples = samples + [_effort_alone(it) for it in samples if it.evidence.kind == "live"]
    ladder = {bot: rating.elo for bot, rating in ratings.items() if bot in named}
    return fit_calibration(
        game.fingerprint, ladder, samples, dial=_dial(ratings), counts_results=not in_arena
    )


def _tournament(game: Game, crowd: list[str], plan: _Plan, effort: int, seed: int) -> list[Played]:
    """The ladder plays a round robin. Then all meet anyone, and then others ever more like them."""
    ladder, stream = list(dict.fromkeys(usual_ladder(game))), new_stream(seed)
    games = round_robin(game, ladder, meetings=effort, seed=seed)
    pairs = neighbours({}, ladder + crowd, _ANYONE, plan.reviewed, stream)
    games += play_pairs(game, pairs, (seed, 1), review=True, label="Reviewed games")
    for stage in 2, 3, 4:
        elos = {bot: rating.elo for bot, rating in ladder_ratings(games).items()}
        reach, entries = float(np.std(list(elos.values()))), ladder * _LADDER_ENTRIES + crowd
        pairs = neighbours(elos, entries, 0.7 * reach, -(-plan.close // 3), stream)
        games += play_pairs(game, pairs, (seed, stage), label="Close games")
    return games


def _dial(ratings: dict[str, Rating]) -> dict[float, float]:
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


def _effort_alone(sample: Sample) -> Sample:
    """What the match would have shown in the real game, which does not send the player's keys."""
    match = sample.evidence
    signals = {name: value for name, value in match.signals.items() if not name.startswith(OWN)}
    evidence = dataclasses.replace(match, signals=signals, kind="effort")
    return dataclasses.replace(sample, evidence=evidence)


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
        self.matches += _ACQUAINTED


def _meet(job: _Meeting) -> list[Evidence]:
    game, bot, even, matches, seed, number = job
    stream = new_stream(seed, 5, number)
    seed = int(stream[0] >> 11)
    opponent: Opponent[Any] = Opponent(game, skill=_Examiner(even, stream), seed=seed)
    played = spar(opponent, bot, matches, first="opponent" if number % 2 else "player", seed=seed)
    return [match.report(review=False).evidence for match in played]
