"""Sorting that needs no memory of its own."""

from playsense.compiled import Floats, Ints, outlined


@outlined
def rank(values: Floats, length: int, places: Ints, count: int) -> None:
    """Write the places of the `count` largest of the first `length` values, the largest first.

    Equal values keep their order. This is a heapsort whose heap holds the best `count` so far.
    """
    for turn in range(length + count - 1 if count else 0):
        entry, size = turn, min(turn, count)
        if turn < count:  # the heap fills, with its worst at the root
            slot = turn
            while slot and values[entry] <= values[places[(slot - 1) // 2]]:
                places[slot], slot = places[(slot - 1) // 2], (slot - 1) // 2
            places[slot] = entry
            continue
        if turn >= length:  # it empties, from the back
            size = length + count - 1 - turn
            entry, places[size] = places[size], places[0]
        elif values[entry] <= values[places[0]]:
            continue
        slot, child = 0, 1
        while child < size:
            child += child + 1 < size and _is_behind(values, places[child + 1], places[child])
            if not _is_behind(values, places[child], entry):
                break
            places[slot], slot, child = places[child], child, 2 * child + 1
        places[slot] = entry


@outlined
def _is_behind(values: Floats, place: int, other: int) -> bool:
    return bool(values[place] < values[other] or (values[place] == values[other] and place > other))
