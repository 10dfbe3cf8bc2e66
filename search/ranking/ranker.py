"""The trained model behind the default ranking."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from saidwhen.indexer.arrays import Floats, Ints
from saidwhen.indexer.model_file import read_model
from saidwhen.search.ranking.costs import CostModel
from saidwhen.search.ranking.features.evidence import Whereabouts, logit, weigh_evidence
from saidwhen.search.ranking.features.names import EVIDENCE, FEATURES, FORMER_NAMES, THIRD_FEATURES
from saidwhen.search.ranking.perceptron import Perceptrons
from saidwhen.search.ranking.places import Candidates
from saidwhen.search.ranking.posterior_matches import MISS

SECTION = "ranker"
SHIPPED = Path(__file__).with_name("model.json")
# No evidence from elsewhere would make a hit of a candidate that is less likely than this.
WORTH_A_SECOND_OPINION = 0.001
# Ranked candidates score at least this, and those that the budget left unranked score less.
LEAST_SCORE = 1e-4
# In nats for each phoneme: a path that costs more does not sound like the query.
UNLIKE = 1.0


@dataclass(frozen=True, eq=False)
class Ranker:
    costs: CostModel
    first: Perceptrons
    """Judges a candidate by its own features."""
    second: Perceptrons
    """Judges it again, beside the query's other candidates."""
    third: Perceptrons | None = None
    """Judges it once more where there are posteriors."""

    def score(self, candidates: Candidates, where: Whereabouts) -> Floats:
        """The probability of each of a query's candidates."""
        opinions = self.second_opinions(candidates, where)
        if self.third and candidates.has_posteriors.any():
            chosen, inputs = third_inputs(opinions, candidates)
            opinions[chosen] = self.third.probabilities(inputs)
        # The model has seen few rival words, so one that spells the query stays near the odds that it came with.
        odds = candidates.rival_odds
        is_sole_sign = (odds > 0) & (candidates.feature("best_path_cost_per_phoneme") > UNLIKE)
        return np.maximum(opinions.clip(odds, np.where(is_sole_sign, 2 * odds, 1)).round(4), LEAST_SCORE)

    def weighs_others(self, found: Candidates) -> bool:
        """Whether candidates elsewhere could change the score of any of these, or whether it is accepted."""
        return bool(len(found.firsts)) and bool(
            found.rival_odds.any()
            or found.has_posteriors.any()
            or self.first.probabilities(found.features).max() >= WORTH_A_SECOND_OPINION
        )

    def second_opinions(self, candidates: Candidates, where: Whereabouts) -> Floats:
        opinions, chosen, inputs = second_inputs(self.first, candidates, where)
        opinions[chosen] = self.second.probabilities(inputs)
        return opinions

    def to_json(self) -> dict[str, Any]:
        opinions = {"first": self.first.to_json(), "second": self.second.to_json()}
        opinions |= {"third": self.third.to_json() | {"features": THIRD_FEATURES}} if self.third else {}
        return {"features": [*FEATURES, *EVIDENCE]} | self.costs.to_json() | opinions

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "Ranker":
        """The file names the second opinion's inputs, of which the first opinion's are the leading ones."""
        names = [FORMER_NAMES.get(name, name) for name in fields["features"]]
        first, second = Perceptrons.from_json(fields["first"]), Perceptrons.from_json(fields["second"])
        third = fields.get("third")
        if not len(first.lows) < len(second.lows) == len(set(names)) == len(names):
            raise ValueError("its features are not its networks' inputs")
        return cls(
            CostModel.from_json(fields),
            first.reading(FEATURES, names[: len(first.lows)]),
            second.reading([*FEATURES, *EVIDENCE], names),
            Perceptrons.from_json(third).reading(THIRD_FEATURES, third["features"]) if third else None,
        )


def second_inputs(first: Perceptrons, found: Candidates, where: Whereabouts) -> tuple[Floats, Ints, Floats]:
    """The first opinions, the candidates that get a second, and what it is based on."""
    opinions = first.probabilities(found.features)
    chosen = np.flatnonzero(opinions >= WORTH_A_SECOND_OPINION)
    if not len(chosen):
        return opinions, chosen, np.empty((0, len(FEATURES) + len(EVIDENCE)))
    likely = found.take(chosen)
    return opinions, chosen, np.hstack([likely.features, weigh_evidence(opinions[chosen], where.take(chosen), likely)])


def third_inputs(opinions: Floats, found: Candidates) -> tuple[Ints, Floats]:
    """The candidates that have posteriors, and their THIRD_FEATURES."""
    chosen = np.flatnonzero(found.has_posteriors)
    letters, cost, pivot_cost = found.fits[chosen].T
    own = [logit(opinions[chosen]), letters, cost, cost / letters, (pivot_cost - cost).clip(-2 * MISS, 2 * MISS)]
    return chosen, np.column_stack([*own, *(found.feature(name)[chosen] for name in THIRD_FEATURES[len(own) :])])


def load_ranker(path: Path | None = None) -> Ranker:
    """The ranker in a file from `saidwhen train`, or the shipped one. One fitted with no posteriors borrows from it."""
    modified = None
    with suppress(OSError):  # reading it gives the message
        modified = path.stat().st_mtime_ns if path else None
    return _load(path or SHIPPED, modified)


@lru_cache(maxsize=4)
def _load(path: Path, modified: int | None) -> Ranker:
    ranker = read_model(path, SECTION, Ranker.from_json)
    return ranker if ranker.third or path == SHIPPED else replace(ranker, third=load_ranker().third)
