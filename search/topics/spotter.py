"""What every method is given, and what it gives back."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from indexer.arrays import Bools, Floats, Ints
from search.topics.options import Options
from search.topics.speech import Path, Speech

Progress = Callable[[int, int], object]
"""Is called with the steps done and their total."""


def no_progress(done: int, total: int) -> None:
    pass


@dataclass(frozen=True, eq=False)
class Lesson:
    """What a method learns from."""

    speeches: Sequence[Speech]
    about: Bools
    """A row for each speech and a column for each topic."""
    options: Options = field(default_factory=Options)
    unlabelled: Sequence[Speech] = ()
    on_progress: Progress = no_progress


class Quotation(NamedTuple):
    """A sequence that a method needs in full, and an example in which it was heard."""

    recording: str
    position: int
    phonemes: str
    """The language and then the phonemes, with spaces between."""


class Learned(NamedTuple):
    """A trained method as data. The arrays hold numbers and hashes, and nothing that was said."""

    arrays: Mapping[str, Ints | Floats]
    quotations: Sequence[Quotation] = ()
    """Kept apart, so that they can leave with their recordings."""


class Clues(NamedTuple):
    """The places on a path that speak for a topic."""

    path: Path
    firsts: Ints
    lasts: Ints
    keys: Ints
    """Equal for occurrences of the same sequence."""
    weights: Floats


class Spotter(Protocol):
    def __init__(self, learned: Learned) -> None: ...

    @property
    def lexicon(self) -> int:
        """How many sequences it listens for."""

    def scores(self, speeches: Sequence[Speech]) -> Floats:
        """From 0 to 1, with a row for each speech and a column for each topic. Above a half means accepted."""

    def clues(self, speech: Speech, topic: int) -> Clues: ...
