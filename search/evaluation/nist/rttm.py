"""The RTTM: the reference transcript, a timed word to a line, and where a kwlist's terms occur in it."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from saidwhen.indexer.errors import InputError, bad_line, quoted
from saidwhen.indexer.files.text import read_text
from saidwhen.indexer.model.transcript import Seconds
from saidwhen.search.evaluation.nist.ecf import read_ecf
from saidwhen.search.evaluation.nist.kwlist import read_kwlist
from saidwhen.search.evaluation.truth import ROUNDING, Excerpts, Occurrence, Truth, to_number

FILLERS = ("fp", "frag")
LONGEST_PAUSE: Seconds = 0.5


class Lexeme(NamedTuple):
    start: Seconds
    end: Seconds
    text: str
    is_filler: bool


class Voice(NamedTuple):
    recording: str
    channel: str
    speaker: str


def read_nist(ecf: Path, kwlist: Path, rttm: Path) -> Truth:
    stretches, seconds = read_ecf(ecf)
    keywords = read_kwlist(kwlist)
    voices = _read_voices(rttm)
    recordings = frozenset(excerpt.recording for excerpt in stretches)
    if recordings.isdisjoint(voice.recording for voice in voices):
        raise InputError(
            f"{ecf} and {rttm} have no recording in common: one has {quoted(min(recordings))}, "
            f"the other {quoted(min(voices).recording)}"
        )

    def spelling(word: str) -> str:
        return normalize("NFC", word.lower() if keywords.ignores_case else word)

    terms_by_words = defaultdict(list)
    lengths_by_first_word = defaultdict(set)
    for term in keywords.terms:
        words = tuple(map(spelling, term.split()))
        terms_by_words[words].append(term)
        lengths_by_first_word[words[0]].add(len(words))

    excerpts = Excerpts(stretches)
    occurrences = defaultdict(list)
    for (recording, channel, _), lexemes in voices.items():
        for run in _unbroken_runs(lexemes):
            words = tuple(spelling(lexeme.text) for lexeme in run)
            for first, word in enumerate(words):
                for length in lengths_by_first_word.get(word, ()):
                    if first + length <= len(run) and (terms := terms_by_words.get(words[first : first + length])):
                        start, end = run[first].start, run[first + length - 1].end
                        if excerpts.hold(recording, channel, start, end):
                            for term in terms:
                                occurrences[term].append(Occurrence(recording, start, end, channel))
    return Truth(dict.fromkeys(keywords.terms, ""), dict(occurrences), seconds, recordings, excerpts)


def _unbroken_runs(lexemes: Sequence[Lexeme]) -> Iterator[list[Lexeme]]:
    """Words between pauses. A filled pause or a fragment is no word, and breaks a phrase, as in F4DE."""
    run: list[Lexeme] = []
    previous_end = -math.inf
    for lexeme in lexemes:
        if lexeme.is_filler or lexeme.start - previous_end > LONGEST_PAUSE + ROUNDING:
            yield run
            run = []
        if not lexeme.is_filler:
            run.append(lexeme)
        previous_end = lexeme.end
    yield run


def _read_voices(path: Path) -> dict[Voice, list[Lexeme]]:
    """Each speaker's words in spoken order."""
    words = defaultdict(list)
    for number, line in enumerate(read_text(path).split("\n"), 1):
        fields = line.partition(";;")[0].split()
        if not fields or fields[0].upper() != "LEXEME":
            continue
        if len(fields) not in (9, 10):
            raise bad_line(str(path), number, line, f"a LEXEME has 9 or 10 fields, not {len(fields)}")
        _, recording, channel, start_text, duration_text, text, subtype, speaker = fields[:8]
        start, duration = to_number(start_text), to_number(duration_text)
        if start is None or duration is None or duration < 0:
            raise bad_line(str(path), number, line, "the start and duration must be numbers of seconds")
        lexeme = Lexeme(start, start + duration, text, subtype.lower() in FILLERS)
        words[Voice(recording, channel, speaker)].append(lexeme)
    if not words:
        raise InputError(f"{path}: the RTTM has no LEXEME line, so it holds no words")
    return {voice: sorted(lexemes, key=lambda lexeme: lexeme.start) for voice, lexemes in words.items()}
