"""Ladders of bots, and the round robin that gives them their true ratings."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

from playsense.compiled import new_stream
from playsense.games.arena.arena import Arena, Round
from playsense.games.turns import TurnGame
from playsense.matches.bots import LEVELS
from playsense.matches.recorded import evidence_of_board, evidence_of_rounds
from playsense.matches.sparring import play_bots
from playsense.parallel import spread
from playsense.skill.bradley_terry import fit_bradley_terry
from playsense.skill.calibration import MEDIUM_ELO
from playsense.skill.evidence import Evidence

_ARENA_LADDER = (
    *("random", "novice", "easy", "medium", "hard", "strength:-0.1"),
    *("one-button", "rush", "zone", "guard", "jump", "grapple", "sweep", "counter"),
    *("rush~0.4", "zone~0.4", "counter~0.3", "sweep~0.5"),
    *("search:30", "search:60~0.5", "search:100~0.7", "uct:30", "uct:40~0.4", "uct:60~0.65"),
)


@dataclass(frozen=True)
class Played:
    first: str
    second: str
    result: float
    """The first's."""
    evidence: Sequence[Evidence] = ()
    """Of each side, if the game was reviewed."""


def usual_ladder(game: Arena | TurnGame) -> list[str]:
    """Bots of many strengths and styles. Budgets go by the game's own, and so by its speed."""
    if isinstance(game, Arena):
        return list(_ARENA_LADDER)

    def budgets(*shares: float) -> list[int]:
        return list(map(game.budget_share, shares))

    return [
        *(
            "random",
            *LEVELS,
            "strength:-0.6",
            "strength:-0.25",
            "strength:0.65",
            "strength:0.8",
            "tactician:1",
            "tactician:2",
            "tactician:4",
        ),
        *(f"uct:{count}" for count in budgets(0.001, 0.004, 0.015, 0.06, 0.3)),
        *(f"flat:{count}" for count in budgets(0.003, 0.03)),
        *(f"search:{count}" for count in budgets(0.003, 0.02, 0.15)),
        *(f"search:{budgets(0.1)[0]}~{slips}" for slips in (0.12, 0.35)),
        f"uct:{budgets(0.03)[0]}~0.1",
    ]


def family(bot: str) -> str:
    """Bots of one family play in the same way, only better or worse."""
    style = bot.partition("~")[0].partition(":")[0]
    return "strength" if style in LEVELS else style


def round_robin(
    game: Arena | TurnGame, bots: Sequence[str], *, cycles: int, reviewed: int = 0, seed: int
) -> list[Played]:
    """Each cycle has every bot play every other from both sides. About `reviewed` games of each
    bot, against opponents drawn at random, come with their evidence."""
    pairs = list(itertools.permutations(bots, 2)) * cycles
    share = reviewed / (2 * (len(bots) - 1) * cycles)
    jobs = [
        (game, pairs[start : start + 8], start, share, seed) for start in range(0, len(pairs), 8)
    ]
    return [played for batch in spread(_play, jobs, label="Round robin") for played in batch]


def _play(job: tuple[Arena | TurnGame, list[tuple[str, str]], int, float, int]) -> list[Played]:
    game, pairs, start, share, seed = job
    games = []
    for number, (first, second) in enumerate(pairs, start):
        stream = new_stream(seed, number)
        review = stream[0] / 2**64 < share
        ended = play_bots(game, first, second, stream)
        evidence: Sequence[Evidence] = ()
        if review:
            evidence = (
                evidence_of_rounds([ended])
                if isinstance(ended, Round)
                else evidence_of_board(ended)
            )
        games.append(Played(first, second, ended.result, evidence))
    return games


def ladder_elos(games: Sequence[Played]) -> dict[str, float]:
    """Rate the bots, best first, on the scale that puts the Medium bot at 1500."""
    ratings = fit_bradley_terry((game.first, game.second, game.result) for game in games).ratings
    shift = MEDIUM_ELO - ratings["medium"].elo
    return {bot: rating.elo + shift for bot, rating in ratings.items()}
