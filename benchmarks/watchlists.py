"""A watchlist on one new hour, in archives of several sizes.

python -m benchmarks.watchlists [--hours 10 1000] [--terms 1000] [--repeats 3]

Each archive is a temporary copy of the cached one. What is timed is searching the hour and recording its hits.
"""

import argparse
import shutil
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import saidwhen
from benchmarks.common import CACHE, print_table, seconds_of
from benchmarks.corpus import make_hour, open_corpus
from benchmarks.queries import real_terms
from saidwhen.app.store import recordings
from saidwhen.app.store.blocks import Filling
from saidwhen.app.store.rows import Rows

# Past the hours of any corpus.
FIRST_NEW_HOUR = 90_000


def _measure(hours: int, terms: Sequence[str], arrivals: Sequence[Rows]) -> tuple[float, int]:
    """The median seconds, without the first hour, which loads the languages. And the hits of all."""
    with open_corpus(hours)[0] as cached:
        original = Path(cached.database.name)
    with TemporaryDirectory(dir=CACHE) as folder:
        shutil.copytree(original.parent, folder, dirs_exist_ok=True)
        with saidwhen.open(Path(folder, original.name)) as archive:
            archive.watchlists.put("terms", terms=terms)
            times = []
            for rows in arrivals:
                with archive.database.write() as connection:
                    recordings.write(connection, rows, Filling())
                archive.tidy()
                times.append(seconds_of(archive.watchlists.catch_up))
            return median(times[1:]), archive.watchlists.get("terms").hits


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hours", type=int, nargs="+", default=[10, 1000])
    parser.add_argument("--terms", type=int, default=1000)
    parser.add_argument("--repeats", type=int, default=3)
    asked = parser.parse_args()
    terms = list(real_terms(asked.terms))
    arrivals = [make_hour(FIRST_NEW_HOUR + it)[0] for it in range(1 + asked.repeats)]
    measured = [_measure(hours, terms, arrivals) for hours in asked.hours]
    rows = [
        (f"{hours:,}", f"{seconds:.2f}", f"{seconds / measured[0][0]:.2f}", f"{hits / len(arrivals):.0f}")
        for hours, (seconds, hits) in zip(asked.hours, measured, strict=True)
    ]
    print_table(["Hours", f"Seconds for {len(terms):,} terms", "Against the first", "Hits in an hour"], rows)


if __name__ == "__main__":
    main()
