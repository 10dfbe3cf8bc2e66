"""The OOV-region classifier: a CRF for each lineup of recognizers."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
import orjson

from saidwhen.indexer.arrays import Floats, Ints
from saidwhen.indexer.digests import short_digest
from saidwhen.indexer.model_file import read_model
from saidwhen.indexer.oov.crf import Crf, Observations
from saidwhen.indexer.oov.evidence import Evidence, Lineup
from saidwhen.indexer.oov.features import features_of

SECTION = "oov"
SHIPPED = Path(__file__).with_name("classifier.json")


@dataclass(frozen=True, eq=False)
class Classifier:
    crfs: Mapping[Lineup, Crf]

    @classmethod
    def from_json(cls, section: Mapping[str, Any]) -> "Classifier":
        return cls({lineup: Crf.from_json(section[lineup.value]) for lineup in Lineup})

    @classmethod
    def from_file(cls, path: Path) -> "Classifier":
        return read_model(path, SECTION, cls.from_json)

    def to_json(self) -> dict[str, Any]:
        return {lineup.value: crf.to_json() for lineup, crf in self.crfs.items()}

    @cached_property
    def digest(self) -> str:
        return short_digest(orjson.dumps(self.to_json(), option=orjson.OPT_SORT_KEYS))

    def scores(self, evidence: Evidence) -> Floats:
        """For each of the pivot's words, the probability that it lies in an unknown word."""
        firsts, lasts = evidence.alignment.word_bins(0)
        if not any(evidence.spellings):
            return np.ones(len(firsts))  # with no vocabulary, every word is unknown
        chances = self.crfs[evidence.lineup].chances(observe(evidence))
        if evidence.host == 0:
            return chances
        return mean_over(chances, evidence.firsts, firsts, lasts)


@cache
def shipped_classifier() -> Classifier:
    return Classifier.from_file(SHIPPED)


def observe(evidence: Evidence) -> Observations:
    return Observations(features_of(evidence), [evidence.spellings[entry] for entry in evidence.path.entries.tolist()])


def mean_over(values: Floats, starts: Ints, firsts: Ints, lasts: Ints) -> Floats:
    """The mean over each span of bins, where each value holds from its bin in `starts` up to the next."""
    by_bin = values[np.maximum(np.searchsorted(starts, np.arange(lasts[-1] + 1), "right") - 1, 0)]
    sums = np.append(0, np.cumsum(by_bin))
    return (sums[lasts + 1] - sums[firsts]) / (lasts + 1 - firsts)
