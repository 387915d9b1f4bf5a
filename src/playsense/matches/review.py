"""Values the moves that a side really made, beside those that it could have made."""

from collections.abc import Sequence
from typing import TypeAlias

from playsense.compiled import Floats, new_stream
from playsense.decision import Choice
from playsense.games.arena.actions import Action
from playsense.games.arena.arena import Arena, Round
from playsense.games.arena.moves import MOVES, Move
from playsense.games.arena.sight import Sight
from playsense.games.turns import Board, TurnGame
from playsense.matches.seats import ArenaSearch
from playsense.matches.turn_search import TurnSearch
from playsense.search.settings import FLAT, Budget, Settings

Review: TypeAlias = tuple[list[Choice], list[Choice]]

# Each way of valuing moves flatters the players who think the same way, so a review takes two
# views. With each goes its share of the budget.
_SENSIBLE = Settings(even_share=1.0), 0.3
_PLAIN = Settings(even_share=1.0, exploration=1.4, sensible_playouts=False), 0.7
_SHALLOW = FLAT, 0.3
_ARENA_BUDGET = Budget(320)
_STANCE_FRAMES = 20  # standing, walking or guarding for so long counts as a decision

_MOVE_OF: dict[int, Move] = {move.action: move for move in MOVES}
_MOVE_OF[Action.CROUCH] = _MOVE_OF[Action.STAND]


def review_moves(game: TurnGame, moves: Sequence[int], side: int, *, care: int = 1) -> Review:
    """Return the side's choices in two views, of which the first is the more trustworthy.

    `care` multiplies the game's budget for reviews. Forced moves are left out. The same game
    always gets the same review.
    """
    stream, calls = new_stream(side), game.rules.calls
    views = (_PLAIN, _SHALLOW) if calls.sensible is calls.legal else (_SENSIBLE, _PLAIN)
    searches = [
        TurnSearch(game, settings, Budget(round(care * share * game.review_simulations)), stream)
        for settings, share in views
    ]
    board = Board(game)
    review: Review = [], []
    for turn, move in enumerate(moves):
        if board.mover == side and len(board.legal_moves()) > 1:
            for choices, search in zip(review, searches, strict=True):
                decision = search.decide(board)
                choices.append(Choice(decision, decision.moves.index(move), turn))
        board.play(move)
    return review


def review_rounds(rounds: Sequence[Round], side: int, habits: Floats) -> list[Choice]:
    """Judge a side by what it could see at the time. The other side's `habits` are added to.

    A choice's turn is its frame, counted through the whole match.
    """
    choices, earlier = [], 0
    for played in rounds:
        choices += _review_round(played.arena, played.key_log, side, habits, earlier)
        earlier += len(played.key_log)
    return choices


def _review_round(
    arena: Arena, key_log: Sequence[tuple[int, int]], side: int, habits: Floats, earlier: int
) -> list[Choice]:
    stream = new_stream(side)
    sight = Sight(arena, side, habits, stream)
    search = ArenaSearch(sight, _ARENA_BUDGET, stream)
    made, replay, choices = _moves_made(arena, key_log, side), Round(arena), []
    for number, keys in enumerate(key_log):
        sight.see(replay.seen, replay.control(side))
        if number in made:
            decision = search.decide()
            if made[number].name in decision.moves:
                index = decision.moves.index(made[number].name)
                choices.append(Choice(decision, index, earlier + number))
        sight.pressed(keys[side])
        replay.step(*keys)
    return choices


def _moves_made(arena: Arena, key_log: Sequence[tuple[int, int]], side: int) -> dict[int, Move]:
    """Read keys back as moves, each at the frame on which a bot would have had to choose it."""
    made, replay, free_for = {}, Round(arena), 0
    for number, keys in enumerate(key_log):
        was_free = replay.control(side)
        replay.step(*keys)
        move = _MOVE_OF.get(replay.action(side)) if was_free else None
        if move is not None and not replay.control(side):
            made[number - min(len(move.levers) - 1, free_for)] = move
        elif move is not None and free_for % _STANCE_FRAMES == _STANCE_FRAMES // 4:
            made[number - _STANCE_FRAMES // 4] = move
        free_for = free_for + 1 if was_free else 0
    return made
