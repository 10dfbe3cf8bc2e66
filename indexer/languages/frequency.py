"""How common a word is, from wordfreq's small lists."""

from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

import orjson

from saidwhen.indexer.files.writing import written_whole
from saidwhen.indexer.languages.spelling import fold

CACHE = Path(__file__).with_name("__pycache__")
_LIST_NAMES = {"bs": "sh", "hr": "sh", "sr": "sh", "yue": "zh"}


def zipf_frequency(code: str, spelling: str) -> float:
    return _by_spelling(code).get(spelling, 0.0)


@cache
def common_words(code: str) -> dict[str, float]:
    """Words as written, commonest first, with their Zipf frequencies. Empty if the language has no list."""
    bands = _bands(_LIST_NAMES.get(code, code))
    # Band n holds the words whose frequency is 10 ** (-n / 100).
    return {word: (900 - n) / 100 for n, band in enumerate(bands) for word in band}


def _bands(name: str) -> list[list[str]]:
    """A copy is kept beside the bytecode, since importing wordfreq takes 0.16 s, a seventh of a search command."""
    path = CACHE / f"wordfreq-{version('wordfreq')}-{name}.cache"
    with suppress(OSError, ValueError):
        return list(orjson.loads(path.read_bytes()))
    from wordfreq import available_languages, get_frequency_list

    bands = get_frequency_list(name, "small") if name in available_languages("small") else []
    with suppress(OSError):
        CACHE.mkdir(exist_ok=True)
        with written_whole(path, private=False) as file:
            file.write(orjson.dumps(bands))
    return bands


@cache
def _by_spelling(code: str) -> dict[str, float]:
    # The commonest of the words that fold alike comes last, and wins.
    return {
        word if word.isascii() and word.isalpha() else fold(word): zipf
        for word, zipf in reversed(common_words(code).items())
    }
