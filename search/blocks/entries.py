"""A block's vocabulary: what is known of each distinct written word, and how to look words up."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

import numpy as np

from saidwhen.indexer.arrays import Floats, Ints, owners, to_offsets
from saidwhen.indexer.compiled import count_up_to, helper, kernel
from saidwhen.indexer.languages import Language, get_language
from saidwhen.indexer.languages.frequency import fine_frequencies
from saidwhen.indexer.languages.quantities import Numerals
from saidwhen.indexer.languages.spelling import fold, spelling_key
from saidwhen.search.blocks.block import (
    ALL_CAPITALS,
    CAPITAL,
    ENDS_SENTENCE,
    IMPLIED,
    NUMERAL,
    Block,
    Scope,
    wanted_uses,
)

POSSESSIVE = re.compile(r"\w['’ʼ`]s\W*$", re.IGNORECASE)
SENTENCE_END = re.compile(r"[.?!…]\W*$")
DECIMAL_POINT = re.compile(r"(?<=\d)\.(?=[\d*])")
# The kernel keeps a column of the table in one word.
MOST_BYTES = 63


def describe_entries(pairs: Sequence[tuple[str, str]], language: Language) -> dict[str, np.ndarray]:
    """The arrays for sorted (spelling, text) pairs."""
    commonness, morphology, numerals = cache(language.commonness), language.morphology, language.numerals
    letters, letter_offsets = _joined([spelling for spelling, _ in pairs])
    texts, text_offsets = _joined([text for _, text in pairs])
    keys = np.array([spelling_key(language.plain(spelling)) for spelling, _ in pairs], np.uint32)
    stems = [spelling_key(morphology.stem(morphology.written_word(*pair))) for pair in pairs]
    headwords = [_headword(*pair, language) for pair in pairs]
    return {
        "alphabetical": np.array(sorted(range(len(pairs)), key=headwords.__getitem__), np.int32),
        "letters": letters,
        "letter_offsets": letter_offsets,
        "letter_sets": np.bitwise_or.reduceat(
            np.append(1 << (letters & 31).astype(np.uint32), np.uint32(0)), letter_offsets[:-1]
        ),
        "texts": texts,
        "text_offsets": text_offsets,
        "keys": keys,
        "stem_keys": np.array(stems, np.uint32),
        "commonness": np.array([round(10 * commonness(spelling)) for spelling, _ in pairs], np.uint8),
        "fine_commonness": fine_frequencies(language.code, keys),
        "possessive": np.array([POSSESSIVE.search(text) is not None for _, text in pairs]),
        "traits": np.array([_traits(*pair, numerals) for pair in pairs], np.uint8),
    }


def _headword(spelling: str, text: str, language: Language) -> str:
    """What a prefix is compared with: the word as it is written, without case, marks or punctuation."""
    return _comparable(text if fold(text) else spelling, language) if spelling else ""


def _comparable(text: str, language: Language) -> str:
    """A point between digits makes another number, and so it stays."""
    return ".".join(language.plain(fold(part)) for part in DECIMAL_POINT.split(text))


def _traits(spelling: str, text: str, numerals: Numerals) -> int:
    traits = NUMERAL * (spelling in numerals.words) | IMPLIED * (not text and spelling in numerals.currencies)
    if text.isalpha() and text.islower():
        return traits
    is_capital = text.lstrip("\"'“‘«(¿¡")[:1].isupper()
    traits |= CAPITAL * is_capital | ALL_CAPITALS * text.isupper() | ENDS_SENTENCE * bool(SENTENCE_END.search(text))
    return traits | NUMERAL * any(map(str.isdecimal, text))


def _joined(texts: Sequence[str]) -> tuple[Ints, Ints]:
    encoded = [text.encode() for text in texts]
    return np.frombuffer(b"".join(encoded), np.uint8), to_offsets([len(text) for text in encoded])


def words_at(block: Block, chosen: Ints) -> Iterator[tuple[int, str, str]]:
    """Each entry, its spelling and its text."""
    if not len(chosen):
        return iter(())
    parts = (_parts(block.arrays[f"{name}s"], block.arrays[f"{name}_offsets"], chosen) for name in ("letter", "text"))
    return zip(chosen.tolist(), *parts, strict=True)


def _parts(joined: Ints, offsets: Ints, chosen: Ints) -> list[str]:
    data, places = joined.data, offsets.data
    return [str(data[places[entry] : places[entry + 1]], "utf-8") for entry in chosen.tolist()]


def keys_of(plain: str, stems: Iterable[str] = ()) -> Ints:
    return np.array([spelling_key(it) for it in (plain, *stems)], np.uint32)


def look_up(block: Block, keys: Ints) -> Ints:
    """Those with the plain spelling or a stem that these are the `keys_of` and, very seldom, another by chance."""
    marks = block.arrays["keys"] == keys[0]
    for key in keys[1:]:
        marks |= block.arrays["stem_keys"] == key
    return marks.nonzero()[0]


def beginning_with(block: Block, prefix: str) -> Ints:
    language, ordered = get_language(block.language), block.arrays["alphabetical"]

    def headword(position: int) -> str:
        [(_, spelling, text)] = words_at(block, ordered[position : position + 1])
        return _headword(spelling, text, language)

    prefix = _comparable(prefix, language)
    low, high = (bisect_left(range(len(ordered)), it, key=headword) for it in (prefix, f"{prefix}\U0010ffff"))
    return ordered[low : high if prefix else low].astype(np.int64)


def containing(block: Block, part: str) -> Ints:
    """And those that it begins in."""
    starts = [found.start() for found in re.finditer(re.escape(part.encode()), block.words.letters.data)]
    return np.unique(block.words.letter_offsets.searchsorted(starts, "right") - 1)


def near(block: Block, letters: Ints, edits: int, commonest: int = 255) -> Ints:
    """Those within so many edits of these bytes, and no commoner than this."""
    if not 0 < len(letters) <= MOST_BYTES:
        return np.empty(0, np.int64)
    words = block.words
    return _near(
        words.letters, words.letter_offsets, block.arrays["letter_sets"], words.commonness, letters, edits, commonest
    )


def uses_of(scope: Scope, chosen: Ints) -> Floats:
    """How often the wanted networks have each, as a mean over each network's recognizers."""
    if not len(chosen):
        return np.empty(0)
    uses, offsets = wanted_uses(scope.block.words, chosen, scope.wanted)
    return np.bincount(owners(offsets), votes_of(scope, uses), len(chosen)).astype(float)


def votes_of(scope: Scope, uses: Ints) -> Floats:
    """Each word's share of its network's votes: none, unless it is on a best path."""
    words = scope.block.words
    return _votes(words.word_offsets, words.path_offsets, words.voters, uses)


@kernel
def _votes(word_offsets: Ints, path_offsets: Ints, voters: Ints, uses: Ints) -> Floats:
    votes = np.empty(len(uses))
    for at, use in enumerate(uses):
        path = count_up_to(word_offsets, use) - 1
        network = count_up_to(path_offsets, path) - 1
        votes[at] = (path - path_offsets[network] < voters[network]) / voters[network]
    return votes


@helper
def _count_bits(bits: int) -> int:
    """Of 32."""
    bits -= bits >> 1 & 0x55555555
    bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333)
    return ((bits + (bits >> 4)) & 0x0F0F0F0F) * 0x01010101 >> 24 & 63


@kernel
def _near(letters: Ints, offsets: Ints, sets: Ints, commonness: Ints, query: Ints, edits: int, commonest: int) -> Ints:
    """Myers's bit-parallel edit distance to each entry, unless either has too many letters that the other lacks."""
    places, own = np.zeros(256, np.int64), 0
    for position in range(len(query)):
        own |= 1 << (query[position] & 31)
        places[query[position]] |= 1 << position
    last, found, count = len(query) - 1, np.empty(len(commonness), np.int64), 0
    # A pass with no branch, which is many times as quick.
    is_possible = np.empty(len(commonness), np.bool_)
    for entry in range(len(commonness)):
        lacking = max(_count_bits(own & ~sets[entry]), _count_bits(sets[entry] & ~own))
        least = max(lacking, abs(offsets[entry + 1] - offsets[entry] - len(query)))
        is_possible[entry] = (least <= edits) & (commonness[entry] <= commonest)
    for entry in range(len(commonness)):
        if not is_possible[entry]:
            continue
        start, stop = offsets[entry], offsets[entry + 1]
        rises, falls, distance = -1, 0, len(query)
        for at in range(start, stop):
            equal = places[letters[at]]
            level = (((equal & rises) + rises) ^ rises) | equal | falls
            gains, losses = falls | ~(level | rises), rises & level
            distance += (gains >> last & 1) - (losses >> last & 1)
            gains = gains << 1 | 1
            rises, falls = losses << 1 | ~(level | gains), gains & level
        found[count] = entry
        count += distance <= edits
    return found[:count].copy()
