"""Is reading linear? Each format at one length and at ten times that, in CPU time and peak memory.

python -m benchmarks.reading [WORDS]
"""

import gc
import sys
import time
import tracemalloc
from collections.abc import Callable
from functools import partial

from saidwhen.indexer import formats
from tests.formats import samples

DEFAULT_WORDS = 3000
ROUNDS = 5
VOCABULARY = ("good", "morning", "and", "welcome", "to", "our", "café")


def readers(words: int) -> dict[str, Callable[[], formats.Parsed]]:
    speech = [(VOCABULARY[index % len(VOCABULARY)], index * 0.375, (index + 1) * 0.375) for index in range(words)]
    files = samples.files(speech).items()
    return {found: partial(formats.read, text.encode(), "talk", side_files) for found, (text, side_files) in files}


def seconds(read: Callable[[], formats.Parsed]) -> float:
    gc.collect()
    start = time.process_time()
    read()
    return time.process_time() - start


def peak_bytes(read: Callable[[], formats.Parsed]) -> int:
    tracemalloc.start()
    read()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def main() -> None:
    words = int(sys.argv[1]) if sys.argv[1:] else DEFAULT_WORDS
    short, long = readers(words), readers(10 * words)
    print(f"{'format':14} {f'{words:,} words':>14} {'ten times':>10} {'time ratio':>11} {'memory ratio':>13}")
    for found in short:
        rounds = [(seconds(short[found]), seconds(long[found])) for _ in range(ROUNDS)]
        once, tenfold = map(min, zip(*rounds, strict=True))
        memory = peak_bytes(long[found]) / peak_bytes(short[found])
        print(f"{found:14} {once * 1000:11.0f} ms {tenfold * 1000:7.0f} ms {tenfold / once:11.1f} {memory:13.1f}")


if __name__ == "__main__":
    main()
