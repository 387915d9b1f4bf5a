"""The wider test of the rating: many bots that played no part in calibrating it, and TrueSkill."""

import importlib.util
import itertools
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from playsense.bots.sparring import spar
from playsense.bots.tournaments import Played, ladder_ratings, round_robin
from playsense.errors import import_extra
from playsense.fitting.calibrating import calibration_for
from playsense.fitting.scale import accuracy_of
from playsense.matches.game import Game
from playsense.matches.opponent import Opponent
from playsense.parallel import spread
from playsense.skill.calibration import Calibration
from playsense.skill.mastery import Mastery, Progress
from playsense.skill.rating import ELO_PER_LOGIT, INTERVAL_SDS, Rating
from playsense.skill.skill import Skill

GAMES_A_RUN = 10
TRUESKILL_GAMES = 40
SHORT_BY, SHORT_MATCHES, ABOVE_MATCHES = 100, 50, 30


@dataclass(frozen=True)
class SkillStudy:
    game: str
    elos: dict[str, float]
    """The truth: each bot's rating from a round robin."""
    ratings: pl.DataFrame
    """A row for each method, bot, run and number of games."""
    accuracy: pl.DataFrame
    learners: pl.DataFrame
    """For each long run, whether it passed a goal above its bot, and one below."""


def has_trueskill() -> bool:
    return importlib.util.find_spec("trueskill") is not None


def study_skill(
    game: Game[Any], *, runs: int = 10, learners: int = 2, cycles: int = 3, seed: int = 0
) -> SkillStudy:
    """Each bot plays `runs` runs of ten matches as a stranger, and `learners` runs of fifty."""
    calibration, (bots, anchors) = calibration_for(game), game.bots.held_out()
    games = round_robin(game, [*bots, *anchors], meetings=2 * cycles, seed=seed + 1_000_003)
    measured = {bot: rating.elo for bot, rating in ladder_ratings(games).items()}
    shift = float(np.mean([calibration.bots[bot] - measured[bot] for bot in anchors]))
    elos = {bot: elo + shift for bot, elo in measured.items()}

    plans = [("even", SHORT_MATCHES)] * learners + [("even", GAMES_A_RUN)] * runs
    plans += [("rosas", GAMES_A_RUN)] * -(-runs // 3)
    jobs = [
        (game, calibration, bot, *plan, 100_000 * seed + number)
        for number, (bot, plan) in enumerate(itertools.product(bots, plans))
    ]
    curves: list[tuple[str, str, list[Rating]]] = []
    hvas: list[tuple[str, list[float]]] = []
    for (*_, bot, style, _, _), played in zip(
        jobs, spread(_run, jobs, label="Matches"), strict=True
    ):
        if style == "even":
            curves.append(("playsense", bot, [rating for rating, _ in played]))
        else:
            hvas.append((bot, [hva for _, hva in played]))
    mastery = [
        _learner(bot, elos[bot], curve) for _, bot, curve in curves if len(curve) == SHORT_MATCHES
    ]
    curves += _hva_curves(hvas, elos)
    if has_trueskill():
        fresh = round_robin(game, [*bots, *anchors], meetings=2 * cycles, seed=seed + 2_000_003)
        curves += _trueskill_curves(bots, elos, fresh, calibration, seed)
    ratings = pl.DataFrame(
        {"method": method, "bot": bot, "true_elo": elos[bot], "run": run, "games": count}
        | vars(rating)
        for run, (method, bot, curve) in enumerate(curves)
        for count, rating in enumerate(
            curve[: TRUESKILL_GAMES if method == "TrueSkill" else GAMES_A_RUN], 1
        )
    )
    hva_of = pl.DataFrame({"bot": bot, "hva": float(np.mean(run))} for bot, run in hvas)
    ratings = ratings.join(hva_of.group_by("bot").mean(), on="bot", maintain_order="left")
    truth = {bot: elos[bot] for bot in bots}
    return SkillStudy(game.name, truth, ratings, _accuracy(ratings), pl.DataFrame(mastery))


def _run(job: tuple[Game[Any], Calibration, str, str, int, int]) -> list[tuple[Rating, float]]:
    game, calibration, bot, style, matches, seed = job
    skill = Skill(calibration if style == "even" else None)
    opponent: Opponent[Any] = Opponent(game, style=style, skill=skill, seed=seed)
    # Half of the runs start with the opponent's move, so that a first match is not always the same.
    played = spar(opponent, bot, matches, seed=seed, first="opponent" if seed % 2 else "player")
    reports = (match.report(review=False) for match in played)
    return [(report.rating, report.hva) for report in reports]


def _learner(bot: str, elo: float, curve: Sequence[Rating]) -> dict[str, Any]:
    far_goal = Mastery(elo + 1000)
    return {
        "bot": bot,
        "short_passed": Mastery(elo + SHORT_BY).reached_at(curve) is not None,
        "above_passed": Mastery(elo - SHORT_BY).reached_at(curve[:ABOVE_MATCHES]) is not None,
        "seen_as_stuck": far_goal.progress(curve[:ABOVE_MATCHES]) is Progress.STUCK,
    }


def _hva_curves(
    runs: Sequence[tuple[str, list[float]]], elos: dict[str, float]
) -> list[tuple[str, str, list[Rating]]]:
    """Map the mean HVA so far to Elo, by a line that is fitted without the bot being rated."""
    bots = np.array([bot for bot, _ in runs])
    truth = np.array([elos[bot] for bot in bots])
    means = np.cumsum([run for _, run in runs], axis=1) / np.arange(1, GAMES_A_RUN + 1)
    curves = []
    for bot, own in zip(bots.tolist(), means, strict=True):
        lines = [np.polyfit(column, truth[bots != bot], 1) for column in means[bots != bot].T]
        estimates = [float(np.polyval(line, hva)) for line, hva in zip(lines, own, strict=True)]
        curves.append(("HVA", bot, [Rating(elo, elo, elo) for elo in estimates]))
    return curves


def _trueskill_curves(
    bots: Sequence[str],
    elos: dict[str, float],
    games: Sequence[Played],
    calibration: Calibration,
    seed: int,
) -> list[tuple[str, str, list[Rating]]]:
    """TrueSkill at its best: it has our prior, is told each opponent's true rating, and meets one
    of the three nearest to its estimate. Results are drawn from `games`."""
    trueskill = import_extra("trueskill", "trueskill")
    results = defaultdict(list)
    for played in games:
        results[played.first, played.second].append(played.result)
        results[played.second, played.first].append(1 - played.result)
    prior = Skill(calibration).rating()
    draws = max(float(np.mean([played.result == 0.5 for played in games])), 0.001)
    beta = 1.702 * ELO_PER_LOGIT / 2**0.5  # the normal curve nearest to Elo's logistic one
    system = trueskill.TrueSkill(prior.elo, prior.sd, beta, tau=0.0, draw_probability=draws)
    random = np.random.default_rng(seed)
    curves = []
    for bot, _ in itertools.product(bots, range(20)):
        rating, curve = system.create_rating(), []
        for _ in range(TRUESKILL_GAMES):
            nearest = sorted(elos.keys() - {bot}, key=lambda other: abs(elos[other] - rating.mu))
            other = nearest[random.integers(3)]
            result = random.choice(results[bot, other])
            sides = [(rating,), (system.create_rating(elos[other], 1.0),)]
            (rating,), _ = system.rate(sides, ranks=[1 - result, result])
            width = INTERVAL_SDS * rating.sigma
            curve.append(Rating(rating.mu, rating.mu - width, rating.mu + width))
        curves.append(("TrueSkill", bot, curve))
    return curves


def _accuracy(ratings: pl.DataFrame) -> pl.DataFrame:
    rows = []
    for (method, count), part in ratings.group_by("method", "games", maintain_order=True):
        figures = part.select("true_elo", "elo", "low", "high").rows()
        pairs = [(true, 0.0, Rating(*rating)) for true, *rating in figures]
        rows.append(vars(accuracy_of(method, count, pairs)))
    return pl.DataFrame(rows).drop("truth_error").rename({"kind": "method", "matches": "games"})
