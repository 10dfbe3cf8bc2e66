"""Index recognizer outputs for LibriSpeech's test half, and score the search, through the command line."""

import json
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.librispeech import DATA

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
    ran = subprocess.run([sys.executable, "-m", "app", *arguments], capture_output=True, text=True)
    if ran.returncode:
        sys.exit(ran.stderr)
    return ran.stdout


def print_row(*cells: object) -> None:
    print("|", " | ".join(f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)


def print_header(title: str, *columns: str) -> None:
    print(f"\n{title}\n")
    print_row(*columns)
    print_row(*["---"] * len(columns))
