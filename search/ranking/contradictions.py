"""Candidates that sound like the query and say something else: another number, or its opposite."""

import re
from collections.abc import Sequence
from functools import lru_cache, partial
from itertools import chain, takewhile

import numpy as np

from saidwhen.indexer.arrays import Bools, Ints
from saidwhen.indexer.languages import Language, fold, get_language
from saidwhen.indexer.languages.negation import is_opposite
from saidwhen.search.blocks import Block
from saidwhen.search.blocks.context import CONTEXT_BINS, FIRST_PRESENT, WORD_BINS, contexts, spellings_over
from saidwhen.search.query import Query
from saidwhen.search.ranking.places import Candidates
from saidwhen.search.ranking.text_matches import PIVOT_TEXT_MATCH

Numbers = tuple[str, ...]

# In a longer passage, a number or a `not` that differs was misheard or misremembered.
MOST_WORDS = 20
_SIGNS = {"percent": "%", "dollars": "$", "euros": "€", "pounds": "£", "yen": "¥", "rupees": "₹"}
_UNIT = re.compile(rf"[%$€£¥₹]|\b(?:{'|'.join(_SIGNS)})\b")


def contradicted(query: Query, block: Block, found: Candidates) -> Bools:
    """Where the first recognizer that is present contradicts the query, and no other bears it out."""
    language = get_language(block.language)
    if len(query.text.split()) > MOST_WORDS:
        return np.zeros(len(found.firsts), np.bool_)
    asked, unit = tuple(query.spoken_words(block.language)), _unit(query.text)
    numbers = _numbers_asked(query.text, asked, language)
    is_spelled, is_beside_numeral = found.text_matches == PIVOT_TEXT_MATCH, found.feature("beside_numeral") > 0
    is_doubtful = ~is_spelled | (bool(numbers) & (bool(unit) | is_beside_numeral))
    is_doubtful &= (found.feature("pivot_spelling") >= 0) & (found.rival_odds == 0)
    doubted = np.flatnonzero(is_doubtful)

    def verdicts(chosen: Ints, source: int) -> Ints:
        """1 for those that a source bears out, -1 for those that it contradicts, and else 0."""
        unpacked = block.around(found.firsts[chosen], found.lasts[chosen], CONTEXT_BINS if numbers else WORD_BINS)
        result = [
            0 if not heard.strip() else -1 if _is_opposite(asked[reading], heard, language, not distance) else 1
            for heard, reading, distance in zip(
                spellings_over(unpacked, source),
                found.readings[chosen].tolist(),
                found.distances[chosen].tolist(),
                strict=True,
            )
        ]
        if numbers:
            texts = contexts(unpacked, source)
            # `million` is said in `five million` too.
            if asked[0][0] in language.numerals.scales:
                texts = [(text[start:], (0, end - start)) for text, (start, end) in texts]
            # Where the pivot spells it with no numeral beside it, only the unit can differ.
            is_whole = (is_spelled & ~is_beside_numeral)[chosen] & (source == FIRST_PRESENT)
            by_number = [
                -1
                if _has_other_unit(unit, *it)
                else 1
                if whole
                else _compare(numbers, *_numerals(*it, language), language)
                for it, whole in zip(texts, is_whole.tolist(), strict=True)
            ]
            return np.minimum(result, by_number)
        return np.array(result, np.int64)

    if len(doubted):
        doubted = doubted[verdicts(doubted, FIRST_PRESENT) < 0]
    for source in range(1, block.most_sources if len(doubted) else 0):
        has_it = source < block.chunks.voters[block.networks_of(found.firsts[doubted])]
        if has_it.any():
            doubted = np.setdiff1d(doubted, doubted[has_it][verdicts(doubted[has_it], source) > 0])
    marks = np.zeros(len(found.firsts), np.bool_)
    marks[doubted] = True
    return marks


@lru_cache(maxsize=4096)
def _is_opposite(asked: tuple[str, ...], heard: str, language: Language, sounds_alike: bool) -> bool:
    return is_opposite(asked, heard.split(), language, sounds_alike)


@lru_cache(maxsize=256)
def _numbers_asked(text: str, readings: Sequence[Sequence[str]], language: Language) -> tuple[Numbers, ...]:
    """As typed, and then as each reading has them: `$1.50` may be said `a dollar fifty`."""
    # Without spaces, a numeral is as likely a part of a name.
    if not (language.word_separator or any(map(str.isdecimal, text))):
        return ()
    texts = [text, *map(language.word_separator.join, readings)]
    ways = [tuple(it.digits for it in language.numerals.find(way)) for way in texts]
    return tuple(way for way in dict.fromkeys(ways) if way) if ways[0] else ()


def _unit(text: str) -> str:
    """The one sign of a currency or a percentage that it has, if it has just one."""
    signs = {_SIGNS.get(found, found) for found in _UNIT.findall(text.lower())}
    return signs.pop() if len(signs) == 1 else ""


def _has_other_unit(unit: str, context: str, match: tuple[int, int]) -> bool:
    start, end = match
    heard = unit and (_unit(context[start:end]) or _unit("".join(re.findall(r"^ [a-z]+", context[end:]))))
    return heard not in ("", unit)


def _numerals(context: str, match: tuple[int, int], language: Language) -> tuple[str, tuple[int, int]]:
    """The same up to the first word on either side that is no part of a number, so that many places are alike."""
    (start, end), is_numeral = match, partial(_may_be_numeral, language)
    before, after = context[:start].split(" "), context[end:].split(" ")
    start -= sum(len(it) + 1 for it in takewhile(is_numeral, reversed(before[:-1]))) + len(before[-1])
    end += sum(len(it) + 1 for it in takewhile(is_numeral, after[1:])) + len(after[0])
    return context[start:end], (match[0] - start, match[1] - start)


@lru_cache(maxsize=4096)
def _may_be_numeral(language: Language, word: str) -> bool:
    if not word.isalpha() or not language.word_separator:
        return True
    return fold(word) in {"oh", *language.numerals.words, *chain.from_iterable(language.numerals.fractions)}


@lru_cache(maxsize=4096)
def _compare(asked: Sequence[Numbers], context: str, match: tuple[int, int], language: Language) -> int:
    heard = tuple(it.digits for it in language.numerals.find(context) if it.start < match[1] and it.end > match[0])
    if "".join(heard) in map("".join, asked) or set(heard) >= set(asked[0]):
        return 1
    return 0 if set(heard) < set(asked[0]) else -1
