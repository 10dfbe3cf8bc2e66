"""Whole numbers in as few bytes as they need. The first byte's trailing zeros count the rest.

Bytes are read and written eight at a time, so a stream needs PADDING after its end.
"""

import numpy as np

from saidwhen.indexer.arrays import Ints
from saidwhen.indexer.compiled import helper
from saidwhen.search.scan.lanes import load_word, lowest_bit, store_word

PADDING = 16
MOST_BYTES = 8


@helper
def read(stream: Ints, at: int) -> tuple[int, int]:
    """A number, and where the next begins."""
    word = load_word(stream, at)
    size = lowest_bit(word) + 1
    return int(np.int64(word << np.uint64(64 - 8 * size) >> np.uint64(64 - 7 * size))), at + size


@helper
def write(stream: Ints, at: int, value: int) -> int:
    size = 1
    while value >> 7 * size:
        size += 1
    store_word(stream, at, np.uint64((value << 1 | 1) << size - 1))
    return at + size


@helper
def to_unsigned(value: int) -> int:
    """0, -1, 1, -2 and so on become 0, 1, 2, 3."""
    return value << 1 ^ value >> 63


@helper
def to_signed(value: int) -> int:
    return value >> 1 ^ -(value & 1)


@helper
def mixed(key: int, value: int | np.integer) -> int:
    """A hash of 64 bits, taken one number further."""
    key = (key ^ int(np.int64(value)) + 1) * 0x2545F4914F6CDD1D
    return key ^ key >> 32 & 0xFFFFFFFF


def empty_stream(numbers: int) -> Ints:
    """Only the pages that are written to take memory."""
    return np.zeros(numbers * MOST_BYTES + PADDING, np.uint8)
