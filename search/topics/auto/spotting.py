"""Applying what `auto` has learned."""

from collections.abc import Sequence
from hashlib import blake2b

import numpy as np
from scipy import sparse

from indexer.arrays import Bools, Floats, Ints, to_offsets
from search.topics.auto.calibration import Calibration
from search.topics.auto.features import bag_of, occurrences_in
from search.topics.speech import Path, Speech
from search.topics.spotter import Clues, Learned, Note

FINGERPRINT_BYTES = 8


def rarity(holders: Ints, recordings: int) -> Floats:
    """The inverse document frequency."""
    return (np.log((recordings + 1) / (holders + 1.0)) + 0.5).astype(np.float32)


def to_verdict(speech: Speech, probabilities: Floats) -> Note:
    """What training concluded of a recording that it saw. It holds until the recording changes."""
    return Note(speech.recording, 0, _fingerprint(speech) + probabilities.astype("<f4").tobytes())


def _fingerprint(speech: Speech) -> bytes:
    return blake2b(speech.best_path().codes.astype("<u8").tobytes(), digest_size=FINGERPRINT_BYTES).digest()


class AutoSpotter:
    def __init__(self, learned: Learned) -> None:
        arrays = learned.arrays
        self._keys, self._offsets = arrays["keys"], arrays["offsets"]
        # The last is for the sequences that it does not know.
        self._rarities = rarity(np.append(arrays["holders"], 0) + 1, int(arrays["recordings"]) + 1)
        parts = arrays["weights"], arrays["weight_topics"], arrays["weight_offsets"]
        self._weights = sparse.csr_array(parts, (len(self._keys), len(self._offsets)))
        self._calibration = Calibration(*arrays["calibration"].tolist())
        self._verdicts = {note.recording: note.data for note in learned.notes}
        self.lexicon = int(np.count_nonzero(np.diff(self._weights.indptr)))

    def scores(self, speeches: Sequence[Speech]) -> Floats:
        return np.array([self._probabilities(speech) for speech in speeches])

    def clues(self, speech: Speech, topic: int) -> Clues:
        _, paths, found = zip(*(next(occurrences_in(speech, network)) for network in speech.networks), strict=True)
        origins = np.repeat(to_offsets([len(path.codes) for path in paths])[:-1], [len(own.keys) for own in found])
        keys, firsts, lasts, strengths = (np.concatenate(field) for field in zip(*found, strict=True))
        rows, known = self._look_up(keys)
        weights = np.zeros(len(keys))
        weights[known] = self._weights[rows[known]] @ (np.arange(len(self._offsets)) == topic)
        weights *= strengths * self._rarities[rows]
        return Clues(
            Path.joined(paths), *(it[weights > 0] for it in (origins + firsts, origins + lasts, keys, weights))
        )

    def _probabilities(self, speech: Speech) -> Floats:
        verdict = self._verdicts.get(speech.recording)
        if verdict and verdict.startswith(_fingerprint(speech)):
            return np.frombuffer(verdict, "<f4", offset=FINGERPRINT_BYTES)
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
