"""How like a person the chess opponent plays, and how evenly.

Usage: python benchmarks/chess_opponent.py likeness FILE.pgn
       python benchmarks/chess_opponent.py even GAMES random|ELO...

likeness  In people's positions: their moves matched, and how often each would err glaringly.
even      The score of a random mover, or of Stockfish at a UCI_Elo, against `playsense uci`.
"""

import random
import shutil
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import chess.engine
import numpy as np

import playsense
from playsense.chess.evaluators import chances_at, strength_at
from playsense.chess.traits import PAWN_WORTH, TRAITS
from playsense.matches.recordings import review_all
from playsense.parallel import workers
from playsense.profiles.store import Store
from playsense.skill.traits import STEP, unpack_traits

BANDS = {"under 1100": 1100, "1100 to 1500": 1500, "1500 to 2000": 2000, "over 2000": 9999}
OPENING = 5  # moves, which are left out
SETTLING = 8  # games, likewise


def glaring(turn):
    """Mark the moves that make each kind of error. A sacrifice that the engine likes is none."""
    values, forced = np.array(turn.values), np.array(turn.forced)
    traits = np.ascontiguousarray(unpack_traits(turn.traits, len(values)) * np.float32(STEP))
    traits = traits[:, : TRAITS.itemsize // 4].copy().view(TRAITS)[:, 0]
    costly, best = values.max() - values > 0.2, traits[values.argmax()]
    taken = traits["exchange"] + traits["risk"]
    lost = np.maximum(traits["risk"], traits["leaves_at_risk"]) - taken
    errors = {
        "hangs the queen": costly & (lost > 5 * PAWN_WORTH),
        "allows mate in one": (forced == -2) & (forced != -2).any(),
    }
    if best["recaptures"] and best["exchange"] >= 2 * PAWN_WORTH:
        errors["misses a recapture"] = costly & (traits["recaptures"] == 0)
    return errors


def likeness(*paths):
    game, recordings = playsense.game("chess").read_recordings(paths)
    matched, errors = [], defaultdict(list)
    for recording, sides in zip(recordings, review_all(game, recordings), strict=True):
        for elo, evidence in zip(recording.ratings, sides, strict=True):
            for turn in evidence.turns[OPENING:] if elo else ():
                chances = chances_at(strength_at(max(elo, 800)), turn)
                guesses = chances, turn.values, turn.second_opinion
                matched.append([np.argmax(guess) == turn.chosen for guess in guesses])
                band = next(name for name, top in BANDS.items() if elo < top)
                for kind, marks in glaring(turn).items():
                    errors[kind, BANDS[band], band].append((marks[turn.chosen], chances @ marks))
    ours, deep, shallow = np.mean(matched, axis=0)
    print(f"{len(matched):,} moves matched: {ours:.1%}. Stockfish's best: {deep:.1%} at depth 5,")
    print(f"{shallow:.1%} at depth 1. Errors in 1,000 chances:")
    for (kind, _, band), rows in sorted(errors.items()):
        people, opponent = 1000 * np.mean(rows, axis=0)
        print(
            f"{kind:20} {band:13} people {people:5.1f} ({people * len(rows) / 1000:3.0f} of "
            f"{len(rows):6,})  opponent {opponent:5.1f}  ratio {opponent / people:.2f}"
        )


def play(ours, players_move, colour):
    board, game = chess.Board(), object()
    while not board.is_game_over(claim_draw=board.halfmove_clock > 6):
        if board.turn == colour:
            board.push(players_move(board, game))
        else:
            board.push(ours.play(board, chess.engine.Limit(time=0.5), game=game).move)
    return {colour: 1.0, None: 0.5}.get(board.outcome(claim_draw=True).winner, 0.0)


def even(games, *players):
    path = shutil.which("stockfish") or "/usr/games/stockfish"
    with (
        tempfile.TemporaryDirectory() as folder,
        chess.engine.SimpleEngine.popen_uci(path) as rival,
    ):
        database, dice = str(Path(folder, "players.sqlite")), random.Random(1)
        command = [sys.executable, "-m", "playsense", "uci", "--database", database, "--seed", "1"]

        def players_move(board, game):
            if player == "random":
                return dice.choice(list(board.legal_moves))
            # Stockfish chooses its weakened move at a depth that follows from UCI_Elo.
            level = (max(int(player) - 1346.6, 0) / 143.4) ** (1 / 0.806)
            limit = chess.engine.Limit(depth=2 + int(level), time=0.5)
            options = {"UCI_LimitStrength": True, "UCI_Elo": int(player)}
            return rival.play(board, limit, game=game, options=options).move

        for player in players:
            with chess.engine.SimpleEngine.popen_uci(command, timeout=300) as ours:
                ours.configure({"Player": player})
                results = [play(ours, players_move, bool(it % 2)) for it in range(int(games))]
                ours.quit()
            with Store(database) as store:
                skill = store.profile("chess", player).skill
            settled = results[SETTLING:]
            print(
                f"{player}: {np.mean(settled):.0%} ± {np.std(settled) / len(settled) ** 0.5:.0%} "
                f"in {len(settled)} games, {settled.count(0.5)} drawn. "
                f"Rated {skill.rating()}, met at strength {skill.strength_for(0.5):.2f}.",
                "".join("L=W"[int(2 * result)] for result in results),
                flush=True,
            )


if __name__ == "__main__":
    with workers(1):
        mode, *arguments = sys.argv[1:] or ["even", "20", "random", "1350"]
        {"likeness": likeness, "even": even}[mode](*arguments)
