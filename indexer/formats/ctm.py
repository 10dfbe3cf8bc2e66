"""NIST's CTM: `recording channel start duration word [confidence [type speaker]]`."""

import math
from collections import defaultdict
from collections.abc import Iterator

from saidwhen.indexer.formats import kaldi_files
from saidwhen.indexer.formats.text_file import TextFile
from saidwhen.indexer.formats.tokens import (
    MARKER_STARTS,
    MAX_SECONDS,
    FormatError,
    best_of,
    channel_numbers,
    in_time_order,
    is_marker,
    number,
    shifted,
    span,
)
from saidwhen.indexer.model.transcript import Token, Transcript

_SPECIAL_STARTS = MARKER_STARTS + "("
_NOT_SPEECH = ("non-lex", "misc")
_ABSENT = ("na", "<na>", "-", "*", "null", "nan")
_UNSET = Token("")[4:]


def read(source: TextFile) -> list[Transcript]:
    tracks = _tracks(source)
    # Kaldi's lattice-to-ctm-conf writes numbers in place of words.
    if kaldi_files.are_word_ids((token.text for tokens in tracks.values() for token in tokens), source):
        spell = kaldi_files.speller(source)
        tracks = {
            key: [it._replace(text=word) for it in own if (word := spell(it.text))] for key, own in tracks.items()
        }
    segments = kaldi_files.segments(source)
    recordings: dict[str, dict[str, list[Token]]] = defaultdict(lambda: defaultdict(list))
    for (key, channel), tokens in tracks.items():
        if segment := segments.get(key):
            recordings[segment.recording][channel] += shifted(tokens, segment.start)
        else:
            recordings[key][channel] += tokens
    transcripts = []
    for recording, channels in recordings.items():
        merged: dict[str, list[Token]] = defaultdict(list)
        for name, channel in channel_numbers(channels).items():
            merged[channel] += channels[name]
        transcripts += [
            Transcript(tuple(in_time_order(tokens)), channel=channel, recording=recording)
            for channel, tokens in sorted(merged.items())
        ]
    return transcripts


def _tracks(source: TextFile) -> dict[tuple[str, str], list[Token]]:
    tracks: dict[tuple[str, str], list[Token]] = defaultdict(list)
    new_token, isfinite = tuple.__new__, math.isfinite
    lines = source.lines()
    for line in lines:
        fields = line.split()
        # Nearly every line is of the plainest kind, and is worth a short cut.
        if 5 <= len(fields) <= 6 and (word := fields[4])[0] not in _SPECIAL_STARTS and ";" not in line:
            try:
                start = float(fields[2])
                end = start + float(fields[3])
                confidence = float(fields[5]) if len(fields) == 6 else None
            except ValueError:
                pass
            else:
                if 0 <= start <= end <= MAX_SECONDS and (confidence is None or isfinite(confidence)):
                    tracks[fields[0], fields[1]].append(new_token(Token, (word, start, end, confidence, *_UNSET)))
                    continue
        if not fields or fields[0].startswith((";;", "#")):
            continue
        if fields[4:5] == ["<ALT_BEGIN>"]:
            tracks[fields[0], fields[1]] += _alternates(source, lines)
        elif token := _token(line):
            tracks[fields[0], fields[1]].append(token)
    return tracks


def _token(line: str) -> Token | None:
    fields = line.partition(" ;;")[0].split()
    if not 5 <= len(fields) <= 8:
        raise FormatError("a CTM line is `recording channel start duration word [confidence]`")
    start, duration = number(fields[2]), number(fields[3])
    if duration < 0:
        raise FormatError("the duration is negative")
    times = span(start, start + duration)
    confidence = number(fields[5]) if fields[5:] and fields[5].lower() not in _ABSENT else None
    word = fields[4].replace("\\;", ";")
    if word.startswith("(") and word.endswith(")"):
        word = word[1:-1]
    if not word or is_marker(word) or (fields[6:] and fields[6].lower() in _NOT_SPEECH):
        return None
    speaker = fields[7] if fields[7:] and fields[7].lower() not in _ABSENT else None
    return Token(word, *times, confidence, speaker=speaker)


def _alternates(source: TextFile, lines: Iterator[str]) -> list[Token]:
    begin = source.line_number
    branches: list[list[Token]] = [[]]
    for line in lines:
        fields = line.split()
        if not fields or fields[0].startswith(";;"):
            continue
        if fields[4:5] == ["<ALT_END>"]:
            return _rivals(branches)
        if fields[4:5] == ["<ALT>"]:
            branches.append([])
        elif fields[4:5] != ["@"] and (token := _token(line)):
            branches[-1].append(token)
    source.line_number = begin
    raise FormatError("this <ALT_BEGIN> has no <ALT_END>")


def _rivals(branches: list[list[Token]]) -> list[Token]:
    """One token with the other branches as alternatives. A branch far from the rest in time is speech of its own."""
    phrases = [
        branch[0]._replace(text=" ".join(word.text for word in branch), end=max(word.end or 0 for word in branch))
        for branch in map(in_time_order, branches)
        if branch
    ]
    groups: list[list[Token]] = []
    for phrase in in_time_order(phrases):
        if groups and (phrase.start or 0) <= (groups[-1][-1].end or 0) + 0.5:
            groups[-1].append(phrase)
        else:
            groups.append([phrase])
    nothing = [] if all(branches) and len(groups) == 1 else [Token("")]
    return [token for group in groups if (token := best_of(group + nothing))]
