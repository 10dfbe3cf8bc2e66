"""How common a word is, from wordfreq's small lists."""

import gzip
from functools import cache
from typing import Any

from saidwhen.indexer.languages.packages import package_file
from saidwhen.indexer.languages.spelling import fold

_LIST_NAMES = {"bs": "sh", "hr": "sh", "sr": "sh", "yue": "zh"}


def zipf_frequency(code: str, spelling: str) -> float:
    return _by_spelling(code).get(spelling, 0.0)


@cache
def common_words(code: str) -> dict[str, float]:
    """Words as written, commonest first, with their Zipf frequencies. Empty if the language has no list."""
    name = f"small_{_LIST_NAMES.get(code, code)}"
    if not package_file("wordfreq", "data", f"{name}.msgpack.gz").exists():
        return {}
    # After a header, band n holds the words whose frequency is 10 ** (-n / 100).
    _, *bands = read_wordfreq_file(name)
    return {word: (900 - n) / 100 for n, band in enumerate(bands) for word in band}


def read_wordfreq_file(name: str) -> Any:
    """Importing wordfreq takes several times as long as reading one of its files."""
    import msgpack

    packed = package_file("wordfreq", "data", f"{name}.msgpack.gz").read_bytes()
    return msgpack.unpackb(gzip.decompress(packed), strict_map_key=False)


@cache
def _by_spelling(code: str) -> dict[str, float]:
    # The commonest of the words that fold alike comes last, and wins.
    return {
        word if word.isascii() and word.isalpha() else fold(word): zipf
        for word, zipf in reversed(common_words(code).items())
    }
