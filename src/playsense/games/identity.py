"""Tells one game's rules from another's, so that no calibration is used for the wrong game."""

import hashlib

from playsense.compiled import new_stream, random_below
from playsense.games.turns import Board, TurnRules

_GAMES, _MOVES = 20, 200


def fingerprint_by_play(rules: TurnRules) -> str:
    """Hash how some random games go. An edit that changes no play changes no fingerprint."""
    stream, seen = new_stream(0), hashlib.sha256(str(rules.horizon).encode())
    for _ in range(_GAMES):
        board = Board(rules, stream)
        while not board.over and len(board.moves) < _MOVES:
            legal = board.legal_moves()
            seen.update(repr((board.mover, legal)).encode())
            board.play(legal[random_below(stream, len(legal))])
        seen.update(repr((board.moves, board.over and board.result)).encode())
    return f"{rules.name}-{seen.hexdigest()[:12]}"
