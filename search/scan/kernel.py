"""The bit-sliced edit-distance table: 512 stripes of the corpus advance together, one per bit.

Neighbouring cells differ by -1, 0 or 1, even with epsilon arcs, so a column is kept as two bits a row: whether the
distance rises or falls from the row above.
"""

import numpy as np

from saidwhen.indexer.arrays import Ints
from saidwhen.indexer.compiled import kernel
from saidwhen.indexer.model.network import EPSILON
from saidwhen.search.scan.lanes import LANES, WORDS, any_lane, load, lowest_bit, no_lanes, store
from saidwhen.search.scan.planes import OVERLAP, Planes


@kernel
def scan(planes: Planes, stripes: Ints, query: Ints, edits: int, ends: Ints) -> int:
    """Count the bins of these stripes at which a match may end, and put as many as fit in `ends`, in no order.

    No match is missed: a stripe starts from a column of zeros and runs through silences, and shared planes only add
    arcs, all of which can only lower a distance.
    """
    marked, codes = planes
    tiles, steps, rows = marked.shape[1], marked.shape[2], len(query)
    length, epsilon, origins = steps - OVERLAP, codes[EPSILON, 0], np.empty((rows, 2), np.int64)
    for row in range(rows):
        origins[row, 0], origins[row, 1] = codes[query[row], 0] * tiles * steps, codes[query[row], 1] * tiles * steps
    # The last row's distance less (edits + 1), a bit to a vector, so that its sign marks the matches.
    bits = 2
    while 1 << (bits - 1) <= max(edits, rows - edits - 1):
        bits += 1
    # Vectors that straddle cache lines are slow.
    spare = np.zeros((2 * rows + bits + 1) * WORDS, np.uint64)
    state = spare[(-np.int64(spare.ctypes.data) // 8) % WORDS :]
    counter, sign = 2 * rows, 2 * rows + bits - 1
    count = 0
    for tile in range(tiles):
        wanted = load(stripes, tile)
        if not any_lane(wanted):
            continue
        for vector in range(counter + bits):
            is_set = vector >= counter and -(edits + 1) >> (vector - counter) & 1
            store(state, vector, ~no_lanes() if is_set else no_lanes())
        for step in range(steps):
            place = tile * steps + step
            skippable = load(marked, epsilon * tiles * steps + place)
            # The change from the previous column, in the row above.
            not_gained, lost = ~no_lanes(), no_lanes()
            for row in range(rows):
                equal = load(marked, origins[row, 0] + place) & load(marked, origins[row, 1] + place)
                rises, falls = load(state, 2 * row), load(state, 2 * row + 1)
                level, free = equal | lost, equal | falls
                undercut = skippable & falls
                store(state, 2 * row, (lost & ~undercut) | (not_gained & ~(free | (skippable & ~rises))))
                store(state, 2 * row + 1, (free & ~not_gained) | (undercut & ~lost))
                not_gained, lost = skippable | ((level | rises) & ~falls), rises & level
            carry = ~not_gained | lost
            for bit in range(counter, sign + 1):
                old = load(state, bit)
                store(state, bit, old ^ carry)
                carry = carry & (old ^ lost)
            if step >= OVERLAP and any_lane(load(state, sign) & wanted):
                for word in range(WORDS):
                    marks = state[sign * WORDS + word] & stripes[tile, word]
                    while marks:
                        if count < len(ends):
                            ends[count] = (tile * LANES + 64 * word + lowest_bit(marks)) * length + step - OVERLAP
                        count += 1
                        marks &= marks - np.uint64(1)
    return count
