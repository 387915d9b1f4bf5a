"""Who attacks what, and what an exchange on a square would win. Pins are not allowed for.

A board is 64 numbers, from a1 along the ranks: a piece's kind from 1 (pawn) to 6 (king), negative
for the other side. The side to move always plays up the board.
"""

import numpy as np

from playsense.compiled import Ints, inlined, outlined

PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING = range(1, 7)
OURS, THEIRS = 0, 1
WORTH = np.array([0, 1, 3, 3, 5, 9, 50])

_LINES = [(0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (-1, 1), (1, -1), (-1, -1)]
_JUMPS = [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)]
# The next square in each direction, or −1 off the board.
_NEXT = np.array(
    [
        [
            square + right + 8 * up if 0 <= square % 8 + right < 8 > square // 8 + up >= 0 else -1
            for right, up in _LINES + _JUMPS
        ]
        for square in range(64)
    ]
)
# Each kind's first direction and the one past its last. The other side's pawns come first.
_DIRECTIONS = np.array([(6, 8), (4, 6), (8, 16), (4, 8), (0, 4), (0, 8), (0, 8)])


@outlined
def add_attacks(squares: Ints, origin: int, attacks: Ints) -> int:
    """Count a piece among the attackers of each square that it hits, and return how many those are.

    A square's attackers are one number, with four bits for the count of each kind.
    """
    kind, reached = abs(squares[origin]), 0
    first, last = _DIRECTIONS[0 if squares[origin] == -PAWN else kind]
    for direction in range(first, last):
        square = _NEXT[origin, direction]
        while square >= 0:
            attacks[square] += 1 << 4 * kind
            reached += 1
            if not BISHOP <= kind <= QUEEN or squares[square]:
                break
            square = _NEXT[square, direction]
    return reached


@outlined
def find_attacks(squares: Ints, attacks: Ints) -> tuple[int, int]:
    """Fill a row of attackers for each side, and return how many squares each side's pieces hit."""
    for square in range(64):
        attacks[OURS, square] = attacks[THEIRS, square] = 0
    ours = theirs = 0
    for square in range(64):
        if squares[square] > 0:
            ours += add_attacks(squares, square, attacks[OURS])
        elif squares[square] < 0:
            theirs += add_attacks(squares, square, attacks[THEIRS])
    return ours, theirs


@inlined
def count(attackers: int) -> int:
    return (attackers * 0x1111111 >> 24) & 15  # the product adds up the kinds' counts


@inlined
def cheapest(attackers: int) -> int:
    """Return the kind of the least valuable attacker, or 0."""
    for kind in range(PAWN, KING + 1):
        if attackers >> 4 * kind & 15:
            return kind
    return 0


@outlined
def at_risk(squares: Ints, attacks: Ints, square: int) -> int:
    """Return the pawns' worth that a piece loses if each side captures there while that pays."""
    owner = OURS if squares[square] > 0 else THEIRS
    attackers, defenders = attacks[1 - owner, square], attacks[owner, square]
    victim, balance, least, most = abs(squares[square]), 0, 0, 1000
    if victim == KING:
        return 0
    while attackers:
        balance += WORTH[victim]
        victim = cheapest(attackers)
        attackers -= 1 << 4 * victim
        most = min(most, balance)
        if not defenders or most <= least:
            return max(most, least)
        balance -= WORTH[victim]
        victim = cheapest(defenders)
        defenders -= 1 << 4 * victim
        least = max(least, balance)
    return min(least, most)


@outlined
def greatest_risks(squares: Ints, attacks: Ints, sign: int, besides: int) -> tuple[int, int]:
    """Return what the two most exposed pieces of a side, 1 or −1, stand to lose."""
    first = second = 0
    for square in range(64):
        if sign * squares[square] > 0 and square != besides:
            risk = at_risk(squares, attacks, square)
            first, second = max(first, risk), max(second, min(first, risk))
    return first, second


@outlined
def pinned_to(squares: Ints, origin: int) -> int:
    """Return the best kind of their piece that ours would attack but for another of theirs."""
    kind, best = squares[origin], 0
    if BISHOP <= kind <= QUEEN:
        for direction in range(_DIRECTIONS[kind, 0], _DIRECTIONS[kind, 1]):
            square, met = _NEXT[origin, direction], 0
            while square >= 0 and squares[square] <= 0 and met < 2:
                met += squares[square] < 0
                if met == 2:
                    best = max(best, -squares[square])
                square = _NEXT[square, direction]
    return best


@outlined
def around(attacks: Ints, square: int) -> int:
    """Return the number of attacks on the squares beside this one."""
    total = 0
    for direction in range(8):
        if _NEXT[square, direction] >= 0:
            total += count(attacks[_NEXT[square, direction]])
    return total


@inlined
def distance(one: int, other: int) -> int:
    return max(abs(one % 8 - other % 8), abs(one // 8 - other // 8))
