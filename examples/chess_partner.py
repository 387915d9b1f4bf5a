"""A chess sparring partner: Stockfish scores the moves, and Matcher picks the one that suits you.

pip install chess; apt-get install stockfish; python chess_partner.py
"""

import math
import shutil
from pathlib import Path

import chess
import chess.engine

import playsense

STOCKFISH = shutil.which("stockfish") or shutil.which("stockfish", path="/usr/games")
MEMORY = Path("chess-partner.json")
THINKING = chess.engine.Limit(depth=6, time=2)


def reply(board, engine, matcher):
    scores, winning = {}, None
    for line in engine.analyse(board, THINKING, multipv=board.legal_moves.count()):
        move, score = line["pv"][0], line["score"].relative
        # Matcher wants -1 to 1. This curve still tells a queen from a rook in a lopsided game.
        scores[move] = math.tanh(score.score(mate_score=3000) / 600)
        if score == chess.engine.Mate(1):
            winning = move
    return matcher.choose(scores, winning=winning)


def play_game(engine, matcher, players_move):
    """The player has White. `players_move(board)` returns a move, or None to resign."""
    board = chess.Board()
    while not (outcome := board.outcome(claim_draw=True)):
        move = players_move(board) if board.turn else reply(board, engine, matcher)
        if move is None:
            return matcher.finish(result=0)
        board.push(move)
    return matcher.finish(result={chess.WHITE: 1, None: 0.5, chess.BLACK: 0}[outcome.winner])


def ask(board):
    print(f"\n{board}")
    if board.move_stack:
        print(f"Black played {board.peek()}.")
    while (typed := input("Your move (e4, Nf3, g1f3 or resign): ").strip()) != "resign":
        try:
            if move := board.parse_san(typed):  # "--" parses as a null move
                return move
        except ValueError as error:
            print(error)
    return None


def main():
    if not STOCKFISH:
        raise SystemExit("Install Stockfish first.")
    matcher = playsense.Matcher.load(MEMORY) if MEMORY.exists() else playsense.Matcher()
    with chess.engine.SimpleEngine.popen_uci(STOCKFISH, timeout=10) as engine:
        try:
            report = play_game(engine, matcher, ask)
        except (EOFError, KeyboardInterrupt):
            return  # an unfinished game does not count
    matcher.save(MEMORY)
    print({1: "You win.", 0.5: "A draw.", 0: "You lose."}[report.result], report.summary)


if __name__ == "__main__":
    main()
