"""What every method is given, and what it gives back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

import numpy as np

from saidwhen.indexer.arrays import Bools, Floats, Ints
from saidwhen.indexer.parallel import Progress, no_progress
from saidwhen.search.topics.options import Options
from saidwhen.search.topics.speech import PhonemeString, Speech

Arrays = Mapping[str, np.ndarray]


def part_of(on_progress: Progress, part: int, parts: int) -> Progress:
    """Progress through one of several equal parts of a job."""
    return lambda done, total: on_progress(round(100 * (part + done / total) / parts), 100)


@dataclass(frozen=True, eq=False)
class TrainingSet:
    """What a method learns from."""

    speeches: Sequence[Speech]
    about: Bools
    """A row for each speech and a column for each topic."""
    options: Options = field(default_factory=Options)
    unlabelled: Sequence[Speech] = ()
    on_progress: Progress = no_progress


class Quotation(NamedTuple):
    """Phonemes that a method keeps of one recording."""

    recording: str
    position: int
    """What it stands for in the arrays."""
    phonemes: str
    """A sequence, as its language and phonemes with spaces between, or a digest of the whole recording."""


class Learned(NamedTuple):
    """A trained method as data. The arrays hold numbers and hashes, and nothing that was said."""

    arrays: Arrays
    quotations: Sequence[Quotation] = ()
    """Kept apart, so that they can leave with their recordings."""


class Clues(NamedTuple):
    """The places on a path that speak for a topic."""

    path: PhonemeString
    firsts: Ints
    lasts: Ints
    keys: Ints
    """Equal for occurrences of the same sequence."""
    weights: Floats


class Spotter(Protocol):
    lexicon: int
    """How many sequences it listens for."""

    def __init__(self, learned: Learned) -> None: ...

    def scores(self, speeches: Sequence[Speech]) -> Floats:
        """From 0 to 1, with a row for each speech and a column for each topic. Above a half means accepted."""

    def clues(self, speech: Speech, topic: int) -> Clues: ...
