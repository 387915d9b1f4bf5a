"""The layout of one player's state: a `STATE` record, and after it the blocks in `BLOCKS`.

All of it, scratch space included, is one array of bytes. In compiled code `state` is that record,
and `hypotheses(state)`, `mean_of(state, row)` and the like are views of the blocks.
"""

import functools
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from playsense.compiled import Record, outlined, record_view
from playsense.taste.model.flat import block_view
from playsense.taste.parameters import BEHAVIOUR, ERRAND, STYLE_COUNT, TasteParameters

Memory: TypeAlias = NDArray[np.uint8]

NO_KIND = -1
FEW_KINDS = 8  # up to this many, the likings' whole covariance is kept; above, their variances
BUDGET_WINDOW = 100  # the turns over which the budget of probes holds
MOST_SHIFTS = 1000  # older ones are forgotten
MOST_SCORED = 16  # the kinds whose shares count in the worth of a probe

_INT, _FLOAT = np.int64, np.float64
_LINKED = (_FLOAT, BEHAVIOUR + FEW_KINDS)  # one for each number that is in the covariance matrix
_IMPULSES = (_FLOAT, ERRAND + 1)  # one for each impulse and the errand


def _record(**fields: Any) -> np.dtype[np.void]:
    return np.dtype(list(fields.items()), align=True)


HYPOTHESIS = _record(
    weight=_FLOAT,
    since=_FLOAT,  # the turn on which this taste began
    style=_INT,
    shape=_INT,
    favourite=_INT,
    changepoint=_INT,  # 1 if it claims a shift that has not been announced; if not, it is steady
    # Scratch. The sums are over all kinds, of strength e = exp(liking) and variance v.
    kept=np.bool_,
    consulted_weight=_FLOAT,
    sum_e=_FLOAT,
    sum_ev=_FLOAT,
    sum_eev=_FLOAT,
)

KIND = _record(
    familiarity=np.float32,  # a fading count of the times that it was taken
    pending=np.float32,  # the prior weight, not yet in a hypothesis, that it is the new favourite
    baseline_share=np.float32,
    baseline_lag=np.float32,  # the deviations by which it trailed the baseline's favourite
    allowed=np.bool_,  # as a probe
    place=np.int32,  # scratch: its place in the offer, or NO_KIND
)

SHIFT = _record(turn=_INT, noticed=_INT, before=_INT, after=_INT)

# Scratch, for each place in the offer and, after those, for taking nothing.
OUTCOME = _record(
    kind=_INT,
    fresh=_FLOAT,  # as the game gave it
    urges=_IMPULSES,  # the chance that each impulse, if it acts, leads here
    # In the contest:
    odds=_FLOAT,  # the log-odds against the rest
    variance=_FLOAT,  # of those
    softmax=_FLOAT,
    win=_FLOAT,  # the chance of winning
    win_slope=_FLOAT,  # its derivative by this strength less the field's
    # On the whole turn:
    chance=_FLOAT,
    own_slope=_FLOAT,  # its derivative by this kind's strength less the field's,
    outside_slope=_FLOAT,  # by the outside's strength less the field's,
    impulse_slopes=_IMPULSES,  # and by each impulse's log-odds
)

# Scratch, for one hypothesis's view of one offer. The field is the softmax-weighted mean strength.
_FORECAST = _record(
    active=_IMPULSES,  # how far each can act on this offer, from 0 to 1
    fires=_IMPULSES,  # the chance that it acts, if it is reached
    fires_slope=_IMPULSES,
    reached=_IMPULSES,  # for the errand, the chance that the contest is held
    outside=_LINKED,  # each number's weight in the outside's strength
    field=_LINKED,  # and in the field
    with_outside=_LINKED,  # its covariance with the outside's strength
    with_field=_LINKED,
    pool_scale=_FLOAT,  # among many kinds, an absent kind's weight in the outside is this times e
    step=_LINKED,  # how far an outcome would move each mean
    fall=(_FLOAT, (BEHAVIOUR + FEW_KINDS,) * 2),  # what the turn takes from the covariance
)

PACING = _record(
    budget=_INT,
    watch=_FLOAT,
    cooldown=_INT,
    allowance=_INT,  # the probes left for learning the present taste
    for_late_kinds=_INT,  # how many of those are to test whether a late kind is the favourite
    tight=np.bool_,  # whether the estimate has become good enough
    savings=_FLOAT,  # the probes earned for watching
    usual_gain=_FLOAT,  # of the probes lately considered for watching
    rest=_INT,  # the turns of cool-down left
    recent=(np.uint8, BUDGET_WINDOW - 1),  # 1 for each turn that had a probe, latest first
)

# The estimate as it last stood before the favourite's share began to fall. See shifts.py.
BASELINE = _record(
    favourite=_INT,
    turn=_INT,
    usual_share=_FLOAT,  # a running mean of that favourite's share
    previous=_INT,  # the favourite that this one replaced with no shift announced, or NO_KIND
    previous_share=_FLOAT,
    replaced=_INT,  # the turn on which it did
    open_until=_INT,  # the count of choices up to which the last shift is corrected
    restored=_FLOAT,  # the share of its old favourite at which it is withdrawn; above 1 for never
    confirmations=_INT,  # how often the favourite has been taken since it
)

# Scratch rows of floats.
STRENGTHS, SHARES, SUMS, SQUARES = range(4)

BLOCKS: dict[str, Any] = {
    "hypotheses": HYPOTHESIS,
    "means": np.float32,
    "covariances": np.float32,
    "variances": np.float32,
    "kinds": KIND,
    "shifts": SHIFT,
    "outcomes": OUTCOME,
    "scratch": _FLOAT,
    "order": _INT,
    "notes": np.float32,
    "moved": _FLOAT,
}

STATE = _record(
    starts=(_INT, len(BLOCKS)),
    widths=(_INT, len(BLOCKS)),
    parameters=TasteParameters().as_record().dtype,
    kind_count=_INT,
    hypothesis_count=_INT,
    shift_count=_INT,
    key=np.uint64,  # with the count of turns, it seeds each turn's random draws
    turns=_INT,
    choices=_INT,  # the turns on which the player had a say
    probe=_INT,  # handed out, and its turn not yet observed
    allows_all=np.bool_,  # whether a new kind may be a probe
    last_taken=_INT,
    away=np.bool_,  # whether the last offer was turned down
    hears_quests=np.bool_,  # whether the game has ever named a quest step
    arrivals=_FLOAT,  # a fading count of new kinds
    pacing=PACING,
    baseline=BASELINE,
    # Scratch:
    offered=_INT,  # the length of the offer
    told_fresh=np.bool_,
    quest=_INT,
    forecast=_FORECAST,
    stream=(np.uint64, 1),
    parents=(_INT, STYLE_COUNT),  # each style's likeliest steady hypothesis
    style_weights=(_FLOAT, STYLE_COUNT),  # the weight of all its steady hypotheses
)

_HEADER_SIZE, _BLOCK_COUNT = STATE.itemsize, len(BLOCKS)
_ITEM_SIZES = tuple(np.dtype(item).itemsize for item in BLOCKS.values())


def _view(name: str, *, by_row: bool = False, ndim: int = 1) -> Any:
    return block_view(STATE, list(BLOCKS).index(name), BLOCKS[name], by_row=by_row, ndim=ndim)


state_in = record_view(STATE)
hypotheses = _view("hypotheses")
mean_of = _view("means", by_row=True)  # the behaviour, then the likings
covariance_of = _view("covariances", by_row=True, ndim=2)  # of the first, linked, numbers
variances_of = _view("variances", by_row=True)  # of the likings, if those are not linked
kinds = _view("kinds")
shifts = _view("shifts")
outcomes = _view("outcomes")
scratch = _view("scratch", by_row=True)  # by row: STRENGTHS, SHARES, SUMS or SQUARES
order = _view("order", by_row=True)  # three rows of scratch, for rankings
notes = _view("notes", by_row=True)  # scratch, by kind: rows 2n and 2n + 1 are hypothesis n's
moved = _view("moved", by_row=True)  # scratch: a row for each outcome that a probe is tried with

_MOST_TRIED = 16


@outlined
def block_shape(block: int, kind_count: int, rows: int, shift_room: int) -> tuple[int, int]:
    """Return the height and width of one of `BLOCKS`, with room for so many of each thing."""
    unlinked = kind_count if kind_count > FEW_KINDS else 0
    longest = max(kind_count, rows)
    return (
        (1, rows),
        (rows, BEHAVIOUR + kind_count),
        (rows, BEHAVIOUR + kind_count - unlinked),
        (rows, unlinked),
        (1, kind_count),
        (1, shift_room),
        (1, kind_count + 1),
        (4, longest),
        (3, longest),
        (2 * rows, kind_count),
        (_MOST_TRIED, min(kind_count, MOST_SCORED) + 1),
    )[block]


_COVARIANCES = list(BLOCKS).index("covariances")


@outlined
def block_start(block: int, kind_count: int, rows: int, shift_room: int) -> int:
    """Return where a block starts, in bytes. One past the last block gives the size of it all."""
    start = _HEADER_SIZE
    for earlier in range(block):
        height, width = block_shape(earlier, kind_count, rows, shift_room)
        items = height * width * (width if earlier == _COVARIANCES else 1)
        start += (items * _ITEM_SIZES[earlier] + 7) // 8 * 8
    return start


@outlined
def state_size(kind_count: int, rows: int, shift_room: int) -> int:
    return block_start(_BLOCK_COUNT, kind_count, rows, shift_room)


@outlined
def lay_out(state: Record, kind_count: int, rows: int, shift_room: int) -> None:
    state.kind_count = kind_count
    for block in range(_BLOCK_COUNT):
        state.starts[block] = block_start(block, kind_count, rows, shift_room)
        state.widths[block] = block_shape(block, kind_count, rows, shift_room)[1]


def new_memory(parameters: TasteParameters, kind_count: int, rows: int, shift_room: int) -> Memory:
    """Allocate a state that is laid out and holds the parameters, and is otherwise zero."""
    memory = np.zeros(state_size(kind_count, rows, shift_room), np.uint8)
    header(memory)["parameters"] = _record_of(parameters)[0]
    lay_out(header(memory).view(_WITH_ATTRIBUTES), kind_count, rows, shift_room)
    return memory


_record_of = functools.cache(TasteParameters.as_record)
_WITH_ATTRIBUTES = np.dtype((np.record, STATE))


def header(memory: Memory) -> Any:
    """Return the `STATE` record, for Python to read and write by field name."""
    return memory[:_HEADER_SIZE].view(STATE)[0]


def block(memory: Memory, name: str, count: int) -> NDArray[Any]:
    """Return a block's first records or rows, for Python to read and write."""
    state, number, item = header(memory), list(BLOCKS).index(name), np.dtype(BLOCKS[name])
    start, width = state["starts"][number], state["widths"][number]
    shape = (count,) if item.names else (count, *[width] * (2 if number == _COVARIANCES else 1))
    return np.ndarray(shape, item, memory, start)
