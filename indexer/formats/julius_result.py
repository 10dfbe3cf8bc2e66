"""What Julius's log and its module messages have in common."""

import re
from dataclasses import dataclass, field

from saidwhen.indexer.formats.tokens import Hypotheses, Times, is_marker, span
from saidwhen.indexer.model.transcript import Seconds, Token

FRAMES_PER_SECOND = 100

_SILENCES = ("silB", "silE", "sil", "sp")
_CONTEXT = re.compile(r"^[^-]*-|\+.*|_[BIES](?=\+|$)")


@dataclass
class JuliusResult:
    """The n-best list for one input, timed from that input's start."""

    audio: str = ""
    start: Seconds = 0.0
    seconds: Seconds = 0.0
    hypotheses: Hypotheses = field(default_factory=list)

    def times(self, first_frame: float, last_frame: float) -> Times:
        """Both frames belong to the unit. The input is at least as long as what is timed in it."""
        start, end = span(first_frame / FRAMES_PER_SECOND, (last_frame + 1) / FRAMES_PER_SECOND)
        self.seconds = max(self.seconds, end or 0.0)
        return start, end


def spoken_phones(names: str) -> tuple[str, ...]:
    """Without silences, triphone contexts, and the DNN kit's marks of position. Letter case matters."""
    return tuple(phone for name in names.split() if (phone := _CONTEXT.sub("", name)) and phone not in _SILENCES)


def spoken_word(display: str, phones: str, confidence: float | None, times: Times) -> Token | None:
    """None for silence, which may well display as `。`."""
    phonemes = spoken_phones(phones)
    if is_marker(display) or (not phonemes and (phones.strip() or display in _SILENCES or not display.strip("、。"))):
        return None
    return Token(display or "".join(phonemes), *times, confidence, phonemes or None)
