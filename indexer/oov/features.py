"""What the classifier sees of each word. A feature is NaN where the outputs don't tell."""

import numpy as np

from saidwhen.indexer.arrays import Floats, Ints
from saidwhen.indexer.model.network import ABSENT
from saidwhen.indexer.model.transcript import Kind
from saidwhen.indexer.oov.evidence import Evidence, Lineup, standardized
from saidwhen.indexer.oov.subwords import subword_features

# wordfreq's small lists end here.
RAREST_LISTED = 3.0
COMMON = 5.0


def features_of(evidence: Evidence) -> dict[str, Floats]:
    found: dict[str, Floats] = {}
    with np.errstate(invalid="ignore", divide="ignore"):
        for group in (_own, _posteriors, _other_words, _dissent, _score_gaps):
            found |= group(evidence)
        if evidence.lineup is Lineup.SUBWORDS:
            found |= subword_features(evidence)
    rarity = COMMON - np.clip(np.fmin(found["commonness"], found["rarest_other"]), RAREST_LISTED - 1, COMMON)
    found["rare_and_disputed"] = rarity * (1 - found["agreement"])
    found["rare_and_unsure"] = rarity * (1 - found["confidence"])
    return found


def _own(evidence: Evidence) -> dict[str, Floats]:
    path, alignment = evidence.path, evidence.alignment
    starts, ends = alignment.word_times(evidence.host)
    words, lengths = evidence.words[path.entries], np.diff(path.offsets)
    timed = 1.0 if any(alignment.paths[row].has_word_times for row in evidence.voters) else np.nan
    return {
        "confidence": path.confidences.clip(0, 1),
        "commonness": evidence.commonness[path.entries],
        "phonemes": lengths.astype(np.float64),
        "repeats": np.where(words > 0, np.bincount(words)[words], np.nan),
        "pace": timed * (ends - starts) / lengths,
        "pause": timed * np.append(starts[1:] - ends[:-1], np.nan),
    }


def _posteriors(evidence: Evidence) -> dict[str, Floats]:
    """The paper's subword existence and entropies, over each token and its rivals."""
    host = evidence.path
    shares = np.zeros((2, host.tokens[-1] + 1))  # of subwords, and of words
    entropies = np.zeros_like(shares)
    for path in evidence.alignment.paths:
        if path.source._replace(rival=0) == host.source:
            own = path.is_own & (np.diff(path.tokens, prepend=-1) > 0) & (path.tokens <= host.tokens[-1])
            chances = np.nan_to_num(path.confidences[own], nan=float(path is host)).clip(1e-9, 1)
            places = (evidence.words[path.entries[own]] > 0).astype(np.int64), path.tokens[own]
            shares[places] += chances
            entropies[places] -= chances * np.log(chances)
    rated = np.where(np.isfinite(host.confidences), 1, np.nan)
    return {
        "subword_existence": shares[0, host.tokens],
        "word_entropy": rated * entropies[1, host.tokens],
        "mixed_entropy": rated * entropies.sum(axis=0)[host.tokens],
    }


def _other_words(evidence: Evidence) -> dict[str, Floats]:
    """What the other word recognizers wrote in the middle of each word."""
    alignment, host = evidence.alignment, evidence.path
    middles = alignment.grid.bins[evidence.host][(host.offsets[:-1] + host.offsets[1:] - 1) // 2]
    rows = [evidence.host, *(row for row in evidence.rows_of(Kind.WORD) if row != evidence.host)]
    words, commonness, confidences = np.full((3, len(rows), len(middles)), np.nan)
    for place, row in enumerate(rows):
        path = alignment.paths[row]
        at = np.maximum(np.searchsorted(alignment.word_bins(row)[0], middles, "right") - 1, 0)
        present = np.where(alignment.grid.cells[middles, row] == ABSENT, np.nan, 1)
        words[place] = present * evidence.words[path.entries[at]]
        commonness[place] = present * evidence.commonness[path.entries[at]]
        confidences[place] = present * path.confidences[at]
    alike = np.where(np.isnan(words), np.nan, (words[:, None] == words).sum(axis=1))
    voting = np.isfinite(words).sum(axis=0)
    return {
        "agreement": (alike[0] - 1) / (voting - 1),
        "variety": (np.nansum(1 / alike, axis=0) - 1) / (voting - 1),
        "rarest_other": np.fmin.reduce(commonness[1:], initial=np.nan),
        "commonest": np.fmax.reduce(commonness),
        "other_confidence": np.fmin.reduce(confidences[1:], initial=np.nan),
    }


def _dissent(evidence: Evidence) -> dict[str, Floats]:
    """The share of each word's bins in which another recognizer has another phoneme."""
    cells = evidence.alignment.grid.cells
    own = cells[:, evidence.host]
    rows = [row for row in evidence.voters if row != evidence.host]
    dissent, weights = np.empty((2, len(rows), len(evidence.firsts)))
    for place, row in enumerate(rows):
        compared = (cells[:, row] != ABSENT) & (own != ABSENT)
        differs = compared & (cells[:, row] != own)
        dissent[place] = evidence.sums(differs) / evidence.sums(compared)
        # A recognizer that dissents everywhere says little by it.
        weights[place] = (compared.sum() + 10) / (differs.sum() + 1)
    weights[np.isnan(dissent)] = 0
    of_words = np.isin(rows, evidence.rows_of(Kind.WORD))

    def mean(chosen: Ints | slice) -> Floats:
        return np.nansum(dissent[chosen] * weights[chosen], axis=0) / weights[chosen].sum(axis=0)

    overall = mean(slice(None))
    return {
        "word_dissent": mean(np.flatnonzero(of_words)),
        "subword_dissent": mean(np.flatnonzero(~of_words)),
        "least_dissent": np.fmin.reduce(dissent, initial=np.nan),
        "relative_dissent": overall / (np.nansum(overall) + 1) * (np.isfinite(overall).sum() + 10),
    }


def _score_gaps(evidence: Evidence) -> dict[str, Floats]:
    """How much better the syllable recognizer scored than the word recognizer, for each phoneme."""
    pair = evidence.rows_of(Kind.SYLLABLE)[:1] + evidence.rows_of(Kind.WORD)[:1]
    gaps = {name: np.full(len(evidence.firsts), np.nan) for name in ("acoustic_score", "lm_score")}
    for name in gaps if len(pair) == 2 else ():
        syllables, words = (evidence.sums(evidence.spread(row, name)) for row in pair)
        gaps[name] = standardized((syllables - words) / np.diff(evidence.path.offsets))
    return gaps
