"""Demediuk and others' experiment: does HVA order four bots as TrueSkill does?

Their four competition bots are not ours to ship, so four of our own stand in.
"""

import itertools
from dataclasses import dataclass

import numpy as np
import polars as pl

from playsense.bots.sparring import play_bots, spar
from playsense.compiled import new_stream
from playsense.errors import import_extra
from playsense.fighting.game import FightingGame
from playsense.games.arena.arena import result_of
from playsense.matches.opponent import Opponent
from playsense.parallel import spread
from playsense.skill.skill import Skill
from playsense.studies.skill import has_trueskill

BOTS = ("search:60~0.3", "counter", "zone", "random")
TERMS = {"hp": 500, "seconds": 90, "rounds": 3}
_GAMES_A_PAIR = 4


@dataclass(frozen=True)
class PaperStudy:
    ranking: pl.DataFrame
    """Each bot's HVA against ROSAS, its score against the others and, if installed, TrueSkill."""
    trades: dict[str, list[float]]
    """The projected trade of every move that ROSAS chose against each bot."""
    gaps: dict[str, list[int]]
    """Every round's final health gap, for ROSAS and for our opponent."""


def study_paper(arena: FightingGame, *, games: int = 10, seed: int = 0) -> PaperStudy:
    runs = list(itertools.product(("rosas", "even"), BOTS))
    jobs = [
        (arena, style, bot, games, 100 * seed + number) for number, (style, bot) in enumerate(runs)
    ]
    trades: dict[str, list[float]] = {}
    gaps: dict[str, list[int]] = {"rosas": [], "even": []}
    for (style, bot), played in zip(
        runs, spread(_against, jobs, label="The paper's games"), strict=True
    ):
        gaps[style] += played[1]
        if style == "rosas":
            trades[bot] = played[0]
    pairs = list(itertools.permutations(BOTS, 2)) * (_GAMES_A_PAIR // 2)
    pairs = [pairs[place] for place in np.random.default_rng(seed).permutation(len(pairs))]
    duels = [(arena, *pair, seed, number) for number, pair in enumerate(pairs)]
    results = spread(_duel, duels, label="The bots against each other")
    ranking = pl.DataFrame(
        {
            "bot": BOTS,
            "hva": [float(np.mean(trades[bot])) for bot in BOTS],
            "score": [_score(bot, pairs, results) for bot in BOTS],
        }
        | (_trueskill(pairs, results) if has_trueskill() else {})
    )
    return PaperStudy(ranking.sort("hva", descending=True), trades, gaps)


def _against(job: tuple[FightingGame, str, str, int, int]) -> tuple[list[float], list[int]]:
    arena, style, bot, games, seed = job
    trades, gaps = [], []
    for match in spar(
        Opponent(arena, style=style, skill=Skill(), seed=seed), bot, games, seed=seed
    ):
        trades += [choice.trade for choice in match.decisions]
        gaps += [played.frame.health[1] - played.frame.health[0] for played in match.rounds]
    return trades, gaps


def _duel(job: tuple[FightingGame, str, str, int, int]) -> float:
    arena, first, second, seed, number = job
    stream = new_stream(seed, number, 2)
    rounds = [play_bots(arena, first, second, stream) for _ in range(arena.rounds)]
    return result_of((played.result or 0.0) - 0.5 for played in rounds)


def _score(bot: str, pairs: list[tuple[str, str]], results: list[float]) -> float:
    own = [
        abs(pair.index(bot) - result)
        for pair, result in zip(pairs, results, strict=True)
        if bot in pair
    ]
    return float(np.mean(own))


def _trueskill(pairs: list[tuple[str, str]], results: list[float]) -> dict[str, list[float]]:
    system = import_extra("trueskill", "trueskill").TrueSkill()
    ratings = {bot: system.create_rating() for bot in BOTS}
    for (first, second), result in zip(pairs, results, strict=True):
        sides = [(ratings[first],), (ratings[second],)]
        (ratings[first],), (ratings[second],) = system.rate(sides, ranks=[1 - result, result])
    return {
        "trueskill_mu": [ratings[bot].mu for bot in BOTS],
        "trueskill_sigma": [ratings[bot].sigma for bot in BOTS],
    }
