"""Laying networks out as a block."""

from collections.abc import Iterator, Sequence

import numpy as np

from saidwhen.indexer.arrays import Ints, to_offsets
from saidwhen.indexer.languages import get_language
from saidwhen.indexer.model.network import ABSENT, FIRST_SYMBOL, NO_CONFIDENCE, RESERVED_SYMBOLS, Network
from saidwhen.search.blocks.block import CAPITAL, GROUP_START, NOBODY, UNDIVIDED, UNIT_SHIFT, Block, Member
from saidwhen.search.blocks.entries import describe_entries
from saidwhen.search.blocks.frames import lay_out_frames
from saidwhen.search.blocks.phonemic import to_phonemes
from saidwhen.search.scan.matches import BREAK
from saidwhen.search.scan.planes import to_planes

UNRATED_RIVAL_PERCENT = 25
UNDIVIDED_PHONEMES = 12


def to_blocks(recordings: Sequence[tuple[str, Network]]) -> list[Block]:
    """One for each language."""
    languages = sorted({network.language for _, network in recordings})
    return [to_block([it for it in recordings if it[1].language == language]) for language in languages]


def to_block(recordings: Sequence[tuple[str, Network]]) -> Block:
    """`recordings` pairs each network with its recording's id. All are in one language."""
    phonemic = [to_phonemes(network) for _, network in recordings]
    networks = [network for network, _ in phonemic]
    symbols = [*RESERVED_SYMBOLS, *sorted({name for network in networks for name in network.symbols[FIRST_SYMBOL:]})]
    members = [
        Member(name, it.channel, it.timed, _recognizers(it), _speakers(it), it.is_foreign) for name, it in recordings
    ]
    bin_offsets = to_offsets([network.bins for network in networks])
    arrays = {
        **_arcs(networks, symbols, bin_offsets),
        "flags": np.concatenate([_flags(network, groups) for network, groups in phonemic]),
        "starts": np.concatenate([network.starts.astype(np.int32) for network in networks]),
        "lengths": np.concatenate([_clipped(network.ends - network.starts, np.uint16) for network in networks]),
        **_words(networks, bin_offsets),
        **_turns(networks, bin_offsets),
        **_timings(networks, bin_offsets),
        **lay_out_frames(networks, bin_offsets),
    }
    # Numba compiles for read-only arrays apart, and a mapped file's arrays are read-only.
    for array in arrays.values():
        array.setflags(write=False)
    return Block(networks[0].language, symbols, members, arrays)


def _voters(network: Network) -> int:
    return max(1, sum(source.is_best_path for source in network.sources))


def _recognizers(network: Network) -> list[str]:
    return [source.recognizer for source in network.sources[: _voters(network)]]


def _speakers(network: Network) -> list[str]:
    return sorted(set(network.turns.labels) - {""})


def _turns(networks: Sequence[Network], bin_offsets: Ints) -> dict[str, Ints]:
    """Each network's first turn begins with it."""
    bins, speakers = [], []
    for network, origin in zip(networks, bin_offsets.tolist(), strict=False):
        numbers = {label: number for number, label in enumerate(_speakers(network))}
        bins += [origin, *(origin + network.turns.first_bins[1:]).tolist()]
        speakers += [numbers.get(label, NOBODY) for label in network.turns.labels or [""]]
    return {"turn_bins": np.array(bins, np.int32), "turn_speakers": np.array(speakers, np.int32)}


def _timings(networks: Sequence[Network], bin_offsets: Ints) -> dict[str, Ints]:
    firsts = [it.timing.first_bins + origin for it, origin in zip(networks, bin_offsets.tolist(), strict=False)]
    timings = np.concatenate([it.timing.timings for it in networks])
    return {"timing_bins": np.concatenate(firsts).astype(np.int32), "timings": timings.astype(np.uint8)}


def _clipped(values: Ints, kind: type[np.unsignedinteger]) -> Ints:
    return np.clip(values, 0, np.iinfo(kind).max).astype(kind)


def _arcs(networks: Sequence[Network], symbols: Sequence[str], bin_offsets: Ints) -> dict[str, Ints]:
    numbers = {name: number for number, name in enumerate(symbols)}
    kind = np.min_scalar_type(len(symbols))
    grids = [np.array([numbers[name] for name in network.symbols], kind)[network.cells] for network in networks]
    return {
        "planes": to_planes(len(symbols), grids),
        "cells": np.concatenate([grid.ravel() for grid in grids]),
        "bin_offsets": bin_offsets,
        "cell_offsets": to_offsets([grid.size for grid in grids]),
        "sources": np.array([grid.shape[1] for grid in grids], np.int64),
    }


def _flags(network: Network, groups: Ints) -> Ints:
    flags = network.bin_units().astype(np.uint8) << UNIT_SHIFT
    flags[network.after_silence()] |= BREAK
    flags[groups[:-1]] |= GROUP_START
    return flags


def _words(networks: Sequence[Network], bin_offsets: Ints) -> dict[str, np.ndarray]:
    pairs = [list(zip(network.words.spellings, network.words.texts, strict=True)) for network in networks]
    numbers = {pair: number for number, pair in enumerate(sorted(set().union(*pairs)))}
    renumbered = [np.array([numbers[pair] for pair in own], np.int32) for own in pairs]
    words = [network.words for network in networks]
    entries = np.concatenate([new[own.entries] for new, own in zip(renumbered, words, strict=True)])
    firsts = [(own.first_bins + origin).astype(np.int32) for own, origin in zip(words, bin_offsets, strict=False)]
    language = get_language(networks[0].language)
    described = describe_entries(list(numbers), language)
    for new, network in zip(renumbered, networks, strict=True):
        described["traits"][new[_undivided(network, bool(language.word_separator))]] |= UNDIVIDED
    word_offsets = to_offsets(np.concatenate([np.diff(own.offsets) for own in words]))
    capitals = to_offsets(described["traits"][entries] & CAPITAL)[word_offsets]
    return described | {
        "path_offsets": to_offsets([len(own.offsets) - 1 for own in words]),
        "voters": np.array([_voters(network) for network in networks]),
        "word_offsets": word_offsets,
        "firsts": np.concatenate(firsts),
        "spans": np.concatenate([_clipped(own.last_bins - own.first_bins, np.uint16) for own in words]),
        "confidences": np.concatenate([_confidences(network) for network in networks]),
        "entries": entries,
        "oov_scores": np.concatenate(
            [np.pad(it.oov_scores, (0, len(it.entries) - len(it.oov_scores))) for it in words]
        ),
        "uses": _grouped(entries),
        "use_offsets": to_offsets(np.bincount(entries, minlength=len(numbers))),
        "usual_confidences": np.array([mean for network in networks for mean in _usual_confidences(network)]),
        "unrest": np.array([_unrest(network) for network in networks]),
        "usual_capitals": np.diff(capitals) / np.maximum(1, np.diff(word_offsets)),
    }


def _undivided(network: Network, is_spaced: bool) -> list[int]:
    """The entries of the pivot's tokens that are too long to be one word, and are not spelled as one."""
    words, own = network.words, network.words.of(0)
    before = to_offsets((network.cells[:, 0] >= FIRST_SYMBOL).view(np.uint8))
    long = words.entries[own][before[words.last_bins[own] + 1] - before[words.first_bins[own]] >= UNDIVIDED_PHONEMES]
    return [entry for entry in set(long.tolist()) if not (is_spaced and words.spellings[entry].isalpha())]


def _grouped(values: Ints) -> Ints:
    """A stable argsort. Sorting packed pairs is several times as fast."""
    pairs = np.sort(values.astype(np.int64) << 32 | np.arange(len(values)))
    return pairs.astype(np.int32)


def _confidences(network: Network) -> Ints:
    """A lower rank's confidences say nothing of its chances against the best path, and a rival may have none."""
    confidences = network.words.confidences.copy()
    for row, source in enumerate(network.sources[_voters(network) :], _voters(network)):
        own = confidences[network.words.of(row)]
        own[(own == NO_CONFIDENCE) | (source.rank > 1)] = UNRATED_RIVAL_PERCENT
    return confidences


def _usual_confidences(network: Network) -> Iterator[float]:
    for source in range(len(network.sources)):
        confidences = network.words.confidences[network.words.of(source)]
        known = confidences[confidences != NO_CONFIDENCE]
        yield float(known.mean()) if len(known) else -1.0


def _unrest(network: Network) -> float:
    pivot, others = network.cells[:, :1], network.cells[:, 1 : _voters(network)]
    compared = (pivot != ABSENT) & (others != ABSENT)
    return float((others != pivot)[compared].mean()) if compared.any() else 0.0
