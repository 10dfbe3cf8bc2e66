"""A recording as strings of phonemes."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from hashlib import blake2b
from typing import NamedTuple

import numpy as np

from saidwhen.indexer.arrays import Bools, Ints
from saidwhen.indexer.compiled import kernel
from saidwhen.indexer.model.network import EPSILON, FIRST_SYMBOL
from saidwhen.search.blocks import Block, Scope
from saidwhen.search.blocks.block import Unpacked
from saidwhen.search.scan.matches import BREAK


class PhonemeString(NamedTuple):
    """One string of phonemes through a recording, channel after channel."""

    codes: Ints
    """See `phoneme_code`."""
    breaks: Bools
    """The phonemes after a long silence or at the start of a channel, which no sequence reaches from before."""
    bins: Ints
    """Where each phoneme is in the block."""

    @classmethod
    def joined(cls, paths: Sequence["PhonemeString"]) -> "PhonemeString":
        return cls(*(np.concatenate(field) for field in zip(*paths, strict=True)))


@lru_cache(maxsize=10_000)
def phoneme_code(language: str, phoneme: str) -> int:
    """64 bits that are the same in every block and release, and differ between languages. Stored models rely on it."""
    return int.from_bytes(blake2b(f"{language} {phoneme}".encode(), digest_size=8).digest(), "little")


@dataclass(frozen=True, eq=False)
class Speech:
    """A view of a recording's networks in a block. It holds no phonemes of its own."""

    recording: str
    block: Block
    networks: Sequence[int]

    @property
    def language(self) -> str:
        return self.block.language

    @property
    def bins(self) -> int:
        return int(self.block.sizes[list(self.networks)].sum())

    def best_path(self) -> PhonemeString:
        """What most recognizers heard in each bin."""
        networks = (self.block.whole([network]) for network in self.networks)
        return PhonemeString.joined([self.path(it, self.consensus(it)) for it in networks])

    def consensus(self, network: Unpacked) -> Ints:
        return _consensus(network.track.grid(0), int(self.block.chunks.voters[network.runs.networks[0]]))

    def path(self, network: Unpacked, cells: Ints) -> PhonemeString:
        """The path that takes one of `cells` in each of the network's bins."""
        origin, spoken = network.runs.origins[0], np.flatnonzero(cells >= FIRST_SYMBOL)
        stretches = np.cumsum(network.track.flags & BREAK, dtype=np.int64)
        codes = _codes(self.language, tuple(self.block.symbols))[cells[spoken]]
        return PhonemeString(codes, np.diff(stretches[spoken], prepend=-1) > 0, origin + spoken)

    def spell(self, codes: Iterable[int]) -> list[str]:
        names = {phoneme_code(self.language, name): name for name in self.block.symbols}
        return [names[int(code)] for code in codes]


def speeches_of(scopes: Iterable[Scope]) -> dict[str, Speech]:
    """Every recording in the scopes, in the order of their ids."""
    speeches: dict[str, Speech] = {}
    for block, wanted in scopes:
        networks = defaultdict(list)
        for network in np.flatnonzero(wanted).tolist():
            if not (member := block.members[network]).is_foreign:
                networks[member.recording].append(network)
        speeches |= {recording: Speech(recording, block, own) for recording, own in networks.items()}
    return dict(sorted(speeches.items()))


@lru_cache(maxsize=256)
def _codes(language: str, symbols: tuple[str, ...]) -> Ints:
    return np.array([phoneme_code(language, name) for name in symbols], np.uint64)


@kernel
def _consensus(cells: Ints, voters: int) -> Ints:
    """The earlier source wins a tie. One that is absent, or whose arc was dropped, has no vote."""
    chosen = np.full(len(cells), EPSILON, cells.dtype)
    for place in range(len(cells)):
        most = 0
        for source in range(voters):
            if cells[place, source] >= EPSILON:
                votes = 0
                for other in range(source, voters):
                    votes += cells[place, other] == cells[place, source]
                if votes > most:
                    most, chosen[place] = votes, cells[place, source]
    return chosen
