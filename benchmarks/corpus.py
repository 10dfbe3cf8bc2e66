"""Archives of any size, from the four's networks of Earnings-21. They store no transcripts.

python -m benchmarks.corpus HOURS...

A repeated one has the real calls again and again, under new ids. For a mixed one, the networks are cut into slots,
between which every recognizer ends a word, and an hour is runs of slots drawn at random. One slot in eight is exchanged
for any other, or for a new word, so that the disagreement stays real, no passage comes twice and the vocabulary grows.
Unknown names are left out, and then planted in known places.
"""

import shutil
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from statistics import mean
from typing import NamedTuple

import numpy as np
import orjson

import saidwhen
from benchmarks.common import CACHE, EARNINGS, THE_FOUR
from benchmarks.new_words import new_words, said_once
from benchmarks.outputs import recordings_in
from saidwhen.app.store import recordings
from saidwhen.app.store.blocks import Filling
from saidwhen.app.store.rows import Rows, to_rows
from saidwhen.indexer.arrays import Floats, Ints, Numbering, gather, to_offsets
from saidwhen.indexer.build import Built, build, builder_version
from saidwhen.indexer.model.network import (
    FIRST_SYMBOL,
    RESERVED_SYMBOLS,
    TICKS_PER_SECOND,
    Network,
    SpeakerTurns,
    Words,
)
from saidwhen.indexer.model.recipe import Recipe
from saidwhen.indexer.model.transcript import Kind, Token, Transcript
from saidwhen.indexer.parallel import cores
from saidwhen.search.blocks import Block
from saidwhen.search.blocks.entries import words_at
from saidwhen.search.evaluation import read_split
from saidwhen.search.evaluation.truth import Occurrence

RUN_SLOTS, EXCHANGED_SHARE = 24, 1 / 8
TURN_SLOTS, SPEAKERS = 150, 6
# Terms are planted in this many recordings, so that every corpus has the same ones.
PLANTED_RECORDINGS = 100


class Plant(NamedTuple):
    term: str
    slots: range


@dataclass(frozen=True, eq=False)
class Pool:
    """All the calls, and then the new words, as one network, with times as lengths and gaps."""

    network: Network
    units: Ints
    gaps: Ints
    slots: Ints
    """The offsets of the slots among the bins."""
    slot_words: list[Ints]
    """For each source, the offsets of the slots among the words."""
    hourly_slots: int
    free: Ints
    """The calls' slots that are not near a planted term."""
    new_share: float
    new_chances: Floats
    """Those of the new words, which are the last slots, added up."""
    plants: list[Plant]


def open_corpus(hours: int, is_repeated: bool = False) -> tuple[saidwhen.Archive, dict[str, list[Occurrence]]]:
    """The database, made on first use and then kept in the user's cache, and where its terms were planted."""
    folder = CACHE / f"{'repeated' if is_repeated else 'mixed'}-{hours}"
    record, stamp = folder / "planted.json", builder_version("en")
    if not record.exists() or orjson.loads(record.read_bytes())["builder"] != stamp:
        print(f"Making {hours:,} hours in {folder}", file=sys.stderr)
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        # What the workers draw on is made before they are forked.
        if is_repeated:
            count = round(hours * 3600 / mean(it.seconds for it in _calls().values()))
        else:
            count, _ = hours, the_pool()
        chunks = [range(first, min(count, first + 20)) for first in range(0, count, 20)]
        archive, planted = saidwhen.open(folder / "corpus.db", create=True, workers=cores()), []
        made = archive.executor.map(partial(_make_each, _repeat_call if is_repeated else make_hour), chunks)
        for done, chunk in enumerate(made, 1):
            with archive.database.write() as connection:
                filling = Filling()
                for rows, plants in chunk:
                    recordings.write(connection, rows, filling)
                    planted += plants
            if done % 13 == 0:  # about a full block, which is built while the workers go on
                archive.tidy()
        archive.close()
        record.write_bytes(orjson.dumps({"builder": stamp, "planted": planted}))
    archive = saidwhen.open(folder / "corpus.db")
    archive.tidy()
    places: dict[str, list[Occurrence]] = {}
    for term, *place in orjson.loads(record.read_bytes())["planted"]:
        places.setdefault(term, []).append(Occurrence(*place))
    return archive, places


@cache
def the_pool() -> Pool:
    calls = _calls()
    added, chances = new_words(real := _stacked(list(calls.values())))
    network = _stacked([real, added])
    words, bins = network.words, network.bins
    straddled = np.cumsum(np.bincount(words.first_bins + 1, minlength=bins + 1))
    straddled -= np.cumsum(np.bincount(words.last_bins + 1, minlength=bins + 1))
    origins = to_offsets([call.bins for call in calls.values()])
    starts = words.first_bins[words.of(0)]
    slots = np.union1d(starts[straddled[starts] == 0], [*origins, bins])

    plants, is_near = [], np.zeros(len(slots) - 1 - len(chances), np.bool_)
    truths = {split: read_split(EARNINGS / split) for split in ("train", "dev")}
    chosen = [term for term in truths["dev"].spoken_terms if truths["dev"].terms[term] == "oov"]
    for split, truth in truths.items():
        for term in chosen:
            for number, (recording, start, end, _) in enumerate(truth.occurrences.get(term, ())):
                call, origin = calls[recording], origins[list(calls).index(recording)]
                span = origin + np.searchsorted(call.starts, np.array([start, end]) * TICKS_PER_SECOND)
                first, last = np.searchsorted(slots, span, "right") - 1
                own = range(max(0, first - 2), min(len(is_near), last + 3))
                is_near[own] = True
                if split == "dev" and number < 3:
                    plants.append(Plant(term, own))

    return Pool(
        network,
        units=network.bin_units(),
        gaps=np.clip(network.starts - np.append(0, network.ends[:-1]), 0, 10 * TICKS_PER_SECOND),
        slots=slots,
        slot_words=[words.offsets[row] + np.searchsorted(words.first_bins[words.of(row)], slots) for row in range(4)],
        hourly_slots=round(3600 * len(is_near) / sum(call.seconds for call in calls.values())),
        free=np.flatnonzero(~is_near),
        new_share=len(said_once(real)) / len(is_near),
        new_chances=chances.cumsum(),
        plants=plants,
    )


@cache
def _calls() -> dict[str, Network]:
    outputs = (it for split in ("train", "dev") for it in recordings_in([EARNINGS / split / name for name in THE_FOUR]))
    return {recording: build(transcripts, Recipe())[0].network for recording, transcripts in outputs}


def _stacked(calls: Sequence[Network]) -> Network:
    symbols, entries = Numbering[str](zip(RESERVED_SYMBOLS, range(FIRST_SYMBOL), strict=True)), Numbering[tuple]()
    cells = [np.array([symbols[name] for name in call.symbols])[call.cells] for call in calls]
    numbers = [np.array([entries[it] for it in zip(c.words.texts, c.words.spellings, strict=True)]) for c in calls]
    origins = to_offsets([call.bins for call in calls])[:-1]

    def by_source(arrays: Sequence[Ints]) -> Ints:
        pairs = list(zip(calls, arrays, strict=True))
        return np.concatenate([array[call.words.of(row)] for row in range(4) for call, array in pairs])

    words = Words(
        offsets=np.sum([call.words.offsets for call in calls], axis=0),
        first_bins=by_source([call.words.first_bins + origin for call, origin in zip(calls, origins, strict=True)]),
        last_bins=by_source([call.words.last_bins + origin for call, origin in zip(calls, origins, strict=True)]),
        confidences=by_source([call.words.confidences for call in calls]),
        entries=by_source([own[call.words.entries] for call, own in zip(calls, numbers, strict=True)]),
        texts=tuple(text for text, _ in entries),
        spellings=tuple(spelling for _, spelling in entries),
        oov_scores=np.concatenate([call.words.oov_scores for call in calls]),
    )
    return replace(
        calls[0],
        symbols=tuple(symbols),
        cells=np.concatenate(cells).astype(np.int32),
        starts=np.concatenate([call.starts for call in calls]),
        ends=np.concatenate([call.ends for call in calls]),
        utterances=to_offsets(np.concatenate([np.diff(call.utterances) for call in calls])),
        units=np.concatenate([call.units for call in calls]),
        words=words,
    )


def _make_each(make: Callable[[int], tuple[Rows, list[tuple]]], numbers: range) -> list[tuple[Rows, list[tuple]]]:
    return list(map(make, numbers))


def repeated_id(copy: int, call: str) -> str:
    return f"{copy:04}-{call}"


def _repeat_call(number: int) -> tuple[Rows, list[tuple]]:
    copy, position = divmod(number, len(_calls()))
    recording, network = list(_calls().items())[position]
    return _to_rows(repeated_id(copy, recording), network), []


def make_hour(number: int) -> tuple[Rows, list[tuple]]:
    """A recording's rows, and (term, recording, start, end) for each term planted in it."""
    pool, random, name = the_pool(), np.random.default_rng(number), f"hour-{number:05}"
    runs = random.integers(len(pool.free) - RUN_SLOTS, size=pool.hourly_slots // RUN_SLOTS)
    chosen = (runs[:, None] + np.arange(RUN_SLOTS)).ravel()
    exchanged, is_new = random.random(len(chosen)) < np.array([[EXCHANGED_SHARE], [pool.new_share]])
    chosen[exchanged] = random.integers(len(pool.free), size=np.count_nonzero(exchanged))
    chosen, new = pool.free[chosen], pool.new_chances[:-1].searchsorted(random.random(np.count_nonzero(is_new)))
    chosen[is_new] = len(pool.slots) - 1 - len(pool.new_chances) + new
    plants = pool.plants[number::PLANTED_RECORDINGS] if number < PLANTED_RECORDINGS else []
    spots = [slice(1000 * spot, 1000 * spot + len(plant.slots)) for spot, plant in enumerate(plants, 1)]
    for spot, plant in zip(spots, plants, strict=True):
        chosen[spot] = plant.slots

    bins, offsets = gather(np.arange(pool.network.bins), pool.slots, chosen)
    network = _assembled(pool, chosen, bins, offsets, random)
    planted = [
        (plant.term, name, *(float(it) / TICKS_PER_SECOND for it in network.starts[offsets[[spot.start, spot.stop]]]))
        for spot, plant in zip(spots, plants, strict=True)
    ]
    return _to_rows(name, network), planted


def _to_rows(name: str, network: Network) -> Rows:
    phoneme_bins = int(np.array([name.count("_") + 1 for name in network.symbols])[network.cells].max(axis=1).sum())
    outputs = [Transcript((Token(""),), source.recognizer, Kind.WORD) for source in network.sources]
    return to_rows(name, Recipe(), None, outputs, {}, [Built(network, phoneme_bins, 0, {})])


def _assembled(pool: Pool, slots: Ints, bins: Ints, offsets: Ints, random: np.random.Generator) -> Network:
    whole, units = pool.network, pool.units[bins]
    symbols, cells = _used(whole.cells[bins], FIRST_SYMBOL)

    take = partial(gather, np.arange(len(whole.words.entries)))
    by_source = [take(slot_words, slots) for slot_words in pool.slot_words]
    words = np.concatenate([own for own, _ in by_source])
    moves = np.concatenate([np.repeat(offsets[:-1] - pool.slots[slots], np.diff(own)) for _, own in by_source])
    vocabulary, entries = _used(whole.words.entries[words], 0)
    lengths = whole.ends[bins] - whole.starts[bins]
    ends = np.cumsum(pool.gaps[bins] + lengths)
    turns = offsets[:-1:TURN_SLOTS]
    utterances = np.union1d(np.flatnonzero(np.diff(units)) + 1, [*offsets[::RUN_SLOTS], len(bins)])
    return replace(
        whole,
        symbols=tuple(whole.symbols[symbol] for symbol in symbols),
        cells=cells,
        starts=ends - lengths,
        ends=ends,
        utterances=utterances,
        units=units[utterances[:-1]],
        turns=SpeakerTurns(turns, tuple(map(str, random.integers(1, SPEAKERS + 1, len(turns))))),
        words=Words(
            offsets=to_offsets([len(own) for own, _ in by_source]),
            first_bins=whole.words.first_bins[words] + moves,
            last_bins=whole.words.last_bins[words] + moves,
            confidences=whole.words.confidences[words],
            entries=entries,
            texts=tuple(whole.words.texts[entry] for entry in vocabulary),
            spellings=tuple(whole.words.spellings[entry] for entry in vocabulary),
            oov_scores=whole.words.oov_scores[by_source[0][0]],
        ),
    )


def _used(values: Ints, reserved: int) -> tuple[list[int], Ints]:
    """The values that occur, after the reserved ones, and the values as positions among those."""
    is_used = np.bincount(values.ravel(), minlength=reserved) > 0
    is_used[:reserved] = True
    return np.flatnonzero(is_used).tolist(), (np.cumsum(is_used) - 1).astype(np.int32)[values]


def _spellings_in(network: Network, words: int | None = None) -> set[str]:
    own = network.words
    return {own.spellings[entry] for entry in np.unique(own.entries[own.of(0)][:words]).tolist()}


def main() -> None:
    """Makes the mixed ones, and shows that their vocabularies follow Heaps's law as the calls' does."""
    real = _stacked(list(_calls().values()))
    whole, tenth = (len(_spellings_in(real, it)) for it in (real.pivot_words, real.pivot_words // 10))
    for hours in map(int, sys.argv[1:]):
        blocks = open_corpus(hours)[0].snapshots.current().engine.blocks.blocks
        spellings, words = set(), 0
        for block in blocks:
            own = np.concatenate([*pivot_entries(block)])
            spellings, words = spellings | {it for _, it, _ in words_at(block, np.unique(own))}, words + len(own)
        expected = whole * (words / real.pivot_words) ** np.log10(whole / tenth)
        print(f"{hours:,} hours: {words:,} words, and {len(spellings):,} distinct. Heaps's law gives {expected:,.0f}.")


def pivot_entries(block: Block) -> list[Ints]:
    """Of each network."""
    words = block.whole(np.arange(len(block.members))).words
    return [words.entries[slice(*words.word_offsets[path : path + 2])] for path in words.path_offsets[:-1]]


if __name__ == "__main__":
    main()
