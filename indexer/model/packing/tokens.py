"""A transcript's tokens as bytes, with nothing lost."""

from collections.abc import Sequence

import numpy as np

from saidwhen.indexer.model.packing.frames import from_frame, to_frame
from saidwhen.indexer.model.transcript import Alternative, Token

# Recognizers write times to a hundredth or a thousandth of a second.
CLOCKS = (100, 1000)
MOST_SECONDS = 1_000_000
_UNSET = frozenset({None, ()})


def pack_tokens(tokens: Sequence[Token]) -> bytes:
    """Field by field, which compresses better than token by token. Fields that no token has are left out."""
    columns = zip(Token._fields, zip(*tokens, strict=True), strict=False)
    used = {name: values for name, values in columns if name == "text" or not _UNSET.issuperset(values)}
    if "start" in used and "end" in used:
        times = np.array([used["start"], used["end"]], np.float64)
        for clock in CLOCKS if (np.abs(times) < MOST_SECONDS).all() else ():
            starts, ends = ticks = np.rint(times * clock).astype(np.int64)
            # A start plus a duration may miss its tick by the last bit or two.
            slips = times.view(np.int64) - (ticks / clock).view(np.int64)
            if ((slips >= -2) & (slips <= 2)).all():
                del used["start"], used["end"]
                arrays = {"gaps": starts - np.append(0, ends[:-1]), "lengths": ends - starts, "slips": slips.ravel()}
                return to_frame({**used, "clock": clock}, arrays)
    return to_frame(used, {})


def unpack_tokens(packed: bytes) -> list[Token]:
    columns = from_frame(packed)
    count = len(columns.get("text", ()))
    if "clock" in columns:
        ends = np.cumsum(columns["gaps"].astype(np.int64) + columns["lengths"])
        times = np.stack([ends - columns["lengths"], ends]) / columns["clock"]
        exact = (times.view(np.int64) + columns["slips"].reshape(2, -1)).view(np.float64)
        columns["start"], columns["end"] = exact.tolist()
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
