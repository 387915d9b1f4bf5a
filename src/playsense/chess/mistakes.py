"""Finds a side's costly moves, by a deeper search than a rating needs, and names their kind."""

from collections.abc import Iterator, Sequence

import chess

from playsense.chess.analysis import moves_to_mate, value_of
from playsense.chess.engine import Engine, running_engine
from playsense.chess.rules import Move, Position
from playsense.chess.traits import PAWN_WORTH, move_traits
from playsense.compiled import Record
from playsense.matches.report import Mistake

_DEPTH = 8
_NOTICEABLE = 0.2  # in value, or about a pawn and a quarter in a level position
_SHORT_MATE = 5  # moves of both sides


def find_mistakes(
    engine: str | None, fen: str, moves: Sequence[int], side: int
) -> Iterator[Mistake]:
    """Yield them in order of play."""
    search, position = running_engine(engine), Position(fen, draws=False)
    search.new_game()
    for turn, move in enumerate(moves):
        if position.player() != side:
            position.play(move)
            continue
        best, score = _best(search, position)
        traits = _traits(position, best)
        position.play(move)
        if best == Move(move).in_chess or position.board.is_checkmate():
            continue
        if position.board.is_stalemate():
            cost, why = float(value_of(score)), "gave stalemate"
        else:
            reply, their_score = _best(search, position)
            cost = float(value_of(score) + value_of(their_score))
            why = _why(score, traits, their_score, _traits(position, reply))
        if cost > _NOTICEABLE:
            yield Mistake(turn, Move(move), Move.of(best), cost, why=why, practice=_practice(why))


def _best(search: Engine, position: Position) -> tuple[chess.Move, int]:
    name, score = search.scores(position.in_uci, 1, _DEPTH).popitem()
    return chess.Move.from_uci(name), score


def _traits(position: Position, move: chess.Move) -> Record:
    return move_traits(position)[position.moves().index(Move.of(move))]


def _why(score: int, better: Record, their_score: int, reply: Record) -> str:
    """Judge by the move that was missed, and by the other side's best reply to the one made."""
    missed, lost = better["exchange"] / PAWN_WORTH, reply["exchange"] / PAWN_WORTH
    if 0 < moves_to_mate(score) <= _SHORT_MATE:
        return "missed a mate"
    if 0 < moves_to_mate(their_score) <= _SHORT_MATE:
        return "allowed a mate"
    if missed >= max(lost, 1):
        return "missed a recapture" if better["recaptures"] else "missed a free capture"
    if lost >= 2:
        moved = reply["takes_last_moved"]
        return "put a piece where it could be taken" if moved else "left a piece to be taken"
    if _forks(reply):
        return "allowed a fork"
    if _forks(better):
        return "missed a fork"
    if lost >= 1:
        return "lost a pawn"
    return (
        "allowed a tactic" if reply["checks"] or reply["takes"].any() else "weakened the position"
    )


def _practice(why: str) -> str:
    if why.startswith("missed"):
        return "Before each move, look at every check and capture that you have."
    if why == "weakened the position":
        return "When nothing is urgent, compare two or three moves by the opponent's best reply."
    return "Before each move, look at every reply that it allows, checks and captures first."


def _forks(move: Record) -> bool:
    two_targets = move["second_threat"] or (move["checks"] and move["threat"])
    return bool(move["safe"] and move["hits"] >= 1 and two_targets)
