"""Some facts and some arrays of 32-bit integers, as one Zstandard frame."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import orjson
import zstandard

from saidwhen.indexer.arrays import Bools, Ints

LEVEL = 5


def to_frame(facts: Mapping[str, Any], arrays: Mapping[str, Ints | Bools]) -> bytes:
    """A line of JSON, then the arrays: any sign in the lowest bit, and all first bytes before all second bytes."""
    shapes, planes = {}, []
    for name, array in arrays.items():
        values = array.astype("<i4")
        is_signed = bool(values.min(initial=0) < 0)
        unsigned = ((values << 1) ^ (values >> 31) if is_signed else values).astype("<u4")
        width = -(-int(unsigned.max(initial=0)).bit_length() // 8)
        shapes[name] = len(array), width, is_signed
        planes += [plane.tobytes() for plane in unsigned.view(np.uint8).reshape(-1, 4).T[:width]]
    parts = [orjson.dumps({**facts, "arrays": shapes}, default=tuple) + b"\n", *planes]
    stream = zstandard.ZstdCompressor(LEVEL).compressobj(sum(map(len, parts)))
    # A block for each plane, so that each gets a code of its own.
    blocks = [stream.compress(part) + stream.flush(zstandard.COMPRESSOBJ_FLUSH_BLOCK) for part in parts]
    return b"".join([*blocks, stream.flush()])


def from_frame(frame: bytes) -> dict[str, Any]:
    header, _, body = zstandard.decompress(frame).partition(b"\n")
    facts = orjson.loads(header)
    position = 0
    for name, (count, width, is_signed) in facts.pop("arrays", {}).items():
        unsigned = np.zeros(count, np.uint32)
        for byte in range(width):
            unsigned |= np.frombuffer(body, np.uint8, count, position).astype(np.uint32) << 8 * byte
            position += count
        facts[name] = ((unsigned >> 1) ^ -(unsigned & 1) if is_signed else unsigned).view(np.int32)
    return dict(facts)
