"""Finds a kwlist's terms in an RTTM, within an ECF's excerpts."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from unicodedata import normalize

from saidwhen.indexer.errors import InputError, quoted
from saidwhen.indexer.model.transcript import Seconds
from saidwhen.search.evaluation.nist.ecf import read_ecf
from saidwhen.search.evaluation.nist.kwlist import read_kwlist
from saidwhen.search.evaluation.nist.rttm import Lexeme, read_rttm
from saidwhen.search.evaluation.truth import ROUNDING, Excerpts, Occurrence, Truth

LONGEST_PAUSE: Seconds = 0.5


def read_nist(ecf: Path, kwlist: Path, rttm: Path) -> Truth:
    stretches, seconds = read_ecf(ecf)
    keywords = read_kwlist(kwlist)
    voices = read_rttm(rttm)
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
    """Words between pauses. A filled pause or a fragment is no word, but it bridges the words around it."""
    run: list[Lexeme] = []
    previous_end = -math.inf
    for lexeme in lexemes:
        if lexeme.start - previous_end > LONGEST_PAUSE + ROUNDING:
            yield run
            run = []
        if not lexeme.is_filler:
            run.append(lexeme)
        previous_end = lexeme.end
    yield run
