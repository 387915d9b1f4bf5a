"""The even controller.

Each match has one strength, set beforehand from what is known of the player. In a game with only a
result, the controller plays at that strength, and with a stranger it also keeps the position
level. In a game with a running score it keeps the score close, and keeps a ledger of how much
harder or softer than its strength that made it play. The lead less the ledger is the lead that an
unbending opponent would have had, and its sign decides on which side of zero the controller aims
to finish. So only the margin adapts, and a player who plays better than usual still wins.
"""

import math

import numpy as np

from playsense.compiled import (
    Floats,
    Record,
    Records,
    Stream,
    brief,
    inlined,
    random_index,
)
from playsense.decision import Decision, is_plain_blunder
from playsense.opponents.challenge import Challenge
from playsense.opponents.dial import move_chances

# Distances in the score are in margins: the lead that it aims to finish with, won or lost.
_MARGIN = 0.0225  # of the greatest lead: 9 of 400 health
_RESERVE = 1.1  # kept in hand until the end, on the side that is harder to get back to
_STRAIN_FROM, _STRAIN_RESERVE = 0.15, 11.0  # more of it against a player who is hard to hold
_PRESSING = 0.5  # the least strength against a player who does not attack
_PUSH_GAIN, _MOST_PUSH = 0.05, 3.3  # the correction for a lasting miss
_SLACK = 2.0  # how far it may stray past a floor or a ceiling
_MAKE_UP = 0.2  # how far inside that limit it then plays, as a strength
_TIE = 0.022  # moves whose costs differ by less are all about as likely

_CLOSING, _COMMITTED, _CLOSED = 0.78, 0.88, 0.97  # as progress
_EARLY_RISK = 0.3
_USUAL_APPETITE, _APPETITE_A_MARGIN, _LEAST_APPETITE, _MOST_APPETITE = 0.2, 0.11, -0.5, 0.8
_BLUNDER_SHARE, _BLUNDER_HEAD_START = 0.04, 25
_FULL_STRETCH = 0.8  # past this strength the margin widens, as the dial has little left to give

_LEVELLING = 30.0  # how much a move's distance from the wanted value counts, with a stranger

_LEDGER = np.dtype(
    [
        (name, np.float64)
        for name in (
            *("strength", "floor", "ceiling", "doubt", "wanted_value"),
            *("decisions", "blunders", "effort", "room"),
            *("over_par", "over_floor", "over_ceiling"),
            *("projected", "surprise", "surprise_squared", "push", "side"),
        )
    ]
)
_UNKNOWN = -1.0


class Even:
    """Plays one round at `strength`, which may lie past ±1 for a player whom ±1 cannot match.

    `doubt`, from 0 to 1, is for the first match with a stranger. In a game with only a result it
    favours moves that keep the position level, so the game is closer and tells more.
    """

    def __init__(self, strength: float, challenge: Challenge, doubt: float, stream: Stream) -> None:
        self._stream = stream
        self._ledger = np.zeros(1, _LEDGER)
        self._ledger[["strength", "doubt"]] = strength, doubt
        self._ledger["wanted_value"] = 1 - 2 * challenge.target
        self._ledger[["floor", "ceiling"]] = challenge.floor, challenge.ceiling

    def choose(self, decision: Decision) -> int:
        if decision.winning is not None:
            return decision.winning
        chances = np.empty(len(decision.trade))
        if not decision.keeps_score:
            return _play(self._ledger, self._stream, chances, decision.quality, decision.lead)
        zeros = np.zeros(len(chances))
        return _steer(
            self._ledger,
            self._stream,
            chances,
            decision.quality,
            decision.trade,
            zeros if decision.spread is None else decision.spread,
            zeros if decision.liveliness is None else decision.liveliness,
            (decision.lead, decision.lull, decision.scale),
            _UNKNOWN if decision.progress is None else decision.progress,
            decision.contested,
        )


@brief
def _play(ledgers: Records, stream: Stream, chances: Floats, quality: Floats, lead: float) -> int:
    ledger = ledgers[0]
    move_chances(quality, _within_limits(ledger, ledger.strength), chances)
    for index in range(len(quality)):
        excess = lead + quality[index] - ledger.wanted_value
        # Shunning good moves would take it below a floor, and shunning bad ones above a ceiling.
        free = ledger.floor == -1 if excess > 0 else ledger.ceiling == 1
        chances[index] *= math.exp(-_LEVELLING * ledger.doubt * free * excess**2)
    return random_index(stream, chances)


@inlined
def _within_limits(ledger: Record, strength: float) -> float:
    return float(min(max(strength, ledger.floor), ledger.ceiling))


@brief
def _steer(
    ledgers: Records,
    stream: Stream,
    chances: Floats,
    quality: Floats,
    trade: Floats,
    spread: Floats,
    liveliness: Floats,
    standing: tuple[float, float, float],
    progress: float,
    contested: bool,
) -> int:
    ledger, (lead, lull, scale) = ledgers[0], standing
    margin = _margin(ledger, lead, scale)
    closing = min(max((progress - _CLOSING) / (_CLOSED - _CLOSING), 0.0), 1.0)
    strain = ledger.effort / (ledger.room + 10 * margin)  # 0 is random play and 1 the best
    wanted = _wanted_trade(ledger, lead, margin, strain, progress, closing)

    # What each move costs: missing the wanted trade, less its worth as a blow and as a position.
    appetite = _appetite(lull / margin, wanted / margin, strain) * (1 - closing)
    foresight = 1.0 if wanted > margin else 1 - closing
    risk = _EARLY_RISK + (1 - _EARLY_RISK) * closing
    may_blunder = ledger.blunders + 1 <= _BLUNDER_SHARE * (ledger.decisions + _BLUNDER_HEAD_START)
    costs, least = chances, math.inf
    for index in range(len(trade)):
        cost = math.sqrt((trade[index] - wanted) ** 2 + risk * spread[index] ** 2)
        cost -= appetite * liveliness[index] + foresight * (quality[index] - trade[index])
        barred = not may_blunder and is_plain_blunder(trade, index, scale)
        costs[index] = math.inf if barred else cost
        least = min(least, costs[index])
    for index in range(len(trade)):
        chances[index] = math.exp((least - costs[index]) / (_TIE * margin))

    if not contested:
        move_chances(quality, _within_limits(ledger, max(ledger.strength, _PRESSING)), chances)
    elif ledger.over_ceiling > _SLACK * margin:
        move_chances(quality, _within_limits(ledger, ledger.ceiling - _MAKE_UP), chances)
    elif ledger.over_floor < -_SLACK * margin:
        move_chances(quality, _within_limits(ledger, ledger.floor + _MAKE_UP), chances)
    chosen = random_index(stream, chances)
    ledger.blunders += is_plain_blunder(trade, chosen, scale)
    ledger.projected = lead + trade[chosen]
    _enter(ledger, quality, chosen, chances)
    return chosen


@inlined
def _margin(ledger: Record, lead: float, scale: float) -> float:
    """A score that jumps about needs a wider margin for the right side to win."""
    if ledger.decisions:
        ledger.surprise += lead - ledger.projected
        ledger.surprise_squared += (lead - ledger.projected) ** 2
    jumpiness = math.sqrt(ledger.surprise_squared / (ledger.decisions + 1))
    stretch = math.exp(4 * max(abs(ledger.strength) - _FULL_STRETCH, 0.0))
    return float(max(_MARGIN * scale, jumpiness) * stretch)


@inlined
def _wanted_trade(
    ledger: Record, lead: float, margin: float, strain: float, progress: float, closing: float
) -> float:
    earned = (lead - ledger.over_par) / margin
    if progress < _COMMITTED or ledger.side == 0:
        ledger.side = 1.0 if earned > 0 else -1.0
    aim = math.tanh(earned)
    if progress != _UNKNOWN:
        aim += _RESERVE * math.tanh(10 * strain) + _STRAIN_RESERVE * max(strain - _STRAIN_FROM, 0.0)
    miss = lead - margin * ((1 - closing) * aim + closing * ledger.side)
    most = _MOST_PUSH * margin
    ledger.push = min(max(ledger.push - _PUSH_GAIN * miss, -most), most)
    return float(ledger.push * (1 - closing) - miss - ledger.surprise / (ledger.decisions + 1))


@inlined
def _appetite(lull: float, wanted: float, strain: float) -> float:
    """The worth of trading blows: more in a lull, less near a knock-out or against a player who
    is hard to hold, and none when far behind."""
    appetite = _USUAL_APPETITE + _APPETITE_A_MARGIN * lull
    appetite = min(max(appetite, _LEAST_APPETITE), _MOST_APPETITE)
    appetite = min(appetite, appetite * min(max(1.5 - wanted / 2.2, 0.0), 1.0))
    return appetite - max(strain - _STRAIN_FROM, 0.0)


@inlined
def _enter(ledger: Record, quality: Floats, chosen: int, scratch: Floats) -> None:
    strength = _within_limits(ledger, ledger.strength)
    ledger.decisions += 1
    average = move_chances(quality, 0.0, scratch)
    ledger.effort += quality[chosen] - average
    ledger.room += move_chances(quality, 1.0, scratch) - average
    ledger.over_par += quality[chosen] - move_chances(quality, strength, scratch)
    ledger.over_floor += quality[chosen] - move_chances(quality, ledger.floor, scratch)
    ledger.over_ceiling += quality[chosen] - move_chances(quality, ledger.ceiling, scratch)
