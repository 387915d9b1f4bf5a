"""The tournaments that give bots their true ratings."""

import functools
import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from playsense.bots.sparring import play_bots
from playsense.compiled import Stream, new_stream, random_below, random_normal
from playsense.matches.game import Game
from playsense.parallel import spread
from playsense.skill.bradley_terry import TableParameters, fit_bradley_terry
from playsense.skill.calibration import MEDIUM_ELO
from playsense.skill.evidence import Evidence
from playsense.skill.rating import Rating

Pair: TypeAlias = tuple[str, str]

_GAMES_A_JOB = 8


@dataclass(frozen=True)
class Played:
    first: str
    second: str
    result: float
    """The first's."""
    evidence: Sequence[Evidence] = ()
    """Of each side, if the game was reviewed."""


def round_robin(game: Game[Any], bots: Sequence[str], *, meetings: int, seed: int) -> list[Played]:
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
    game: Game[Any],
    pairs: Sequence[Pair],
    seeds: tuple[int, int],
    *,
    review: bool = False,
    label: str,
) -> list[Played]:
    """With `review`, each game comes with its evidence."""
    numbered = list(enumerate(pairs))
    batches = [
        numbered[start : start + _GAMES_A_JOB] for start in range(0, len(pairs), _GAMES_A_JOB)
    ]
    play = functools.partial(_play, game, seeds, review)
    return [played for batch in spread(play, batches, label=label) for played in batch]


def _play(
    game: Game[Any], seeds: tuple[int, int], review: bool, batch: list[tuple[int, Pair]]
) -> list[Played]:
    games = []
    for number, pair in batch:
        ended = play_bots(game, *pair, new_stream(*seeds, number))
        assert ended.result is not None
        games.append(Played(*pair, ended.result, game.review(ended) if review else ()))
    return games


def ladder_ratings(games: Sequence[Played]) -> dict[str, Rating]:
    """Rate the bots, best first, on the scale that puts the Medium bot at 1500."""
    # Its close games look like a ladder's, but its round robin already ties the ends together.
    results = ((game.first, game.second, game.result) for game in games)
    ratings = fit_bradley_terry(results, TableParameters(ladder_mixing=0)).ratings
    medium = ratings["medium"].elo
    return {
        bot: Rating(*(elo - medium + MEDIUM_ELO for elo in vars(rating).values()))
        for bot, rating in ratings.items()
    }
