"""The features that only sets with a subword recognizer have."""

from collections.abc import Callable, Sequence

import numpy as np

from saidwhen.indexer.arrays import Bools, Floats, owners
from saidwhen.indexer.model.transcript import Kind
from saidwhen.indexer.oov.evidence import Evidence, standardized
from saidwhen.indexer.oov.text_model import shipped_text_model

RARE = 4.0
# A best path counts for this much beyond its confidence, which may be near nothing.
BEST_PATH_BONUS = 0.1
LEAST_BELIEF = 0.005


def subword_features(evidence: Evidence) -> dict[str, Floats]:
    """Subword recognizers may agree on what the word recognizer can't write, and find it unlikely themselves."""
    cells, paths = evidence.alignment.grid.cells, evidence.alignment.paths
    rows = evidence.rows_of(Kind.SYLLABLE, Kind.FRAGMENT, Kind.PHONEME) or [evidence.host]
    overruled = (cells[:, rows] == cells[:, rows[:1]]).all(axis=1) & (cells[:, rows[0]] != cells[:, 0])
    lengths = np.diff(evidence.path.offsets)

    def fluency(chosen: Sequence[int]) -> Floats:
        scores = np.sum([evidence.spread(row, "lm_score") for row in chosen], axis=0)
        return standardized(evidence.sums(scores) / lengths)

    def confidences(row: int) -> Floats:
        return paths[row].confidences[owners(paths[row].offsets)]

    def rivals(row: int) -> Floats:
        counts = np.array([len(token.alternatives) for token in evidence.transcript(row).tokens], np.float64)
        return counts[paths[row].symbol_tokens()] / (counts.mean() or np.nan)

    return {
        "overruled": evidence.sums(overruled) / lengths,
        "joint_confidence": _mean(evidence, evidence.voters, confidences),
        "fluency": fluency([evidence.host]),
        "subword_fluency": fluency(rows),
        "subword_surprise": _mean(evidence, rows, lambda row: -standardized(evidence.token_scores(row, "lm_score"))),
        "subword_rivals": _mean(evidence, rows, rivals),
        "rare_belief": _belief(evidence, ~(evidence.commonness >= RARE), Kind.WORD, Kind.WORD_SYLLABLE),
        "subword_belief": _belief(evidence, evidence.words == 0, Kind.WORD_SYLLABLE),
        **_from_text(evidence),
    }


def _mean(evidence: Evidence, rows: Sequence[int], by_phoneme: Callable[[int], Floats]) -> Floats:
    """For each word, over all the phonemes that some paths have in its bins."""
    values = np.full((len(rows), len(evidence.alignment.starts)), np.nan)
    for place, row in enumerate(rows):
        values[place, evidence.alignment.grid.bins[row]] = by_phoneme(row)
    return evidence.sums(np.nansum(values, axis=0)) / evidence.sums(np.isfinite(values).sum(axis=0))


def _belief(evidence: Evidence, is_chosen: Bools, *kinds: Kind) -> Floats:
    """The log of the share of their belief that some recognizers give to the chosen entries, rivals included."""
    alignment = evidence.alignment
    chosen, total = np.zeros((2, len(alignment.starts)))
    for path, bins in zip(alignment.paths, alignment.grid.bins, strict=True):
        if path.source.rank == 1 and path.source.kind in kinds:
            is_best, words = path.source.is_best_path, owners(path.offsets)
            beliefs = path.is_own * np.nan_to_num(path.confidences.clip(0, 1), nan=is_best) + is_best * BEST_PATH_BONUS
            chosen[bins] += (beliefs * is_chosen[path.entries])[words]
            total[bins] += beliefs[words]
    return np.log(evidence.sums(chosen) / evidence.sums(total) + LEAST_BELIEF)


def _from_text(evidence: Evidence) -> dict[str, Floats]:
    vocabulary, paths, model = evidence.alignment.vocabulary, evidence.alignment.paths, shipped_text_model()
    if vocabulary.language.code != model.language:
        return dict.fromkeys(["rare_sounds", "lead"], np.full(len(evidence.firsts), np.nan))
    numbers = model.numbers(list(vocabulary.symbols))
    leads = np.array([model.leads.get(spelling, 0.0) for spelling in evidence.spellings])
    return {
        "rare_sounds": _mean(evidence, evidence.voters, lambda row: model.log_odds(numbers[paths[row].symbols])),
        "lead": np.append(0, leads[evidence.path.entries[:-1]]),
    }
