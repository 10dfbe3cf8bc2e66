"""How common a word is, from wordfreq's lists."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from zlib import crc32

import numpy as np
import orjson
from platformdirs import user_cache_path

from saidwhen.indexer.arrays import Ints
from saidwhen.indexer.files.writing import written_whole
from saidwhen.indexer.languages.spelling import fold, spelling_key, unmarked

CACHES = Path(__file__).with_name("__pycache__"), user_cache_path("saidwhen")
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

    return np.frombuffer(_kept(f"{name}-fine", make), np.int64)


def _bands(name: str) -> list[list[str]]:
    return list(orjson.loads(_kept(name, lambda: orjson.dumps(_from_wordfreq(name, "small")))))


def _from_wordfreq(name: str, size: str) -> list[list[str]]:
    from wordfreq import available_languages, get_frequency_list

    return get_frequency_list(name, size) if name in available_languages(size) else []


def _kept(name: str, make: Callable[[], bytes]) -> bytes:
    """A copy is kept on disk, since importing wordfreq takes 0.16 s, and reading a long list a second."""
    paths = [folder / f"wordfreq-{version('wordfreq')}-{name}.cache" for folder in CACHES]
    for path in paths:
        with suppress(OSError):
            stored = path.read_bytes()
            if (content := stored[:-4]) and stored[-4:] == crc32(content).to_bytes(4):
                return content
    content = make()
    for path in paths:
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            with written_whole(path, private=False) as file:
                file.write(content + crc32(content).to_bytes(4))
            break
    return content


@cache
def _by_spelling(code: str) -> dict[str, float]:
    # The commonest of the words that fold alike comes last, and wins.
    return {
        word if word.isascii() and word.isalpha() else fold(word): zipf
        for word, zipf in reversed(common_words(code).items())
    }
