"""The bit-sliced edit-distance table: 512 stripes of the corpus advance together, one per bit.

Neighbouring cells differ by -1, 0 or 1, even with epsilon arcs, so a column is kept as two bits a row: whether the
distance rises or falls from the row above.
"""

import numpy as np

from saidwhen.indexer.arrays import Ints
from saidwhen.indexer.compiled import kernel
from saidwhen.search.scan.lanes import WORDS, any_lane, load, lowest_bit, no_lanes, store
from saidwhen.search.scan.planes import OVERLAP


@kernel
def scan(planes: Ints, epsilon: int, query: Ints, edits: int, ends: Ints) -> int:
    """Count the bins at which a match may end, and put as many of them as fit in `ends`, in no order.

    `epsilon` and `query` are plane numbers. No match is missed: a stripe starts from a column of zeros and runs
    through silences, and both can only lower a distance.
    """
    steps, rows = planes.shape[1], len(query)
    length = steps - OVERLAP
    origins = query.astype(np.int64) * steps
    # The last row's distance less (edits + 1), a bit to a vector, so that its sign marks the matches.
    bits = 2
    while 1 << (bits - 1) <= max(edits, rows - edits - 1):
        bits += 1
    # Vectors that straddle cache lines are slow.
    spare = np.zeros((2 * rows + bits + 1) * WORDS, np.uint64)
    state = spare[(-np.int64(spare.ctypes.data) // 8) % WORDS :]
    counter, sign = 2 * rows, 2 * rows + bits - 1
    for bit in range(bits):
        if -(edits + 1) >> bit & 1:
            store(state, counter + bit, ~no_lanes())

    count = 0
    for step in range(steps):
        skippable = load(planes, epsilon * steps + step)
        # The change from the previous column, in the row above.
        not_gained, lost = ~no_lanes(), no_lanes()
        for row in range(rows):
            equal = load(planes, origins[row] + step)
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
        if step >= OVERLAP and any_lane(load(state, sign)):
            for word in range(WORDS):
                marks = state[sign * WORDS + word]
                while marks:
                    if count < len(ends):
                        ends[count] = (64 * word + lowest_bit(marks)) * length + step - OVERLAP
                    count += 1
                    marks &= marks - np.uint64(1)
    return count
