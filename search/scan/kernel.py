"""The bit-sliced edit-distance table: 256 stripes of the corpus advance together, one per bit.

Neighbouring cells differ by -1, 0 or 1, even with epsilon arcs, so a column is kept as two bits a row: whether the
distance rises or falls from the row above.
"""

from typing import Any, TypeAlias

import numpy as np

from saidwhen.indexer.arrays import Ints
from saidwhen.indexer.compiled import helper, kernel
from saidwhen.indexer.model.network import EPSILON
from saidwhen.search.scan.lanes import LANES, WORDS, any_lane, load, lowest_bit, no_lanes, store
from saidwhen.search.scan.planes import OVERLAP, Planes

Vector: TypeAlias = Any


@kernel
def scan(planes: Planes, stripes: Ints, query: Ints, edits: int, ends: Ints) -> int:
    """Count the bins of these stripes at which a match may end, and put as many as fit in `ends`, in no order.

    No match is missed: a stripe starts from a column of zeros and runs through silences, and shared planes only add
    arcs, all of which can only lower a distance.
    """
    # The last row's distance less (edits + 1), a bit to a vector, so that its sign marks the matches.
    bits = 2
    while 1 << (bits - 1) <= max(edits, len(query) - edits - 1):
        bits += 1
    # Vectors that straddle cache lines are slow.
    spare = np.empty((2 * len(query) + bits + 3) * WORDS, np.uint64)
    state = spare[(-np.int64(spare.ctypes.data) // 8) % WORDS :]
    return _scan(planes, stripes, query, edits, bits, state, np.empty((len(query), 2), np.int64), ends)


@helper
def _scan(
    planes: Planes, stripes: Ints, query: Ints, edits: int, bits: int, state: Ints, origins: Ints, ends: Ints
) -> int:
    """Two steps are taken at once, so that the state is read and written half as often."""
    (marked, codes), rows, count = planes, len(query), 0
    tiles, steps, counter, signs = marked.shape[1], marked.shape[2], 2 * rows, 2 * rows + bits
    epsilon = codes[EPSILON, 0] * tiles * steps
    for row in range(rows):
        origins[row, 0], origins[row, 1] = codes[query[row], 0] * tiles * steps, codes[query[row], 1] * tiles * steps
    for tile in range(tiles):
        wanted = load(stripes, tile)
        for vector in range(signs):
            is_set = vector >= counter and -(edits + 1) >> (vector - counter) & 1
            store(state, vector, ~no_lanes() if is_set else no_lanes())
        for place in range(tile * steps, (tile + 1) * steps if any_lane(wanted) else 0, 2):
            skippable, next_skippable = load(marked, epsilon + place), load(marked, epsilon + place + 1)
            # The change from the previous column, in the row above.
            not_gained = next_not_gained = ~no_lanes()
            lost = next_lost = no_lanes()
            for row in range(rows):
                one, other = origins[row, 0] + place, origins[row, 1] + place
                rises, falls = load(state, 2 * row), load(state, 2 * row + 1)
                equal = load(marked, one) & load(marked, other)
                rises, falls, not_gained, lost = _cell(equal, skippable, rises, falls, not_gained, lost)
                equal = load(marked, one + 1) & load(marked, other + 1)
                rises, falls, next_not_gained, next_lost = _cell(
                    equal, next_skippable, rises, falls, next_not_gained, next_lost
                )
                store(state, 2 * row, rises)
                store(state, 2 * row + 1, falls)
            carry, next_carry = ~not_gained | lost, ~next_not_gained | next_lost
            sign = next_sign = no_lanes()
            for bit in range(counter, signs):
                old = load(state, bit)
                sign, carry = old ^ carry, carry & (old ^ lost)
                next_sign, next_carry = sign ^ next_carry, next_carry & (sign ^ next_lost)
                store(state, bit, next_sign)
            if any_lane((sign | next_sign) & wanted) and place - tile * steps >= OVERLAP:
                store(state, signs, sign & wanted)
                store(state, signs + 1, next_sign & wanted)
                count = _note_ends(
                    state[signs * WORDS :], tile, place - tile * steps - OVERLAP, steps - OVERLAP, ends, count
                )
    return count


@helper
def _cell(
    equal: Vector, skippable: Vector, rises: Vector, falls: Vector, not_gained: Vector, lost: Vector
) -> tuple[Vector, Vector, Vector, Vector]:
    """The last four, a column on and a row down."""
    free, undercut = equal | falls, skippable & falls
    return (
        (lost & ~undercut) | (not_gained & ~(free | (skippable & ~rises))),
        (free & ~not_gained) | (undercut & ~lost),
        skippable | ((equal | lost | rises) & ~falls),
        rises & (equal | lost),
    )


@helper
def _note_ends(signs: Ints, tile: int, step: int, length: int, ends: Ints, count: int) -> int:
    for word in range(2 * WORDS):
        marks = signs[word]
        while marks:
            if count < len(ends):
                ends[count] = (tile * LANES + 64 * (word % WORDS) + lowest_bit(marks)) * length + step + word // WORDS
            count += 1
            marks &= marks - np.uint64(1)
    return count
