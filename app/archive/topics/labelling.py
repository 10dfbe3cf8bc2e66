"""Labels as users give them, matched to the archive's recordings."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import NamedTuple

from rapidfuzz import fuzz, process

from saidwhen.app.archive.preparing import MAX_NAME_CHARACTERS, check_name
from saidwhen.indexer.errors import InputError, quoted
from saidwhen.indexer.files.tables import read_table
from saidwhen.search.names import folded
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
    """A recording's id may differ in letter case or spacing, so long as that leaves no doubt."""
    alike = defaultdict(list)
    for recording in recordings:
        alike[folded(recording)].append(recording)
    pairs, unknown = [], []
    for label in given:
        if not (topic := " ".join(label.topic.split())):
            continue
        check_name(f"topic ({label.origin})", topic)
        matches = [label.recording] if label.recording in recordings else alike[folded(label.recording)]
        if len(matches) == 1:
            pairs.append((matches[0], topic))
        else:
            unknown.append(label)
    if unknown:
        asked, _, origin = unknown[0]
        nearest = process.extractOne(asked[:MAX_NAME_CHARACTERS], list(recordings), scorer=fuzz.ratio, score_cutoff=70)
        raise InputError(
            f"{origin}: there is no recording {quoted(asked)}"
            + (f" (the nearest is {quoted(nearest[0])})" if nearest else "")
            + ". Index it first, or correct or remove its label."
            + (f" Unknown recordings have {len(unknown):,} labels in all." if unknown[1:] else "")
        )
    labels = Labels.from_pairs(pairs)
    labels.check()
    return labels
