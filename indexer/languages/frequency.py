"""How common a word is, from copies of wordfreq's lists. Importing it takes 0.16 s, and a long list a second."""

from functools import cache

import numpy as np
import orjson

from saidwhen.indexer.arrays import Ints
from saidwhen.indexer.languages.spelling import fold, spelling_key, unmarked
from saidwhen.indexer.packaged import kept

# Raise it when `fold` changes, so that the copies of the lists are made again.
_FOLDING = 1
_LIST_NAMES = {"bs": "sh", "hr": "sh", "sr": "sh", "yue": "zh"}


def zipf_frequency(code: str, spelling: str) -> float:
    return _by_spelling(code).get(spelling, 0.0)


@cache
def common_words(code: str) -> dict[str, float]:
    """Words as written, commonest first, with their Zipf frequencies. Empty if the language has no list."""
    bands = _bands(_LIST_NAMES.get(code, code))
    # Band n holds the words whose frequency is 10 ** (-n / 100).
    return {word: (900 - n) / 100 for n, band in enumerate(bands) for word in band}


def fine_commonness(code: str, spelling: str) -> float:
    return int(fine_frequencies(code, np.array([spelling_key(unmarked(spelling))]))[0]) / 10


def fine_frequencies(code: str, keys: Ints) -> Ints:
    """Zipf frequencies in tenths, by `spelling_key`. These lists go on to rare words and names, down to 1."""
    table = _fine_table(_LIST_NAMES.get(code, code))
    found = table[table[:-1].searchsorted(keys.astype(np.int64) << 8)]
    return np.where(found >> 8 == keys, found & 255, 0).astype(np.uint8)


@cache
def _fine_table(name: str) -> Ints:
    """Each word's key and then a byte for its frequency, sorted, and last a row that is no word's."""

    def make() -> bytes:
        bands = list(enumerate(_from_wordfreq(name, "best")))
        tenths = {spelling_key(unmarked(fold(word))): round(90 - n / 10) for n, band in bands[::-1] for word in band}
        return np.array([*sorted(key << 8 | value for key, value in tenths.items()), -1], np.int64).tobytes()

    return np.frombuffer(kept("wordfreq", f"{name}-fine", make), np.int64)


def _bands(name: str) -> list[list[str]]:
    return list(orjson.loads(kept("wordfreq", name, lambda: orjson.dumps(_from_wordfreq(name, "small")))))


def _from_wordfreq(name: str, size: str) -> list[list[str]]:
    from wordfreq import available_languages, get_frequency_list

    return get_frequency_list(name, size) if name in available_languages(size) else []


@cache
def _by_spelling(code: str) -> dict[str, float]:
    def make() -> bytes:
        # The commonest of the words that fold alike comes last, and wins.
        return orjson.dumps({fold(word): zipf for word, zipf in reversed(common_words(code).items())})

    return orjson.loads(kept("wordfreq", f"{code}-folded-{_FOLDING}", make))
