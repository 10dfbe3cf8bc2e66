"""How common a word is, from wordfreq's small lists."""

from functools import cache

from saidwhen.indexer.languages.spelling import fold

_LIST_NAMES = {"bs": "sh", "hr": "sh", "sr": "sh", "yue": "zh"}


def zipf_frequency(code: str, spelling: str) -> float:
    return _by_spelling(code).get(spelling, 0.0)


@cache
def common_words(code: str) -> dict[str, float]:
    """Words as written, commonest first, with their Zipf frequencies. Empty if the language has no list."""
    from wordfreq import available_languages, get_frequency_list

    name = _LIST_NAMES.get(code, code)
    bands = get_frequency_list(name, "small") if name in available_languages("small") else []
    # Band n holds the words whose frequency is 10 ** (-n / 100).
    return {word: (900 - n) / 100 for n, band in enumerate(bands) for word in band}


@cache
def _by_spelling(code: str) -> dict[str, float]:
    # The commonest of the words that fold alike comes last, and wins.
    return {
        word if word.isascii() and word.isalpha() else fold(word): zipf
        for word, zipf in reversed(common_words(code).items())
    }
