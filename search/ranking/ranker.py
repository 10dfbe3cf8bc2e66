"""The trained model behind the default ranking."""

from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from saidwhen.indexer.arrays import Floats, Ints
from saidwhen.indexer.model_file import read_model
from saidwhen.search.ranking.candidates import Described
from saidwhen.search.ranking.costs import Confusions
from saidwhen.search.ranking.evidence import EVIDENCE, weigh_evidence
from saidwhen.search.ranking.features import FEATURES
from saidwhen.search.ranking.perceptron import Perceptrons

SECTION = "ranker"
SHIPPED = Path(__file__).with_name("model.json")
# No evidence from elsewhere would make a hit of a candidate that is less likely than this.
WORTH_A_SECOND_OPINION = 0.001


@dataclass(frozen=True, eq=False)
class Ranker:
    confusions: Confusions
    first: Perceptrons
    """Judges a candidate by its own features."""
    second: Perceptrons
    """Judges it again, beside the query's other candidates."""

    def probabilities(self, found: Described, recordings: Ints, bins: int) -> Floats:
        opinions, chosen, inputs = second_inputs(self.first, found, recordings, bins)
        opinions[chosen] = self.second.probabilities(inputs)
        return opinions

    def to_json(self) -> dict[str, Any]:
        parts = {name: getattr(self, name).to_json() for name in ("confusions", "first", "second")}
        return {"features": [*FEATURES, *EVIDENCE]} | parts

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "Ranker":
        if fields["features"] != [*FEATURES, *EVIDENCE]:
            raise ValueError("it was trained on another version's features")
        return cls(
            Confusions.from_json(fields["confusions"]),
            Perceptrons.from_json(fields["first"], len(FEATURES)),
            Perceptrons.from_json(fields["second"], len(FEATURES) + len(EVIDENCE)),
        )


def second_inputs(first: Perceptrons, found: Described, recordings: Ints, bins: int) -> tuple[Floats, Ints, Floats]:
    """The first opinions, the candidates that get a second, and what it is based on."""
    opinions = first.probabilities(found.features)
    chosen = np.flatnonzero(opinions >= WORTH_A_SECOND_OPINION)
    if not len(chosen):
        return opinions, chosen, np.empty((0, len(FEATURES) + len(EVIDENCE)))
    evidence = weigh_evidence(
        opinions[chosen], recordings[chosen], found.heard[chosen], found.spelled[chosen] > 0, bins
    )
    return opinions, chosen, np.hstack([found.features[chosen], evidence])


def load_ranker(path: Path | None = None) -> Ranker:
    """The ranker in a file from `saidwhen train`, or the shipped one."""
    modified = None
    with suppress(OSError):  # reading it gives the message
        modified = path.stat().st_mtime_ns if path else None
    return _load(path or SHIPPED, modified)


@lru_cache(maxsize=4)
def _load(path: Path, modified: int | None) -> Ranker:
    return read_model(path, SECTION, Ranker.from_json)
