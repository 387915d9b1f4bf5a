"""Makes a game's rating scale: plays a ladder, has it meet our opponent, fits and validates."""

import copy
import dataclasses
import itertools
import logging
from collections.abc import Iterable
from typing import Any

import numpy as np

from playsense.compiled import new_stream, random_normal
from playsense.errors import InputError
from playsense.games.arena.arena import Arena
from playsense.games.turns import TurnGame
from playsense.matches import catalogue
from playsense.matches.bots import fixed_strength
from playsense.matches.calibrations import calibration_path, find_calibration
from playsense.matches.ladder import family, ladder_elos, round_robin, usual_ladder
from playsense.matches.opponent import Opponent
from playsense.matches.recorded import FIGHTER_SIGNALS
from playsense.matches.sparring import spar
from playsense.parallel import spread
from playsense.skill.calibration import Calibration
from playsense.skill.evidence import Evidence
from playsense.skill.fitting import fit_calibration
from playsense.skill.gauge import Sample
from playsense.skill.skill import Skill

_LIVE_MATCHES, _REVIEWED_GAMES = 10, 12  # of each bot, for each unit of effort
_SERIES = 5  # matches in which the opponent keeps what it learns of a bot's habits
_MISMATCH = 0.15  # the standard deviation of the opponent's strength around an even one
MOST_EFFORT = 100


def calibrate(game: Arena | TurnGame, *, effort: int = 1, seed: int = 0) -> Calibration:
    """Each unit of `effort` plays about 900 games, which takes a minute or less if compiled."""
    if not 1 <= effort <= MOST_EFFORT:
        raise InputError(f"The effort must be from 1 to {MOST_EFFORT}, not {effort}.")
    game = catalogue.game(game)
    if isinstance(game, Arena):
        game = copy.copy(game)
        game.rounds = 1
    bots = usual_ladder(game)
    games = round_robin(game, bots, cycles=effort, reviewed=_REVIEWED_GAMES * effort, seed=seed)
    elos = ladder_elos(games)
    dial = {strength: elos[bot] for bot in bots if (strength := fixed_strength(bot)) is not None}
    evidence = [
        pair
        for played in games
        for pair in zip((played.first, played.second), played.evidence, strict=False)
    ]
    even = np.interp([elos[bot] for bot in bots], sorted(dial.values()), sorted(dial))
    series = itertools.product(
        zip(bots, even, strict=True), range(_LIVE_MATCHES * effort // _SERIES)
    )
    jobs = [
        (game, bot, strength, seed, number) for number, ((bot, strength), _) in enumerate(series)
    ]
    for job, matches in zip(jobs, spread(_meet, jobs, label="Against the opponent"), strict=True):
        evidence += [(job[1], match) for match in matches]
    if isinstance(game, Arena):
        evidence += [(bot, _effort_alone(match)) for bot, match in evidence if match.kind == "live"]
    samples = [Sample(bot, family(bot), elos[bot], match) for bot, match in evidence]
    counts_results = not isinstance(game, Arena)
    return fit_calibration(
        game.fingerprint, elos, samples, dial=dial, counts_results=counts_results
    )


def calibration_for(game: Arena | TurnGame) -> Calibration:
    """Return the game's calibration, which is made and kept the first time that it is needed."""
    calibration = find_calibration(game)
    if calibration is None:
        logging.getLogger("playsense").warning(
            "%s has no rating scale yet. Making one, which is kept for next time.", game.name
        )
        calibration = calibrate(game)
        calibration.save(calibration_path(game))
    return calibration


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
        samples.append(Sample(player, player, float(ratings[player]), evidence))
    ladder = {sample.player: sample.elo for sample in samples}
    return fit_calibration(game, ladder, samples, counts_results=True)


def _effort_alone(match: Evidence) -> Evidence:
    """What the match would have shown in the real game, which does not send the player's keys."""
    signals = {name: value for name, value in match.signals.items() if name not in FIGHTER_SIGNALS}
    return dataclasses.replace(match, signals=signals, kind="effort")


class _Examiner(Skill):
    """Sets the opponent's strength at random, so that the fit can tell its effect from skill's."""

    wants_signals = True

    def __init__(self, strengths: list[float]) -> None:
        super().__init__()
        self._strengths = strengths

    def strength_for(self, target: float) -> float:
        return self._strengths[self.matches]


def _meet(job: tuple[Arena | TurnGame, str, float, int, int]) -> list[Evidence]:
    game, bot, even, seed, number = job
    stream = new_stream(seed, number, 1)
    strengths = [min(even + _MISMATCH * random_normal(stream), 0.9) for _ in range(_SERIES)]
    seed = int(stream[0] >> 11)
    opponent: Opponent[Any] = Opponent(game, skill=_Examiner(strengths), seed=seed)
    played = spar(opponent, bot, _SERIES, first="opponent" if number % 2 else "player", seed=seed)
    return [match.report(review=False).evidence for match in played]
