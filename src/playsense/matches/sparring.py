"""Bots playing our opponent, and each other."""

from collections.abc import Iterator
from typing import Any

from playsense.compiled import Stream, new_stream
from playsense.games.arena.arena import Arena, Round
from playsense.games.turns import Board, TurnGame
from playsense.matches.arena_match import ArenaMatch
from playsense.matches.bots import arena_bot, check_bot, turn_bot
from playsense.matches.opponent import Opponent
from playsense.matches.turn_match import TurnMatch

_BOT_BRANCH = 2**32 - 1  # apart from the opponent's streams of the same seed


def spar(
    opponent: Opponent[Any],
    bot: str,
    matches: int,
    *,
    first: str = "player",
    seed: int | None = None,
) -> Iterator[Any]:
    """Yield each finished match of a bot against the opponent.

    In a turn-based game they take turns to move first, starting with `first`.
    """
    check_bot(opponent.game, bot)
    for number in range(matches):
        opener = ("opponent" if first == "player" else "player") if number % 2 else first
        yield _play_match(opponent, bot, opener, new_stream(seed, _BOT_BRANCH, number))


def _play_match(
    opponent: Opponent[Any], bot: str, first: str, stream: Stream
) -> ArenaMatch | TurnMatch:
    if isinstance(opponent.game, Arena):
        fight: ArenaMatch = opponent.new_match(first)
        new_seat = arena_bot(opponent.game, bot, fight.player_side, stream)
        while not fight.over:
            current, seat = fight.round, new_seat()
            while not current.over:
                fight.step(current.ask(seat, fight.player_side))
        return fight
    match: TurnMatch = opponent.new_match(first)
    move = turn_bot(opponent.game, bot, stream)
    while not match.over:
        if match.turn == "player":
            match.play(move(match.board))
        else:
            match.reply()
    return match


def play_bots(game: Arena | TurnGame, first: str, second: str, stream: Stream) -> Round | Board:
    """Play one game, or one round, between two bots. `first` is player 0."""
    if isinstance(game, Arena):
        seats = [arena_bot(game, name, side, stream)() for side, name in enumerate((first, second))]
        return Round(game).play_out(*seats)
    board, moves = Board(game, stream), [turn_bot(game, name, stream) for name in (first, second)]
    while not board.over:
        board.play(moves[board.mover](board))
    return board
