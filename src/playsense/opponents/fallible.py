"""The even controller for a game with only a result. It errs as its player does.

It plays at its strength among the moves that it does not see to lose at once, and it fails to see
such a loss no more often than this player has. So against anyone who blocks plain threats it loses
to what is hard to see, such as a fork.

A stranger's strength is unknown. So it keeps the opening level, while it estimates their strength
from their moves by Bayes' rule on a grid.
"""

import math
from dataclasses import dataclass

import numpy as np

from playsense.compiled import (
    Floats,
    Ints,
    Record,
    Records,
    Stream,
    as_records,
    brief,
    inlined,
    random_index,
    random_uniform,
)
from playsense.decision import IGNORES_THREAT, OVERSIGHTS, SOUND
from playsense.opponents.challenge import FlatChallenge
from playsense.opponents.strength import clip, move_chances


@dataclass(frozen=True, kw_only=True)
class FallibleParameters:
    """Chosen by trial on simulated Connect Four players, for an even first game and few draws."""

    soundness_worth: float = 1.6
    """Never overlooking a threat makes it stronger, so it plays its other moves less well: by this
    much for each unit of strength below `sound_from`. Fitted to where 16 bots settled."""
    sound_from: float = 0.62
    """From this strength up it would hardly overlook anything anyway."""

    opening_strength: float = 0.35
    """Against a stranger, at an even target."""
    strength_per_value: float = 0.5
    """How that changes with the value that another target asks for."""
    levelling_weight: float = 30.0
    """With a stranger, a move whose value is x off the wanted one is exp(−weight·x²) as likely."""
    level_moves: float = 3.0
    """That weight is halved after so many moves of theirs, and then soon fades."""
    usual_strength: float = 0.4
    stranger_sd: float = 0.35
    """With `usual_strength`, the prior of a stranger's strength."""
    slip: float = 0.03
    """The share of anyone's moves that are random, so that one bad move proves little."""
    gain_below: float = 3.2
    """How much weaker it plays for each unit that a stranger seems weaker than usual. This is
    well over 1, since a few moves move the estimate little, and it overlooks less than they do."""
    gain_above: float = 5.0
    """The same for a stranger who seems stronger."""
    strongest: float = 1.2
    """The most that this gives, unless there is a ceiling. Past 1 the search thinks longer."""

    sound_prior: float = 0.5
    """The sound moves that a player is credited with, before any oversight of theirs is seen."""
    sure_loss: float = -0.9
    """With values alone, a threat is taken to stand where all moves but one are worth less."""
    blind_from: float = -0.4
    """With values alone the player's oversights are unknown. Below this strength, which it sinks to
    only if the player keeps losing, it starts to overlook threats."""
    blind_at: float = -0.8
    """From here down it sees none."""


FALLIBLE_RECORDS = as_records(FallibleParameters())

_STRENGTHS = np.linspace(-0.2, 0.95, 24)
FALLIBLE = np.dtype(
    [
        ("parameters", FALLIBLE_RECORDS.dtype),
        ("given", float),  # the strength that the match was set at
        ("planned", float),  # the strength of its moves when the match began
        ("strength", float),
        ("floor", float),
        ("ceiling", float),
        ("wanted_value", float),
        ("stranger", bool),
        ("oversights", float, OVERSIGHTS),  # the player's, of each kind
        ("chances", float, OVERSIGHTS),  # the times that they could have made one
        ("log_likelihood", float, len(_STRENGTHS)),  # of the player's moves
        ("moves_seen", float),
        ("moves_made", float),
        ("strength_sum", float),  # over those moves
        ("last_value", float),  # of its last move
        ("sees_oversights", bool),  # its decisions say which moves are glaring
        ("alert", bool),  # the player is repeating one move, which nobody would overlook
        ("must_press", bool),  # it had a forced win on its last turn
    ]
)


def new_fallible(
    strength: float, challenge: FlatChallenge, stranger: bool, oversights: Floats, tuned: Record
) -> Records:
    """`oversights` holds, for each kind, how many the player has made and could have made."""
    states = np.zeros(1, FALLIBLE)
    state = states[0]
    state["parameters"], state["given"] = tuned, strength
    state["floor"], state["ceiling"] = challenge.floor, challenge.ceiling
    state["wanted_value"], state["stranger"] = 1 - 2 * challenge.target, stranger
    note_oversights(state, oversights, False)
    _plan(state)
    return states


def mark_oversights(state: Record) -> None:
    state["sees_oversights"] = True
    _plan(state)


def note_oversights(state: Record, counts: Floats | Ints, repeating: bool) -> None:
    state["alert"] = repeating
    for kind in range(OVERSIGHTS):
        state["oversights"][kind] += counts[kind, 0]
        state["chances"][kind] += counts[kind, 1]


def _plan(state: Record) -> None:
    tuned, strength = state["parameters"], state["given"]
    soundness = state["sees_oversights"] * (1 - _oversight_rate(state, IGNORES_THREAT))
    unsound = tuned["sound_from"] - clip(strength, 0.0, tuned["sound_from"])
    planned = max(strength - soundness * tuned["soundness_worth"] * unsound, state["floor"])
    if state["stranger"]:
        opening = tuned["opening_strength"] + tuned["strength_per_value"] * state["wanted_value"]
        planned = clip(opening, state["floor"], state["ceiling"])
    state["planned"] = state["strength"] = planned


def mean_strength(state: Record) -> float:
    """How strongly it has played against a stranger, on the scale of a given strength."""
    tuned, moves = state["parameters"], state["moves_made"]
    played = state["strength_sum"] / moves if moves else state["planned"]
    # It overlooks nothing with a stranger.
    worth, sound_from = tuned["soundness_worth"] * state["sees_oversights"], tuned["sound_from"]
    lowered = clip((played + worth * sound_from) / (1 + worth), 0.0, sound_from)
    return clip(played + worth * (sound_from - lowered), state["floor"], state["ceiling"])


@brief
def choose_fallibly(
    states: Records,
    stream: Stream,
    scratch: Floats,
    quality: Floats,
    lead: float,
    forced: Ints,
    oversights: Ints,
) -> int:
    state, count = states[0], 0
    indexes, considered, chances = scratch[0], scratch[1], scratch[2]
    if state.stranger and state.moves_made > 0 and not len(oversights):
        note_move(states, quality, _like_players_move(state, quality, lead), chances)
    quickest = _quickest_win(forced)
    pressing, state.must_press = state.must_press and quickest > 0, quickest > 0
    only_move, luck = _only_move(state, quality, lead), random_uniform(stream)
    for index in range(len(quality)):
        if pressing:
            allowed = forced[index] == quickest
        elif len(oversights):
            kind = oversights[index]
            allowed = kind == SOUND or luck < _oversight_rate(state, kind)
        else:
            allowed = only_move in (-1, index) or (luck < _blindness(state) and not state.stranger)
        if allowed:
            indexes[count], considered[count] = index, quality[index]
            count += 1
    move_chances(considered[:count], clip(state.strength, -1, 1), chances)
    if state.stranger:
        _favour_level_moves(state, considered[:count], lead, chances)
    chosen = int(indexes[random_index(stream, chances[:count])])
    state.moves_made, state.last_value = state.moves_made + 1, lead + quality[chosen]
    state.strength_sum += state.strength
    return chosen


@inlined
def _like_players_move(state: Record, quality: Floats, lead: float) -> int:
    """With values alone, the player's move shows only in how much it gave away since ours.

    Return the one of our moves that gives away most nearly as much.
    """
    nearest = 0
    for index in range(len(quality)):
        if abs(lead + quality[index] - state.last_value) < abs(
            lead + quality[nearest] - state.last_value
        ):
            nearest = index
    return nearest


@inlined
def _quickest_win(forced: Ints) -> int:
    quickest = 0
    for moves in forced:
        if moves > 0 and (quickest == 0 or moves < quickest):
            quickest = moves
    return quickest


@inlined
def _oversight_rate(state: Record, kind: int) -> float:
    if kind == IGNORES_THREAT and state["alert"]:
        return 0.0
    chances = state["chances"][kind] + state["parameters"]["sound_prior"]
    return float(state["oversights"][kind] / chances)


@inlined
def _only_move(state: Record, quality: Floats, lead: float) -> int:
    """Return the best move if every other is a sure loss, and otherwise −1."""
    best = 0
    for index in range(len(quality)):
        best = index if quality[index] > quality[best] else best
    for index in range(len(quality)):
        if index != best and lead + quality[index] > state.parameters.sure_loss:
            return -1
    return best


@inlined
def _blindness(state: Record) -> float:
    tuned = state.parameters
    return float((tuned.blind_from - state.strength) / (tuned.blind_from - tuned.blind_at))


@inlined
def _favour_level_moves(state: Record, quality: Floats, lead: float, chances: Floats) -> None:
    tuned = state.parameters
    weight = tuned.levelling_weight / (1 + (state.moves_seen / tuned.level_moves) ** 4)
    for index in range(len(quality)):
        excess = lead + quality[index] - state.wanted_value
        # Shunning good moves would take it below a floor, and shunning bad ones above a ceiling.
        free = (
            state.floor == -1 and state.strength <= state.planned
            if excess > 0
            else state.ceiling == 1
        )
        chances[index] *= math.exp(-weight * free * excess**2)


@brief
def note_move(states: Records, quality: Floats, chosen: int, chances: Floats) -> None:
    state = states[0]
    tuned, total, moment = state.parameters, 0.0, 0.0
    state.moves_seen += 1
    best = -math.inf
    for place, strength in enumerate(_STRENGTHS):
        move_chances(quality, strength, chances)
        chance = (1 - tuned.slip) * chances[chosen] + tuned.slip / len(quality)
        state.log_likelihood[place] += math.log(chance)
        best = max(best, state.log_likelihood[place])
    for place, strength in enumerate(_STRENGTHS):
        prior = -0.5 * ((strength - tuned.usual_strength) / tuned.stranger_sd) ** 2
        weight = math.exp(state.log_likelihood[place] - best + prior)
        total, moment = total + weight, moment + weight * strength
    above_usual = moment / total - tuned.usual_strength
    shift = above_usual * (tuned.gain_above if above_usual > 0 else tuned.gain_below)
    most = state.ceiling if state.ceiling < 1 else tuned.strongest
    state.strength = clip(state.planned + shift, state.floor, most)
