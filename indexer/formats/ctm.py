"""NIST's CTM: `recording channel start duration word [confidence [type speaker]]`."""

import math
from collections import defaultdict
from collections.abc import Iterator

from saidwhen.indexer.formats import kaldi_files
from saidwhen.indexer.formats.text_file import TextFile
from saidwhen.indexer.formats.tokens import (
    MARKER_STARTS,
    MAX_SECONDS,
    best_of,
    channel_numbers,
    in_time_order,
    is_marker,
    number,
    span,
)
from saidwhen.indexer.model.transcript import Token, Transcript

_SPECIAL_STARTS = MARKER_STARTS + "("
_NOT_SPEECH = ("non-lex", "misc")
_ABSENT = ("na", "<na>", "-", "*", "null", "nan")
_UNSET = (None, None, None, (), None)


def read(source: TextFile) -> list[Transcript]:
    tracks = _tracks(source)
    _spell_word_ids(tracks, source)
    segments = kaldi_files.segments(source)
    recordings: dict[str, dict[str, list[Token]]] = defaultdict(lambda: defaultdict(list))
    for (key, channel), tokens in tracks.items():
        if segment := segments.get(key):
            recordings[segment.recording][channel] += segment.place(tokens)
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
    for line_number, line in lines:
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
            tracks[fields[0], fields[1]] += _alternates(source, lines, line_number, line)
        elif token := _token(source, line_number, line):
            tracks[fields[0], fields[1]].append(token)
    return tracks


def _token(source: TextFile, line_number: int, line: str) -> Token | None:
    fields = line.partition(" ;;")[0].split()
    if not 5 <= len(fields) <= 8:
        raise source.error(line_number, line, "a CTM line is `recording channel start duration word [confidence]`")
    try:
        start, duration = number(fields[2]), number(fields[3])
        if duration < 0:
            raise ValueError("the duration is negative")
        times = span(start, start + duration)
        confidence = number(fields[5]) if fields[5:] and fields[5].lower() not in _ABSENT else None
    except ValueError as error:
        raise source.error(line_number, line, error) from None
    word = fields[4].replace("\\;", ";")
    if word.startswith("(") and word.endswith(")"):
        word = word[1:-1]
    if not word or is_marker(word) or (fields[6:] and fields[6].lower() in _NOT_SPEECH):
        return None
    speaker = fields[7] if fields[7:] and fields[7].lower() not in _ABSENT else None
    return Token(word, *times, confidence, speaker=speaker)


def _alternates(source: TextFile, lines: Iterator[tuple[int, str]], begin_number: int, begin_line: str) -> list[Token]:
    branches: list[list[Token]] = [[]]
    for line_number, line in lines:
        fields = line.split()
        if not fields or fields[0].startswith(";;"):
            continue
        if fields[4:5] == ["<ALT_END>"]:
            return _rivals(branches)
        if fields[4:5] == ["<ALT>"]:
            branches.append([])
        elif fields[4:5] != ["@"] and (token := _token(source, line_number, line)):
            branches[-1].append(token)
    raise source.error(begin_number, begin_line, "this <ALT_BEGIN> has no <ALT_END>")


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


def _spell_word_ids(tracks: dict[tuple[str, str], list[Token]], source: TextFile) -> None:
    """Kaldi's lattice-to-ctm-conf writes numbers in place of words."""
    if not kaldi_files.are_word_ids((token.text for tokens in tracks.values() for token in tokens), source):
        return
    spell = kaldi_files.speller(source)
    for tokens in tracks.values():
        tokens[:] = [token._replace(text=word) for token in tokens if (word := spell(token.text))]
