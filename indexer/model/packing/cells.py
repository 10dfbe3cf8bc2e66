"""A network's cells, with little stored of what can be foreseen.

Most sources repeat the pivot, and the pivot spells a word as it did before. The symbols that are left are
spelled out in phonemes, since a table of syllables would cost more than it saves.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from saidwhen.indexer.arrays import Bools, Ints, Numbering, gather, to_offsets, to_ragged
from saidwhen.indexer.model.network import FIRST_SYMBOL, RESERVED_SYMBOLS, Network, Words

# A cell's code is a reserved symbol or one of these. Three codes share a byte.
OWN, AS_PIVOT, AS_NEIGHBOUR = range(FIRST_SYMBOL, FIRST_SYMBOL + 3)
CODES = AS_NEIGHBOUR + 1
TRIPLES = np.array(np.unravel_index(np.arange(CODES**3), (CODES,) * 3), np.uint8).T


def pack_cells(network: Network) -> tuple[dict[str, Any], dict[str, Ints | Bools]]:
    cells = network.cells
    bins, sources = cells.shape
    codes = np.zeros((bins, sources + -sources % 3), np.uint8)
    codes[:, :sources] = np.minimum(cells, OWN)
    codes[:, 1:sources][(cells[:, 1:] == cells[:, :-1]) & (cells[:, 1:] >= FIRST_SYMBOL)] = AS_NEIGHBOUR
    codes[:, 1:sources][(cells[:, 1:] == cells[:, :1]) & (cells[:, 1:] >= FIRST_SYMBOL)] = AS_PIVOT
    units = network.bin_units()
    order, is_first = _by_word(codes[:, 0] == OWN, units, network.words)
    pivot = cells[order, 0]
    surprises = ~is_first & (pivot != np.roll(pivot, 1))
    own = np.append(pivot[is_first | surprises], cells[:, 1:][codes[:, 1:sources] == OWN])
    numbers = Numbering[str]()
    phonemes, offsets = gather(*to_ragged([[numbers[it] for it in name.split("_")] for name in network.symbols]), own)
    triples = (codes[:, 0::3] * CODES + codes[:, 1::3]) * CODES + codes[:, 2::3]
    lengths = np.diff(offsets)[_is_coarse(order[is_first | surprises], codes[:, :sources], units)]
    arrays = {"codes": triples.T.ravel(), "surprises": surprises, "phonemes": phonemes, "lengths": lengths}
    return {"inventory": list(numbers)}, arrays


def unpack_cells(packed: Mapping[str, Any], units: Ints, words: Words) -> tuple[tuple[str, ...], Ints]:
    """The symbols and the cells. `units` is given for each bin."""
    triples = packed["codes"].reshape(-1, len(units)).T
    codes = TRIPLES.take(triples, axis=0).reshape(len(units), -1)[:, : len(words.offsets) - 1]
    order, is_first = _by_word(codes[:, 0] == OWN, units, words)
    is_spelled = is_first | (packed["surprises"] > 0)
    is_coarse, places = _is_coarse(order[is_spelled], codes, units), np.cumsum(is_spelled)
    lengths = np.ones(len(is_coarse), np.int64)
    lengths[is_coarse] = packed["lengths"]
    symbols, own = _to_symbols(packed["inventory"], packed["phonemes"], lengths)
    cells = codes.astype(np.int32)
    cells[order, 0] = own[places - 1]
    cells[:, 1:][codes[:, 1:] == OWN] = own[places.max(initial=0) :]
    for source in range(1, cells.shape[1]):
        np.copyto(cells[:, source], cells[:, 0], where=codes[:, source] == AS_PIVOT)
        np.copyto(cells[:, source], cells[:, source - 1], where=codes[:, source] == AS_NEIGHBOUR)
    return symbols, cells


def _is_coarse(pivot_bins: Ints, codes: Ints, units: Ints) -> Bools:
    """Which of the spelled symbols are syllables or words. Only their lengths are stored."""
    return units[np.append(pivot_bins, np.nonzero(codes[:, 1:] == OWN)[0])] > 0


def _by_word(sounding: Bools, units: Ints, words: Words) -> tuple[Ints, Bools]:
    """The pivot's bins in the order of word, unit and place in the word, and which of them differ from the last."""
    bins, firsts = np.flatnonzero(sounding), words.first_bins[words.of(0)]
    starts = to_offsets(sounding.view(np.uint8))[firsts]
    owners = np.repeat(np.arange(len(firsts)), np.diff(starts[1:], prepend=0, append=len(bins)))
    places = np.clip(np.arange(len(bins)) - starts[owners], 0, 63)
    keys = (words.entries[owners].astype(np.int64) << 2 | units[bins]) << 6 | places
    # Sorting packed pairs is several times as fast as a stable argsort.
    pairs = np.sort(keys << 32 | bins)
    return pairs & 0xFFFFFFFF, np.diff(pairs >> 32, prepend=-1) != 0


def _to_symbols(inventory: list[str], phonemes: Ints, lengths: Ints) -> tuple[tuple[str, ...], Ints]:
    """The distinct symbols in the order of their names, and each spelled symbol's place among them."""
    offsets = to_offsets(lengths)
    numbers = phonemes[offsets[:-1]]
    # A character for each phoneme, so that a slice of one string is a symbol.
    letters = phonemes.astype("<u4").tobytes().decode("utf-32-le")
    longer = np.flatnonzero(lengths > 1)
    spellings = Numbering((chr(number), number) for number in range(len(inventory)))
    bounds = zip(offsets[longer].tolist(), offsets[longer + 1].tolist(), strict=True)
    numbers[longer] = [spellings[letters[start:stop]] for start, stop in bounds]
    joined = [f"{name}_" for name in inventory]
    names = [spelling.translate(joined)[:-1] for spelling in spellings]
    order = sorted(np.flatnonzero(np.bincount(numbers)).tolist(), key=names.__getitem__)
    places = np.zeros(len(names), np.int32)
    places[order] = np.arange(len(order)) + FIRST_SYMBOL
    return (*RESERVED_SYMBOLS, *(names[number] for number in order)), places[numbers]
