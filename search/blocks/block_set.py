"""An archive's blocks laid end to end, so that a set of networks is one mask and a place is one bin."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cached_property
from itertools import compress, pairwise
from typing import Any, TypeVar

import numpy as np

from saidwhen.indexer.arrays import Bools, Ints, to_offsets
from saidwhen.indexer.errors import NotFoundError, quoted
from saidwhen.indexer.model.network import TICKS_PER_SECOND
from saidwhen.indexer.model.transcript import Seconds
from saidwhen.indexer.parallel import Map
from saidwhen.search.blocks.block import NOBODY, Block, Scope
from saidwhen.search.blocks.context import next_words

Spans = TypeVar("Spans", bound=Any)
"""A named tuple of arrays, among which are the bins `firsts` and `lasts`."""


class BlockSet:
    """Networks and bins are numbered throughout, language after language."""

    def __init__(self, scopes: Sequence[Scope]) -> None:
        scopes = sorted(scopes, key=lambda scope: scope.block.language)
        self.blocks = [scope.block for scope in scopes]
        self.members = [member for block in self.blocks for member in block.members]
        self.wanted = np.concatenate([np.empty(0, np.bool_), *(scope.wanted for scope in scopes)])
        self.sizes = np.concatenate([np.empty(0, np.int64), *(it.sizes for it in self.blocks)])
        """Each network's bins."""
        self._bin_offsets = to_offsets(self.sizes)
        self._first_networks = to_offsets([len(block.members) for block in self.blocks])
        self._first_bins = self._bin_offsets[self._first_networks]
        self._origins = dict(zip(self.blocks, self._first_bins.tolist(), strict=False))

    @cached_property
    def ranks(self) -> Ints:
        """Each network's place in the order of recordings and channels."""
        return np.argsort(sorted(range(len(self.members)), key=lambda network: self.members[network][:2]))

    @cached_property
    def recording_ids(self) -> list[str]:
        """Sorted, and without those that have left their blocks."""
        return sorted({member.recording for member in compress(self.members, self.wanted.tolist())})

    @cached_property
    def recordings(self) -> Ints:
        """For each network, its recording's position among the ids. One past the last if that has left."""
        numbers = self.recording_numbers
        return np.array([numbers.get(member.recording, len(numbers)) for member in self.members], np.int64)

    @cached_property
    def recording_numbers(self) -> dict[str, int]:
        return {id: number for number, id in enumerate(self.recording_ids)}

    @cached_property
    def _first_speakers(self) -> Ints:
        """Speakers are numbered throughout too."""
        return to_offsets([len(member.speakers) for member in self.members])

    @cached_property
    def _channels(self) -> dict[tuple[str, str], list[tuple[Block, int]]]:
        channels = defaultdict(list)
        for block, wanted in self.scopes_of(self.wanted):
            for network in np.flatnonzero(wanted).tolist():
                channels[block.members[network][:2]].append((block, network))
        return dict(channels)

    def select(self, languages: Collection[str]) -> Bools:
        chosen = np.array([block.language in languages for block in self.blocks], np.bool_)
        return self.wanted if chosen.all() else self.wanted & chosen.repeat(np.diff(self._first_networks))

    def networks_in(self, recordings: Collection[str]) -> Bools:
        numbers = self.recording_numbers
        return np.isin(self.recordings, [numbers[id] for id in recordings if id in numbers])

    def networks_with(self, speakers: Bools) -> Bools:
        """And the other channels of their recordings, where an operator's other side may be."""
        has_one = np.diff(to_offsets(speakers.view(np.uint8))[self._first_speakers]) > 0
        return np.isin(self.recordings, self.recordings[has_one & self.wanted])

    def bins_in(self, networks: Bools) -> int:
        return int(self.sizes @ networks)

    def networks_of(self, bins: Ints) -> Ints:
        return self._bin_offsets.searchsorted(bins, "right") - 1

    def recordings_of(self, bins: Ints) -> Ints:
        return self.recordings[self.networks_of(bins)]

    def speakers_at(self, firsts: Ints, lasts: Ints) -> Ints:
        """Each span's speaker, or NOBODY."""
        speakers = self._first_speakers[self.networks_of(firsts)]
        for block, origin, here in self.by_block(firsts):
            own = block.speakers_at(firsts[here] - origin, lasts[here] - origin)
            speakers[here] = np.where(own == NOBODY, NOBODY, speakers[here] + own)
        return speakers

    def next_words(self, bins: Ints) -> Ints:
        """After each bin, the last bin of the pivot's next word."""
        found = np.empty_like(bins)
        for block, origin, here in self.by_block(bins):
            found[here] = origin + next_words(block, bins[here] - origin)
        return found

    def last_bins(self, networks: Ints) -> Ints:
        return self._bin_offsets[networks + 1] - 1

    def locate(self, recording: str, channel: str, start: Seconds) -> tuple[Block, int]:
        """A channel's block, and its network there. With foreign speech it has several: that with a bin nearest."""

        def distance(found: tuple[Block, int]) -> float:
            block, network = found
            return float(np.abs(block.whole([network]).times.starts - start * TICKS_PER_SECOND).min())

        if (recording, channel) not in self._channels:
            raise NotFoundError(f"There is no channel {quoted(channel)} in a recording {quoted(recording)}.")
        networks = self._channels[recording, channel]
        return min(networks, key=distance) if len(networks) > 1 else networks[0]

    def spans_at(self, recording: str, channel: str, start: Seconds, end: Seconds) -> Iterator[tuple[int, int]]:
        """The first and last bin that begin between the times, in each of a channel's networks that has some."""
        for block, network in self._channels.get((recording, channel), ()):
            low, starts = block.bin_offsets[network], block.whole([network]).times.starts / TICKS_PER_SECOND
            if len(inside := np.flatnonzero((starts >= start) & (starts < end)) + low + self._origins[block]):
                yield int(inside[0]), int(inside[-1])

    def scopes_of(self, networks: Bools) -> list[Scope]:
        parts = (networks[start:stop] for start, stop in pairwise(self._first_networks.tolist()))
        return [Scope(block, part) for block, part in zip(self.blocks, parts, strict=True) if part.any()]

    def gather(self, find: Callable[[Scope], Spans], networks: Bools, map_blocks: Map) -> Spans:
        """What `find` gives for each block that has some of the networks, joined. There must be at least one."""
        scopes, origins = self.scopes_of(networks), self._origins
        parts = [
            part._replace(firsts=part.firsts + origins[scope.block], lasts=part.lasts + origins[scope.block])
            for scope, part in zip(scopes, map_blocks(find, scopes), strict=True)
        ]
        return parts[0] if len(parts) == 1 else parts[0]._make(map(np.concatenate, zip(*parts, strict=True)))

    def by_block(self, bins: Ints) -> Iterator[tuple[Block, int, Ints]]:
        """Each block that has some of the bins, the number of its first bin, and their positions among `bins`."""
        homes = self._first_bins.searchsorted(bins, "right") - 1
        for home in np.bincount(homes).nonzero()[0].tolist():
            yield self.blocks[home], self._origins[self.blocks[home]], (homes == home).nonzero()[0]

    def ticks(self, firsts: Ints, lasts: Ints) -> Ints:
        """Spans' starts and ends."""
        ticks = np.empty((2, len(firsts)), np.int64)
        for block, origin, here in self.by_block(firsts):
            ticks[:, here] = block.ticks(firsts[here] - origin, lasts[here] - origin)
        return ticks
