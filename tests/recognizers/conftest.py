import json

import numpy as np
import pytest

from saidwhen.indexer.formats.native import from_json

NAME = "Shamberlisky"
BEFORE, AFTER = "Yesterday we walked by the river with", "and talked about the price of the old house."


@pytest.fixture(scope="module")
def talk(tmp_path_factory):
    """An MP3, and when the name is said in it."""
    from tests.recognizers.sounds import VOICE_RATE, save, speak  # it skips where the extra is missing

    parts = [np.zeros(2 * VOICE_RATE, np.int16), *(np.trim_zeros(speak(text)) for text in (BEFORE, NAME, AFTER))]
    ends = np.cumsum([len(part) for part in parts]) / VOICE_RATE
    path = save(tmp_path_factory.mktemp("audio") / "walk.mp3", np.concatenate(parts), rate=VOICE_RATE)
    return path, ends[1], ends[2]


def read(path):
    return from_json(json.loads(path.read_text()), str(path))
