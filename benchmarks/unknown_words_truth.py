"""Whether a group of places is one misspelled word or name, by rule from the reference transcripts.

The transcripts are aligned letter by letter, since the reference's times are only guessed where recognizers fail.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from string import digits
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein

from saidwhen.indexer.arrays import Ints
from saidwhen.indexer.languages import fold, get_language
from saidwhen.search.blocks import BlockSet
from saidwhen.search.blocks.entries import words_at
from saidwhen.search.unknown_words.tokens import tokens_of

FILLERS = {"uh", "um", "ah", "er", "eh", "hmm", "mm", ""}
# From this Zipf frequency on a word is like `to` or `more`, which nobody would put in a lexicon.
EVERYDAY_ZIPF = 5.0
# How many tokens beside a place may help to spell its word, as in `EBIT D A`.
BESIDE = 3


class Said(NamedTuple):
    word: str | None
    """The one word or listed name that the place lies on."""
    is_misspelled: bool


class Reference:
    """An archive's tokens, each with the reference's words that its letters are aligned with."""

    def __init__(self, split: Path, blocks: BlockSet) -> None:
        terms = [line.split("\t")[0].split() for line in (split / "terms.tsv").read_text().splitlines()[1:]]
        self._names = {" ".join(map(fold, term)) for term in terms}
        self._written, self._spoken, self._aligned = list[str](), list[str](), list[Counter[int]]()
        firsts, origin = [], 0
        for block in blocks.blocks:
            tokens = tokens_of(block)
            texts = [fold(text) for _, _, text in words_at(block, tokens.entries)]
            for network, own in groupby(zip(tokens.networks.tolist(), texts, strict=True), lambda it: it[0]):
                lines = (split / "reference" / f"{block.members[network].recording}.ctm").read_text().splitlines()
                spoken = [word for line in lines if (word := fold(line.split()[4])) not in FILLERS]
                self._align(["" if text in FILLERS else text for _, text in own], spoken)
            firsts.append(tokens.firsts + origin)
            origin += block.bins
        self._firsts = np.concatenate(firsts)

    def _align(self, written: list[str], spoken: list[str]) -> None:
        writers, speakers = _owners(written, len(self._written)), _owners(spoken, len(self._spoken))
        self._written += written
        self._spoken += spoken
        self._aligned += [Counter() for _ in written]
        for step in Levenshtein.opcodes(" ".join(filter(None, written)), " ".join(spoken)):
            pairs = zip(writers[step.src_start : step.src_end], speakers[step.dest_start : step.dest_end], strict=False)
            for token, word in pairs:
                if token is not None and word is not None:
                    self._aligned[token][word] += 1

    def at(self, firsts: Ints, lasts: Ints) -> list[Said]:
        starts, stops = self._firsts.searchsorted(firsts), self._firsts.searchsorted(lasts, "right")
        return list(map(self._said, starts.tolist(), stops.tolist()))

    def _said(self, start: int, stop: int) -> Said:
        """A place lies on the words of which it has half the letters or more."""
        letters = sum(self._aligned[start:stop], Counter[int]())
        under = [self._spoken[it] for it in sorted(letters) if 2 * letters[it] >= len(self._spoken[it])]
        word = " ".join(under)
        if len(under) != 1 and word not in self._names:
            return Said(None, False)
        ends = range(start + 1, stop + BESIDE + 1)
        runs = ("".join(self._written[first:end]) for first in range(max(0, start - BESIDE), stop) for end in ends)
        # `Q one` is no misspelling of `Q1`.
        spellings = {fold(word), fold(word).strip(digits)}
        return Said(word, "" not in spellings and not any(_is_same(run, it) for run in runs for it in spellings))


def _owners(words: Sequence[str], first: int) -> list[int | None]:
    """For each character of the words with spaces between them, its word's number."""
    return [it for number, word in enumerate(words, first) if word for it in [*[number] * len(word), None]]


def _is_same(one: str, other: str) -> bool:
    """But for a plural or a possessive. Case, spacing and punctuation are gone already."""
    short, long = sorted((one, other), key=len)
    return long in (short, f"{short}s", f"{short}es", f"{short.removesuffix('y')}ies")


def misspelled_word(places: Sequence[Said]) -> str | None:
    """The word or name that more than half of the places both lie on and misspell."""
    words = [it.word for it in places if it.word and it.is_misspelled]
    for word, _ in Counter(words).most_common(1):
        if 2 * sum(_is_same(word, other) for other in words) > len(places):
            return word
    return None


def is_everyday(word: str) -> bool:
    return get_language("en").commonness(word) >= EVERYDAY_ZIPF
