"""A split of Earnings-21, as a client would send it."""

import csv
from collections.abc import Mapping
from pathlib import Path

RECOGNIZERS = ("rev-kaldi", "amazon", "microsoft", "speechmatics")

Call = Mapping[str, tuple[str, bytes]]
"""Each recognizer's file."""


def read_calls(split: Path) -> list[Call]:
    files = [sorted((split / name).iterdir()) for name in RECOGNIZERS]
    return [{path.parent.name: (path.name, path.read_bytes()) for path in paths} for paths in zip(*files, strict=True)]


def read_terms(split: Path) -> list[str]:
    with (split / "terms.tsv").open(encoding="utf-8", newline="") as file:
        return [row["term"] for row in csv.DictReader(file, delimiter="\t")]
