"""Recognizers' outputs, read as `saidwhen index` reads them."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from saidwhen.indexer.files.finding import find
from saidwhen.indexer.model.transcript import Transcript
from saidwhen.indexer.reading import read_files


def recordings_in(folders: Sequence[Path]) -> Iterator[tuple[str, list[Transcript]]]:
    """Raises the first failure."""
    found = find(folders)
    if found.failures:
        raise found.failures[0]
    for contents in map(read_files, found.groups):
        if contents.failures:
            raise contents.failures[0]
        for recording, outputs in contents.recordings.items():
            yield recording, [output.transcript for output in outputs]
