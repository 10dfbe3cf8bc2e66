"""Kaldi's sausages in text mode: `utterance [ word posterior ... ] [ ... ]`, with their frames in a second file."""

import re
from statistics import median

from saidwhen.indexer.files.names import times_files_of
from saidwhen.indexer.formats import kaldi_files
from saidwhen.indexer.formats.text_file import TextFile
from saidwhen.indexer.formats.tokens import best_of, is_marker, number, span
from saidwhen.indexer.model.transcript import Seconds, Token, Transcript

CHAIN_SUBSAMPLING = 3

_BIN = re.compile(r"(?<!\S)\[\s")

_Bin = list[tuple[str, float]]
_Frames = list[tuple[float, float]]


def read(source: TextFile) -> list[Transcript]:
    rows = [(number, line, *_bins(source, number, line)) for number, line in source.lines() if line.strip()]
    has_ids = all(word.isdecimal() for *_, bins in rows for rivals in bins for word, _ in rivals)
    spell = kaldi_files.speller(source) if has_ids else lambda word: "" if is_marker(word) else word
    frames = _frames(source)
    utterances = kaldi_files.Utterances(source, [key for _, _, key, _ in rows])
    frame_seconds = _frame_seconds(source, frames, utterances)
    for line_number, line, key, bins in rows:
        segment = utterances.segment(key, line_number, line)
        tokens = [best_of(_merged([(spell(word), posterior) for word, posterior in rivals])) for rivals in bins]
        try:
            if key in frames:
                times = _bin_times(bins, [(start * frame_seconds, end * frame_seconds) for start, end in frames[key]])
            else:
                times = _spread(tokens, segment.end - segment.start) if segment else [(None, None)] * len(bins)
            spans = [span(*pair) for pair in times]
        except ValueError as error:
            raise source.error(line_number, line, error) from None
        timed = [t._replace(start=start, end=end) for t, (start, end) in zip(tokens, spans, strict=True) if t]
        utterances.add(key, segment.place(timed) if segment else timed)
    return utterances.transcripts()


def _bins(source: TextFile, line_number: int, line: str) -> tuple[str, list[_Bin]]:
    key, *parts = _BIN.split(line)
    bins = []
    try:
        for fields in map(str.split, parts):
            if len(fields) % 2 == 0 or fields[-1] != "]":
                raise ValueError("a bin is `[ word posterior word posterior ... ]`")
            bins.append([(word, number(value)) for word, value in zip(fields[::2], fields[1::2], strict=False)])
        if len(key.split()) != 1:
            raise ValueError("a sausage line starts with one utterance id")
    except ValueError as error:
        raise source.error(line_number, line, error) from None
    return key.strip(), bins


def _merged(rivals: _Bin) -> list[Token]:
    """Silence and noise are all the same empty word."""
    totals: dict[str, float] = {}
    for word, posterior in rivals:
        totals[word] = totals.get(word, 0.0) + posterior
    return [Token(word, confidence=posterior) for word, posterior in totals.items()]


def _frames(source: TextFile) -> dict[str, _Frames]:
    file = kaldi_files.side_file(source, *times_files_of(source.name))
    if file is None:
        return {}
    frames = {}
    for line_number, line in file.lines():
        if fields := line.replace(";", " ").split():
            try:
                if len(fields) % 2 == 0:
                    raise ValueError("a times line is `utterance start end ; start end ...`")
                values = list(map(number, fields[1:]))
            except ValueError as error:
                raise file.error(line_number, line, error) from None
            frames[fields[0]] = list(zip(values[::2], values[1::2], strict=True))
    return frames


def _frame_seconds(source: TextFile, frames: dict[str, _Frames], utterances: kaldi_files.Utterances) -> Seconds:
    """Unless a side file gives the subsampling, a chain model shows in frames that fill a third of their segments."""
    seconds = kaldi_files.frame_seconds(source)
    filled = [
        pairs[-1][1] * seconds / (segment.end - segment.start)
        for key, pairs in frames.items()
        if pairs and (segment := utterances.segments.get(key)) and segment.end > segment.start
    ]
    is_stated = kaldi_files.side_file(source, "frame_subsampling_factor") is not None
    is_chain = not is_stated and filled and median(filled) > 0.25 and max(filled) < 0.35
    return seconds * CHAIN_SUBSAMPLING if is_chain else seconds


def _bin_times(bins: list[_Bin], times: _Frames) -> list[tuple[Seconds | None, Seconds | None]]:
    if len(times) == len(bins):
        return list(times)
    # With --one-best-times, only the bins that a word wins have a pair.
    won = [max(rivals, key=lambda rival: rival[1], default=("0", 0))[0] not in ("0", "<eps>") for rivals in bins]
    if sum(won) != len(times):
        raise ValueError(f"{len(bins)} bins, but {len(times)} pairs in the times file. Write both in one run")
    pairs = iter(times)
    return [next(pairs) if has_pair else (None, None) for has_pair in won]


def _spread(tokens: list[Token | None], seconds: Seconds) -> list[tuple[Seconds | None, Seconds | None]]:
    step = seconds / max(sum(bool(token and token.text) for token in tokens), 1)
    times: list[tuple[Seconds | None, Seconds | None]] = []
    start = 0.0
    for token in tokens:
        end = start + step * bool(token and token.text)
        times.append((start, end))
        start = end
    return times
