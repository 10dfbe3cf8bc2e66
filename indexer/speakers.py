"""Whose labels say who speaks in a recording. Recognizers number speakers differently, so one of them is followed."""

from collections import defaultdict
from collections.abc import Sequence
from operator import attrgetter

from saidwhen.indexer.model.transcript import Transcript

# What Speechmatics, WhisperX and Azure write where they can't tell.
NO_LABELS = frozenset({None, "", "UU", "UNKNOWN", "Unknown"})


def labels_by_recognizer(transcripts: Sequence[Transcript]) -> dict[str, list[str]]:
    """In the order in which they first speak, channel after channel."""
    labels = defaultdict[str, dict[str, None]](dict)
    for transcript in sorted((it for it in transcripts if it.rank == 1), key=attrgetter("channel")):
        for label in dict.fromkeys(map(attrgetter("speaker"), transcript.tokens)):
            if label not in NO_LABELS:
                labels[transcript.recognizer][label] = None
    return {recognizer: list(own) for recognizer, own in labels.items()}


def choose_diarizer(transcripts: Sequence[Transcript], kept: str | None) -> tuple[str | None, list[str]]:
    """The recognizer that is `kept`, or else the one that tells most speakers apart, and its labels."""
    labels = labels_by_recognizer(transcripts)
    if not labels:
        return None, []
    # Of equals, the one whose labels are names rather than numbers.
    most = max(sorted(labels), key=lambda it: (it == kept, len(labels[it]), sum(map(_is_name, labels[it]))))
    return most, labels[most]


def _is_name(label: str) -> bool:
    return len(label) > 1 and not any(map(str.isdigit, label))
