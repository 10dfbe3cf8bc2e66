"""What the classifier sees of each word. A feature is NaN where the outputs don't tell."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

import numpy as np

from indexer.alignment import Alignment
from indexer.arrays import Floats, Ints, Numbering, owners
from indexer.network import ABSENT
from indexer.pronounced import Path
from indexer.transcript import Kind, Transcript

# wordfreq's small lists end here.
RAREST_LISTED = 3.0
COMMON = 5.0

FEATURES = (
    *("subword_existence", "word_entropy", "mixed_entropy", "confidence", "acoustic_score", "lm_score"),
    *("commonness", "phonemes", "repeats", "pace", "pause", "capitals"),
    *("agreement", "variety", "rarest_other", "commonest", "other_confidence"),
    *("word_dissent", "subword_dissent", "least_dissent", "relative_dissent", "rare_and_disputed", "rare_and_unsure"),
)
SUBWORD_FEATURES = ("overruled", "joint_confidence", "fluency", "subword_fluency")


class Lineup(StrEnum):
    """The sets of recognizers that have a model each."""

    LONE = "lone"
    WORDS = "words"
    SUBWORDS = "subwords"

    @classmethod
    def from_kinds(cls, kinds: Sequence[Kind]) -> "Lineup":
        if any(kind is not Kind.WORD for kind in kinds):
            return cls.SUBWORDS
        return cls.WORDS if len(kinds) > 1 else cls.LONE


@dataclass(frozen=True, eq=False)
class Evidence:
    """An alignment, seen from the words of its host: the word-syllable recognizer, or else the reference."""

    alignment: Alignment
    transcripts: Sequence[Transcript]

    @cached_property
    def voters(self) -> list[int]:
        return [row for row, path in enumerate(self.alignment.paths) if path.source.is_best_path] or [0]

    @cached_property
    def lineup(self) -> Lineup:
        return Lineup.from_kinds([self.alignment.paths[row].source.kind for row in self.voters])

    @cached_property
    def host(self) -> int:
        return next(iter(self._rows_of(Kind.WORD_SYLLABLE)), 0)

    @cached_property
    def spellings(self) -> list[str]:
        """By entry."""
        return [entry.spelling for entry in self.alignment.vocabulary.entries]

    @property
    def path(self) -> Path:
        return self.alignment.paths[self.host]

    @cached_property
    def firsts(self) -> Ints:
        """Each word's first bin. It answers for all the bins up to the next word's."""
        return self.alignment.word_bins(self.host)[0]

    def features(self) -> dict[str, Floats]:
        with np.errstate(invalid="ignore", divide="ignore"):
            found = self._own() | self._posteriors() | self._other_words() | self._dissent() | self._score_gaps()
            if self.lineup is Lineup.SUBWORDS:
                found |= self._of_subwords()
        rarity = COMMON - np.clip(np.fmin(found["commonness"], found["rarest_other"]), RAREST_LISTED - 1, COMMON)
        found["rare_and_disputed"] = rarity * (1 - found["agreement"])
        found["rare_and_unsure"] = rarity * (1 - found["confidence"])
        return found

    def _rows_of(self, *kinds: Kind) -> list[int]:
        return [row for row in self.voters if self.alignment.paths[row].source.kind in kinds]

    @cached_property
    def _words(self) -> Ints:
        """For each entry, a number that it shares with those of the same spelling. Subwords have 0."""
        numbers = Numbering({"": 0})
        return np.array([numbers[spelling] for spelling in self.spellings])

    @cached_property
    def _commonness(self) -> Floats:
        commonness = self.alignment.vocabulary.language.commonness
        zipf = np.array([commonness(spelling) if spelling else np.nan for spelling in self.spellings])
        if (zipf > 0).any():
            return zipf
        # The language has no list of common words, so the recording stands in for one.
        counts = np.bincount(self._words[self.path.entries], minlength=len(zipf) + 1).clip(1)
        return zipf + 9 + np.log10(counts[self._words] / len(self.path.entries))

    def _own(self) -> dict[str, Floats]:
        path, alignment = self.path, self.alignment
        firsts, lasts = alignment.word_bins(self.host)
        starts, ends = alignment.starts[firsts], alignment.ends[lasts]
        words, lengths = self._words[path.entries], np.diff(path.offsets)
        timed = 1.0 if any(alignment.paths[row].has_word_times for row in self.voters) else np.nan
        return {
            "confidence": path.confidences.clip(0, 1),
            "commonness": self._commonness[path.entries],
            "phonemes": lengths.astype(np.float64),
            "repeats": np.where(words > 0, np.bincount(words)[words], np.nan),
            "pace": timed * (ends - starts) / lengths,
            "pause": timed * np.append(starts[1:] - ends[:-1], np.nan),
        }

    def _posteriors(self) -> dict[str, Floats]:
        """The paper's subword existence and entropies, over each token and its rivals."""
        host = self.path
        shares = np.zeros((2, host.tokens[-1] + 1))  # of subwords, and of words
        entropies = np.zeros_like(shares)
        for path in self.alignment.paths:
            if path.source._replace(rival=0) == host.source:
                own = path.is_own & (np.diff(path.tokens, prepend=-1) > 0) & (path.tokens <= host.tokens[-1])
                chances = np.nan_to_num(path.confidences[own], nan=float(path is host)).clip(1e-9, 1)
                places = (self._words[path.entries[own]] > 0).astype(np.int64), path.tokens[own]
                shares[places] += chances
                entropies[places] -= chances * np.log(chances)
        rated = np.where(np.isfinite(host.confidences), 1, np.nan)
        return {
            "subword_existence": shares[0, host.tokens],
            "word_entropy": rated * entropies[1, host.tokens],
            "mixed_entropy": rated * entropies.sum(axis=0)[host.tokens],
        }

    def _other_words(self) -> dict[str, Floats]:
        """What the other word recognizers wrote in the middle of each word."""
        alignment, host = self.alignment, self.path
        middles = alignment.grid.bins[self.host][(host.offsets[:-1] + host.offsets[1:] - 1) // 2]
        texts = [entry.text for entry in alignment.vocabulary.entries]
        is_capital = np.array([text[:1].isupper() and len(text) > 1 for text in texts])
        is_last = np.array([text.endswith((".", "?", "!")) for text in texts])
        rows = [self.host, *(row for row in self._rows_of(Kind.WORD) if row != self.host)]
        words, commonness, confidences, capitals = np.full((4, len(rows), len(middles)), np.nan)
        for place, row in enumerate(rows):
            path = alignment.paths[row]
            at = np.maximum(np.searchsorted(alignment.word_bins(row)[0], middles, "right") - 1, 0)
            heard = np.where(alignment.grid.cells[middles, row] == ABSENT, np.nan, 1)
            words[place] = heard * self._words[path.entries[at]]
            commonness[place] = heard * self._commonness[path.entries[at]]
            confidences[place] = heard * path.confidences[at]
            if 0 < is_capital[path.entries].mean() < 0.5:
                capitals[place] = heard * (is_capital[path.entries[at]] & ~is_last[path.entries[at - 1]])
        alike = np.where(np.isnan(words), np.nan, (words[:, None] == words).sum(axis=1))
        voting = np.isfinite(words).sum(axis=0)
        return {
            "agreement": (alike[0] - 1) / (voting - 1),
            "variety": (np.nansum(1 / alike, axis=0) - 1) / (voting - 1),
            "rarest_other": np.fmin.reduce(commonness[1:], initial=np.nan),
            "commonest": np.fmax.reduce(commonness),
            "other_confidence": np.fmin.reduce(confidences[1:], initial=np.nan),
            "capitals": np.nansum(capitals, axis=0) / np.isfinite(capitals).sum(axis=0),
        }

    def _dissent(self) -> dict[str, Floats]:
        """The share of each word's bins in which another recognizer has another phoneme."""
        cells = self.alignment.grid.cells
        own = cells[:, self.host]
        rows = [row for row in self.voters if row != self.host]
        dissent, weights = np.empty((2, len(rows), len(self.firsts)))
        for place, row in enumerate(rows):
            compared = (cells[:, row] != ABSENT) & (own != ABSENT)
            differs = compared & (cells[:, row] != own)
            dissent[place] = self._sums(differs) / self._sums(compared)
            # A recognizer that dissents everywhere says little by it.
            weights[place] = (compared.sum() + 10) / (differs.sum() + 1)
        weights[np.isnan(dissent)] = 0
        of_words = np.isin(rows, self._rows_of(Kind.WORD))

        def mean(chosen: Ints | slice) -> Floats:
            return np.nansum(dissent[chosen] * weights[chosen], axis=0) / weights[chosen].sum(axis=0)

        overall = mean(slice(None))
        return {
            "word_dissent": mean(np.flatnonzero(of_words)),
            "subword_dissent": mean(np.flatnonzero(~of_words)),
            "least_dissent": np.fmin.reduce(dissent, initial=np.nan),
            "relative_dissent": overall / (np.nansum(overall) + 1) * (np.isfinite(overall).sum() + 10),
        }

    def _score_gaps(self) -> dict[str, Floats]:
        """How much better the syllable recognizer scored than the word recognizer, for each phoneme."""
        pair = self._rows_of(Kind.SYLLABLE)[:1] + self._rows_of(Kind.WORD)[:1]
        gaps = {name: np.full(len(self.firsts), np.nan) for name in ("acoustic_score", "lm_score")}
        for name in gaps if len(pair) == 2 else ():
            syllables, words = (self._sums(self._spread(row, name)) for row in pair)
            gaps[name] = _standardized((syllables - words) / np.diff(self.path.offsets))
        return gaps

    def _of_subwords(self) -> dict[str, Floats]:
        """Subword recognizers may agree on what the word recognizer can't write, and find it unlikely themselves."""
        cells, paths = self.alignment.grid.cells, self.alignment.paths
        rows = self._rows_of(Kind.SYLLABLE, Kind.FRAGMENT, Kind.PHONEME) or [self.host]
        overruled = (cells[:, rows] == cells[:, rows[:1]]).all(axis=1) & (cells[:, rows[0]] != cells[:, 0])
        rated = np.full((len(self.voters), len(cells)), np.nan)
        for place, row in enumerate(self.voters):
            rated[place, self.alignment.grid.bins[row]] = paths[row].confidences[owners(paths[row].offsets)]
        lengths = np.diff(self.path.offsets)

        def fluency(chosen: Sequence[int]) -> Floats:
            scores = np.sum([self._spread(row, "lm_score") for row in chosen], axis=0)
            return _standardized(self._sums(scores) / lengths)

        return {
            "overruled": self._sums(overruled) / lengths,
            "joint_confidence": self._sums(np.nansum(rated, axis=0)) / self._sums(np.isfinite(rated).sum(axis=0)),
            "fluency": fluency([self.host]),
            "subword_fluency": fluency(rows),
        }

    def _spread(self, row: int, score: str) -> Floats:
        """Each token's score, shared evenly among its bins."""
        path = self.alignment.paths[row]
        name = path.source.recognizer, path.source.rank
        own = next(it for it in self.transcripts if (it.recognizer, it.rank) == name)
        scores = np.array([getattr(token, score) for token in own.tokens], np.float64)
        tokens = path.tokens[owners(path.offsets)]
        spread = np.zeros(len(self.alignment.starts))
        spread[self.alignment.grid.bins[row]] = scores[tokens] / np.bincount(tokens)[tokens]
        return spread

    def _sums(self, by_bin: np.ndarray) -> Floats:
        return np.add.reduceat(by_bin, self.firsts, dtype=np.float64)


def _standardized(scores: Floats) -> Floats:
    """Each decoder has a scale of its own."""
    known = scores[np.isfinite(scores)]
    low, middle, high = np.percentile(known, [25, 50, 75]) if len(known) else (0, 0, 0)
    return (scores - middle) / (high - low or np.nan)
