"""Kaldi's sausages in text mode: `utterance [ word posterior ... ] [ ... ]`, with their frames in a second file."""

import re
from itertools import accumulate, pairwise
from statistics import median

from saidwhen.indexer.files.names import times_files_of
from saidwhen.indexer.formats import kaldi_files
from saidwhen.indexer.formats.text_file import TextFile
from saidwhen.indexer.formats.tokens import FormatError, Times, best_of, is_marker, number, shifted, span
from saidwhen.indexer.model.transcript import Seconds, Token, Transcript

DEFAULT_FRAME_SECONDS = 0.01
CHAIN_SUBSAMPLING = 3

_BIN = re.compile(r"(?<!\S)\[\s")

_Bin = list[tuple[str, float]]
_Frames = list[tuple[float, float]]


def read(source: TextFile) -> list[Transcript]:
    rows = [(source.line_number, _bins(line)) for line in source.lines() if line.strip()]
    has_ids = all(word.isdecimal() for _, (_, bins) in rows for rivals in bins for word, _ in rivals)
    spell = kaldi_files.speller(source) if has_ids else lambda word: "" if is_marker(word) else word
    frames = _frames(source)
    utterances = kaldi_files.Utterances(source, [key for _, (key, _) in rows])
    frame_seconds = _frame_seconds(source, frames, utterances)
    for key, bins in source.visit(rows):
        segment = utterances.segment(key)
        tokens = [best_of(_merged([(spell(word), posterior) for word, posterior in rivals])) for rivals in bins]
        if key in frames:
            times = _bin_times(bins, [(start * frame_seconds, end * frame_seconds) for start, end in frames[key]])
        else:
            times = _spread(tokens, segment.end - segment.start) if segment else [(None, None)] * len(bins)
        spans = [span(*pair) for pair in times]
        timed = [t._replace(start=start, end=end) for t, (start, end) in zip(tokens, spans, strict=True) if t]
        utterances.add(key, shifted(timed, segment.start) if segment else timed)
    return utterances.transcripts()


def _bins(line: str) -> tuple[str, list[_Bin]]:
    key, *parts = _BIN.split(line)
    bins = []
    for fields in map(str.split, parts):
        if len(fields) % 2 == 0 or fields[-1] != "]":
            raise FormatError("a bin is `[ word posterior word posterior ... ]`")
        bins.append([(word, number(value)) for word, value in zip(fields[::2], fields[1::2], strict=False)])
    if len(key.split()) != 1:
        raise FormatError("a sausage line starts with one utterance id")
    return key.strip(), bins


def _merged(rivals: _Bin) -> list[Token]:
    """Silence and noise are all the same empty word."""
    totals: dict[str, float] = {}
    for word, posterior in rivals:
        totals[word] = totals.get(word, 0.0) + posterior
    return [Token(word, confidence=posterior) for word, posterior in totals.items()]


def _frames(source: TextFile) -> dict[str, _Frames]:
    file = kaldi_files.side_file(source, *times_files_of(source.name))
    frames = {}
    with file.placing_errors():
        for key, *fields in file.rows():
            values = list(map(number, " ".join(fields).replace(";", " ").split()))
            if len(values) % 2:
                raise FormatError("a times line is `utterance start end ; start end ...`")
            frames[key] = list(zip(values[::2], values[1::2], strict=True))
    return frames


def _frame_seconds(source: TextFile, frames: dict[str, _Frames], utterances: kaldi_files.Utterances) -> Seconds:
    """Unless a side file gives the subsampling, a chain model shows in frames that fill a third of their segments."""
    seconds = _stated(source, "frame_shift") or DEFAULT_FRAME_SECONDS
    if subsampling := _stated(source, "frame_subsampling_factor"):
        return seconds * subsampling
    filled = [
        pairs[-1][1] * seconds / (segment.end - segment.start)
        for key, pairs in frames.items()
        if pairs and (segment := utterances.segments.get(key)) and segment.end > segment.start
    ]
    return seconds * CHAIN_SUBSAMPLING if filled and median(filled) > 0.25 and max(filled) < 0.35 else seconds


def _stated(source: TextFile, name: str) -> float | None:
    file = kaldi_files.side_file(source, name)
    with file.placing_errors():
        return number(file.text.strip()) if file.text else None


def _bin_times(bins: list[_Bin], times: _Frames) -> list[Times]:
    if len(times) == len(bins):
        return list(times)
    # With --one-best-times, only the bins that a word wins have a pair.
    won = [max(rivals, key=lambda rival: rival[1], default=("0", 0))[0] not in ("0", "<eps>") for rivals in bins]
    if sum(won) != len(times):
        raise FormatError(f"{len(bins)} bins, but {len(times)} pairs in the times file. Write both in one run")
    pairs = iter(times)
    return [next(pairs) if has_pair else (None, None) for has_pair in won]


def _spread(tokens: list[Token | None], seconds: Seconds) -> list[Times]:
    step = seconds / max(sum(bool(token and token.text) for token in tokens), 1)
    return list(pairwise(accumulate((step * bool(token and token.text) for token in tokens), initial=0.0)))
