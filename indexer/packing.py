"""Networks and tokens as compressed bytes."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import orjson
import zstandard

from indexer.arrays import Ints
from indexer.network import Network, Source, Words
from indexer.transcript import Alternative, Kind, Token


class PackedNetwork(NamedTuple):
    """In three parts, so that sizes can be reported by what they hold."""

    arcs: bytes
    times: bytes
    words: bytes


def pack_network(network: Network) -> PackedNetwork:
    cells, words = network.cells, network.words
    # Most sources repeat the reference, and runs of zeros cost next to nothing.
    dissent = np.where(cells[:, 1:] == cells[:, :1], 0, cells[:, 1:] + 1)
    return PackedNetwork(
        arcs=_pack(
            {"language": network.language, "channel": network.channel}
            | {"sources": [list(source) for source in network.sources], "symbols": network.symbols},
            {"reference": cells[:, 0], "dissent": dissent.ravel()}
            | {"utterances": np.diff(network.utterances), "units": network.units},
        ),
        times=_pack(
            {"timed": network.timed},
            {"gaps": network.starts - np.append(0, network.ends[:-1]), "lengths": network.ends - network.starts},
        ),
        words=_pack(
            {"texts": words.texts, "spellings": words.spellings},
            {"offsets": words.offsets, "entries": words.entries, "confidences": words.confidences}
            | {"gaps": words.first_bins - np.append(0, words.last_bins[:-1])}
            | {"lengths": words.last_bins - words.first_bins, "oov_scores": words.oov_scores},
        ),
    )


def unpack_network(packed: PackedNetwork) -> Network:
    arcs, times, words = map(_unpack, packed)
    reference = arcs["reference"].reshape(-1, 1)
    dissent = arcs["dissent"].reshape(len(reference), -1)
    ends = np.cumsum(times["gaps"] + times["lengths"])
    last_bins = np.cumsum(words["gaps"] + words["lengths"])
    return Network(
        language=arcs["language"],
        channel=arcs["channel"],
        sources=tuple(Source(name, Kind(kind), rank, rival) for name, kind, rank, rival in arcs["sources"]),
        symbols=tuple(arcs["symbols"]),
        cells=np.hstack([reference, np.where(dissent == 0, reference, dissent - 1)]),
        starts=ends - times["lengths"],
        ends=ends,
        timed=times["timed"],
        utterances=np.append(0, np.cumsum(arcs["utterances"])),
        units=arcs["units"].astype(np.uint8),
        words=Words(
            offsets=words["offsets"].astype(np.int64),
            first_bins=last_bins - words["lengths"],
            last_bins=last_bins,
            confidences=words["confidences"].astype(np.uint8),
            entries=words["entries"],
            texts=tuple(words["texts"]),
            spellings=tuple(words["spellings"]),
            oov_scores=words["oov_scores"].astype(np.uint8),
        ),
    )


def pack_tokens(tokens: Sequence[Token]) -> bytes:
    """Field by field, which compresses better than token by token. Fields that no token has are left out."""
    columns = zip(Token._fields, zip(*tokens, strict=True), strict=False)
    used = {name: values for name, values in columns if name == "text" or set(values) - {None, ()}}
    return zstandard.compress(orjson.dumps(used, default=tuple))


def unpack_tokens(packed: bytes) -> list[Token]:
    columns = orjson.loads(zstandard.decompress(packed))
    count = len(columns.get("text", ()))
    if "phonemes" in columns:
        columns["phonemes"] = map(_phonemes, columns["phonemes"])
    if "alternatives" in columns:
        columns["alternatives"] = [
            tuple(Alternative(text, confidence, _phonemes(phonemes)) for text, confidence, phonemes in rivals)
            for rivals in columns["alternatives"]
        ]
    fields = [columns.get(name, [Token._field_defaults.get(name)] * count) for name in Token._fields]
    return list(map(Token._make, zip(*fields, strict=True)))


def _phonemes(symbols: list[str] | None) -> tuple[str, ...] | None:
    return None if symbols is None else tuple(symbols)


def _pack(facts: Mapping[str, Any], arrays: Mapping[str, Ints]) -> bytes:
    """A line of JSON, then the arrays: sign in the lowest bit, and all first bytes before all second bytes."""
    sizes, parts = {}, []
    for name, array in arrays.items():
        signed = array.astype("<i4")
        unsigned = ((signed << 1) ^ (signed >> 31)).astype("<u4")
        width = max(1, -(-int(unsigned.max(initial=0)).bit_length() // 8))
        sizes[name] = len(array), width
        parts.append(unsigned.view(np.uint8).reshape(-1, 4)[:, :width].T.tobytes())
    return zstandard.compress(b"".join([orjson.dumps([facts, sizes]), b"\n", *parts]))


def _unpack(packed: bytes) -> dict[str, Any]:
    header, _, body = zstandard.decompress(packed).partition(b"\n")
    facts, sizes = orjson.loads(header)
    position = 0
    for name, (count, width) in sizes.items():
        unsigned = np.zeros(count, np.int64)
        for byte in range(width):
            unsigned |= np.frombuffer(body, np.uint8, count, position).astype(np.int64) << 8 * byte
            position += count
        facts[name] = ((unsigned >> 1) ^ -(unsigned & 1)).astype(np.int32)
    return dict(facts)
