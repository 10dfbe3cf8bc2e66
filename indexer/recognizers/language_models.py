"""The four language models, from one English text."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice, product
from pathlib import Path
from typing import NamedTuple

from saidwhen.indexer.errors import InputError, TooLargeError, missing_extra
from saidwhen.indexer.languages import Phonemes, get_language
from saidwhen.indexer.model.transcript import Kind
from saidwhen.indexer.recognizers.fragments import join_fragments
from saidwhen.indexer.recognizers.model_files import ModelFiles
from saidwhen.indexer.recognizers.ngrams import arpa_lines

KINDS = (Kind.WORD, Kind.SYLLABLE, Kind.WORD_SYLLABLE, Kind.FRAGMENT)

MAX_WORDS = 5_000_000
MIN_WORD_COUNT = 2
"""The word-syllable model spells rarer words in syllables."""
MIN_TRIGRAM_COUNT = 2
MAX_VARIANTS = 4
MIN_VARIANT_SHARE = 0.3

_SENTENCE_END = re.compile(r"\n|(?<=[a-z]{3}[.!?])\s")
_PLAIN_WORD = re.compile(r"[a-z]+(?:'[a-z]+)*")

Dictionary = dict[str, list[Phonemes]]


class TokenizedText(NamedTuple):
    sentences: list[list[str]]
    dictionary: Dictionary
    """Each token's pronunciations, the usual one first."""


def build_models(
    texts: Mapping[str, str],
    out: Path,
    kinds: Sequence[Kind] = KINDS,
    on_built: Callable[[Kind, TokenizedText], None] = lambda kind, tokenized: None,
) -> None:
    """Write a model of each kind, from texts by their files' names."""
    words = _read_words(texts)
    try:
        out.mkdir(parents=True, exist_ok=True)
        for kind in kinds:
            tokenized = convert(words, kind)
            ModelFiles(out, kind).write(arpa_lines(tokenized.sentences, MIN_TRIGRAM_COUNT), tokenized.dictionary)
            on_built(kind, tokenized)
    except OSError as error:
        raise InputError(f"{out}: can't be written: {error.strerror}") from None


def convert(words: TokenizedText, kind: Kind) -> TokenizedText:
    """The same sentences in another kind of token."""
    if kind is Kind.WORD:
        return words
    counts = Counter(word for sentence in words.sentences for word in sentence)
    spellings = {word: _syllables(variants[0]) for word, variants in words.dictionary.items()}
    dictionary = _syllable_dictionary(words.dictionary, counts)
    if kind is Kind.WORD_SYLLABLE:
        spellings |= {word: [word] for word, count in counts.items() if count >= MIN_WORD_COUNT}
        dictionary |= words.dictionary
    sentences = [[token for word in sentence for token in spellings[word]] for sentence in words.sentences]
    if kind is Kind.FRAGMENT:
        # With as many fragments as words, their mean lengths are the same.
        joined = join_fragments(sentences, target=counts.total())
        sentences = [["_".join(fragment) for fragment in sentence] for sentence in joined]
        dictionary = {
            "_".join(fragment): [
                sum(parts, ()) for parts in islice(product(*map(dictionary.__getitem__, fragment)), MAX_VARIANTS)
            ]
            for fragment in sorted({fragment for sentence in joined for fragment in sentence})
        }
    return TokenizedText(sentences, {token: dictionary[token] for sentence in sentences for token in sentence})


def _read_words(texts: Mapping[str, str]) -> TokenizedText:
    variants = _stock_dictionary()
    tokenized = TokenizedText([], {})
    total = 0
    for name, text in texts.items():
        total_before = total
        for line in _SENTENCE_END.split(text):
            spoken = list(_spoken_words(line))
            for word, phonemes in spoken:
                if word not in tokenized.dictionary:
                    tokenized.dictionary[word] = list(dict.fromkeys([phonemes, *variants.get(word, ())]))
            if spoken:
                tokenized.sentences.append([word for word, _ in spoken])
            if (total := total + len(spoken)) > MAX_WORDS:
                raise TooLargeError(f"{name}: the texts pass the limit of {MAX_WORDS:,} words in all. Use a part")
        if total == total_before:
            raise InputError(f"{name}: there are no English words in this file")
    return tokenized


def _spoken_words(line: str) -> Iterator[tuple[str, Phonemes]]:
    texts = line.split()
    for text, reading in zip(texts, get_language("en").speak(texts), strict=True):
        # A spelling has no apostrophe, and `we'll` is not `well`.
        written = _PLAIN_WORD.findall(text.lower().replace("’", "'"))
        with_apostrophes = {word.replace("'", ""): word for word in written}
        for word in reading:
            yield with_apostrophes.get(word.spelling, word.spelling), word.phonemes


def _stock_dictionary() -> Dictionary:
    """The pronunciations that the acoustic model was trained with."""
    try:
        from pocketsphinx import get_model_path
    except ImportError:
        raise missing_extra("Building language models", "audio") from None
    dictionary = defaultdict(list)
    for line in Path(get_model_path("en-us/cmudict-en-us.dict")).read_text("utf-8").splitlines():
        word, *phonemes = line.split()
        dictionary[word.partition("(")[0]].append(tuple(phonemes))
    return dictionary


def _syllables(phonemes: Phonemes) -> list[str]:
    return ["_".join(syllable) for syllable in get_language("en").syllables(phonemes)]


def _syllable_dictionary(words: Dictionary, counts: Counter[str]) -> Dictionary:
    """A syllable takes the variants of the words that it is mostly in: `DH_AH` may be said DH IY."""
    variant_counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for word, variants in words.items():
        usual, *others = map(_syllables, variants)
        for place, syllable in enumerate(usual):
            for variant in dict.fromkeys(way[place] for way in (usual, *others) if len(way) == len(usual)):
                variant_counts[syllable][variant] += counts[word]
    return {
        syllable: [
            tuple(variant.split("_"))
            for variant, count in ways.most_common(MAX_VARIANTS - 1)
            if count > MIN_VARIANT_SHARE * ways[syllable]
        ]
        for syllable, ways in variant_counts.items()
    }
