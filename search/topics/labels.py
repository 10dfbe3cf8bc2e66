"""Which recordings are about which topics, and how they are divided for held-out estimates."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import compress

import numpy as np

from saidwhen.indexer.arrays import Bools, Ints, Numbering
from saidwhen.indexer.errors import InputError, TooLargeError, quoted
from saidwhen.search.names import folded

BACKGROUND = "none"
"""The label of a recording that is about none of the topics."""
LEAST_EXAMPLES = 3
MOST_TOPICS = 1000
MOST_LABELLED = 10_000


@dataclass(frozen=True, eq=False)
class Labels:
    recordings: tuple[str, ...]
    topics: tuple[str, ...]
    about: Bools
    """A row for each recording and a column for each topic. A row may have several marks, or none."""

    @classmethod
    def from_pairs(cls, pairs: Iterable[tuple[str, str]]) -> "Labels":
        """From (recording, topic), in any order. A topic takes its commonest spelling."""
        distinct = sorted({(recording, " ".join(topic.split())) for recording, topic in pairs})
        spellings = {folded(topic): topic for topic, _ in reversed(Counter(it for _, it in distinct).most_common())}
        keys = sorted(spellings.keys() - {BACKGROUND})
        recordings = tuple(dict.fromkeys(recording for recording, _ in distinct))
        if len(keys) > MOST_TOPICS or len(recordings) > MOST_LABELLED:
            raise TooLargeError(
                f"The labels have {len(keys):,} topics and {len(recordings):,} recordings. "
                f"The limits are {MOST_TOPICS:,} and {MOST_LABELLED:,}."
            )
        rows, columns = Numbering[str](), {key: column for column, key in enumerate([*keys, BACKGROUND])}
        marks = np.zeros((len(recordings), len(columns)), np.bool_)
        for recording, topic in distinct:
            marks[rows[recording], columns[folded(topic)]] = True
        for row in np.flatnonzero(marks[:, -1] & marks[:, :-1].any(axis=1)):
            raise InputError(f"{quoted(recordings[row])} is labelled with both a topic and `{BACKGROUND}`. Remove one.")
        return cls(recordings, tuple(spellings[key] for key in keys), marks[:, :-1])

    def pairs(self) -> list[tuple[str, str]]:
        return [
            (recording, topic)
            for recording, row in zip(self.recordings, self.about, strict=True)
            for topic in [self.topics[column] for column in np.flatnonzero(row)] or [BACKGROUND]
        ]

    def take(self, rows: Bools, columns: Bools) -> "Labels":
        recordings, topics = tuple(compress(self.recordings, rows)), tuple(compress(self.topics, columns))
        return Labels(recordings, topics, self.about[rows][:, columns])

    def check(self) -> None:
        """Each topic needs examples, and recordings to tell them from."""
        least = LEAST_EXAMPLES
        if not self.topics:
            raise InputError(f"No recording is labelled with a topic. Label at least {least} for each topic.")
        counts = self.about.sum(axis=0)
        if few := [f"{quoted(topic)} has {n}" for topic, n in zip(self.topics, counts, strict=True) if n < least]:
            listed = ", ".join(few[:5]) + (f", and {len(few) - 5} more have too few" if few[5:] else "")
            raise InputError(
                f"Too few examples: {listed}. Label at least {least} recordings for each topic, or leave the topic out."
            )
        for column in np.flatnonzero(len(self.recordings) - counts < least):
            raise InputError(
                f"The topic {quoted(self.topics[column])} has no background to be told from. Label at least {least} "
                f"other recordings with another topic, or with `{BACKGROUND}`."
            )


def with_background(about: Bools) -> Bools:
    """One more column for the recordings that are about no topic, if there are any."""
    background = ~about.any(axis=1)
    return np.column_stack([about, background]) if background.any() else about


def folds(about: Bools, count: int) -> Ints:
    """Each recording's fold. A topic's examples are dealt out in a shuffled order that is always the same."""
    order = np.lexsort((np.random.default_rng(0).random(len(about)), with_background(about).argmax(axis=1)))
    dealt = np.empty(len(about), np.int64)
    dealt[order] = np.arange(len(about)) % count
    return dealt
