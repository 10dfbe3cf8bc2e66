"""Transcripts as sequences of phonemes, ready to be aligned."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from saidwhen.indexer.arrays import Bools, Floats, Ints, Numbering, gather, owners, to_offsets, to_ragged
from saidwhen.indexer.errors import InputError, OutputError, quoted
from saidwhen.indexer.languages import Language, Phonemes, Reading, Word, fold
from saidwhen.indexer.model.network import RESERVED_SYMBOLS, Source
from saidwhen.indexer.model.transcript import Kind, Token, Transcript

MAX_RIVALS = 8
# Up to this share of a transcript's words may be passages in another script.
MOST_FOREIGN = 0.9


class VocabularyEntry(NamedTuple):
    """A distinct word of a recording."""

    text: str
    spelling: str
    phonemes: Phonemes


@dataclass(frozen=True)
class Vocabulary:
    """Numbers for the words and symbols that one channel's paths share."""

    language: Language
    entries: Numbering[VocabularyEntry] = field(default_factory=Numbering)
    symbols: Numbering[str] = field(default_factory=lambda: Numbering(zip(RESERVED_SYMBOLS, range(3), strict=True)))

    def number(self, text: str, reading: Reading) -> list[int]:
        if len(reading) > 1 and not self.language.word_separator:
            return [self.entries[VocabularyEntry(word.spelling, *word)] for word in reading]
        return [self.entries[VocabularyEntry("" if position else text, *word)] for position, word in enumerate(reading)]

    def spell(self, entries: Ints) -> tuple[Ints, Ints]:
        """The phonemes of the words, with each word's offset among them."""
        symbols = self.symbols
        return gather(*to_ragged([[symbols[name] for name in entry.phonemes] for entry in self.entries]), entries)


@dataclass(frozen=True, eq=False)
class PhonemePath:
    """One source's words and their symbols."""

    source: Source
    symbols: Ints
    offsets: Ints
    """Where each word's symbols begin."""
    entries: Ints
    tokens: Ints
    """The position of each word's token in the transcript."""
    confidences: Floats
    earliest: Floats
    """The start of each word's token, or NaN."""
    latest: Floats
    is_own: Bools
    """False for the words that a path of rivals borrows from its hypothesis in order to be aligned."""
    has_posteriors: bool = False
    speakers: tuple[str | None, ...] = ()
    """Each token's."""

    def word_bins(self, bins: Ints) -> tuple[Ints, Ints]:
        """The first and last bin of each of its own words, given the bin of each symbol."""
        return bins[self.offsets[:-1]][self.is_own], bins[self.offsets[1:] - 1][self.is_own]

    def symbol_tokens(self) -> Ints:
        return self.tokens[owners(self.offsets)]

    def symbol_bounds(self) -> tuple[Floats, Floats]:
        """Between which times each symbol was spoken."""
        words = owners(self.offsets)
        return self.earliest[words], self.latest[words]

    def symbol_times(self) -> tuple[Floats, Floats]:
        """Each symbol's even share of its token's time."""
        earliest, latest = self.symbol_bounds()
        tokens = self.symbol_tokens()
        counts = np.bincount(tokens)
        share = (latest - earliest) / counts[tokens]
        starts = earliest + share * (np.arange(len(tokens)) - to_offsets(counts)[tokens])
        return starts, starts + share

    @property
    def has_word_times(self) -> bool:
        """Whether most words have times of their own, and not just their cue's."""
        timed = np.count_nonzero(np.diff(self.tokens[np.isfinite(self.earliest)], prepend=-1))
        return 2 * int(timed) > len(self.tokens)


def to_paths(transcript: Transcript, vocabulary: Vocabulary) -> Iterator[PhonemePath]:
    """The transcript's own path, then a path for each depth of its tokens' alternatives."""
    source = Source(transcript.recognizer, transcript.kind or Kind.WORD, transcript.rank)
    tokens = transcript.tokens
    yield to_path(tokens, source, vocabulary)
    depth = min(MAX_RIVALS, max((len(token.alternatives) for token in tokens), default=0))
    for rival in range(depth if source.is_best_path else 0):
        path = to_path([_rival(token, rival) for token in tokens], source._replace(rival=rival + 1), vocabulary)
        has_rival = np.array([len(token.alternatives) > rival for token in tokens])
        yield replace(path, is_own=has_rival[path.tokens])


def best_path(transcript: Transcript, vocabulary: Vocabulary) -> PhonemePath:
    """The transcript's own path, whatever its rank."""
    return to_path(transcript.tokens, Source(transcript.recognizer, transcript.kind or Kind.WORD), vocabulary)


def to_path(tokens: Sequence[Token], source: Source, vocabulary: Vocabulary) -> PhonemePath:
    positions, texts, readings = _spoken(tokens, source, vocabulary.language)
    distinct = Numbering[tuple[str, Reading]]()
    written = np.fromiter(map(distinct.__getitem__, zip(texts, readings, strict=True)), np.int64, len(texts))
    words, offsets = gather(*to_ragged([vocabulary.number(*it) for it in distinct]), written)
    word_tokens = np.repeat(np.array(positions, np.int32), np.diff(offsets))
    starts, ends, confidences = (
        np.array(list(map(attrgetter(name), tokens)), np.float64)[word_tokens]  # None becomes NaN
        for name in ("start", "end", "confidence")
    )
    return PhonemePath(
        source,
        *vocabulary.spell(words),
        entries=words,
        tokens=word_tokens,
        confidences=confidences,
        earliest=np.fmin(starts, ends),
        latest=np.fmax(starts, ends),
        is_own=np.ones(len(words), np.bool_),
        has_posteriors=any(map(attrgetter("posteriors"), tokens)),
        speakers=tuple(map(attrgetter("speaker"), tokens)),
    )


def _rival(token: Token, depth: int) -> Token:
    if token.looped or len(token.alternatives) <= depth:
        return token
    rival = sorted(token.alternatives, key=lambda it: math.inf if it.confidence is None else -it.confidence)[depth]
    return Token(rival.text, token.start, token.end, rival.confidence, rival.phonemes)


def _spoken(tokens: Sequence[Token], source: Source, language: Language) -> tuple[list[int], list[str], list[Reading]]:
    """For each written word, its token's position, its text and its reading."""
    pieces: list[tuple[int, str, Reading | None]] = []
    writes_words = source.kind is Kind.WORD
    for position, token in enumerate(tokens):
        if token.looped:
            continue
        try:
            if token.phonemes:
                pieces.append((position, token.text, _given(token.text, token.phonemes, source.kind, language)))
                continue
            for text in token.text.split():
                pieces.append((position, text, None if writes_words else _subword(text, source.kind, language)))
        except InputError as error:
            place = f"{source.recognizer}, token {position + 1} ({quoted(token.text)})"
            raise OutputError(f"{place}: {error}", [source.recognizer]) from error
    texts = [text for _, text, reading in pieces if reading is None]
    readings = language.speak(texts)
    foreign = [text for text, words in zip(texts, readings, strict=True) if not words and not fold(text).isascii()]
    if len(foreign) > MOST_FOREIGN * len(pieces):
        cause = f"{source.recognizer}: words such as {quoted(foreign[0])} can't be pronounced in `{language.code}`"
        raise OutputError(f"{cause}. Name the recording's language (--language).", [source.recognizer])
    if len(texts) < len(pieces):
        spoken = iter(readings)
        texts, readings = [it[1] for it in pieces], [next(spoken) if it[2] is None else it[2] for it in pieces]
    return [it[0] for it in pieces], texts, readings


def _given(text: str, symbols: Phonemes, kind: Kind, language: Language) -> Reading:
    is_word = kind is Kind.WORD or (kind is Kind.WORD_SYLLABLE and language.read_subword(text) is None)
    phonemes = language.read_phonemes(symbols)
    return (Word(fold(text) if is_word else "", phonemes),) if phonemes else ()


def _subword(text: str, kind: Kind, language: Language) -> Reading | None:
    phonemes = language.read_subword(text)
    if phonemes is None and kind is Kind.PHONEME:
        phonemes = language.read_phonemes([text])
    if phonemes is None:
        return None
    return (Word("", phonemes),) if phonemes else ()
