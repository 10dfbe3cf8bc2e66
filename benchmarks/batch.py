"""Earnings-21's 1,781 terms as one `POST /search`, on the real calls repeated, against the first release.

python -m benchmarks.batch [COMMAND] [--hours 1000]

COMMAND runs `saidwhen` of commit 062f941, as in "env PYTHONPATH=../old python -c 'from app.cli import main; main()'".
"""

import argparse
import shlex
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.common import EARNINGS, THE_FOUR, print_table, run, saidwhen, seconds_of
from benchmarks.corpus import open_corpus, repeated_id
from benchmarks.queries import warming_queries
from benchmarks.serving import serving
from saidwhen.indexer.files.tables import read_terms

# That release's blocks hold about 130 hours.
CALLS_IN_A_BLOCK = 140


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", nargs="?", type=shlex.split)
    parser.add_argument("--hours", type=int, default=1000)
    chosen = parser.parse_args()
    with open_corpus(chosen.hours, is_repeated=True)[0] as archive:
        db, calls = archive.database.name, len(list(archive.recordings))
    seconds = {"This": _seconds(saidwhen(), db), "This, on one core": _seconds(saidwhen(), db, cores=1)}
    if chosen.command:
        with TemporaryDirectory() as folder:
            seconds["062f941"] = _seconds(chosen.command, _repeated(chosen.command, Path(folder, "old.db"), calls))
    rows = [[name, f"{it:.1f}", f"{it / seconds['This']:.1f}"] for name, it in seconds.items()]
    print_table([f"The batch on {chosen.hours:,} hours", "Seconds", "Times as long"], rows)


def _seconds(command: Sequence[str], db: str, cores: int | None = None) -> float:
    with serving(db, cores=cores, program=command) as (client, _):

        def search(terms: Sequence[str]) -> None:
            client.post("/search", json={"terms": terms}).raise_for_status()

        search(warming_queries()[:40])
        return seconds_of(lambda: search(read_terms(EARNINGS / "dev" / "terms.tsv")))


def _repeated(command: Sequence[str], db: Path, count: int) -> str:
    """It indexes the calls once, and their rows are then copied."""
    run([*command, "index", *(EARNINGS / split / it for split in ("train", "dev") for it in THE_FOUR), "--db", db])
    with closing(sqlite3.connect(db)) as connection, connection:
        calls = connection.execute("SELECT key, id FROM recordings ORDER BY key").fetchall()
        kept = "revision, language, recipe, builder, seconds, bins, words, arcs, breakdown"
        for number in range(len(calls), count):
            copy, position = divmod(number, len(calls))
            key, id = calls[position]
            recording = f"INSERT INTO recordings (id, block, {kept}) SELECT ?, '', {kept} FROM recordings WHERE key = ?"
            new = connection.execute(recording, (repeated_id(copy, id), key)).lastrowid
            network = "INSERT INTO networks SELECT ?, channel, arcs, times, words FROM networks WHERE recording = ?"
            connection.execute(network, (new, key))
        connection.execute("UPDATE recordings SET block = printf('%032x', key / ?)", (CALLS_IN_A_BLOCK,))
        connection.execute("DELETE FROM blocks")
        connection.execute(
            "INSERT INTO blocks SELECT block, 'en', sum(bins), count(*), 0 FROM recordings GROUP BY block"
        )
    return str(db)


if __name__ == "__main__":
    main()
