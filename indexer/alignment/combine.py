"""Transcripts in, a confusion network out."""

from collections.abc import Sequence
from dataclasses import dataclass
from operator import itemgetter

import numpy as np

from saidwhen.indexer.alignment.band import Timed, beside_tokens, find_band
from saidwhen.indexer.alignment.grid import Grid
from saidwhen.indexer.alignment.order import in_order
from saidwhen.indexer.alignment.timing import bin_times, bin_timings, find_utterances, word_starts
from saidwhen.indexer.alignment.units import regroup
from saidwhen.indexer.arrays import Floats, Ints, owners, to_offsets
from saidwhen.indexer.languages import Language
from saidwhen.indexer.model.network import (
    ABSENT,
    FIRST_SYMBOL,
    LONG_SILENCE_TICKS,
    NO_CONFIDENCE,
    NO_TURNS,
    TICKS_PER_SECOND,
    Network,
    SpeakerTurns,
    TimingRuns,
    Words,
    arcs_per_bin,
)
from saidwhen.indexer.model.transcript import Transcript
from saidwhen.indexer.pronounced import PhonemePath, Vocabulary, to_paths
from saidwhen.indexer.speakers import NO_LABELS

SHORT_WORDS = 100


@dataclass(frozen=True, eq=False)
class Alignment:
    """One channel's paths, aligned phoneme by phoneme."""

    channel: str
    vocabulary: Vocabulary
    paths: list[PhonemePath]
    grid: Grid
    starts: Floats
    ends: Floats
    utterances: Ints
    diarizer: str | None = None
    """The recognizer whose labels say who speaks."""

    @property
    def is_short(self) -> bool:
        """Whether there is next to nothing to save by leaving arcs out, and too little to judge by."""
        return len(self.paths[0].entries) < SHORT_WORDS

    def word_bins(self, row: int) -> tuple[Ints, Ints]:
        """The first and last bin of each of a path's words."""
        return self.paths[row].word_bins(self.grid.bins[row])

    def word_times(self, row: int) -> tuple[Floats, Floats]:
        firsts, lasts = self.word_bins(row)
        return self.starts[firsts], self.ends[lasts]


def align(transcripts: Sequence[Transcript], language: Language, diarizer: str | None = None) -> Alignment | None:
    """Align one channel's transcripts. None if they hold no speech."""
    vocabulary = Vocabulary(language)
    paths = [path for transcript in transcripts for path in to_paths(transcript, vocabulary) if len(path.symbols)]
    if not paths:
        return None
    paths = in_order(paths, vocabulary)
    grid = align_paths(paths, vocabulary)
    starts, ends = bin_times(paths, grid)
    utterances = find_utterances(starts, ends, word_starts(paths, grid))
    return Alignment(transcripts[0].channel, vocabulary, paths, grid, starts, ends, utterances, diarizer)


def align_paths(paths: Sequence[PhonemePath], vocabulary: Vocabulary) -> Grid:
    is_vowel = np.array([vocabulary.language.is_vowel(name) for name in vocabulary.symbols])
    lengths = np.ones(len(is_vowel), np.int64)
    timed = [Timed(path.symbols, *path.symbol_bounds()) for path in paths]
    grid = Grid.from_path(paths[0].symbols)
    rows = {path.source: row for row, path in enumerate(paths)}
    for path, own in zip(paths[1:], timed[1:], strict=True):
        if path.source.rival and (row := rows.get(path.source._replace(rival=0))) is not None:
            band = beside_tokens(path.symbol_tokens(), paths[row].symbol_tokens(), grid.bins[row], len(grid.cells))
        else:
            band = find_band(own, *_backbone(grid, timed), len(grid.cells))
        grid = grid.with_path(path.symbols, band, is_vowel, lengths, path.source.is_best_path)
    return grid


def _backbone(grid: Grid, paths: Sequence[Timed]) -> tuple[Timed, Ints]:
    """The pivot's path, with the next source standing in wherever it is absent."""
    rows = (grid.cells != ABSENT).argmax(axis=1)
    symbols = grid.cells[np.arange(len(rows)), rows]
    bins = np.flatnonzero(symbols >= FIRST_SYMBOL)
    earliest, latest = np.full((2, len(rows)), np.nan)
    for path, places in zip(paths, grid.bins, strict=False):
        untimed = np.isnan(earliest[places])
        earliest[places[untimed]], latest[places[untimed]] = path.earliest[untimed], path.latest[untimed]
    return Timed(symbols[bins], earliest[bins], latest[bins]), bins


def to_network(alignment: Alignment, units: Ints | None = None) -> Network:
    """`units` gives each utterance's unit, as a position in UNITS. The default is phonemes."""
    paths, grid, vocabulary = alignment.paths, alignment.grid, alignment.vocabulary
    (starts, ends), utterances = to_ticks(alignment), alignment.utterances
    timings = bin_timings(paths, grid)
    if units is None:
        units = np.zeros(len(utterances) - 1, np.uint8)
    if units.any():
        paths, grid, firsts, lasts, homes = regroup(paths, grid, vocabulary, utterances, units)
        starts, ends = regrouped_times(starts, ends, firsts, lasts)
        timings = timings[firsts]
        kept, counts = np.unique(homes, return_counts=True)
        utterances, units = to_offsets(counts), units[kept]
    symbols, cells = _in_name_order(list(vocabulary.symbols), _own_cells(paths, grid))
    return Network(
        language=vocabulary.language.code,
        channel=alignment.channel,
        sources=tuple(path.source for path in paths),
        symbols=symbols,
        cells=cells,
        starts=starts,
        ends=ends,
        timing=TimingRuns.from_bins(timings),
        utterances=utterances,
        units=units.astype(np.uint8),
        words=_words(paths, grid, vocabulary),
        turns=_turns(paths, grid, alignment.diarizer),
    )


def _turns(paths: Sequence[PhonemePath], grid: Grid, diarizer: str | None) -> SpeakerTurns:
    for path, bins in zip(paths, grid.bins, strict=True):
        if path.source.is_best_path and path.source.recognizer == diarizer:
            labels = ["" if it in NO_LABELS else str(it) for it in map(path.speakers.__getitem__, path.tokens.tolist())]
            firsts = [word for word, label in enumerate(labels) if not word or label != labels[word - 1]]
            return SpeakerTurns(path.word_bins(bins)[0][firsts], tuple(labels[word] for word in firsts))
    return NO_TURNS


def to_ticks(alignment: Alignment) -> tuple[Ints, Ints]:
    starts, ends = (np.rint(times * TICKS_PER_SECOND).astype(np.int64) for times in (alignment.starts, alignment.ends))
    return starts, ends


def regrouped_times(starts: Ints, ends: Ints, firsts: Ints, lasts: Ints) -> tuple[Ints, Ints]:
    """Regrouping must not open a long silence where the phonemes had none, since no hit could cross it."""
    silences = np.append(0, np.cumsum(starts[1:] - ends[:-1] > LONG_SILENCE_TICKS))
    starts, ends = starts[firsts], np.maximum(ends[lasts], starts[firsts])
    joined = np.flatnonzero(silences[firsts[1:]] <= silences[lasts[:-1]])
    ends[joined] = np.maximum(ends[joined], starts[joined + 1] - LONG_SILENCE_TICKS)
    return starts, ends


def count_arcs(alignment: Alignment) -> int:
    """How many the network has in phonemes, with nothing dropped."""
    return int(arcs_per_bin(_own_cells(alignment.paths, alignment.grid)).sum())


def _own_cells(paths: Sequence[PhonemePath], grid: Grid) -> Ints:
    """The cells, with each path of rivals absent where it only repeats its hypothesis."""
    cells = grid.cells.copy()
    best_rows = {path.source: row for row, path in enumerate(paths)}
    for row, path in enumerate(paths):
        if path.source.rival and (best := best_rows.get(path.source._replace(rival=0))) is not None:
            echoes = grid.cells[:, row] == grid.cells[:, best]
            echoes[grid.bins[row][path.is_own[owners(path.offsets)]]] = False
            opened, closed = (np.bincount(edges, minlength=len(cells)) for edges in path.word_bins(grid.bins[row]))
            cells[echoes & (np.cumsum(opened - closed) == 0), row] = ABSENT
    return cells


def _in_name_order(names: Sequence[str], cells: Ints) -> tuple[tuple[str, ...], Ints]:
    used = np.flatnonzero(np.bincount(cells.ravel(), minlength=len(names))[FIRST_SYMBOL:]) + FIRST_SYMBOL
    order = [*range(FIRST_SYMBOL), *sorted(used.tolist(), key=names.__getitem__)]
    numbers = np.zeros(len(names), np.int32)
    numbers[order] = np.arange(len(order))
    return tuple(names[old] for old in order), numbers[cells]


def _words(paths: Sequence[PhonemePath], grid: Grid, vocabulary: Vocabulary) -> Words:
    spans = [path.word_bins(bins) for path, bins in zip(paths, grid.bins, strict=True)]
    percents = np.concatenate([path.confidences[path.is_own] for path in paths]).clip(0, 1) * 100
    entries = np.concatenate([path.entries[path.is_own] for path in paths])
    known = list(vocabulary.entries)
    written = {number: known[number][:2] for number in np.unique(entries).tolist()}
    distinct = {pair: number for number, pair in enumerate(sorted(set(written.values()), key=itemgetter(1, 0)))}
    numbers = np.zeros(len(known), np.int32)
    numbers[list(written)] = [distinct[pair] for pair in written.values()]
    return Words(
        offsets=to_offsets([len(firsts) for firsts, _ in spans]),
        first_bins=np.concatenate([firsts for firsts, _ in spans]),
        last_bins=np.concatenate([lasts for _, lasts in spans]),
        confidences=np.nan_to_num(np.rint(percents), nan=NO_CONFIDENCE).astype(np.uint8),
        entries=numbers[entries],
        texts=tuple(text for text, _ in distinct),
        spellings=tuple(spelling for _, spelling in distinct),
        oov_scores=np.zeros(len(spans[0][0]), np.uint8),
    )
