"""Read consecutive texts of a language without spaces as one, since a recognizer may cut them anywhere."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from operator import itemgetter

from rapidfuzz.distance import Levenshtein

from saidwhen.indexer.languages.readings import Phonemes, Reading, Word
from saidwhen.indexer.languages.spelling import fold

Analysis = list[tuple[str, list[Phonemes]]]
"""A passage's words, each with its syllables. Numerals may have been written out, and punctuation left off."""

PASSAGE = 120
"""Characters after which a passage ends at the next punctuation mark."""
LONGEST_PASSAGE = 400


def speak_together(texts: Sequence[str], analyze: Callable[[str], Analysis]) -> list[Reading]:
    """A word that spans several texts is shared out among them, so that each keeps its own time."""
    readings: list[list[Word]] = [[] for _ in texts]
    for passage, owners in _passages(texts):
        words = analyze(passage)
        sources = iter(_sources("".join(written for written, _ in words), passage))
        for written, syllables in words:
            letters = [(owners[next(sources)], letter) for letter in written]
            for owner, word in _shared_out(letters, syllables):
                readings[owner].append(word)
    return [tuple(reading) for reading in readings]


def _passages(texts: Sequence[str]) -> Iterator[tuple[str, list[int]]]:
    """Runs of text short enough to analyze, with the number of the text that each character is from."""
    characters: list[str] = []
    owners: list[int] = []
    for owner, text in enumerate(texts):
        if characters and characters[-1].isascii() and characters[-1].isalnum() and text[:1].isascii():
            text = " " + text if text[:1].isalnum() else text
        for character in text:
            characters.append(character)
            owners.append(owner)
            if len(characters) >= (PASSAGE if character in "。、!?" else LONGEST_PASSAGE):
                yield "".join(characters), owners
                characters, owners = [], []
    if characters:
        yield "".join(characters), owners


def _sources(rewritten: str, passage: str) -> list[int]:
    """Where in the passage each character of its rewritten form comes from."""
    sources: list[int] = []
    last_changed = -1
    for edit in Levenshtein.opcodes(rewritten, passage):
        size, source_start, source_end = edit.src_end - edit.src_start, edit.dest_start, edit.dest_end
        if source_start < source_end:
            sources += range(source_start, source_start + size)
            last_changed = source_end - 1 if edit.tag == "replace" else -1
        else:  # A numeral grew when it was written out, and the extra characters are that numeral's too.
            sources += [last_changed if last_changed >= 0 else min(source_start, len(passage) - 1)] * size
    return sources


def _shared_out(letters: list[tuple[int, str]], syllables: list[Phonemes]) -> Iterator[tuple[int, Word]]:
    parts = [(owner, "".join(letter for _, letter in group)) for owner, group in groupby(letters, itemgetter(0))]
    if len(parts) > len(syllables):
        parts = [(parts[0][0], "".join(written for _, written in parts))]
    start = letters_done = 0
    for number, (owner, written) in enumerate(parts, 1):
        letters_done += len(written)
        share = round(len(syllables) * letters_done / len(letters))
        end = min(max(share, start + 1), len(syllables) - (len(parts) - number))
        if phonemes := tuple(phoneme for syllable in syllables[start:end] for phoneme in syllable):
            yield owner, Word(fold(written) or "".join(phonemes).lower(), phonemes)
        start = end
