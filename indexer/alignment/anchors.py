"""Anchors: places where two phoneme sequences plainly agree."""

import numpy as np

from saidwhen.indexer.arrays import Ints
from saidwhen.indexer.compiled import kernel

ANCHOR_PHONEMES = 8
# A phrase that is said again and again is paired only with its repeats nearest to the expected place.
MAX_REPEATS = 16


def gram_hashes(symbols: Ints, length: int) -> Ints:
    hashes = np.zeros(max(0, len(symbols) - length + 1), np.uint64)
    for offset in range(length):
        hashes += symbols[offset : offset + len(hashes)].astype(np.uint64)
        hashes *= np.uint64(0x9E3779B97F4A7C15)
    return hashes


def find_anchors(symbols: Ints, backbone: Ints) -> tuple[Ints, Ints]:
    """Rising pairs of positions, one in each sequence, at which the same phonemes begin."""
    wanted, offered = gram_hashes(symbols, ANCHOR_PHONEMES), gram_hashes(backbone, ANCHOR_PHONEMES)
    # The low bits give way to the position, so that one sort groups equal grams in spoken order.
    position_bits = np.uint64(len(backbone).bit_length())
    keys = np.sort(offered >> position_bits << position_bits | np.arange(len(offered), dtype=np.uint64))
    expected = np.arange(len(wanted)) * len(backbone) // max(1, len(symbols))
    targets = wanted >> position_bits << position_bits | expected.astype(np.uint64)
    order = np.argsort(targets)
    nearest = np.empty(len(targets), np.int64)
    nearest[order] = np.searchsorted(keys, targets[order])
    return _longest_chain(keys, targets, nearest, position_bits)


@kernel
def _longest_chain(keys: Ints, targets: Ints, nearest: Ints, position_bits: np.uint64) -> tuple[Ints, Ints]:
    """The longest rising subsequence of all pairs of equal grams, by patience sorting."""
    mask = (np.uint64(1) << position_bits) - np.uint64(1)
    lows, highs = nearest.copy(), nearest.copy()
    room = 0
    for here in range(len(targets)):
        while lows[here] > max(0, nearest[here] - MAX_REPEATS) and keys[lows[here] - 1] ^ targets[here] <= mask:
            lows[here] -= 1
        while highs[here] < min(len(keys), nearest[here] + MAX_REPEATS) and keys[highs[here]] ^ targets[here] <= mask:
            highs[here] += 1
        room += highs[here] - lows[here]

    pairs = np.empty((room, 3), np.int32)  # here, there, and the pair before
    tail_places = np.empty(len(targets), np.int64)
    tail_pairs = np.empty(len(targets), np.int64)
    length = count = 0
    for here in range(len(targets)):
        for key in range(highs[here] - 1, lows[here] - 1, -1):
            there = np.int64(keys[key] & mask)
            low, high = 0, length
            if length and tail_places[length - 1] < there:
                low = length
            while low < high:
                middle = (low + high) // 2
                if tail_places[middle] < there:
                    low = middle + 1
                else:
                    high = middle
            if low < length and tail_places[low] == there:
                continue
            pairs[count, 0], pairs[count, 1], pairs[count, 2] = here, there, tail_pairs[low - 1] if low else -1
            tail_places[low], tail_pairs[low] = there, count
            length = max(length, low + 1)
            count += 1

    heres, theres = np.empty(length, np.int64), np.empty(length, np.int64)
    pair = tail_pairs[length - 1] if length else -1
    for link in range(length - 1, -1, -1):
        heres[link], theres[link] = pairs[pair, 0], pairs[pair, 1]
        pair = pairs[pair, 2]
    return heres, theres
