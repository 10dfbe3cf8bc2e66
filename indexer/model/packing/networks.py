"""A network as bytes."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from saidwhen.indexer.arrays import Ints, owners, to_offsets
from saidwhen.indexer.model.network import NO_TURNS, TIMINGS, Network, Source, SpeakerTurns, Timing, TimingRuns, Words
from saidwhen.indexer.model.packing.cells import pack_cells, unpack_cells
from saidwhen.indexer.model.packing.frames import from_frame, to_frame
from saidwhen.indexer.model.posteriors import Posteriors
from saidwhen.indexer.model.transcript import Kind

NEARBY = 15


class PackedNetwork(NamedTuple):
    """In three parts, so that sizes can be reported by what they hold."""

    arcs: bytes
    times: bytes
    words: bytes


def pack_network(network: Network) -> PackedNetwork:
    facts, arrays = pack_cells(network)
    return PackedNetwork(
        arcs=to_frame(
            facts | {"language": network.language, "channel": network.channel, "sources": network.sources},
            arrays | {"utterances": np.diff(network.utterances), "units": network.units},
        ),
        times=to_frame(
            {"is_foreign": network.is_foreign},
            {"gaps": network.starts - np.append(0, network.ends[:-1]), "lengths": network.ends - network.starts}
            | {"runs": np.diff(network.timing.first_bins, prepend=0), "timings": network.timing.timings},
        ),
        words=_pack_words(network.words, network.posteriors, network.turns),
    )


def unpack_network(packed: PackedNetwork) -> Network:
    arcs, times, table = map(from_frame, packed)
    words = _to_words(table)
    utterances, units = to_offsets(arcs["utterances"]), arcs["units"].astype(np.uint8)
    symbols, cells = unpack_cells(arcs, units[owners(utterances)], words)
    ends = np.cumsum(times["gaps"] + times["lengths"])
    return Network(
        language=arcs["language"],
        channel=arcs["channel"],
        sources=tuple(Source(name, Kind(kind), rank, rival) for name, kind, rank, rival in arcs["sources"]),
        symbols=symbols,
        cells=cells,
        starts=ends - times["lengths"],
        ends=ends,
        timing=_to_timing(times),
        utterances=utterances,
        units=units,
        words=words,
        posteriors=_to_posteriors(table) if "frames" in table else None,
        turns=SpeakerTurns(np.cumsum(table["turns"]), tuple(table["speakers"])) if "turns" in table else NO_TURNS,
        is_foreign=times.get("is_foreign", False),
    )


def _to_timing(times: Mapping[str, Any]) -> TimingRuns:
    """A released network, until it is built again, knows only whether it had times at all."""
    if "timed" in times:
        return TimingRuns.from_bins(np.array([TIMINGS.index(Timing.WORD if times["timed"] else Timing.ESTIMATED)]))
    return TimingRuns(np.cumsum(times["runs"]), times["timings"])


def posterior_bytes(network: Network) -> int:
    """About how much of the packed words they take."""
    return len(to_frame({}, _posterior_arrays(network.posteriors))) if network.posteriors else 0


def _posterior_arrays(posteriors: Posteriors | None) -> dict[str, Ints]:
    if not posteriors:
        return {}
    starts, ends, frames, rivals, symbols, costs = posteriors
    # A frame's first symbol never trails.
    trailing = np.delete(costs, to_offsets(rivals + 1)[:-1])
    times = {"pauses": starts - np.append(0, ends[:-1]), "durations": ends - starts}
    return times | {"frames": frames, "rivals": rivals, "symbols": symbols, "costs": trailing}


def _to_posteriors(packed: Mapping[str, Any]) -> Posteriors:
    ends, rivals = np.cumsum(packed["pauses"] + packed["durations"]), packed["rivals"]
    costs = np.insert(packed["costs"], to_offsets(rivals)[:-1], 0)
    return Posteriors(ends - packed["durations"], ends, packed["frames"], rivals, packed["symbols"], costs)


def _pack_words(words: Words, posteriors: Posteriors | None, turns: SpeakerTurns) -> bytes:
    """Each other source's word is told by how it differs from the pivot's word there: mostly not at all."""
    count = words.offsets[1]
    firsts, lasts, entries = (field[:count] for field in (words.first_bins, words.last_bins, words.entries))
    guides = np.maximum(np.searchsorted(firsts, words.first_bins[count:], "right") - 1, 0)
    shifts = words.entries[count:] - entries[guides]
    # The same word in another case or with other punctuation is a nearby entry.
    is_far = np.abs(shifts) > NEARBY
    return to_frame(
        {"entries": [text for pair in zip(words.spellings, words.texts, strict=True) for text in pair]}
        | {"speakers": turns.labels},
        {"offsets": words.offsets, "gaps": firsts - np.append(0, lasts[:-1]), "lengths": lasts - firsts}
        | {"own_entries": np.append(entries, words.entries[count:][is_far])}
        | {"shifts": np.where(is_far, NEARBY + 1, shifts), "steps": np.diff(guides, prepend=0)}
        | {"late": words.first_bins[count:] - firsts[guides], "long": words.last_bins[count:] - lasts[guides]}
        | {"confidences": words.confidences, "oov_scores": words.oov_scores}
        | {"turns": np.diff(turns.first_bins, prepend=0)}
        | _posterior_arrays(posteriors),
    )


def _to_words(packed: Mapping[str, Any]) -> Words:
    lasts = np.cumsum(packed["gaps"] + packed["lengths"])
    firsts, guides, shifts = lasts - packed["lengths"], np.cumsum(packed["steps"]), packed["shifts"]
    entries, far = np.split(packed["own_entries"], [len(firsts)])
    others: Ints = entries[guides] + shifts
    others[shifts > NEARBY] = far
    return Words(
        offsets=packed["offsets"].astype(np.int64),
        first_bins=np.append(firsts, firsts[guides] + packed["late"]),
        last_bins=np.append(lasts, lasts[guides] + packed["long"]),
        confidences=packed["confidences"].astype(np.uint8),
        entries=np.append(entries, others),
        texts=tuple(packed["entries"][1::2]),
        spellings=tuple(packed["entries"][0::2]),
        oov_scores=packed["oov_scores"].astype(np.uint8),
    )
