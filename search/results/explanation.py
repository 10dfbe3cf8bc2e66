"""Why a place is a hit: what each recognizer heard there, and how the query's phonemes lie in the network."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from saidwhen.indexer.arrays import Ints
from saidwhen.indexer.errors import InputError
from saidwhen.indexer.languages import Phonemes
from saidwhen.indexer.model.network import EPSILON, TICKS_PER_SECOND
from saidwhen.indexer.model.transcript import Seconds
from saidwhen.search.blocks import Block
from saidwhen.search.blocks.block import Unpacked
from saidwhen.search.blocks.context import CONTEXT_BINS, contexts
from saidwhen.search.query import Query
from saidwhen.search.ranking.costs import Confusions
from saidwhen.search.ranking.weighted import DELETED, Pricing, align_between, make_work

MARGIN_BINS = 3
# A span may be this much longer than the query.
MAX_SPARE_BINS = 2000
RIVAL = "(alternative)"


class EditStep(StrEnum):
    MATCH = "match"
    SUBSTITUTE = "substitute"
    SKIP = "skip"
    """By an epsilon arc, which is free."""
    INSERT = "insert"
    OUTSIDE = "outside"


@dataclass(frozen=True)
class Snippet:
    """What one recognizer wrote at a hit."""

    recognizer: str
    text: str
    match: tuple[int, int]


@dataclass(frozen=True)
class Arc:
    symbol: str
    """Empty for epsilon."""
    recognizers: list[str]
    taken: bool


@dataclass(frozen=True)
class Bin:
    start: Seconds
    end: Seconds
    arcs: list[Arc]
    query: str | None
    step: EditStep
    missing: list[str]
    """The query's phonemes just before this bin that nobody heard."""


@dataclass(frozen=True)
class Explanation:
    phonemes: str
    heard: list[Snippet]
    bins: list[Bin]
    missing: list[str]
    """The phonemes at the query's end that nobody heard."""


def explain(
    block: Block, network: int, query: Query, start: Seconds, end: Seconds, confusions: Confusions
) -> Explanation:
    if block.language not in query.readings:
        raise InputError(f"The query can't be pronounced in `{block.language}`, the recording's language.")
    readings = [phonemes for code, phonemes in query.pronunciations() if code == block.language]
    first, last = _bins_between(block, network, round(start * TICKS_PER_SECOND), round(end * TICKS_PER_SECOND))
    if last - first > MAX_SPARE_BINS + 2 * max(map(len, readings)):
        raise InputError("Give the start and end of a hit: these are too far apart.")
    unpacked = block.around(np.array([first]), np.array([last]), CONTEXT_BINS)
    (first,), (last,) = (it.tolist() for it in unpacked.spans)
    aligned = [(*_align(unpacked, first, last, phonemes, confusions), phonemes) for phonemes in readings]
    _, places, phonemes = max(aligned, key=lambda choice: choice[0])

    bins = []
    asked = {int(place): position for position, place in enumerate(places) if place != DELETED}
    names = block.members[network].recognizers
    inside, done = range(min(asked, default=0), max(asked, default=-1) + 1), 0
    for place in range(max(0, first - MARGIN_BINS), min(len(unpacked.track.flags), last + 1 + MARGIN_BINS)):
        position = asked.get(place)
        missing = [] if position is None else list(phonemes[done:position])
        done = done if position is None else position + 1
        phoneme = None if position is None else phonemes[position]
        bins.append(_bin(unpacked, names, place, phoneme, place in inside, missing))
    firsts, lasts = unpacked.to_block_bins(np.array([min(asked, default=first), max(asked, default=last)]))[:, None]
    matched = block.around(firsts, lasts, CONTEXT_BINS)
    heard = [Snippet(name, *contexts(matched, source)[0]) for source, name in enumerate(names)]
    return Explanation(" ".join(phonemes), heard, bins, list(phonemes[done:]))


def _bins_between(block: Block, network: int, start: int, end: int) -> tuple[int, int]:
    starts, lengths = block.whole([network]).times
    inside = np.flatnonzero((starts >= start) & (starts + lengths <= end)) + block.bin_offsets[network]
    if not len(inside):
        raise InputError("Give the start and end of a hit: there is no speech between those times.")
    return int(inside[0]), int(inside[-1])


def _align(unpacked: Unpacked, first: int, last: int, phonemes: Phonemes, confusions: Confusions) -> tuple[float, Ints]:
    """The evidence for one reading, and the bin of each of its phonemes."""
    block = unpacked.block
    rows, table = confusions.rows_of(phonemes, block.language), confusions.table
    work = make_work(len(phonemes), last + 1 - first, block.most_sources)
    pricing = Pricing(block.encode(phonemes), rows, np.array([0, len(rows)]), confusions.columns_of(block), table)
    cost = align_between(unpacked.track, unpacked.words, (0, first, last), pricing, work)
    return float(table.worth[rows].sum() - cost), np.where(work.places == DELETED, DELETED, work.places + first)


def _bin(
    unpacked: Unpacked, names: Sequence[str], place: int, phoneme: str | None, is_inside: bool, missing: list[str]
) -> Bin:
    voters: dict[str, list[str]] = {}
    for source, cell in enumerate(unpacked.track.grid(0)[place].tolist()):
        if cell >= EPSILON:
            symbol = "" if cell == EPSILON else unpacked.block.symbols[cell]
            voters.setdefault(symbol, []).append(names[source] if source < len(names) else RIVAL)
    symbols = sorted(voters, key=lambda symbol: -len(voters[symbol]))
    step, taken = _step(phoneme, symbols) if is_inside else (EditStep.OUTSIDE, None)
    arcs = [Arc(symbol, list(dict.fromkeys(voters[symbol])), symbol == taken) for symbol in symbols]
    start, end = (float(ticks[0]) / TICKS_PER_SECOND for ticks in unpacked.times.of(*np.array([[place], [place]])))
    return Bin(start, end, arcs, phoneme, step, missing)


def _step(phoneme: str | None, symbols: Sequence[str]) -> tuple[EditStep, str]:
    if (phoneme or "") in symbols:
        return EditStep.MATCH if phoneme else EditStep.SKIP, phoneme or ""
    return EditStep.SUBSTITUTE if phoneme else EditStep.INSERT, next(filter(None, symbols), "")
