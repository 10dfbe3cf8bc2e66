"""Fitting the OOV classifier's text model. `benchmarks.oov_model` writes the shipped one."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.linear_model import SGDClassifier

from saidwhen.indexer.languages import Word
from saidwhen.indexer.oov.text_model import GRAMS, HASH_BITS, STEPS_PER_NAT, TextModel, context_hashes

MOST_USES_OF_RARE = 2
# The share of the text's phonemes that are replaced, so that misheard speech is no stranger to the model.
NOISE = 0.15
LEAST_USES_OF_LEAD = 20


def fit_text_model(language: str, text: Sequence[Word]) -> TextModel:
    uses = Counter(word.spelling for word in text)
    is_rare = [uses[word.spelling] <= MOST_USES_OF_RARE for word in text for _ in word.phonemes]
    phonemes, clean = np.unique([name for word in text for name in word.phonemes], return_inverse=True)
    chance = np.random.default_rng(0)
    noisy = 1 + np.where(chance.random(len(clean)) < NOISE, chance.choice(clean, len(clean)), clean)
    columns = np.column_stack(list(context_hashes(noisy))).ravel()
    rows = np.arange(0, len(columns) + 1, len(GRAMS), dtype=np.int32)
    grams = csr_matrix((np.ones(len(columns), np.float32), columns, rows), (len(noisy), 1 << HASH_BITS))
    model = SGDClassifier("log_loss", alpha=3e-6, max_iter=3, tol=None, average=True, random_state=0)
    weights = np.rint(model.fit(grams, is_rare).coef_[0] * STEPS_PER_NAT).clip(-127, 127)
    return TextModel(language, phonemes.tolist(), weights.astype(np.int8), _leads(text, uses))


def write_text_model(model: TextModel, path: Path) -> None:
    words, leads = list(model.leads), np.array(list(model.leads.values()), np.float16)
    np.savez_compressed(
        path, language=model.language, phonemes=model.phonemes, weights=model.weights, words=words, leads=leads
    )


def _leads(text: Sequence[Word], uses: Counter[str]) -> dict[str, float]:
    leads = Counter(word.spelling for word, after in pairwise(text) if uses[after.spelling] <= MOST_USES_OF_RARE)
    usual = leads.total() / len(text)
    return {
        word: float(np.log((leads[word] / usual + LEAST_USES_OF_LEAD) / (count + LEAST_USES_OF_LEAD)))
        for word, count in sorted(uses.items())
        if count >= LEAST_USES_OF_LEAD
    }
