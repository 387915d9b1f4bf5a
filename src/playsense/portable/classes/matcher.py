"""`Matcher`, with the even style."""

import math
from typing import NamedTuple

import numpy as np

from playsense.compiled import Record, Records, Stream
from playsense.matches import matcher
from playsense.matches.leaving import can_be_read, is_clearly_lost, shows_skill
from playsense.matches.session import is_stranger, match_strength
from playsense.opponents.challenge import FlatChallenge, adapts
from playsense.opponents.even import (
    EvenState,
    FlatDecision,
    choose_evenly,
    new_even,
    played_strength,
)
from playsense.opponents.fallible import FALLIBLE_RECORDS
from playsense.opponents.steering import UNKNOWN
from playsense.opponents.steering_parameters import STEERING_RECORDS
from playsense.opponents.strength import choose_at
from playsense.portable.core.copies import copy_into
from playsense.portable.core.evidence import (
    evidence_of_nothing,
    record_saved,
    saved_evidence,
    signal_entries,
)
from playsense.portable.core.reading import (
    field,
    flag,
    given,
    item,
    key_at,
    length,
    number,
    number_or,
    numbers,
    read_result,
    same,
    value_at,
    whole,
)
from playsense.portable.core.refusals import Value, require
from playsense.portable.core.saves import check_stamp, open_save
from playsense.portable.core.sessions import (
    CHALLENGE,
    SESSION_METHODS,
    Session,
    challenge_of,
    match_stream,
    new_session,
    put_challenge,
    read_challenge,
    read_saved_challenge,
    read_session,
    report_entries,
    session_entries,
    store_challenge,
    stored_challenge,
)
from playsense.portable.core.writing import (
    close,
    entry,
    open_list,
    open_map,
    put,
    put_flag,
    put_null,
    put_number,
    put_numbers,
    taken,
)
from playsense.portable.encoding import MAP, NUMBER, TEXT, Constant
from playsense.portable.numba_internals import bytes_at, value_in
from playsense.saving import latest_version
from playsense.skill.evidence import (
    EFFORT_SIGNALS,
    TALLY,
    FlatEvidence,
    effort_signals_of,
    hva_of,
    shows_nothing,
    tally_move,
)

_VERSION = latest_version(matcher.Matcher.MIGRATIONS)
_EFFORT_SIGNALS = Constant(list(EFFORT_SIGNALS))
_MATCH = np.dtype(
    [
        ("challenge", CHALLENGE),
        ("strength", float),
        ("outlook", float),  # the player's
        ("logged", np.int64),  # bytes
    ]
)


class Match(NamedTuple):
    """One that has no decisions yet is only a placeholder: its first decision sets the terms."""

    records: Records
    tallies: Records
    even: EvenState
    stream: Stream
    log: Record
    """The bytes of its decisions, end to end, each as a save holds it."""


class Matcher(NamedTuple):
    session: Session
    match: Match


def new(
    target: Value, floor: Value, ceiling: Value, strength: Value, calibration: Value, seed: Value
) -> Matcher:
    """Make one for a new player. `calibration` is the JSON of one, as Python saves it."""
    session = new_session(read_challenge(target, floor, ceiling, strength), calibration, seed)
    return Matcher(session, _new_match(session, challenge_of(session)))


def _new_match(session: Session, challenge: FlatChallenge) -> Match:
    records, skill = np.zeros(1, _MATCH), session.skills[0]
    strength = match_strength(skill, challenge, session.terms[0].strongest)
    store_challenge(records[0]["challenge"], challenge)
    records[0]["strength"] = strength
    steering, fallible = STEERING_RECORDS[0], FALLIBLE_RECORDS[0]
    even = new_even(strength, challenge, is_stranger(skill), skill.oversights, steering, fallible)
    return Match(records, np.zeros(1, TALLY), even, match_stream(session), np.zeros(0, np.uint8))


def _current(state: Matcher) -> Match:
    if state.match.tallies[0].moves:
        return state.match
    return _new_match(state.session, challenge_of(state.session))


def choose(state: Matcher, scores: Value, lead: Value, progress: Value, winning: Value) -> Matcher:
    """Answer with the move to play: one of the keys of `scores`, which are texts or numbers."""
    offered = scores.kind == MAP and scores.number > 0
    require(offered, "There are no moves to choose from. Give a map of moves and scores.")
    trade, finisher = np.zeros(int(scores.number)), -1
    for place in range(len(trade)):
        move, score = key_at(scores, place), value_at(scores, place)
        named = move.kind == TEXT or (move.kind == NUMBER and math.isfinite(move.number))
        require(named, "A move must be a text or a number, not {!r}.", move)
        sound = score.kind == NUMBER and abs(score.number) <= 1
        require(sound, "The score of {!r} must be a number from -1 to 1, not {!r}.", move, score)
        trade[place], finisher = score.number, place if same(move, winning) else finisher
    among = finisher >= 0 or not given(winning)
    require(among, "The winning move {!r} is not among the scores.", winning)
    base = matcher.subtract_lead(trade, number_or(lead, math.nan, "lead", -1.0, 1.0))
    open_list()
    open_list()
    for place in range(len(trade)):
        put(key_at(scores, place))
    close()
    put_numbers(trade)
    put_number(base)
    put_flag(given(lead))
    put(progress)
    if finisher >= 0:
        put_number(finisher)
    else:
        put_null()
    close()
    match, chosen = _play(_current(state), taken())
    put(key_at(scores, chosen))
    return Matcher(state.session, match)


def _play(match: Match, saved: Value) -> tuple[Match, int]:
    """Make a decision, given in the form that a save holds."""
    decision, now = _read_decision(saved), match.records[0]
    log, trade = _appended(match.log, now.logged, saved), decision.trade
    if adapts(stored_challenge(now.challenge)):
        chosen = choose_evenly(match.even, match.stream, decision)
    else:
        chosen = choose_at(now.strength, match.stream, trade, decision.winning)
    tally_move(match.tallies, trade, trade, decision.lead, chosen)
    score, progress = decision.lead + trade[chosen], max(decision.progress, 0.0)
    now.outlook = matcher.outlook_after(score, decision.keeps_score, progress)
    now.logged += saved.size
    return Match(match.records, match.tallies, match.even, match.stream, log), chosen


def _read_decision(saved: Value) -> FlatDecision:
    trade, winning = numbers(item(saved, 1), "A trade", 2.0), item(saved, 5)
    sound = length(saved, "A decision") == 6 and 0 < len(trade) == length(item(saved, 0), "moves")
    require(sound, "it holds a decision that makes no sense.")
    zeros, unknown = np.zeros(len(trade)), np.zeros(0, np.int64)
    return FlatDecision(
        trade=trade,
        quality=trade,
        lead=number(item(saved, 2), "lead", -1.0, 1.0),
        keeps_score=flag(item(saved, 3), "keeps_score"),
        progress=number_or(item(saved, 4), UNKNOWN, "progress", 0.0, 1.0),
        winning=whole(winning, "winning", 0.0, len(trade) - 1.0) if given(winning) else -1,
        forced=unknown,
        oversights=unknown,
        spread=zeros,
        most_gain=zeros,
        liveliness=zeros,
        lull=0.0,
        scale=1.0,
        contested=True,
    )


def _appended(log: Record, used: int, value: Value) -> Record:
    added, grown = bytes_at(value, 0, value.size), log
    if used + len(added) > len(log):
        grown = np.zeros(2 * used + len(added), np.uint8)
        copy_into(grown, log[:used])
    copy_into(grown[used:], added)
    return grown


def finish(state: Matcher, result: Value) -> Matcher:
    """Answer with a session's report, and the match's `evidence`."""
    return _end(state, read_result(result), True, False)


def resign(state: Matcher) -> Matcher:
    """End the match as the player's loss, and answer as `finish` does."""
    return _end(state, 0.0, can_be_read(state.match.tallies[0].moves), False)


def leave(state: Matcher) -> Matcher:
    """Answer as `finish` does, with a null `result` unless the match was clearly lost."""
    outlook, moves = state.match.records[0].outlook, state.match.tallies[0].moves
    result = 0.0 if is_clearly_lost(outlook) else math.nan
    return _end(state, result, shows_skill(outlook) and can_be_read(moves), True)


def _end(state: Matcher, result: float, moves_count: bool, left: bool) -> Matcher:
    session, match = state.session, _current(state)
    now, tally, matches = match.records[0], match.tallies[0], session.skills[0].matches
    strength, levelling = now.strength, 0.0
    if tally.moves and adapts(stored_challenge(now.challenge)):
        strength, levelling = played_strength(match.even)
    decisions = tally.moves if moves_count else 0.0
    evidence = FlatEvidence(result, strength, levelling, decisions, left, False, False)
    shown = evidence_of_nothing() if shows_nothing(evidence) else _saved(evidence, tally)
    record_saved(session, shown)
    session.terms[0].started += session.skills[0].matches == matches
    open_map()
    report_entries(session, evidence, hva_of(tally))
    entry("evidence", shown)
    close()
    return Matcher(session, _new_match(session, challenge_of(session)))


def _saved(evidence: FlatEvidence, tally: Record) -> Value:
    open_map()
    if evidence.decisions:
        signal_entries(_EFFORT_SIGNALS, effort_signals_of(tally))
    close()
    return saved_evidence(evidence, "effort", taken(), np.zeros((0, 2), np.int64))


def to_json(state: Matcher) -> None:
    """Answer with the save, which includes a match under way."""
    match, at = state.match, 0
    open_save("playsense.matcher", _VERSION)
    session_entries(state.session)
    put("decisions")
    open_list()
    while at < match.records[0].logged:
        decision = value_in(match.log[at:])
        put(decision)
        at += decision.size
    close()
    put("in_play")
    in_play = stored_challenge(match.records[0].challenge)
    put_challenge(in_play if at else challenge_of(state.session))
    close()


def from_json(state: Value) -> Matcher:
    """Make one from what `to_json` gave, in any language."""
    check_stamp(state, "playsense.matcher", _VERSION)
    session = read_session(state)
    check_stamp(state, "playsense.matcher", _VERSION)
    match = _new_match(session, read_saved_challenge(field(state, "in_play")))
    decisions = field(state, "decisions")
    for place in range(length(decisions, "decisions")):
        match, _ = _play(match, item(decisions, place))
    return Matcher(session, match)


CONSTRUCTORS = (new, from_json)
METHODS = (choose, finish, resign, leave, *SESSION_METHODS, to_json)
