"""What the ratings in a file say of each player. Their own rating is never used for them."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from playsense.compiled import Floats
from playsense.matches.game import Recording
from playsense.skill.rating import Rating

_USUAL_GAP = 220.0  # the sd of the difference between two players who are paired
_USUAL_WEIGHT = 4.0  # what is usual counts as so many of a file's ratings, games or players
_SAME_TASTE = 0.6  # the correlation of one player's opponents' ratings, given the player's own
_LEAST_SD = 100.0


def priors(recordings: Sequence[Recording], anyone: Rating) -> dict[str, Rating]:
    """Judge each player by the file's other players, and by those with whom they were paired."""
    own: dict[str, Floats] = defaultdict(lambda: np.zeros(5))
    met: dict[str, list[float]] = defaultdict(list)
    total = np.zeros(5)
    for recording in recordings:
        elos = np.array([elo for elo in recording.ratings if elo is not None])
        paired = len(elos) == 2
        sums = np.array([len(elos), elos.sum(), elos @ elos, paired, (np.diff(elos) ** 2).sum()])
        total += sums
        for player in set(recording.players):
            own[player] += sums
        for player, other, elo in zip(
            recording.players, recording.players[::-1], recording.ratings[::-1], strict=True
        ):
            if elo is not None and other != player:
                met[player].append(elo)
    return {player: _prior(total - sums, met[player], anyone) for player, sums in own.items()}


def _prior(others: Floats, met: Sequence[float], anyone: Rating) -> Rating:
    """`others` sums, over the games without this player: ratings, their squares, and the gaps'."""
    count, elos, squares, pairs, gaps = others.tolist()
    count += _USUAL_WEIGHT
    mean = (elos + _USUAL_WEIGHT * anyone.elo) / count
    variance = (squares + _USUAL_WEIGHT * (anyone.elo**2 + anyone.sd**2)) / count - mean**2
    if not met:
        return Rating.around(mean, math.sqrt(variance))
    gap = (gaps + _USUAL_WEIGHT * _USUAL_GAP**2) / (pairs + _USUAL_WEIGHT)
    pairing = min(max(1 - gap / (2 * variance), 0.0), 0.99)  # the two sides' correlation
    noise = (1 - pairing**2) * (_SAME_TASTE + (1 - _SAME_TASTE) / len(met))
    gain = pairing / (pairing**2 + noise)
    sd = math.sqrt(variance * (1 - gain * pairing))
    return Rating.around(mean + gain * (float(np.mean(met)) - mean), max(sd, _LEAST_SD))


def offsets(recordings: Sequence[Recording], by_moves: Mapping[str, float]) -> dict[str, float]:
    """Return how much higher our scale is than the file's, as the other players' moves show."""
    given: dict[str, list[float]] = defaultdict(list)
    for recording in recordings:
        for player, elo in zip(recording.players, recording.ratings, strict=True):
            if elo is not None and player in by_moves:
                given[player].append(elo)
    misses = {player: by_moves[player] - float(np.mean(elos)) for player, elos in given.items()}
    total = sum(misses.values())
    return {
        player: (total - misses.get(player, 0.0))
        / (len(misses) - (player in misses) + _USUAL_WEIGHT)
        for recording in recordings
        for player in recording.players
    }
