"""Values the moves that a side really made, beside those that it could have made."""

import dataclasses
from collections.abc import Sequence

from playsense.compiled import Floats, new_stream
from playsense.decision import Choice
from playsense.fighting.advice import lesson_of
from playsense.fighting.seats import ArenaEvaluator
from playsense.games.arena.actions import Action
from playsense.games.arena.arena import Arena, Round
from playsense.games.arena.moves import MOVES, Move
from playsense.games.arena.sight import Sight
from playsense.matches.report import Mistake, costliest
from playsense.search.settings import Budget

_ARENA_BUDGET = Budget(320)
_STANCE_FRAMES = 20  # standing, walking or guarding for so long counts as a decision

_MOVE_OF: dict[int, Move] = {move.action: move for move in MOVES}
_MOVE_OF[Action.CROUCH] = _MOVE_OF[Action.STAND]


def review_rounds(rounds: Sequence[Round], side: int, habits: Floats) -> list[Choice]:
    """Judge a side by what it could see at the time. The other side's `habits` are added to.

    A choice's turn is its frame, counted through the whole match.
    """
    choices, earlier = [], 0
    for played in rounds:
        choices += _review_round(played.arena, played.key_log, side, habits, earlier)
        earlier += len(played.key_log)
    return choices


def costliest_moves(
    review: Sequence[Choice], rounds: Sequence[Round], side: int
) -> tuple[Mistake, ...]:
    """A fighter repeats its mistakes, so no move is named twice, as made or as better."""
    worst, named = [], set[str]()
    for choice in sorted(review, key=lambda choice: -choice.regret):
        better = choice.decision.moves[int(choice.decision.quality.argmax())]
        if named.isdisjoint(pair := (choice.move, better)):
            worst.append(choice)
            named.update(pair)
    mistakes, facings = costliest(worst), []
    for played in rounds if mistakes else ():
        replay = Round(played.arena)
        for keys in played.key_log:
            facings.append(replay.facing(side))
            replay.step(*keys)
    return tuple(_explained(it, rounds[0].arena, side, facings[it.turn]) for it in mistakes)


def _explained(mistake: Mistake, arena: Arena, side: int, facing: int) -> Mistake:
    why, practice = lesson_of(arena, side, str(mistake.move), str(mistake.better))
    return dataclasses.replace(mistake, facing=facing, why=why, practice=practice)


def _review_round(
    arena: Arena, key_log: Sequence[tuple[int, int]], side: int, habits: Floats, earlier: int
) -> list[Choice]:
    stream = new_stream(side)
    sight = Sight(arena, side, habits, stream)
    search = ArenaEvaluator(sight, _ARENA_BUDGET, stream)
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
