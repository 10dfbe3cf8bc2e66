"""Models as each format stored them. The file is never made again: a failure here means that users lose models."""

import base64
import json
from pathlib import Path

import numpy as np
import pytest

from saidwhen.search.topics.model import TopicModel, unpack_arrays
from saidwhen.search.topics.options import Method
from saidwhen.search.topics.spotter import Quotation
from tests.topics.talks import strings

STORED = json.loads(Path(__file__).with_name("format_1.json").read_text())


@pytest.mark.parametrize("method", STORED["models"])
def test_a_model_of_format_1_gives_the_scores_that_it_gave(method):
    stored = STORED["models"][method]
    learned = unpack_arrays(base64.b64decode(stored["arrays"]), [Quotation(*it) for it in stored["quotations"]])
    scores = TopicModel(Method(method), ["a", "b"], ["en"], learned).scores(strings(*STORED["strings"]))
    assert scores == pytest.approx(np.array(stored["scores"]), abs=1e-4)
