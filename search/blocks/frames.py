"""A block's posteriors: frames of letters, each placed at a bin, with bit planes for the scan."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from saidwhen.indexer.arrays import Ints, owners, to_offsets
from saidwhen.indexer.languages import fold
from saidwhen.indexer.model.network import EPSILON, Network
from saidwhen.indexer.model.posteriors import SPACE, Posteriors
from saidwhen.search.scan.planes import Planes, empty_planes, mark_bins, own_codes

# The first symbols. The plane of NO_LETTER marks the frames that a match may pass over.
WORD_GAP, UNHEARD_LETTER, NO_LETTER, FIRST_LETTER = 0, 1, EPSILON, EPSILON + 1
MOST_LETTERS = 250
# In nats. The scan looks at no symbol that trails by more.
FAINTEST_LETTER, FAINTEST_SKIP = 4, 3


class Frames(NamedTuple):
    """A frame with no symbols stands for a token whose posteriors were not kept, or lies between two networks."""

    frame_places: Ints
    """Twice its bin, so that one can lie between two."""
    frame_offsets: Ints
    """Where each frame's symbols begin."""
    frame_symbols: Ints
    frame_costs: Ints
    alphabet: Ints
    """The code points of the symbols from FIRST_LETTER on, sorted."""
    letter_planes: Ints

    @property
    def planes(self) -> Planes:
        return Planes(self.letter_planes, own_codes(len(self.letter_planes))).frozen()


def lay_out_frames(phonemic: Sequence[tuple[Network, Ints]], bin_offsets: Ints) -> dict[str, np.ndarray]:
    """Of networks as `to_phonemes` gives them. No arrays at all for a block without posteriors."""
    parts = [
        (*_placed(_bin_starts(network, groups), own, origin), own.symbols, own.costs)
        for (network, groups), origin in zip(phonemic, bin_offsets.tolist(), strict=False)
        if (own := network.posteriors) and len(own.symbols)
    ]
    if not parts:
        return {}
    places, sizes, points, costs = map(np.concatenate, zip(*parts, strict=True))
    alphabet, symbols = _numbered(points)
    offsets = to_offsets(sizes)
    planes = _planes(FIRST_LETTER + len(alphabet), offsets, symbols, costs)
    return Frames(
        places.astype(np.int32), offsets.astype(np.int32), symbols, costs.astype(np.uint8), alphabet, planes
    )._asdict()


def _bin_starts(network: Network, groups: Ints) -> Ints:
    own = owners(groups)
    lengths, slots = (network.ends - network.starts)[own], np.arange(len(own)) - groups[own]
    return network.starts[own] + lengths * slots // np.diff(groups)[own]


def _placed(starts: Ints, posteriors: Posteriors, origin: int) -> tuple[Ints, Ints]:
    """Each frame's place and its number of symbols. A token's frames are spread evenly over its time."""
    counts = np.maximum(posteriors.frames, 1)
    offsets = to_offsets(counts)
    tokens = owners(offsets)
    shares = (np.arange(len(tokens)) - offsets[tokens] + 0.5) / counts[tokens]
    ticks = posteriors.starts[tokens] + shares * (posteriors.ends - posteriors.starts)[tokens]
    bins = np.maximum.accumulate(np.maximum.accumulate(starts).searchsorted(ticks, "right") - 1).clip(min=0)
    sizes = np.zeros(len(tokens), np.int64)
    sizes[posteriors.frames[tokens] > 0] = posteriors.rivals + 1
    return 2 * origin + np.append(2 * bins, 2 * len(starts) - 1), np.append(sizes, 0)


def _numbered(points: Ints) -> tuple[Ints, Ints]:
    """Letters are folded as spellings are. Past the commonest, they count as no letter."""
    distinct, places, counts = np.unique(points, return_inverse=True, return_counts=True)
    letters = [fold(chr(point))[:1] for point in distinct.tolist()]
    alphabet = sorted({letters[at] for at in np.argsort(-counts, kind="stable")[:MOST_LETTERS]} - {""})
    numbers = {letter: number for number, letter in enumerate(alphabet, FIRST_LETTER)}
    symbols = np.array([numbers.get(letter, NO_LETTER) for letter in letters], np.uint8)
    symbols[distinct == ord(SPACE)] = WORD_GAP
    return np.array(list(map(ord, alphabet)), np.int64), symbols[places]


def _planes(count: int, offsets: Ints, symbols: Ints, costs: Ints) -> Ints:
    frames, planes = owners(offsets), empty_planes(own_codes(count), len(offsets) - 1).bits
    best_before = symbols[offsets[np.maximum(frames - 1, 0)]]
    is_skip = ((symbols < FIRST_LETTER) | (symbols == best_before)) & (costs <= FAINTEST_SKIP)
    mark_bins(planes, NO_LETTER, frames[is_skip])
    is_gap = (symbols == WORD_GAP) & (costs <= FAINTEST_SKIP)
    mark_bins(planes, WORD_GAP, np.append(frames[is_gap], np.flatnonzero(np.diff(offsets) == 0)))
    for letter in range(FIRST_LETTER, count):
        mark_bins(planes, letter, frames[(symbols == letter) & (costs <= FAINTEST_LETTER)])
    return planes
