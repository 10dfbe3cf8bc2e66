"""A passage's acoustic features, made once for all the PocketSphinx recognizers."""

from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np

from saidwhen.indexer.arrays import Floats
from saidwhen.indexer.recognizers.adaptation import CEPSTRA, adapt
from saidwhen.indexer.recognizers.passages import Passage, Samples, utterances


class Utterance(NamedTuple):
    first_frame: int
    """Counted from the passage's start."""
    cepstra: Floats


@lru_cache(maxsize=1)
def adapted_utterances(passage: Passage) -> list[Utterance]:
    spans = utterances(passage.samples)
    if not spans:
        return []
    cepstra = _cepstra(passage.samples)
    pieces = [cepstra[span.start : span.stop] for span in spans]
    speech = np.concatenate(pieces)
    # As in PocketSphinx, frames of digital silence have no say in the mean.
    sounding = speech[speech[:, 0] >= 0]
    if not len(sounding):
        return []
    ends = np.cumsum([len(piece) for piece in pieces])
    adapted = np.split(adapt(speech - sounding.mean(axis=0)), ends[:-1])
    return [Utterance(span.start, piece) for span, piece in zip(spans, adapted, strict=True) if len(piece)]


def _cepstra(samples: Samples) -> Floats:
    """PocketSphinx gives out its cepstra only as the log of a search, so run the cheapest search there is."""
    from pocketsphinx import Decoder

    with TemporaryDirectory() as folder:
        decoder = Decoder(lm=None, dict=None, mfclogdir=folder, ds=100, loglevel="FATAL")
        decoder.add_word("a", "AH")
        decoder.add_keyphrase("a", "a")
        decoder.activate_search("a")
        decoder.start_utt()
        decoder.process_raw(samples.tobytes(), full_utt=True)
        decoder.end_utt()
        (log,) = Path(folder).iterdir()
        return np.fromfile(log, ">f4", offset=4).reshape(-1, CEPSTRA).astype(np.float32)
