"""An archive's blocks laid end to end, so that a set of networks is one mask and a place is one bin."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np

from saidwhen.indexer.arrays import Bools, Ints, to_offsets
from saidwhen.indexer.errors import NotFoundError, quoted
from saidwhen.indexer.parallel import Map
from saidwhen.search.blocks.block import Block, Scope
from saidwhen.search.options import Filter

Spans = TypeVar("Spans", bound=Any)
"""A named tuple of arrays, among which are the bins `firsts` and `lasts`."""


class BlockSet:
    """Networks and bins are numbered throughout, language after language."""

    def __init__(self, scopes: Sequence[Scope]) -> None:
        scopes = sorted(scopes, key=lambda scope: scope.block.language)
        self.blocks = [scope.block for scope in scopes]
        self.members = [member for block in self.blocks for member in block.members]
        self.wanted = np.concatenate([np.empty(0, np.bool_), *(scope.wanted for scope in scopes)])
        self.sizes = np.concatenate([np.empty(0, np.int64), *(np.diff(it.track.bin_offsets) for it in self.blocks)])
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
    def recordings(self) -> Ints:
        """For each network, its recording's place in the order of their ids."""
        numbers = {name: number for number, name in enumerate(sorted({it.recording for it in self.members}))}
        return np.array([numbers[member.recording] for member in self.members], np.int64)

    @cached_property
    def _channels(self) -> dict[tuple[str, str], tuple[Block, int]]:
        return {
            block.members[network][:2]: (block, network)
            for block, wanted in self.scopes_of(self.wanted)
            for network in np.flatnonzero(wanted).tolist()
        }

    def select(self, languages: Collection[str], filter: Filter) -> Bools:
        chosen = np.array([block.language in languages for block in self.blocks], np.bool_)
        chosen = self.wanted & chosen.repeat(np.diff(self._first_networks))
        if filter.recordings is not None:
            chosen &= np.array([member.recording in filter.recordings for member in self.members], np.bool_)
        return chosen

    def bins_in(self, networks: Bools) -> int:
        return int(self.sizes @ networks)

    def networks_of(self, bins: Ints) -> Ints:
        return self._bin_offsets.searchsorted(bins, "right") - 1

    def last_bins(self, networks: Ints) -> Ints:
        return self._bin_offsets[networks + 1] - 1

    def locate(self, recording: str, channel: str) -> tuple[Block, int]:
        """A channel's block, and its network there."""
        if (recording, channel) not in self._channels:
            raise NotFoundError(f"There is no channel {quoted(channel)} in a recording {quoted(recording)}.")
        return self._channels[recording, channel]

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
        for home in set(homes.tolist()):
            yield self.blocks[home], int(self._first_bins[home]), np.flatnonzero(homes == home)

    def ticks(self, firsts: Ints, lasts: Ints) -> Ints:
        """Spans' starts and ends."""
        ticks = np.empty((2, len(firsts)), np.int64)
        for block, origin, here in self.by_block(firsts):
            ticks[:, here] = block.ticks(firsts[here] - origin, lasts[here] - origin)
        return ticks
