"""Index recognizer outputs for LibriSpeech's test half, and score the search, through the command line."""

import json
import shutil
import sys
from collections.abc import Collection, Mapping, Sequence
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.librispeech import DATA
from saidwhen.app.cli import program

TEST = DATA / "test"


class Scores(NamedTuple):
    """F in percent, over all terms and by class."""

    overall: float
    iv: float
    oov: float
    arcs_per_word: float
    """Per word of the true transcript, since a subword recognizer has no words of its own."""


def spoken_words(split: Path = TEST) -> dict[str, list[str]]:
    paths = sorted((split / "reference").glob("*.ctm"))
    return {path.stem: [line.split()[4].lower() for line in path.read_text().splitlines()] for path in paths}


def write_split(folder: Path, recordings: Collection[str], terms: Collection[str] | None = None) -> Path:
    """The test half's truth, for some recordings and perhaps some terms."""
    (folder / "reference").mkdir(parents=True)
    for recording in recordings:
        shutil.copy(TEST / "reference" / f"{recording}.ctm", folder / "reference")
    for table in ("recordings.tsv", "occurrences.tsv", "terms.tsv"):
        header, *lines = (TEST / table).read_text().splitlines(keepends=True)
        rows = (dict(zip(header.split(), line.rstrip("\n").split("\t"), strict=True)) for line in lines)
        kept = [
            line
            for line, row in zip(lines, rows, strict=True)
            if ("recording" not in row or row["recording"] in recordings)
            and ("term" not in row or terms is None or row["term"] in terms)
        ]
        (folder / table).write_text(header + "".join(kept))
    return folder


def copy_outputs(sources: Mapping[str, Path], recordings: Collection[str], root: Path) -> None:
    for name, source in sources.items():
        (root / name).mkdir()
        for recording in recordings:
            shutil.copy(source / f"{recording}.json", root / name)


def measure(
    folders: Sequence[Path], index_options: Sequence[str] = (), ranking: Sequence[str] = (), split: Path = TEST
) -> Scores:
    with TemporaryDirectory() as scratch:
        db = "--db", Path(scratch, "index.db")
        _saidwhen("index", *folders, *db, *index_options)
        report = json.loads(_saidwhen("evaluate", split, *db, *ranking, "--format", "json"))
        size = json.loads(_saidwhen("stats", *db, "--format", "json"))
    figures = report["all"], report["by_class"]["iv"], report["by_class"]["oov"]
    return Scores(*(100 * row["f"] for row in figures), size["arcs"] / sum(map(len, spoken_words(split).values())))


def _saidwhen(*arguments: str | Path) -> str:
    """In this process, since dozens of start-ups would cost as much as the work."""
    with redirect_stdout(StringIO()) as out:
        if status := program()(list(map(str, arguments)), standalone_mode=False):
            sys.exit(status)
    return out.getvalue()


def print_row(*cells: object) -> None:
    print("|", " | ".join(f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)


def print_header(title: str, *columns: str) -> None:
    print(f"\n{title}\n")
    print_row(*columns)
    print_row(*["---"] * len(columns))
