"""A person playing a turn-based game in the terminal. The board goes to standard error, which
leaves standard output to the report."""

import sys
from collections.abc import Iterator
from typing import Any

from playsense.errors import InputError
from playsense.games.turns import Board
from playsense.matches.advice import thing_to_practise
from playsense.matches.opponent import Opponent
from playsense.turns.game import TurnGame
from playsense.turns.match import TurnMatch


def human_matches(opponent: Opponent[Any], count: int) -> Iterator[TurnMatch]:
    """Yield matches that have ended. One that the person leaves is the last."""
    if not isinstance(opponent.game, TurnGame):
        raise InputError(
            "The terminal plays only turn-based games. `playsense serve` has the arena."
        )
    for _ in range(count):
        match: TurnMatch = opponent.new_match(
            "opponent" if opponent.skill.matches % 2 else "player"
        )
        while not match.over:
            if match.turn == "opponent":
                names = _move_names(match)
                _say(f"The opponent plays {names[match.reply()]}.")
            elif not _ask(match):
                match.leave()
                yield match
                return
        _say(f"\n{match}\n")
        _tell_mistakes(match)
        yield match


def _tell_mistakes(match: TurnMatch) -> None:
    costliest = match.report().costliest
    mistakes = {mistake.turn: mistake for mistake in costliest}
    board, own_moves = Board(match.board.rules), 0
    for turn, move in enumerate(match.board.moves):
        own_moves += board.mover == match.player_side
        if turn in mistakes:
            better, made = (
                board.rules.move_name(board.state, int(one))
                for one in (mistakes[turn].better, move)
            )
            why = mistakes[turn].why and f", which {mistakes[turn].why}"
            _say(f"Your move {own_moves}: {better} was better than {made}{why}.")
        board.play(move)
    if practice := thing_to_practise([costliest]):
        _say(f"To practise: {practice.words}")


def _ask(match: TurnMatch) -> bool:
    """Make the person's move. Return False if they leave."""
    _say(f"\n{match}\n")
    names = _move_names(match)
    moves = {str(move): move for move in names} | {name: move for move, name in names.items()}
    while True:
        _say(f"Your move ({', '.join(names.values())}, or quit): ", end="")
        line = sys.stdin.readline()
        typed = line.strip()
        # Case can tell two moves apart, as with bxc3 and Bxc3, so an exact match comes first.
        alike = [name for name in moves if name.casefold() == typed.casefold()]
        meant = [typed] if typed in alike else alike
        if len(meant) == 1:
            match.play(moves[meant[0]])
            return True
        if not line or typed.casefold() in ("q", "quit"):
            return False
        _say(f"Type {' or '.join(meant)}." if meant else f"{typed!r} is not a legal move.")


def _move_names(match: TurnMatch) -> dict[int, str]:
    board = match.board
    return {move: board.rules.move_name(board.state, move) for move in board.legal_moves()}


def _say(text: str, end: str = "\n") -> None:
    print(text, end=end, file=sys.stderr, flush=True)
