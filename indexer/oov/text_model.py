"""Where rare words lie, as learnt from text, which holds far more of them than transcribed speech does."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np

from saidwhen.indexer.arrays import Floats, Ints
from saidwhen.indexer.languages import Word

SHIPPED_TEXT_MODEL = Path(__file__).with_name("text_model.npz")

# Each n-gram's length, and where it begins as seen from the phoneme.
GRAMS = (
    *((2, start) for start in range(-3, 3)),
    *((3, start) for start in range(-5, 4)),
    *((4, start) for start in range(-3, 1)),
    *((5, start) for start in (-4, -2, 0)),
)
HASH_BITS = 18
STEPS_PER_NAT = 32
MOST_USES_OF_RARE = 2
# The share of the text's phonemes that are replaced, so that misheard speech is no stranger to the model.
NOISE = 0.15
LEAST_USES_OF_LEAD = 20


@dataclass(frozen=True, eq=False)
class TextModel:
    language: str
    phonemes: Sequence[str]
    weights: Ints
    """A logistic regression on the n-grams around a phoneme, by the hash of each n-gram and its place."""
    leads: Mapping[str, float]
    """For common words, the log of how much likelier than usual the next word is to be rare."""

    def numbers(self, names: Sequence[str]) -> Ints:
        listed = {name: number for number, name in enumerate(self.phonemes, 1)}
        return np.array([listed.get(name, 0) for name in names])

    def log_odds(self, numbers: Ints) -> Floats:
        """That each phoneme lies in a rare word, up to a constant."""
        total = np.zeros(len(numbers))
        for hashes in _hashes(numbers):
            total += self.weights[hashes]
        return total / STEPS_PER_NAT

    @classmethod
    def from_file(cls, path: Path) -> "TextModel":
        with np.load(path) as arrays:
            leads = dict(zip(arrays["words"].tolist(), arrays["leads"].tolist(), strict=True))
            return cls(str(arrays["language"]), arrays["phonemes"].tolist(), arrays["weights"], leads)

    def to_file(self, path: Path) -> None:
        words, leads = list(self.leads), np.array(list(self.leads.values()), np.float16)
        np.savez_compressed(
            path, language=self.language, phonemes=self.phonemes, weights=self.weights, words=words, leads=leads
        )

    @classmethod
    def fit(cls, language: str, text: Sequence[Word]) -> "TextModel":
        from scipy.sparse import csr_matrix
        from sklearn.linear_model import SGDClassifier

        uses = Counter(word.spelling for word in text)
        is_rare = [uses[word.spelling] <= MOST_USES_OF_RARE for word in text for _ in word.phonemes]
        phonemes, said = np.unique([name for word in text for name in word.phonemes], return_inverse=True)
        chance = np.random.default_rng(0)
        heard = 1 + np.where(chance.random(len(said)) < NOISE, chance.choice(said, len(said)), said)
        columns = np.column_stack(list(_hashes(heard))).ravel()
        rows = np.arange(0, len(columns) + 1, len(GRAMS), dtype=np.int32)
        grams = csr_matrix((np.ones(len(columns), np.float32), columns, rows), (len(heard), 1 << HASH_BITS))
        model = SGDClassifier("log_loss", alpha=3e-6, max_iter=3, tol=None, average=True, random_state=0)
        weights = np.rint(model.fit(grams, is_rare).coef_[0] * STEPS_PER_NAT).clip(-127, 127)
        return cls(language, phonemes.tolist(), weights.astype(np.int8), _leads(text, uses))


@cache
def shipped_text_model() -> TextModel:
    return TextModel.from_file(SHIPPED_TEXT_MODEL)


def _leads(text: Sequence[Word], uses: Counter[str]) -> dict[str, float]:
    leads = Counter(word.spelling for word, after in pairwise(text) if uses[after.spelling] <= MOST_USES_OF_RARE)
    usual = leads.total() / len(text)
    return {
        word: float(np.log((leads[word] / usual + LEAST_USES_OF_LEAD) / (count + LEAST_USES_OF_LEAD)))
        for word, count in sorted(uses.items())
        if count >= LEAST_USES_OF_LEAD
    }


def _hashes(numbers: Ints) -> Iterator[Ints]:
    reach = max(max(-start, start + length) for length, start in GRAMS)
    padded = np.pad(numbers.astype(np.uint64), reach)
    for gram, (length, start) in enumerate(GRAMS):
        keys = np.full(len(numbers), gram + 1, np.uint64)
        for first in range(reach + start, reach + start + length):
            keys = keys << np.uint64(8) | padded[first : first + len(numbers)]
        yield (keys * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(64 - HASH_BITS)).astype(np.int32)
