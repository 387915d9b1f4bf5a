"""The review of a player's moves, and the signals and mistakes that it names."""

from typing import Any, NamedTuple

import numpy as np

from playsense.arrays import Table
from playsense.compiled import Floats, Ints, Records
from playsense.decision import trades_and_lead
from playsense.games.turns import first_board, legal_moves, play_move
from playsense.matches.lessons import LESSONS, NOTICEABLE, VERDICT, judge, lesson_of, worst_moves
from playsense.portable.core.choice_models import by_values_alone, read_choice_model, traits_read
from playsense.portable.core.evidence import signal_entries, signal_entry
from playsense.portable.core.reading import given, item
from playsense.portable.core.refusals import Value, require, text_of
from playsense.portable.core.seeds import new_stream
from playsense.portable.core.writing import (
    close,
    entry,
    number_entry,
    open_list,
    open_map,
    put,
    put_text,
    taken,
)
from playsense.portable.encoding import Constant
from playsense.search.search import MoveValues
from playsense.skill.choice_model import VALUE_TRAITS, expected_level, value_traits
from playsense.skill.evidence import MOVE_SIGNALS, TALLY, move_signals_of, tally_move
from playsense.skill.traits import STEP, trait_steps
from playsense.turns.review import VIEWS, has_choice, joined_proofs, stored_values
from playsense.turns.searches import search_board, searches_for_review
from playsense.turns.traits import move_traits

_MOVE_SIGNALS = Constant([[view + name for name in MOVE_SIGNALS] for view in VIEWS])
_LESSONS = Constant([[*it.why.partition("{}"), it.practice] for it in LESSONS])
_TURN = np.dtype([("turn", np.int64), ("move", np.int64), ("better", np.int64)])
_ZERO = ord("0")


class Review(NamedTuple):
    """The first four have an item for each of the player's choices, and the next three for each
    move of those choices, end to end."""

    turns: Records
    verdicts: Records
    counts: Ints
    chosen: Ints
    values: Floats
    """A row for each view."""
    forced: Ints
    traits: Table
    tallies: Records
    """One for each view."""


def require_same_moves(found: MoveValues, count: int) -> None:
    require(len(found.moves) == count, "The rules gave other moves for the same position.")


def count_choices(rules: Any, played: Ints, side: int) -> Ints:
    """Count the moves that a side had at each of its choices."""
    board, counts, turns = first_board(rules), np.zeros(len(played), np.int64), 0
    for move in played:
        if has_choice(rules, board, side):
            counts[turns] = len(legal_moves(rules, board))
            turns += 1
        board = play_move(rules, board, move)
    return counts[:turns]


def review_moves(rules: Any, played: Ints, side: int, care: int) -> Review:
    counts, views = (
        count_choices(rules, played, side),
        searches_for_review(rules, care, new_stream(side)),
    )
    total, board, choices, start = 0, first_board(rules), len(counts), 0
    for count in counts:
        total += count
    turns, verdicts = np.zeros(choices, _TURN), np.zeros(choices, VERDICT)
    chosen, values = np.zeros(choices, np.int64), np.zeros((len(views), total))
    forced, tallies = np.zeros(total, np.int64), np.zeros(len(views), TALLY)
    traits, choice = np.zeros((total, 0), np.float32), 0
    for turn in range(len(played)):
        if has_choice(rules, board, side):
            for view in range(len(views)):
                found = search_board(rules, views[view], board)
                require_same_moves(found, counts[choice])
                (trade, lead), index = trades_and_lead(found.values), 0
                while found.moves[index] != played[turn]:
                    index += 1
                tally_move(tallies[view:], trade, trade, lead, index)
                for place in range(len(trade)):
                    values[view, start + place] = stored_values(lead + trade[place])
                    forced[start + place] = joined_proofs(
                        forced[start + place], found.forced[place]
                    )
                if view == 0:
                    judge(verdicts[choice], trade, lead, found.forced, index, NOTICEABLE)
                    named, chosen[choice] = turns[choice], start + index
                    named.turn, named.move = turn, played[turn]
                    named.better = found.moves[verdicts[choice].better]
            traits = _with_traits(traits, start, move_traits(rules, board))
            choice, start = choice + 1, start + counts[choice]
        board = play_move(rules, board, played[turn])
    return Review(turns, verdicts, counts, chosen, values, forced, traits, tallies)


def _with_traits(traits: Table, start: int, added: Floats) -> Table:
    """A match has traits only if each of its turns has the same number."""
    width = added.shape[1] if start == 0 or added.shape[1] == traits.shape[1] else 0
    table = traits if width == traits.shape[1] else np.zeros((len(traits), width), np.float32)
    if width:
        steps = trait_steps(added)
        for row in range(len(steps)):
            for column in range(width):
                table[start + row, column] = STEP * steps[row, column]
    return table


def review_entries(review: Review, choices: Value) -> None:
    """Write the review's signals into an open map. `choices` is the scale's choice model."""
    if not len(review.counts):
        return
    for view in range(len(review.tallies)):
        signal_entries(item(_MOVE_SIGNALS, view), move_signals_of(review.tallies[view]))
    if given(choices):
        signal_entry("level", _level(review, by_values_alone(choices)))
        if 0 < traits_read(choices) == review.traits.shape[1]:
            signal_entry("level_by_traits", _level(review, choices))


def _level(review: Review, choices: Value) -> float:
    own = value_traits(review.counts, review.values[0], review.values[1], review.forced)
    inputs = np.zeros((len(own), VALUE_TRAITS + traits_read(choices)), np.float32)
    for row in range(len(inputs)):
        for column in range(inputs.shape[1]):
            place = column - VALUE_TRAITS
            inputs[row, column] = own[row, column] if place < 0 else review.traits[row, place]
    return expected_level(read_choice_model(choices), inputs, review.counts, review.chosen)


def costliest(review: Review, lost: bool) -> Value:
    open_list()
    for place in worst_moves(review.verdicts, lost):
        named, verdict = review.turns[place], review.verdicts[place]
        lesson, moves = lesson_of(verdict)
        open_map()
        number_entry("turn", named.turn)
        number_entry("move", named.move)
        number_entry("better", named.better)
        number_entry("cost", verdict.regret)
        put("why")
        _put_why(item(_LESSONS, lesson), moves)
        entry("practice", item(item(_LESSONS, lesson), 3))
        close()
    close()
    return taken()


def _put_why(parts: Value, number: int) -> None:
    """`parts` is the words before the number, its mark if they have one, and the words after."""
    before, after = text_of(item(parts, 0)), text_of(item(parts, 2))
    digits, rest = 0, number
    while item(parts, 1).number and (rest or not digits):
        digits, rest = digits + 1, rest // 10
    text, end = np.empty(len(before) + digits + len(after), np.uint8), len(before) + digits
    for place in range(len(before)):
        text[place] = before[place]
    for place in range(digits):
        text[end - 1 - place], number = _ZERO + number % 10, number // 10
    for place in range(len(after)):
        text[end + place] = after[place]
    put_text(text)
