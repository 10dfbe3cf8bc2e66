"""Makes the frozen sample, a split with two recognizers: python -m tests.released.make_sample"""

import random
from pathlib import Path

from tests.released.speech import NAMES, TOPICS, WORD_SECONDS, spoken, write_call

SAMPLE = Path(__file__).parent / "sample"


def main():
    names = random.Random(0).sample(NAMES, 70)
    terms = dict.fromkeys(names[:30] + names[60:], "oov") | dict.fromkeys(["turbine", "coupon", "shelf", "north"], "iv")
    calls = {f"call{n}": spoken(f"sample {n}", list(TOPICS)[n % 2], 50, names[:60]) for n in range(3)}
    for recording, words in calls.items():
        write_call(SAMPLE, recording, [words])
    tables = {
        "terms": [("term", "class"), *terms.items()],
        "recordings": [("recording", "seconds"), *((id, round(words[-1][1] + 1)) for id, words in calls.items())],
        "occurrences": [("term", "recording", "start", "end")]
        + [
            (word, id, f"{start:.1f}", f"{start + WORD_SECONDS:.1f}")
            for id, words in calls.items()
            for word, start in words
            if word in terms
        ],
    }
    for name, rows in tables.items():
        (SAMPLE / f"{name}.tsv").write_text("".join("\t".join(map(str, row)) + "\n" for row in rows))


if __name__ == "__main__":
    main()
