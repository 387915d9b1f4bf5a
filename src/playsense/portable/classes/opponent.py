"""`Opponent` with the even style, and its one match, for a `CompiledGame` that is built in."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from playsense.compiled import Ints, Records, Stream
from playsense.decision import OVERSIGHTS, trades_and_lead, winning_move
from playsense.games.turns import (
    FlatBoard,
    first_board,
    play_move,
    result_for,
    roll_dice,
)
from playsense.games.turns import legal_moves as moves_on
from playsense.matches import opponent
from playsense.matches.calibrations import find_calibration
from playsense.matches.leaving import can_be_read, is_clearly_lost, shows_skill
from playsense.matches.session import is_stranger, match_strength
from playsense.opponents.challenge import adapts
from playsense.opponents.even import EvenState, choose_for_result, new_even, played_strength
from playsense.opponents.fallible import FALLIBLE_RECORDS, mark_oversights
from playsense.opponents.steering_parameters import STEERING_RECORDS
from playsense.opponents.strength import choose_at
from playsense.portable.classes.opponent_review import (
    costliest,
    count_choices,
    require_same_moves,
    review_entries,
    review_moves,
)
from playsense.portable.core.choice_models import check_choices, choices_of
from playsense.portable.core.copies import duplicate
from playsense.portable.core.evidence import (
    evidence_of_nothing,
    read_evidence,
    record_saved,
    saved_evidence,
    signal_entries,
    signal_entry,
)
from playsense.portable.core.reading import (
    NOTHING,
    field,
    flag,
    given,
    item,
    key_at,
    number_value,
    optional_field,
    same,
    value_at,
    whole,
)
from playsense.portable.core.refusals import Value, refuse, require, say
from playsense.portable.core.rules import built_rules
from playsense.portable.core.saves import base64_entry, check_stamp, open_save
from playsense.portable.core.seeds import new_stream
from playsense.portable.core.sessions import (
    SESSION_METHODS,
    Session,
    challenge_of,
    match_stream,
    new_session,
    read_challenge,
    read_session,
    report_entries,
    session_entries,
)
from playsense.portable.core.writing import (
    close,
    copied,
    entry,
    number_entry,
    numbers_entry,
    open_map,
    put,
    put_flag,
    put_number,
    put_numbers,
    taken,
)
from playsense.portable.encoding import NUMBER, Constant
from playsense.rules import OVER
from playsense.saving import latest_version
from playsense.search.settings import MAX_SIMULATIONS, FlatBudget
from playsense.skill.evidence import (
    EFFORT_SIGNALS,
    TALLY,
    FlatEvidence,
    effort_signals_of,
    hva_of,
    tally_move,
)
from playsense.turns.following import (
    KINDS,
    NO_MOVE,
    SIZING_STRENGTH,
    can_size_up,
    kind_of_match,
    length_signal,
    players_outlook,
    side_of_player,
    size_up,
    watch_move,
)
from playsense.turns.oversights import count_oversights, oversights
from playsense.turns.review import LIVE_CARE, review_care
from playsense.turns.searches import (
    STRONGEST,
    PlaySearches,
    search_board,
    searches_for_play,
    searches_for_review,
    values_for_play,
)

_VERSION = latest_version(opponent.MIGRATIONS)
_EFFORT_SIGNALS, _KINDS = Constant(list(EFFORT_SIGNALS)), Constant(list(KINDS))
_NO_ENTRIES, _NO_ITEMS, _LIVE = Constant({}), Constant([]), Constant("live")
_MOVES_NAMED = 12  # in the message for an illegal move
_NO_MATCH, _UNDER_WAY, _ENDED = range(3)
_MATCH = np.dtype(
    [
        ("stage", np.int64),
        ("adapts", np.int64),
        ("strength", float),  # that the match was set at
        ("simulations", np.int64),  # or 0, to go by the strength
        ("player_side", np.int64),
        ("players_last_move", np.int64),
        ("players_oversights", np.int64, (OVERSIGHTS, 2)),
    ]
)


class Game(NamedTuple):
    rules: Any
    name: Value
    fingerprint: Value


class Match(NamedTuple):
    board: FlatBoard
    records: Records
    tallies: Records
    even: EvenState
    stream: Stream


class Kept(NamedTuple):
    """Each is null until it is known."""

    budget: Value
    """The user's number of simulations."""
    unfinished: Value
    """The evidence of the match that was under way in a save. It counts when the next begins."""
    report: Value
    costliest: Value


class Opponent(NamedTuple):
    game: Game
    session: Session
    kept: Kept
    match: Match
    searches: PlaySearches
    """They hold nothing from one move to the next but their memory."""


def for_game(source: Any) -> tuple[tuple[Callable[..., Any], ...], tuple[Callable[..., Any], ...]]:
    """Return the constructors and the methods, for a `TurnGame` of a `CompiledGame`."""
    game = Game(built_rules(source.rules), Constant(source.name), Constant(source.fingerprint))
    scale = find_calibration(source)
    own_calibration = Constant(scale and scale.to_json())

    def new(
        target: Value,
        floor: Value,
        ceiling: Value,
        strength: Value,
        simulations: Value,
        calibration: Value,
        seed: Value,
    ) -> Opponent:
        """Make one for a new player. `calibration` is the JSON of one, in place of the game's."""
        challenge, budget = read_challenge(target, floor, ceiling, strength), _budget(simulations)
        chosen = calibration if given(calibration) else own_calibration
        session = new_session(challenge, chosen, seed)
        if given(chosen):
            rules = field(chosen, "game")
            require(same(rules, game.fingerprint), "it is for {}, not {}.", rules, game.fingerprint)
        return _without_match(game, session, budget, NOTHING)

    def from_json(state: Value) -> Opponent:
        """Make one from what `to_json` gave, in any language."""
        return _restored(game, state)

    playing = (
        new_match,
        turn,
        over,
        result,
        legal_moves,
        play,
        reply,
        board,
        resign,
        leave,
        report,
    )
    return (new, from_json), (*playing, *SESSION_METHODS, to_json)


def _budget(simulations: Value) -> Value:
    if given(simulations):
        whole(simulations, "simulations", 1.0, float(MAX_SIMULATIONS))
    return copied(simulations)


def _without_match(game: Game, session: Session, budget: Value, unfinished: Value) -> Opponent:
    check_choices(session.calibration)
    session.terms[0].strongest = 1.0 if given(budget) else STRONGEST
    match, kept = _new_match(game.rules, session), Kept(budget, unfinished, NOTHING, NOTHING)
    return Opponent(game, session, kept, match, _idle_searches(game.rules))


def _new_match(rules: Any, session: Session) -> Match:
    records, skill, challenge = np.zeros(1, _MATCH), session.skills[0], challenge_of(session)
    now = records[0]
    now.strength = match_strength(skill, challenge, session.terms[0].strongest)
    now.adapts, now.players_last_move = adapts(challenge), NO_MOVE
    steering, fallible = STEERING_RECORDS[0], FALLIBLE_RECORDS[0]
    stranger, known = is_stranger(skill), skill.oversights
    even = new_even(now.strength, challenge, stranger, known, steering, fallible)
    mark_oversights(even.fallible[0])
    return Match(first_board(rules), records, np.zeros(1, TALLY), even, match_stream(session))


def _searches(rules: Any, strength: float, simulations: int) -> PlaySearches:
    return searches_for_play(rules, strength, FlatBudget(simulations, 0.0), np.zeros(1, np.uint64))


def _idle_searches(rules: Any) -> PlaySearches:
    """Between matches they take next to no memory."""
    return _searches(rules, 0.0, 1)


def _searches_of(rules: Any, match: Match) -> PlaySearches:
    now = match.records[0]
    strength = match.even.fallible[0].strength if now.adapts else now.strength
    return _searches(rules, strength, now.simulations)


def _search(rules: Any, searches: PlaySearches, match: Match) -> Any:
    """Searches outlive the match's drafts, so they borrow its stream."""
    stream = searches.proofs.space.stream
    stream[0] = match.stream[0]
    found = values_for_play(rules, searches, match.board)
    match.stream[0] = stream[0]
    return found


def _draft(match: Match) -> Match:
    """The rules may fail at any move, so a call changes only a copy."""
    old, even = match.board, EvenState(match.even.steering, duplicate(match.even.fallible))
    position = FlatBoard(duplicate(old.state), old.mover, old.moves)
    records, tallies = duplicate(match.records), duplicate(match.tallies)
    return Match(position, records, tallies, even, duplicate(match.stream))


def _draft_session(session: Session) -> Session:
    return Session(duplicate(session.skills), duplicate(session.terms), session.calibration)


def _at(match: Match, position: FlatBoard) -> Match:
    return Match(position, match.records, match.tallies, match.even, match.stream)


def new_match(state: Opponent, first: Value) -> Opponent:
    """Start a match. If the last one is not over, the player is taken to have left it."""
    known = not given(first) or same(first, "player") or same(first, "opponent")
    require(known, 'first must be "player" or "opponent", not {!r}.', first)
    rules, session, budget = state.game.rules, _draft_session(state.session), state.kept.budget
    unfinished = _unfinished(state)
    if given(unfinished):
        record_saved(session, unfinished)
    session.terms[0].started += 1
    match = _new_match(rules, session)
    match, now = _at(match, roll_dice(rules, match.board, match.stream)), match.records[0]
    require(match.board.mover != OVER, "The rules ended the game before anyone had moved.")
    now.stage = _UNDER_WAY
    now.player_side = side_of_player(match.board, not same(first, "opponent"))
    # Only an opponent that adapts thinks longer for a player whom it cannot hold.
    now.simulations = (
        int(budget.number) if given(budget) else 0 if now.adapts else rules.simulations
    )
    kept = Kept(budget, NOTHING, NOTHING, NOTHING)
    return Opponent(state.game, session, kept, match, _searches_of(rules, match))


def _under_way(records: Records) -> bool:
    return bool(records[0].stage == _UNDER_WAY)


def _require_match(records: Records) -> None:
    require(records[0].stage != _NO_MATCH, "There is no match yet. Start one first.")


def _require_under_way(records: Records) -> None:
    _require_match(records)
    require(_under_way(records), "The match is over.")


def _players_turn(records: Records, mover: int) -> bool:
    return bool(mover == records[0].player_side)


def turn(state: Opponent) -> None:
    """Answer with "player", "opponent", or null at the end. Some games skip turns."""
    if _under_way(state.match.records):
        if _players_turn(state.match.records, state.match.board.mover):
            put("player")
        else:
            put("opponent")


def over(state: Opponent) -> None:
    put_flag(not _under_way(state.match.records))


def result(state: Opponent) -> None:
    """Answer with the player's, from 0 to 1, once the match is over and decided."""
    if given(state.kept.report):
        put(field(state.kept.report, "result"))


def legal_moves(state: Opponent) -> None:
    if _under_way(state.match.records):
        put_numbers(moves_on(state.game.rules, state.match.board))
    else:
        put(_NO_ITEMS)


def board(state: Opponent) -> None:
    """Answer with `state`, its exact `bytes`, the `moves` so far and the `player_side`."""
    _require_match(state.match.records)
    open_map()
    numbers_entry("state", state.match.board.state)
    base64_entry("bytes", state.match.board.state)
    numbers_entry("moves", state.match.board.moves)
    number_entry("player_side", state.match.records[0].player_side)
    close()


def play(state: Opponent, move: Value) -> Opponent:
    """Make the player's move. No answer."""
    _require_under_way(state.match.records)
    rules, match, searches = state.game.rules, _draft(state.match), state.searches
    now, fallibles = match.records[0], match.even.fallible
    in_turn = _players_turn(match.records, match.board.mover)
    require(in_turn, "It is the opponent's turn: call reply().")
    moves = moves_on(rules, match.board)
    index, marks = _place_among(moves, move), oversights(rules, match.board)
    require(len(marks) == len(moves), "The rules gave other moves for the same position.")
    counts = count_oversights(marks, index)
    for kind in range(OVERSIGHTS):
        for column in range(2):
            now.players_oversights[kind, column] += counts[kind, column]
    if now.adapts:
        watch_move(fallibles[0], counts, moves[index], now.players_last_move)
        if can_size_up(fallibles[0], marks, index):
            usual = _search(rules, _searches(rules, SIZING_STRENGTH, now.simulations), match)
            require_same_moves(usual, len(marks))
            size_up(fallibles, trades_and_lead(usual.values)[0], marks, index)
            searches = _searches_of(rules, match)
    now.players_last_move = moves[index]
    return _after(Opponent(state.game, state.session, state.kept, match, searches), moves[index])


def _place_among(moves: Ints, move: Value) -> int:
    for place in range(len(moves)):
        if move.kind == NUMBER and move.number == moves[place]:
            return place
    say("{!r} is not a legal move. Choose from {}", move, number_value(moves[0]))
    for place in range(1, min(len(moves), _MOVES_NAMED)):
        say(", {}", number_value(moves[place]))
    require(len(moves) <= _MOVES_NAMED, " and others.")
    refuse(".")
    return -1


def reply(state: Opponent) -> Opponent:
    """Make the opponent's move, and answer with it."""
    _require_under_way(state.match.records)
    rules, match = state.game.rules, _draft(state.match)
    in_turn = not _players_turn(match.records, match.board.mover)
    require(in_turn, "It is the player's turn: call play(move).")
    marks, found = oversights(rules, match.board), _search(rules, state.searches, match)
    require_same_moves(found, len(marks))
    (trade, lead), winning = trades_and_lead(found.values), winning_move(found.forced)
    if match.records[0].adapts:
        known = found.forced, marks
        index = choose_for_result(match.even, match.stream, trade, lead, winning, known)
    else:
        index = choose_at(match.records[0].strength, match.stream, trade, winning)
    tally_move(match.tallies, trade, trade, lead, index)
    move = found.moves[index]
    moved = _after(Opponent(state.game, state.session, state.kept, match, state.searches), move)
    put_number(move)
    return moved


def _after(draft: Opponent, move: int) -> Opponent:
    rules, match = draft.game.rules, draft.match
    match = _at(match, roll_dice(rules, play_move(rules, match.board, move), match.stream))
    moved = Opponent(draft.game, draft.session, draft.kept, match, draft.searches)
    if match.board.mover != OVER:
        return moved
    score = result_for(rules, match.board, match.records[0].player_side)
    return _ended(moved, _evidence(rules, draft.session.calibration, match, score, False))


def resign(state: Opponent) -> Opponent:
    """End the match as the player's loss. No answer."""
    _require_under_way(state.match.records)
    shown = _evidence(state.game.rules, state.session.calibration, state.match, 0.0, False)
    return _ended(state, shown)


def leave(state: Opponent) -> Opponent:
    """End the match because the player has gone. It counts for what it showed. No answer."""
    _require_under_way(state.match.records)
    return _ended(
        state, _evidence_if_left(state.game.rules, state.session.calibration, state.match)
    )


def _ended(state: Opponent, shown: tuple[Value, Value]) -> Opponent:
    session, match = _draft_session(state.session), _draft(state.match)
    evidence, match.records[0].stage = record_saved(session, shown[0]), _ENDED
    open_map()
    report_entries(session, evidence, hva_of(match.tallies[0]))
    entry("evidence", shown[0])
    close()
    kept = Kept(state.kept.budget, NOTHING, taken(), shown[1])
    return Opponent(state.game, session, kept, match, _idle_searches(state.game.rules))


def _unfinished(state: Opponent) -> Value:
    if not _under_way(state.match.records):
        return state.kept.unfinished
    return _evidence_if_left(state.game.rules, state.session.calibration, state.match)[0]


def _evidence_if_left(rules: Any, calibration: Value, match: Match) -> tuple[Value, Value]:
    now = match.records[0]
    seen = search_board(rules, searches_for_review(rules, LIVE_CARE, new_stream(0))[0], match.board)
    can_win, players_turn = winning_move(seen.forced) >= 0, match.board.mover == now.player_side
    outlook = players_outlook(seen.values, can_win, now.strength, players_turn)
    lost = is_clearly_lost(outlook)
    if lost or (shows_skill(outlook) and _has_moves_to_read(rules, calibration, match)):
        return _evidence(rules, calibration, match, 0.0 if lost else math.nan, True)
    return evidence_of_nothing(), NOTHING


def _has_moves_to_read(rules: Any, calibration: Value, match: Match) -> bool:
    counts = count_choices(rules, match.board.moves, match.records[0].player_side)
    return given(calibration) and (match.board.mover == OVER or can_be_read(len(counts)))


def _evidence(
    rules: Any, calibration: Value, match: Match, score: float, left: bool
) -> tuple[Value, Value]:
    """Return what the match has shown, and its costliest moves if that took a review."""
    now, complete = match.records[0], match.board.mover == OVER
    strength, levelling = played_strength(match.even) if now.adapts else (now.strength, 0.0)
    decisions, signals, mistakes = 0.0, _NO_ENTRIES, NOTHING
    if _has_moves_to_read(rules, calibration, match):
        review = review_moves(rules, match.board.moves, now.player_side, review_care(complete))
        open_map()
        review_entries(review, choices_of(calibration))
        if complete and match.tallies[0].moves:
            signal_entries(_EFFORT_SIGNALS, effort_signals_of(match.tallies[0]))
        if complete:
            signal_entry("length", length_signal(match.board))
        close()
        decisions, signals = float(len(review.counts)), taken()
        mistakes = costliest(review, score == 0)
    kind = item(_KINDS, kind_of_match(complete, levelling)) if given(calibration) else _LIVE
    flat = FlatEvidence(score, strength, levelling, decisions, left, False, False)
    return saved_evidence(flat, kind, signals, now.players_oversights), mistakes


def report(state: Opponent, review: Value) -> None:
    """Answer as `Matcher.finish` does, and with the `costliest` moves unless `review` is false."""
    _require_match(state.match.records)
    ending, mistakes, position = state.kept.report, state.kept.costliest, state.match.board
    require(given(ending), "The match is not over yet.")
    if given(review) and not flag(review, "review"):
        mistakes = _NO_ITEMS
    elif not given(mistakes):
        side, care = state.match.records[0].player_side, review_care(position.mover == OVER)
        score = field(ending, "result")
        lost = given(score) and score.number == 0
        mistakes = costliest(review_moves(state.game.rules, position.moves, side, care), lost)
    open_map()
    for place in range(int(ending.number)):
        entry(key_at(ending, place), value_at(ending, place))
    entry("costliest", mistakes)
    close()


def to_json(state: Opponent) -> None:
    """Answer with the save. Of a match under way, it holds only what that counts for if left."""
    unfinished = _unfinished(state)
    open_save("playsense.opponent", _VERSION)
    session_entries(state.session)
    entry("game", state.game.name)
    entry("rules", state.game.fingerprint)
    put("budget")
    open_map()
    if given(state.kept.budget):
        entry("simulations", state.kept.budget)
        entry("seconds", NOTHING)
    close()
    entry("habits", _NO_ENTRIES)
    entry("unfinished", unfinished)
    close()


def _restored(game: Game, saved: Value) -> Opponent:
    check_stamp(saved, "playsense.opponent", _VERSION)
    name, budget = field(saved, "game"), field(saved, "budget")
    require(same(name, game.name), "it plays {}, not {}.", name, game.name)
    session = read_session(saved)
    check_stamp(saved, "playsense.opponent", _VERSION)
    timed = given(optional_field(budget, "seconds"))
    require(not timed, "its budget is in seconds, and a build has no clock. Give it simulations.")
    unfinished = field(saved, "unfinished")
    if given(unfinished):
        read_evidence(unfinished)
    simulations = _budget(optional_field(budget, "simulations"))
    return _without_match(game, session, simulations, copied(unfinished))
