"""Applying what `auto` has learned."""

from collections.abc import Sequence
from hashlib import blake2b

import numpy as np
from scipy import sparse

from saidwhen.indexer.arrays import Bools, Floats, Ints, to_offsets
from saidwhen.search.topics.auto.calibration import Calibration
from saidwhen.search.topics.auto.features import bag_of, occurrences_in
from saidwhen.search.topics.speech import PhonemeString, Speech
from saidwhen.search.topics.spotter import Clues, Learned


def rarity(holders: Ints, recordings: int) -> Floats:
    """The inverse document frequency."""
    return (np.log((recordings + 1) / (holders + 1.0)) + 0.5).astype(np.float32)


def digest(speech: Speech) -> str:
    return blake2b(speech.best_path().codes.astype("<u8").tobytes(), digest_size=8).hexdigest()


class AutoSpotter:
    def __init__(self, learned: Learned) -> None:
        arrays = learned.arrays
        self._keys, self._offsets = arrays["keys"], arrays["offsets"]
        # The last is for the sequences that it does not know.
        self._rarities = rarity(np.append(arrays["holders"], 0) + 1, int(arrays["recordings"]) + 1)
        parts = arrays["weights"], arrays["weight_topics"], arrays["weight_offsets"]
        self._weights = sparse.csr_array(parts, (len(self._keys), len(self._offsets)))
        self._calibration = Calibration(*arrays["calibration"].tolist())
        # What training concluded of the recordings that it saw holds until they change.
        self._verdicts, self._seen = arrays["verdicts"], {it.recording: it for it in learned.quotations}
        self.lexicon = int(np.count_nonzero(np.diff(self._weights.indptr)))

    def scores(self, speeches: Sequence[Speech]) -> Floats:
        return np.array([self._probabilities(speech) for speech in speeches])

    def clues(self, speech: Speech, topic: int) -> Clues:
        _, found = zip(*(next(occurrences_in(speech, network)) for network in speech.networks), strict=True)
        paths, *fields = zip(*found, strict=True)
        origins = np.repeat(to_offsets([len(path.codes) for path in paths])[:-1], [len(own.keys) for own in found])
        firsts, lasts, keys, strengths = map(np.concatenate, fields)
        rows, known = self._look_up(keys)
        weights = np.zeros(len(keys))
        weights[known] = self._weights[rows[known]] @ (np.arange(len(self._offsets)) == topic)
        weights *= strengths * self._rarities[rows]
        path, kept = PhonemeString.joined(paths), weights > 0
        return Clues(path, (origins + firsts)[kept], (origins + lasts)[kept], keys[kept], weights[kept])

    def _probabilities(self, speech: Speech) -> Floats:
        if (seen := self._seen.get(speech.recording)) and seen.phonemes == digest(speech):
            return self._verdicts[seen.position]
        bag = bag_of(speech)
        rows, known = self._look_up(bag.keys)
        values = bag.values * self._rarities[rows]
        outputs = values[known] @ self._weights[rows[known]] / max(float(np.linalg.norm(values)), 1e-9)
        return self._calibration.probabilities((outputs - self._offsets)[None])[0]

    def _look_up(self, keys: Ints) -> tuple[Ints, Bools]:
        rows = np.searchsorted(self._keys, keys)
        known = rows < len(self._keys)
        known[known] = self._keys[rows[known]] == keys[known]
        return np.where(known, rows, len(self._keys)), known
