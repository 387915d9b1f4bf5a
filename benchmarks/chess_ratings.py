"""Chess ratings against people's real ones, beside centipawn loss and Glicko.

Usage: python benchmarks/chess_ratings.py single|series|live|speed FILE.pgn

single  Each side of each game by itself.
series  Each player who has ten games, after one, three and ten of them.
live    Each player's first game and first three, read as games against our opponent are.
speed   CPU time a game, beside the same searches through python-chess's client.

The file must have ratings, and hold no game that the scale was fitted on.
"""

import dataclasses
import math
import sys
from collections import defaultdict

import chess.engine
import numpy as np
import psutil
from scipy.stats import spearmanr

import playsense
from playsense.chess.analysis import REVIEW_DEPTH
from playsense.chess.game import ChessGame
from playsense.chess.rules import Move
from playsense.matches.calibrations import find_calibration
from playsense.matches.recordings import rate_recordings, review_all
from playsense.parallel import workers
from playsense.skill.rating import ELO_PER_LOGIT, Rating, flattening, win_chance

GAME = playsense.game("chess")
SCALE = find_calibration(GAME)


class Reviewed(ChessGame):
    """Reviews each game once, however often it is rated."""

    reviews_a_job = 10**9

    def __init__(self, recordings):
        super().__init__()
        reviews = review_all(GAME, recordings)
        self.sides = {id(it.moves): sides for it, sides in zip(recordings, reviews, strict=True)}
        self.graded = {key: list(map(SCALE.graded, sides)) for key, sides in self.sides.items()}

    def review(self, recording):
        return self.graded[id(recording.moves)]


def show(label, truth, guesses):
    """`guesses` are ratings, or bare numbers."""
    truth, elos = np.array(truth), np.array([getattr(it, "elo", it) for it in guesses])
    error, of_mean = np.abs(elos - truth).mean(), np.abs(truth - truth.mean()).mean()
    line = f"{label:34} n {len(truth):5}  error {error:4.0f}  bias {np.mean(elos - truth):+5.0f}"
    line += f"  cut {1 - error / of_mean:+5.0%}  Spearman {spearmanr(truth, elos).statistic:5.2f}"
    if isinstance(guesses[0], Rating):
        covered = np.mean(
            [it.low <= elo <= it.high for it, elo in zip(guesses, truth, strict=True)]
        )
        line += (
            f"  covers {covered:4.0%} at ±{np.mean([it.high - it.low for it in guesses]) / 2:.0f}"
        )
    print(line, flush=True)


def centipawn_loss(evidence):
    scores = [600 * np.arctanh(np.clip(turn.values, -0.93, 0.93)) for turn in evidence.turns]
    losses = [it.max() - it[turn.chosen] for it, turn in zip(scores, evidence.turns, strict=True)]
    return np.mean(losses or [0])


def by_best_curve(numbers, truth):
    """The peer gets a curve that is fitted on these very players."""
    logs = np.log(np.array(numbers) + 10)
    return np.polyval(np.polyfit(logs, truth, 3), logs)


def glicko(games, mean, sd):
    """Glickman's update, told the opponents' ratings and the players' mean and spread."""
    variance, slope = (sd / ELO_PER_LOGIT) ** 2, float(flattening((60 / ELO_PER_LOGIT) ** 2))
    for recording, side in games:
        if recording.result is not None and recording.ratings[1 - side]:
            expected = float(win_chance(slope * (mean - recording.ratings[1 - side])))
            variance = 1 / (1 / variance + slope**2 * expected * (1 - expected))
            mean += ELO_PER_LOGIT * variance * slope * (abs(side - recording.result) - expected)
    return Rating.around(mean, ELO_PER_LOGIT * math.sqrt(variance))


def rated_games(recordings):
    games = defaultdict(list)
    for recording in recordings:
        for side, player in enumerate(recording.players):
            if recording.ratings[side]:
                games[player].append((recording, side))
    return games


def from_moves(game, games, kind="recorded"):
    skill = playsense.Skill(SCALE)
    for recording, side in games:
        skill.record(dataclasses.replace(game.review(recording)[side], kind=kind))
    return skill.rating()


def single(recordings):
    game = Reviewed(recordings)
    sides = [side for games in rated_games(recordings).values() for side in games]
    truth = np.array([it.ratings[side] for it, side in sides])
    ratings = np.array([from_moves(game, [side]) for side in sides])
    losses = [centipawn_loss(game.sides[id(it.moves)][side]) for it, side in sides]
    print(f"Guessing the mean is off by {np.abs(truth - truth.mean()).mean():.0f}.")
    show("centipawn loss", truth, by_best_curve(losses, truth))
    show("playsense", truth, ratings)
    bands = np.clip((truth - 800) // 400, 0, 4)
    for band in np.unique(bands):
        show(f"  from {800 + 400 * band:.0f}", truth[bands == band], ratings[bands == band])


def series(recordings):
    players = {name: games for name, games in rated_games(recordings).items() if len(games) >= 10}
    game = Reviewed(recordings)
    truth = [first.ratings[side] for (first, side), *_ in players.values()]
    print(f"Guessing the mean is off by {np.abs(truth - np.mean(truth)).mean():.0f}.")
    for count in 1, 3, 10:
        firsts = [games[:count] for games in players.values()]
        losses = [
            np.mean([centipawn_loss(game.sides[id(it.moves)][side]) for it, side in games])
            for games in firsts
        ]
        show(f"{count}: centipawn loss", truth, by_best_curve(losses, truth))
        show(
            f"{count}: Glicko", truth, [glicko(it, np.mean(truth), np.std(truth)) for it in firsts]
        )
        show(f"{count}: playsense, moves alone", truth, [from_moves(game, it) for it in firsts])
        # Each game is given for one player only, so that none is rated on more than `count`.
        apart = [
            dataclasses.replace(it, players=(name, f"{name} {number}")[:: 1 - 2 * side])
            for name, games in zip(players, firsts, strict=True)
            for number, (it, side) in enumerate(games)
        ]
        rated = {row.player: row for row in rate_recordings(game, apart, SCALE, use_ratings=True)}
        show(f"{count}: playsense, --use-ratings", truth, [rated[it].rating for it in players])


def live(recordings):
    game, players = Reviewed(recordings), rated_games(recordings).values()
    for count in 1, 3:
        firsts = [games[:count] for games in players if len(games) >= count]
        truth = [first.ratings[side] for (first, side), *_ in firsts]
        print(f"Guessing the mean is off by {np.abs(truth - np.mean(truth)).mean():.0f}.")
        for kind in "recorded", "live":
            show(f"{count}: read as {kind}", truth, [from_moves(game, it, kind) for it in firsts])


def cpu_seconds():
    own = psutil.Process()
    return sum(sum(it.cpu_times()[:2]) for it in (own, *own.children()))


def speed(recordings):
    recordings = recordings[:20]
    rate_recordings(GAME, recordings[:1], SCALE)
    began = cpu_seconds()
    rate_recordings(GAME, recordings, SCALE)
    print(f"playsense: {(cpu_seconds() - began) / len(recordings):.3f} s a game")
    with chess.engine.SimpleEngine.popen_uci(psutil.Process().children()[0].exe()) as engine:
        began = cpu_seconds()
        for recording in recordings:
            board = chess.Board(recording.moves.fen)
            for move in recording.moves.moves:
                engine.analyse(board, chess.engine.Limit(depth=1), multipv=250)
                engine.analyse(board, chess.engine.Limit(depth=REVIEW_DEPTH), multipv=3)
                board.push(Move(move).in_chess)
        print(f"python-chess: {(cpu_seconds() - began) / len(recordings):.3f} s a game")


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(print(__doc__))
    with workers(1):
        run = {it.__name__: it for it in (single, series, live, speed)}[sys.argv[1]]
        run(GAME.read_recordings(sys.argv[2:])[1])
