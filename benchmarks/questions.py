"""What operators, filters and counts cost, through the Python API.

python -m benchmarks.questions [--hours 1000] [--recordings 10000 100000]

The archives are made on first use.
"""

import argparse
import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date, timedelta
from functools import partial
from statistics import median
from typing import Any

import saidwhen
from benchmarks.common import CACHE, EARNINGS, print_table, seconds_of
from benchmarks.corpus import open_corpus
from benchmarks.outputs import recordings_in
from benchmarks.queries import real_terms
from saidwhen.app.archive.preparing import build_rows
from saidwhen.app.store import recordings
from saidwhen.app.store.blocks import FULL_RECORDINGS, Filling
from saidwhen.indexer.model.recipe import Recipe
from saidwhen.indexer.model.transcript import Kind
from saidwhen.indexer.parallel import batched

WORDS = ("dividend", "inflation", "guidance", "customers", "supply chain", "margin", "pandemic", "backlog", "Europe")
SHAPES = ("{} OR {} OR {}", "{} AND {} AND {}", "({} OR {}) NOT {}", "{} NEAR ({} OR {})")
QUERIES, SECTORS, DAYS = 40, 20, 1500
VOICEMAIL_TOKENS, DISTINCT_VOICEMAILS = 40, 2500


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hours", type=int, default=1000)
    parser.add_argument("--recordings", type=int, nargs=2, default=[10_000, 100_000])
    chosen, terms = parser.parse_args(), [*real_terms(91), *WORDS]
    many = [open_voicemails(count) for count in chosen.recordings]
    archive, _ = open_corpus(chosen.hours)
    for term in terms:  # so that what is timed is in the page cache
        archive.search(term)
    _operators(archive, terms)
    _filters(archive, terms)
    _counts(many, terms)


def _timed(archive: saidwhen.Archive, query: str, **choices: Any) -> float:
    return seconds_of(lambda: b"".join(archive.search(query, limit=20, **choices).iter_json()))


def _operators(archive: saidwhen.Archive, terms: Sequence[str]) -> None:
    chance, rows = random.Random(0), []
    triples = [chance.sample([*chance.sample(terms, 2), chance.choice(WORDS)], 3) for _ in range(QUERIES)]
    for shape in SHAPES:
        whole = sum(_timed(archive, term, count_by="language") for triple in triples for term in triple)
        joined = sum(_timed(archive, shape.format(*triple), count_by="language") for triple in triples)
        rows.append([f"`{shape.format(*'abc')}`", f"{1000 * joined / QUERIES:.1f}", f"{joined / whole:.2f}"])
    print_table(["Query", "Mean, ms", "Times as long as its terms, one by one"], rows)


def _filters(archive: saidwhen.Archive, terms: Sequence[str]) -> None:
    """Each search has a filter of its own, so that nothing is remembered."""
    ids, chance = sorted(archive.recordings), random.Random(0)
    share = len(ids) // 100
    filters: dict[str, Callable[[], Sequence[str] | None]] = {
        "Nothing": lambda: None,
        "1% that were indexed together": lambda: ids[chance.randrange(len(ids) - share) :][:share],
        "1% at random": lambda: chance.sample(ids, share),
        "One recording": lambda: [chance.choice(ids)],
    }
    times = {
        name: median(min(_timed(archive, term, recording=draw()) for _ in range(2)) for term in terms)
        for name, draw in filters.items()
    }
    rows = [[name, f"{1000 * seconds:.1f}", f"{times['Nothing'] / seconds:.1f}"] for name, seconds in times.items()]
    print_table(["Narrowed to", "Median, ms", "Times as fast"], rows)


def _counts(archives: Sequence[saidwhen.Archive], terms: Sequence[str]) -> None:
    def where(number: int) -> list[str]:
        return [f"sector!=s{number % SECTORS}", f"date>={date(2020, 1, 1) + timedelta(number)}"]

    def searches(archive: saidwhen.Archive, count_by: str) -> float:
        return median(_timed(archive, term, where=where(at), count_by=count_by) for at, term in enumerate(terms))

    def listings(archive: saidwhen.Archive) -> float:
        page = partial(archive.recordings.page, limit=50, sort="-date")
        return median(seconds_of(partial(page, where=where(at))) for at in range(QUERIES))

    def after_a_write(archive: saidwhen.Archive) -> float:
        archive.metadata.set(next(iter(archive.recordings)), {"note": random.random()})
        return _timed(archive, WORDS[0], where=where(0), count_by="month")

    for archive in archives:
        searches(archive, "month")
    work: dict[str, Callable[[saidwhen.Archive], float]] = {
        f"A search with two conditions, counted by {it}": partial(searches, count_by=it)
        for it in ("month", "recording", "speaker")
    }
    work |= {"A sorted page of the recordings that meet them": listings}
    work |= {"The first such search after a write": lambda archive: median(after_a_write(archive) for _ in range(5))}
    rows = []
    for name, measure in work.items():
        few, many = map(measure, archives)
        rows.append([name, f"{1000 * few:.1f}", f"{1000 * many:.1f}", f"{many / few:.1f}"])
    print_table(["Median, ms", *(f"{len(it.recordings):,} recordings" for it in archives), "Times as long"], rows)


def open_voicemails(count: int) -> saidwhen.Archive:
    """Short stretches of the calls, again and again, each with a title, a date and a sector of its own."""
    (CACHE / f"voicemails-{count}").mkdir(parents=True, exist_ok=True)
    archive = saidwhen.open(CACHE / f"voicemails-{count}" / "voicemails.db", create=True)
    if len(archive.recordings) < count:
        calls = [it for _, outputs in recordings_in([EARNINGS / "dev" / "amazon"]) for it in outputs]
        pieces = [
            replace(call, tokens=tuple(tokens), kind=Kind.WORD, recording="")
            for call in calls
            for tokens in batched(call.tokens, VOICEMAIL_TOKENS)
        ]
        made = [build_rows("", Recipe(), None, [it], {}, ()) for it in pieces[:DISTINCT_VOICEMAILS]]
        chance, lines = random.Random(0), ["recording,title,date,sector"]
        for numbers in batched(range(count), FULL_RECORDINGS):
            with archive.database.write() as connection:
                filling = Filling()
                for number in numbers:
                    rows, day = made[number % len(made)], date(2020, 1, 1) + timedelta(chance.randrange(DAYS))
                    recordings.write(
                        connection, replace(rows, recording=rows.recording | {"id": f"v{number:06}"}), filling
                    )
                    lines.append(f"v{number:06},Message {number},{day},s{chance.randrange(SECTORS)}")
        table = saidwhen.File("voicemails.csv", "\n".join(lines).encode())
        print(
            f"The metadata of {count:,} recordings loads in {seconds_of(lambda: archive.metadata.load(table)):.1f} s."
        )
    archive.snapshots.current()
    return archive


if __name__ == "__main__":
    main()
