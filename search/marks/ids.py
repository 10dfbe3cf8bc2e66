"""An id spells out what it names, so that it needs nothing stored and outlasts any rebuild. Never change the form."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from typing import NamedTuple

import numpy as np
import orjson

from saidwhen.indexer.arrays import Bools, Floats
from saidwhen.indexer.errors import InputError, quoted
from saidwhen.indexer.model.network import Timing
from saidwhen.indexer.model.transcript import Seconds

# How far a hit may move when another recognizer brings better times: seconds, and a share of its time.
_DRIFT = {Timing.WORD: (0.3, 0.0), Timing.CUE: (5.0, 0.0), Timing.ESTIMATED: (5.0, 0.25)}
LATEST: Seconds = 1e9


class HitId(NamedTuple):
    term: str
    recording: str
    channel: str
    start: Seconds
    end: Seconds
    timing: Timing

    def nearest(
        self, starts: Floats, ends: Floats, on_channel: Bools, is_likely: Bools, has_moved: bool = True
    ) -> int | None:
        """Which of its recording's candidates it is now. Where times have moved, it may be a likely one nearby."""
        seconds, share = _DRIFT[self.timing]
        gaps = np.maximum(starts - self.end, self.start - ends)
        shifts = np.abs(starts - self.start) + np.abs(ends - self.end)
        is_there = (shifts == 0) | ((gaps < 0) & (self.timing is Timing.WORD or not has_moved))
        chosen = np.flatnonzero(is_there | (has_moved & is_likely & (gaps <= seconds + share * self.start)))
        return int(chosen[(shifts + seconds * ~on_channel)[chosen].argmin()]) if len(chosen) else None


class SpellingId(NamedTuple):
    """All of a term's candidates that are written so."""

    term: str
    heard: str


def to_id(*fields: object) -> str:
    """Those of a HitId or a SpellingId. It begins with a letter, so it is neither an option nor a formula."""
    return urlsafe_b64encode(orjson.dumps(fields)).rstrip(b"=").decode()


def from_id(id: str) -> HitId | SpellingId:
    try:
        match orjson.loads(urlsafe_b64decode(id.strip() + "==")):
            case [str(term), str(heard)]:
                return SpellingId(term, heard)
            case [str(term), str(recording), str(channel), float(start), float(end), str(timing)] if (
                0 <= start <= end < LATEST
            ):
                return HitId(term, recording, channel, start, end, Timing(timing))
    except ValueError:
        pass
    raise InputError(f"{quoted(id)} is not the id of a hit or a spelling, or it is cut short.")
