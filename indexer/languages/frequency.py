"""How common a word is, from wordfreq's small lists."""

import gzip
from functools import cache

from indexer.languages.packages import package_file
from indexer.languages.spelling import fold

_LIST_NAMES = {"bs": "sh", "hr": "sh", "sr": "sh", "yue": "zh"}


def zipf_frequency(code: str, spelling: str) -> float:
    return _frequencies(code).get(spelling, 0.0)


@cache
def _frequencies(code: str) -> dict[str, float]:
    import msgpack

    # Read directly, because importing wordfreq takes several times as long as reading its list.
    path = package_file("wordfreq", "data", f"small_{_LIST_NAMES.get(code, code)}.msgpack.gz")
    if not path.exists():
        return {}
    # After a header, band n holds the words whose frequency is 10 ** (-n / 100).
    _, *bands = msgpack.unpackb(gzip.decompress(path.read_bytes()))
    # The commonest of the words that fold alike comes last, and wins.
    return {fold(word): (900 - n) / 100 for n in reversed(range(len(bands))) for word in bands[n]}
