"""Laying networks out as a block."""

from collections.abc import Iterator, Sequence

import numpy as np

from saidwhen.indexer.arrays import Ints, to_offsets
from saidwhen.indexer.languages import get_language
from saidwhen.indexer.model.network import ABSENT, FIRST_SYMBOL, NO_CONFIDENCE, RESERVED_SYMBOLS, Network
from saidwhen.search.blocks.bin_stream import pack_bins
from saidwhen.search.blocks.block import NOBODY, Block, Member
from saidwhen.search.blocks.chunks import cut
from saidwhen.search.blocks.frames import lay_out_frames
from saidwhen.search.blocks.phonemic import to_phonemes
from saidwhen.search.blocks.postings import pack_postings
from saidwhen.search.blocks.tables import GROUP_START, UNIT_SHIFT, WordTable
from saidwhen.search.blocks.vocabulary import CAPITAL, UNDIVIDED, describe_entries
from saidwhen.search.blocks.word_stream import pack_words
from saidwhen.search.scan.codes import shared_codes
from saidwhen.search.scan.matches import BREAK, Track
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
    grids, flags = _grids(networks, symbols), np.concatenate([_flags(*it) for it in phonemic])
    track = Track(np.concatenate(grids, axis=None), flags, bin_offsets, *_shapes(grids), len(symbols))
    words, vocabulary = _words(networks, bin_offsets)
    arrays = {
        **to_planes(shared_codes(len(symbols), grids), grids)._asdict(),
        **vocabulary,
        **_chunks(track, words, vocabulary["spellings"], networks),
        "unrest": np.array([_unrest(network) for network in networks]),
        "units": np.array([(network.units.min(), network.units.max()) for network in networks], np.uint8),
        **_turns(networks, bin_offsets),
        **_timings(networks, bin_offsets),
        **lay_out_frames(phonemic, bin_offsets),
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


def _grids(networks: Sequence[Network], symbols: Sequence[str]) -> list[Ints]:
    numbers = {name: number for number, name in enumerate(symbols)}
    kind = np.min_scalar_type(len(symbols))
    return [np.array([numbers[name] for name in network.symbols], kind)[network.cells] for network in networks]


def _shapes(grids: Sequence[Ints]) -> tuple[Ints, Ints]:
    return to_offsets([grid.size for grid in grids]), np.array([grid.shape[1] for grid in grids], np.int64)


def _flags(network: Network, groups: Ints) -> Ints:
    flags = network.bin_units().astype(np.uint8) << UNIT_SHIFT
    flags[groups[:-1]] |= (GROUP_START | BREAK * network.after_silence()).astype(np.uint8)
    return flags


def _chunks(track: Track, words: WordTable, spellings: Ints, networks: Sequence[Network]) -> dict[str, np.ndarray]:
    first_bins = cut(words, track.flags, track.bin_offsets)
    chunk_offsets = first_bins.searchsorted(track.bin_offsets)
    starts, ends = (
        np.concatenate([getattr(it, name) for it in networks], dtype=np.int32) for name in ("starts", "ends")
    )
    homes = np.arange(len(first_bins) - 1, dtype=np.int32).repeat(np.diff(first_bins)).take(words.firsts, mode="clip")
    return {
        "first_bins": first_bins,
        "chunk_offsets": chunk_offsets,
        **pack_bins(track, first_bins, starts, ends),
        **pack_words(words, first_bins, chunk_offsets),
        **pack_postings(spellings[words.entries], homes, int(spellings.max(initial=-1)) + 1),
        **{name: getattr(words, name) for name in ("path_offsets", "voters", "usual_confidences", "usual_capitals")},
    }


def _words(networks: Sequence[Network], bin_offsets: Ints) -> tuple[WordTable, dict[str, np.ndarray]]:
    """And the arrays of the vocabulary."""
    pairs = [list(zip(network.words.spellings, network.words.texts, strict=True)) for network in networks]
    numbers = {pair: number for number, pair in enumerate(sorted(set().union(*pairs)))}
    renumbered = [np.array([numbers[pair] for pair in own], np.int32) for own in pairs]
    words = [network.words for network in networks]
    entries = np.concatenate([new[own.entries] for new, own in zip(renumbered, words, strict=True)])
    language = get_language(networks[0].language)
    vocabulary = describe_entries(list(numbers), language)
    for new, network in zip(renumbered, networks, strict=True):
        vocabulary["traits"][new[_undivided(network, bool(language.word_separator))]] |= UNDIVIDED
    word_offsets = to_offsets(np.concatenate([np.diff(own.offsets) for own in words]))
    shares = [(row < voters) / voters for it in networks for voters in [_voters(it)] for row in range(len(it.sources))]
    vocabulary["votes"] = np.bincount(entries, np.repeat(shares, np.diff(word_offsets)), len(numbers)).astype(float)
    capitals = to_offsets(vocabulary["traits"][entries] & CAPITAL)[word_offsets]
    return WordTable(
        path_offsets=to_offsets([len(own.offsets) - 1 for own in words]),
        voters=np.array([_voters(network) for network in networks]),
        word_offsets=word_offsets,
        firsts=np.concatenate(
            [own.first_bins + at for own, at in zip(words, bin_offsets, strict=False)], dtype=np.int32
        ),
        spans=np.concatenate([own.last_bins - own.first_bins for own in words], dtype=np.int32).clip(min=0),
        confidences=np.concatenate([_confidences(network) for network in networks]),
        oov_scores=np.concatenate([np.pad(it.oov_scores, (0, len(it.entries) - len(it.oov_scores))) for it in words]),
        entries=entries,
        usual_confidences=np.array([mean for network in networks for mean in _usual_confidences(network)]),
        usual_capitals=np.diff(capitals) / np.maximum(1, np.diff(word_offsets)),
    ), vocabulary


def _undivided(network: Network, is_spaced: bool) -> list[int]:
    """The entries of the pivot's tokens that are too long to be one word, and are not spelled as one."""
    words, own = network.words, network.words.of(0)
    before = to_offsets((network.cells[:, 0] >= FIRST_SYMBOL).view(np.uint8))
    long = words.entries[own][before[words.last_bins[own] + 1] - before[words.first_bins[own]] >= UNDIVIDED_PHONEMES]
    return [entry for entry in set(long.tolist()) if not (is_spaced and words.spellings[entry].isalpha())]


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
