"""What `Matcher` and `Opponent` share, as `PlayerSession` does in Python."""

import math
from typing import Any, NamedTuple

import numpy as np

from playsense.compiled import Records, Stream
from playsense.matches.session import TOO_STRONG, TOO_WEAK, reach, stream_branch
from playsense.opponents.challenge import FlatChallenge
from playsense.portable.core.reading import field, number_or, read_target, same, whole_field
from playsense.portable.core.refusals import Value, require
from playsense.portable.core.seeds import new_stream, read_seed
from playsense.portable.core.skills import MOST_MATCHES, put_skill, read_skill, stranger
from playsense.portable.core.writing import (
    close,
    copied,
    entry,
    flag_entry,
    number_entry,
    open_map,
    put,
    put_null,
    put_number,
)
from playsense.skill.evidence import FlatEvidence

CHALLENGE = np.dtype([(name, float) for name in FlatChallenge._fields])
_TERMS = np.dtype(
    [
        ("challenge", CHALLENGE),
        ("strongest", float),  # the most that the opponent can play at
        ("seed", np.int64),
        ("started", np.int64),
    ]
)


class Session(NamedTuple):
    skills: Records
    terms: Records
    """Each of these two has one record."""
    calibration: Value


def new_session(challenge: FlatChallenge, calibration: Value, seed: Value) -> Session:
    terms = _terms(challenge, seed)
    return Session(stranger(calibration), terms, copied(calibration))


def _terms(challenge: FlatChallenge, seed: Value) -> Records:
    terms = np.zeros(1, _TERMS)
    store_challenge(terms[0]["challenge"], challenge)
    terms[0]["strongest"], terms[0]["seed"] = 1.0, read_seed(seed)
    return terms


def read_challenge(target: Value, floor: Value, ceiling: Value, strength: Value) -> FlatChallenge:
    least = number_or(floor, -1.0, "floor", -1.0, 1.0)
    most = number_or(ceiling, 1.0, "ceiling", -1.0, 1.0)
    require(least <= most, "The floor, {}, is above the ceiling, {}.", floor, ceiling)
    frozen = number_or(strength, math.nan, "strength", -1.0, 1.0)
    return FlatChallenge(read_target(target, 0.5), least, most, frozen)


def read_saved_challenge(saved: Value) -> FlatChallenge:
    target, strength = field(saved, "target"), field(saved, "strength")
    return read_challenge(target, field(saved, "floor"), field(saved, "ceiling"), strength)


def store_challenge(stored: Any, challenge: FlatChallenge) -> None:
    stored.target, stored.floor, stored.ceiling, stored.strength = challenge


def stored_challenge(stored: Any) -> FlatChallenge:
    return FlatChallenge(stored.target, stored.floor, stored.ceiling, stored.strength)


def challenge_of(session: Session) -> FlatChallenge:
    return stored_challenge(session.terms[0].challenge)


def put_challenge(terms: FlatChallenge) -> None:
    open_map()
    number_entry("target", terms.target)
    number_entry("floor", terms.floor)
    number_entry("ceiling", terms.ceiling)
    entry_or_null("strength", terms.strength)
    close()


def match_stream(session: Session) -> Stream:
    terms = session.terms[0]
    first, second = stream_branch(terms.started, session.skills[0])
    return new_stream(terms.seed, first, second)


def report_entries(session: Session, evidence: FlatEvidence, hva: float) -> None:
    """Write into an open map what the match that was just recorded says."""
    entry_or_null("result", evidence.result)
    number_entry("hva", hva)
    put("rating")
    _put_rating(session.skills[0])
    flag_entry("calibrated", session.skills[0].calibrated)
    flag_entry("left", evidence.left)
    put("out_of_reach")
    _put_reach(session)


def _put_rating(skill: Any) -> None:
    open_map()
    number_entry("elo", skill.elo)
    entry_or_null("low", skill.low)
    entry_or_null("high", skill.high)
    close()


def _put_reach(session: Session) -> None:
    found = reach(session.skills[0], challenge_of(session), session.terms[0].strongest)
    if found == TOO_STRONG:
        put("too strong")
    elif found == TOO_WEAK:
        put("too weak")
    else:
        put_null()


def entry_or_null(name: Value, number: float) -> None:
    put(name)
    if math.isfinite(number):
        put_number(number)
    else:
        put_null()


def session_entries(session: Session) -> None:
    """Write a session's part of a save."""
    entry("style", "even")
    put("challenge")
    put_challenge(challenge_of(session))
    put("skill")
    put_skill(session.skills[0], session.calibration)
    number_entry("seed", session.terms[0].seed)
    number_entry("started", session.terms[0].started)


def read_session(saved: Value) -> Session:
    """It leaves a later refusal blaming the skill, so check the save's own stamp again after it."""
    style, skill = field(saved, "style"), field(saved, "skill")
    require(same(style, "even"), "it plays as {}, and only the even opponent is built.", style)
    terms = _terms(read_saved_challenge(field(saved, "challenge")), field(saved, "seed"))
    terms[0].started = whole_field(saved, "started", 0.0, MOST_MATCHES)
    return Session(read_skill(skill), terms, copied(field(skill, "calibration")))


# Methods of any class whose state has a `session`.


def rating(state: Any) -> None:
    """Answer with `elo`, `low` and `high`. An open end of the interval is null."""
    _put_rating(state.session.skills[0])


def out_of_reach(state: Any) -> None:
    """Answer with "too strong", "too weak" or null."""
    _put_reach(state.session)


def challenge(state: Any) -> None:
    """Answer with `target`, `floor`, `ceiling` and `strength`, which is null unless frozen."""
    put_challenge(challenge_of(state.session))


def set_challenge(state: Any, target: Value, floor: Value, ceiling: Value, strength: Value) -> None:
    """Replace all four terms from the next match on, by defaults where left out. No answer."""
    terms = read_challenge(target, floor, ceiling, strength)
    store_challenge(state.session.terms[0].challenge, terms)


SESSION_METHODS = (rating, out_of_reach, challenge, set_challenge)
