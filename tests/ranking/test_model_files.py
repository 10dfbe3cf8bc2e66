"""A model file names its features, so it still works as they come and go."""

import json

import numpy as np
import pytest
from pytest import approx

from saidwhen.search.ranking import Ranker, load_ranker
from saidwhen.search.ranking.features.names import EVIDENCE, FEATURES, FORMER_NAMES
from saidwhen.search.ranking.ranker import SHIPPED

INPUTS = np.random.default_rng(0).random((20, len(FEATURES) + len(EVIDENCE)))


@pytest.fixture
def fields():
    return json.loads(SHIPPED.read_text())["ranker"]


def odds(ranker, inputs=INPUTS):
    return np.append(ranker.first.log_odds(inputs[:, : len(FEATURES)]), ranker.second.log_odds(inputs))


def with_inputs(fields, order):
    """The model with only these of the first opinion's inputs, in this order."""
    for part in fields["first"], fields["second"]:
        columns = [*order, *range(len(FEATURES), len(part["lows"]))]
        part |= {name: np.array(part[name])[columns] for name in ("lows", "highs", "means") if name in part}
        part["weights"][0] = np.array(part["weights"][0])[:, columns]
    return fields | {"features": [fields["features"][column] for column in columns]}


def test_the_order_of_the_features_does_not_matter(fields):
    assert odds(Ranker.from_json(with_inputs(fields, range(len(FEATURES))[::-1]))) == approx(odds(load_ranker()))


def test_a_feature_that_the_file_lacks_is_unused(fields):
    lacking = Ranker.from_json(with_inputs(fields, range(1, len(FEATURES))))
    zeroed = json.loads(SHIPPED.read_text())["ranker"]
    for part in zeroed["first"], zeroed["second"]:
        for network in part["weights"][0]:
            network[0] = [0] * len(network[0])
    assert odds(lacking) == approx(odds(Ranker.from_json(zeroed)))


def test_a_feature_that_is_gone_takes_its_mean_in_training(fields):
    column = FEATURES.index("phonemes")
    fields["features"][column] = "gone"
    for part in fields["first"], fields["second"]:
        part["means"] = [7] * len(part["lows"])
    at_the_mean = np.where(np.arange(INPUTS.shape[1]) == column, 7, INPUTS)
    assert odds(Ranker.from_json(fields)) == approx(odds(load_ranker(), at_the_mean), abs=1e-5)


def test_features_are_known_by_their_former_names(fields):
    fields["features"] = [
        {new: old for old, new in FORMER_NAMES.items()}.get(name, name) for name in fields["features"]
    ]
    assert "reference_cost" in fields["features"]
    assert odds(Ranker.from_json(fields)) == approx(odds(load_ranker()))


def test_a_file_with_none_of_the_features_is_refused(fields):
    with pytest.raises(ValueError, match="none of this version's features"):
        Ranker.from_json(fields | {"features": [f"other_{name}" for name in fields["features"]]})
