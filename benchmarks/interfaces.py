"""Each kind of search through Python, HTTP and the command line, on a small archive and a large one.

python -m benchmarks.interfaces [--hours 13 1000]
"""

import argparse
from collections.abc import Mapping
from functools import partial
from typing import Any

from benchmarks.common import print_table, run, saidwhen, seconds_of
from benchmarks.corpus import open_corpus
from benchmarks.serving import search, serving

PAGE = {"limit": 20}
SEARCHES: dict[str, tuple[str, dict[str, Any]]] = {
    "A name": ("Tuktoyaktuk", PAGE),
    "A word": ("tariff", PAGE),
    "A very common word": ("the", PAGE),
    "A number": ("$25 million", PAGE),
    "A quotation": ("thank you all for joining us on the call this morning", PAGE),
    "Operators": ("tariff NEAR (china OR steel)", PAGE),
    "A prefix": ("tari*", PAGE),
    "Explained": ("tariff", PAGE | {"explain": True}),
    "By distance": ("Tuktoyaktuk", PAGE | {"ranking": "distance"}),
    "Counted": ("revenue", PAGE | {"count_by": "speaker"}),
    "Every hit": ("revenue", {"limit": 100_000}),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hours", type=int, nargs="+", default=[13, 1000])
    sizes = parser.parse_args().hours
    columns = list(map(_measure, sizes))
    header = [f"{hours:,} h: {name}" for hours in sizes for name in ("Python", "HTTP", "command")]
    print_table(
        ["ms", *header], [[name, *(f"{1000 * it:,.1f}" for own in columns for it in own[name])] for name in SEARCHES]
    )


def _measure(hours: int) -> dict[str, list[float]]:
    with open_corpus(hours)[0] as archive, serving(db := archive.database.name) as (client, _):
        ways = (
            lambda query, choices: archive.search(query, **choices).hits,
            lambda query, choices: search(client, query, **choices),
            lambda query, choices: run(saidwhen("search", query, "--db", db, *_options(choices))),
        )
        return {name: [seconds_of(partial(way, *asked), 3) for way in ways] for name, asked in SEARCHES.items()}


def _options(choices: Mapping[str, object]) -> list[str]:
    return [f"--{name.replace('_', '-')}" + f"={value}" * (value is not True) for name, value in choices.items()]


if __name__ == "__main__":
    main()
