"""The scan of a block. Only the chunks in which a match may end are unpacked."""

import numpy as np

from saidwhen.indexer.arrays import Bools, Ints
from saidwhen.indexer.compiled import count_up_to, kernel
from saidwhen.search.blocks.bin_stream import unpack_bins
from saidwhen.search.blocks.block import Scope
from saidwhen.search.blocks.chunks import Chunks, Runs, moved, runs_over
from saidwhen.search.scan.matches import Matches, Track, candidate_ends, verify
from saidwhen.search.scan.planes import stripes_of


def scan_block(scope: Scope, query: Ints, edits: int) -> Ints:
    """The bins at which a match may end."""
    block, wanted = scope
    return candidate_ends(block.planes, stripes_of(block.planes.bits, block.bin_offsets, wanted), query, edits)


def matches_in(scope: Scope, query: Ints, edits: int) -> tuple[Runs, Track, Matches]:
    """The matches are in the bins of the track, which is unpacked from the runs."""
    return verify_ends(scope.block.chunks, scope.wanted, scan_block(scope, query, edits), query, edits, 0)


def in_block(runs: Runs, matches: Matches) -> Matches:
    firsts = moved(matches.firsts, runs.bin_offsets, runs.origins)
    return Matches(firsts, firsts + matches.lasts - matches.firsts, matches.edits)


@kernel
def verify_ends(
    chunks: Chunks, wanted: Bools, ends: Ints, query: Ints, edits: int, margin: int
) -> tuple[Runs, Track, Matches]:
    """The track has so many bins to spare on either side of each match."""
    kept, count, network = np.empty(len(ends), np.int64), 0, 0
    # The last stripes run past the block's end.
    for end in ends[: count_up_to(ends, chunks.first_bins[-1] - 1)]:
        while chunks.first_bins[chunks.chunk_offsets[network + 1]] <= end:
            network += 1
        kept[count] = end
        count += wanted[network]
    runs = runs_over(chunks, kept[:count], kept[:count], len(query) + edits + margin, margin)
    track, _ = unpack_bins(chunks, runs, False)
    return runs, track, verify(track, query, edits, moved(kept[:count], runs.origins, runs.bin_offsets))
