"""Bots playing our opponent, and each other."""

from collections.abc import Callable, Iterator
from typing import Any

from playsense.bots.names import parse_bot
from playsense.compiled import Stream, new_stream
from playsense.matches.game import Game, MatchOfGame, Recording
from playsense.matches.opponent import Opponent

_BOT_BRANCH = 2**32 - 1  # apart from the opponent's streams of the same seed


def spar(
    opponent: Opponent[MatchOfGame],
    bot: str | Callable[[], Any],
    matches: int,
    *,
    first: str = "player",
    seed: int | None = None,
) -> Iterator[MatchOfGame]:
    """Yield each finished match of a bot against the opponent.

    `bot` is a name, or a class of your own: a seat in the arena, or in a turn-based game one whose
    `move(board)` returns a move. The sides take turns to move first, starting with `first`.
    """
    bots = opponent.game.bots
    named = parse_bot(opponent.game, bot) if isinstance(bot, str) else None
    for number in range(matches):
        opener = ("opponent" if first == "player" else "player") if number % 2 else first
        match = opponent.new_match(opener)
        if named is None:
            bots.own_bot(match, bot)
        else:
            bots.play_match(match, named, new_stream(seed, _BOT_BRANCH, number))
        yield match


def play_bots(game: Game[Any], first: str, second: str, stream: Stream) -> Recording:
    """Play one game, or one round, between two bots. `first` is player 0."""
    moves, result = game.bots.play_game(parse_bot(game, first), parse_bot(game, second), stream)
    return Recording((first, second), moves, result)
