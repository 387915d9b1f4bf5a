"""How each move looks to a person: what moves where, what it takes, threatens and leaves loose.

The shipped scale is fitted on exactly these columns, so a change here needs a new fit.
"""

import math

import chess
import numpy as np
from numpy.typing import NDArray

from playsense.chess.attacks import (
    BISHOP,
    KING,
    KNIGHT,
    OURS,
    PAWN,
    QUEEN,
    THEIRS,
    WORTH,
    add_attacks,
    around,
    at_risk,
    cheapest,
    count,
    distance,
    find_attacks,
    greatest_risks,
    pinned_to,
)
from playsense.chess.rules import Move, Position
from playsense.compiled import Ints, Record, Records, inlined, kernel, outlined

_ONE_OF = {"piece": 6, "takes": 5, "from_file": 8, "from_rank": 8, "to_file": 8, "to_rank": 8}
_NUMBERS = """
    length advance retreats centralises develops castles promotes underpromotes
    recaptures takes_last_moved moves_again goes_back to_their_move from_their_move from_our_move
    was_hit_by_last hits_last_moved
    was_at_risk was_attacked was_defended risk safe exchange attackers defenders cheapest_attacker
    pawn_defends leaves_at_risk leaves_second leaves_more threat second_threat new_threat
    checks uncovers_check hits hits_best hits_better guards guards_at_risk pins unpins
    reach more_reach our_reach their_reach king_attack king_danger to_their_king nears_their_king
    from_our_king own_pawn_ahead their_pawn_ahead their_pawns_beside own_pawns_beside
    black early late pieces material can_castle in_check choices last_captured our_risk their_risk
    our_king_file their_king_file
"""
TRAITS = np.dtype(
    [(name, np.float32, (size,)) for name, size in _ONE_OF.items()]
    + [(name, np.float32) for name in _NUMBERS.split()]
)
PAWN_WORTH = 0.25  # as a trait
_NOWHERE = -1


def move_traits(position: Position) -> Records:
    """Return a record of `TRAITS` for each legal move."""
    board, moves = position.board, position.moves()
    mirror = 0 if board.turn == chess.WHITE else 56 | 56 << 6
    recent = [Move.of(move) ^ mirror for move in board.move_stack[:-3:-1]] + [_NOWHERE] * 2
    traits = np.zeros(len(moves), TRAITS)
    _describe(
        traits,
        np.array(moves, np.int64) ^ mirror,
        _squares(board),
        np.empty((6, 64), np.int64),
        (recent[0], recent[1], int(position.last_captured)),
        (int(board.turn == chess.BLACK), board.fullmove_number),
        board.has_castling_rights(board.turn),
    )
    return traits


def as_table(traits: Records) -> NDArray[np.float32]:
    return np.asarray(traits.view(np.float32).reshape(len(traits), -1))


def _squares(board: chess.Board) -> Ints:
    kinds = board.pawns, board.knights, board.bishops, board.rooks, board.queens, board.kings
    masks = np.array([*kinds, board.occupied_co[board.turn]], "<u8")
    bits = np.unpackbits(masks.view(np.uint8), bitorder="little").reshape(7, 64).astype(np.int64)
    squares: Ints = np.arange(1, 7) @ bits[:6] * (2 * bits[6] - 1)
    return squares if board.turn == chess.WHITE else squares.reshape(8, 8)[::-1].ravel()


@kernel
def _describe(
    traits: Records,
    moves: Ints,
    before: Ints,
    scratch: Ints,
    recent: tuple[int, int, int],
    when: tuple[int, int],
    can_castle: bool,
) -> None:
    old, new, after, hit = scratch[0:2], scratch[2:4], scratch[4], scratch[5]
    our_reach, their_reach = find_attacks(before, old)
    our_risk = greatest_risks(before, old, 1, _NOWHERE)[0]
    their_risk = greatest_risks(before, old, -1, _NOWHERE)[0]
    our_king = their_king = pieces = material = 0
    for square in range(64):
        kind = abs(before[square])
        our_king = square if before[square] == KING else our_king
        their_king = square if before[square] == -KING else their_king
        pieces += WORTH[kind] * (PAWN < kind < KING)
        material += WORTH[kind] * np.sign(before[square])

    for index in range(len(moves)):
        it, move = traits[index], moves[index]
        origin, target = move & 63, move >> 6 & 63
        it.black, it.early, it.late = when[0], math.exp(-when[1] / 6), min(when[1] / 40, 2)
        it.pieces, it.material, it.can_castle = pieces / 62, math.tanh(material / 6), can_castle
        it.in_check, it.choices = old[THEIRS, our_king] > 0, len(moves) / 40
        it.our_risk, it.their_risk = PAWN_WORTH * our_risk, PAWN_WORTH * their_risk
        it.our_king_file, it.their_king_file = our_king % 8 / 4 - 1, their_king % 8 / 4 - 1

        taken = _make(move, before, after)
        ours, theirs = find_attacks(after, new)
        it.our_reach, it.their_reach = (ours - our_reach) / 8, (theirs - their_reach) / 8
        _path(it, move, before[origin], taken)
        _follows(it, origin, target, recent, before, hit)
        _safety(it, origin, target, taken, before, old, after, new)
        _aims(it, origin, target, recent[0], before, old, after, hit)
        _pawns_near(it, target, after)

        first, second = greatest_risks(after, new, 1, target)
        it.leaves_at_risk, it.leaves_second = PAWN_WORTH * first, PAWN_WORTH * second
        it.leaves_more = PAWN_WORTH * (first - our_risk)
        first, second = greatest_risks(after, new, -1, _NOWHERE)
        it.threat, it.second_threat = PAWN_WORTH * first, PAWN_WORTH * second
        it.new_threat = first > their_risk

        it.checks = new[OURS, their_king] > 0
        it.uncovers_check = count(new[OURS, their_king]) > count(hit[their_king])
        it.king_attack = (around(new[OURS], their_king) - around(old[OURS], their_king)) / 2
        it.king_danger = around(new[THEIRS], target if origin == our_king else our_king) / 4
        it.to_their_king = distance(target, their_king) / 4
        it.nears_their_king = (distance(origin, their_king) - distance(target, their_king)) / 2
        it.from_our_king = distance(origin, our_king) / 4


@outlined
def _make(move: int, before: Ints, after: Ints) -> int:
    """Write the board after a move, and return the kind of piece that it takes, or 0."""
    for square in range(64):
        after[square] = before[square]
    origin, target = move & 63, move >> 6 & 63
    kind, taken = before[origin], -before[target]
    after[origin], after[target] = 0, move >> 12 if move >> 12 else kind
    if kind == PAWN and not taken and origin % 8 != target % 8:  # en passant
        after[target - 8], taken = 0, PAWN
    if kind == KING and abs(target - origin) == 2:
        corner = 7 if target > origin else 0
        after[(origin + target) // 2], after[corner] = before[corner], 0
    return int(taken)


@inlined
def _off_centre(square: int) -> float:
    return abs(square % 8 - 3.5) + abs(square // 8 - 3.5)


@outlined
def _path(it: Record, move: int, kind: int, taken: int) -> None:
    origin, target, promotion = move & 63, move >> 6 & 63, move >> 12
    it.piece[kind - 1] = it.from_file[origin % 8] = it.from_rank[origin // 8] = 1
    it.to_file[target % 8] = it.to_rank[target // 8] = 1
    if taken:
        it.takes[taken - 1] = 1
    it.length, it.advance = distance(origin, target) / 3, (target // 8 - origin // 8) / 3
    it.retreats, it.centralises = it.advance < 0, (_off_centre(origin) - _off_centre(target)) / 3
    it.develops = KNIGHT <= kind <= BISHOP and origin < 8
    it.castles = kind == KING and abs(target - origin) == 2
    it.promotes, it.underpromotes = promotion == QUEEN, 0 < promotion < QUEEN


@outlined
def _follows(
    it: Record, origin: int, target: int, recent: tuple[int, int, int], before: Ints, hit: Ints
) -> None:
    """People look where the last moves were made."""
    theirs, ours, captured = recent
    if theirs != _NOWHERE:
        landed = theirs >> 6 & 63
        it.last_captured, it.takes_last_moved = captured, target == landed
        it.recaptures = captured * (target == landed)
        it.to_their_move = distance(target, landed) / 4
        it.from_their_move = distance(origin, landed) / 4
        hit[origin] = 0
        add_attacks(before, landed, hit)
        it.was_hit_by_last = hit[origin] > 0
    if ours != _NOWHERE:
        it.moves_again = origin == ours >> 6 & 63
        it.goes_back = it.moves_again * (target == ours & 63)
        it.from_our_move = distance(origin, ours >> 6 & 63) / 4


@outlined
def _safety(
    it: Record,
    origin: int,
    target: int,
    taken: int,
    before: Ints,
    old: Ints,
    after: Ints,
    new: Ints,
) -> None:
    """How safe the piece was, and how safe it is where it lands."""
    it.was_at_risk = PAWN_WORTH * at_risk(before, old, origin)
    it.was_attacked, it.was_defended = old[THEIRS, origin] > 0, old[OURS, origin] > 0
    risk = at_risk(after, new, target)
    it.risk, it.safe, it.exchange = (
        PAWN_WORTH * risk,
        risk <= WORTH[taken],
        PAWN_WORTH * (WORTH[taken] - risk),
    )
    it.attackers, it.defenders = count(new[THEIRS, target]) / 2, count(new[OURS, target]) / 2
    it.cheapest_attacker = cheapest(new[THEIRS, target]) / 4
    it.pawn_defends = cheapest(new[OURS, target]) == PAWN


@outlined
def _aims(
    it: Record, origin: int, target: int, last: int, before: Ints, old: Ints, after: Ints, hit: Ints
) -> None:
    """What the piece attacks and guards from where it lands. `hit` is left holding its attacks."""
    had = add_attacks(before, origin, hit)
    for square in range(64):
        hit[square] = 0
    reach = add_attacks(after, target, hit)
    it.reach, it.more_reach = reach / 8, (reach - had) / 6
    for square in range(64):
        if hit[square] and after[square] < 0:
            it.hits += 0.5
            it.hits_best = max(it.hits_best, -after[square] / 4)
            it.hits_better += WORTH[-after[square]] > WORTH[after[target]]
        elif hit[square] and after[square] > 0 and before[square] > 0:
            it.guards += 0.5
            it.guards_at_risk = max(it.guards_at_risk, PAWN_WORTH * at_risk(before, old, square))
    it.hits_last_moved = last != _NOWHERE and hit[last >> 6 & 63] > 0
    it.pins, it.unpins = pinned_to(after, target) / 4, pinned_to(before, origin) / 4


@outlined
def _pawns_near(it: Record, target: int, after: Ints) -> None:
    """Together these tell open files, outposts, and passed, doubled and isolated pawns."""
    for square in range(8, 56):
        files_away, ahead = abs(square % 8 - target % 8), square // 8 > target // 8
        if after[square] == PAWN:
            it.own_pawn_ahead += files_away == 0 and ahead
            it.own_pawns_beside += 0.5 * (files_away == 1)
        elif after[square] == -PAWN and ahead:
            it.their_pawn_ahead += files_away == 0
            it.their_pawns_beside += 0.5 * (files_away == 1)
