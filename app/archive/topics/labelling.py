"""Labels as users give them, matched to the archive's recordings."""

from collections.abc import Collection, Iterable
from pathlib import Path
from typing import NamedTuple

from saidwhen.app.archive.ids import TypedIds
from saidwhen.app.archive.preparing import check_name
from saidwhen.indexer.errors import InputError
from saidwhen.indexer.files.tables import read_table
from saidwhen.search.topics.labels import Labels


class Label(NamedTuple):
    recording: str
    topic: str
    """Empty if the recording is not labelled."""
    origin: str = "labels"
    """Where the user wrote it, for messages."""


def read_labels(path: Path, encoding: str | None = None) -> list[Label]:
    return [
        Label(row.values["recording"], row.values["topic"], f"{path}, line {row.line}")
        for row in read_table(path, ["recording", "topic"], encoding)
    ]


def to_labels(given: Iterable[Label], recordings: Collection[str]) -> Labels:
    ids, pairs, unknown = TypedIds(recordings), [], []
    for label in given:
        if not (topic := " ".join(label.topic.split())):
            continue
        check_name(f"topic ({label.origin})", topic)
        if (id := ids.find(label.recording)) is not None:
            pairs.append((id, topic))
        else:
            unknown.append(label)
    if unknown:
        asked, _, origin = unknown[0]
        raise InputError(
            f"{origin}: {ids.absence(asked)}. Index it first, or correct or remove its label."
            + (f" Unknown recordings have {len(unknown):,} labels in all." if unknown[1:] else "")
        )
    labels = Labels.from_pairs(pairs)
    labels.check()
    return labels
