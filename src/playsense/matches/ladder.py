"""Ladders of bots, and the tournaments that give them their true ratings."""

import functools
import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

from playsense.compiled import Stream, new_stream, random_below, random_normal
from playsense.games.arena.arena import Arena, Round
from playsense.matches.bots import LEVELS
from playsense.matches.catalogue import Game
from playsense.matches.recorded import evidence_of_board, evidence_of_rounds
from playsense.matches.sparring import play_bots
from playsense.parallel import spread
from playsense.skill.bradley_terry import fit_bradley_terry
from playsense.skill.calibration import MEDIUM_ELO
from playsense.skill.evidence import Evidence
from playsense.skill.rating import Rating

Pair: TypeAlias = tuple[str, str]

_GAMES_A_JOB = 8
_ARENA_LADDER = (
    *("random", *LEVELS, "strength:-0.1"),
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


def usual_ladder(game: Game) -> list[str]:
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
    if style == "mixed":
        return bot
    return "strength" if style in LEVELS else style


def round_robin(game: Game, bots: Sequence[str], *, meetings: int, seed: int) -> list[Played]:
    """Every two bots meet so many times, and take turns to go first."""
    pairs = [
        (bots[one], bots[other]) if (one + other + meeting) % 2 else (bots[other], bots[one])
        for meeting in range(meetings)
        for one, other in itertools.combinations(range(len(bots)), 2)
    ]
    return play_pairs(game, pairs, (seed, 0), label="Round robin")


def neighbours(
    elos: dict[str, float], entries: Sequence[str], reach: float, rounds: int, stream: Stream
) -> list[Pair]:
    """In each round, pair the entries with others about `reach` Elo away.

    A game between unequal players says little, and a crowd is too large for a round robin.
    """
    pairs = []
    for _ in range(rounds):
        order = sorted(entries, key=lambda bot: elos.get(bot, 0.0) + reach * random_normal(stream))
        for pair in zip(order[::2], order[1::2], strict=False):
            if pair[0] != pair[1]:
                pairs.append(pair[::-1] if random_below(stream, 2) else pair)
    return pairs


def play_pairs(
    game: Game, pairs: Sequence[Pair], seeds: tuple[int, int], *, review: bool = False, label: str
) -> list[Played]:
    """With `review`, each game comes with its evidence."""
    numbered = list(enumerate(pairs))
    batches = [
        numbered[start : start + _GAMES_A_JOB] for start in range(0, len(pairs), _GAMES_A_JOB)
    ]
    play = functools.partial(_play, game, seeds, review)
    return [played for batch in spread(play, batches, label=label) for played in batch]


def _play(
    game: Game, seeds: tuple[int, int], review: bool, batch: list[tuple[int, Pair]]
) -> list[Played]:
    games = []
    for number, pair in batch:
        ended = play_bots(game, *pair, new_stream(*seeds, number))
        evidence: Sequence[Evidence] = ()
        if review:
            evidence = (
                evidence_of_rounds([ended])
                if isinstance(ended, Round)
                else evidence_of_board(ended)
            )
        games.append(Played(*pair, ended.result, evidence))
    return games


def ladder_ratings(games: Sequence[Played]) -> dict[str, Rating]:
    """Rate the bots, best first, on the scale that puts the Medium bot at 1500."""
    ratings = fit_bradley_terry((game.first, game.second, game.result) for game in games).ratings
    medium = ratings["medium"].elo
    return {
        bot: Rating(*(elo - medium + MEDIUM_ELO for elo in vars(rating).values()))
        for bot, rating in ratings.items()
    }
