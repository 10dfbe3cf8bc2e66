"""What a PocketSphinx lattice knows of a path: its times, scores and rivals."""

import re
from collections import defaultdict
from collections.abc import Callable
from heapq import nlargest
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from saidwhen.indexer.recognizers.ngrams import END, START
from saidwhen.indexer.recognizers.passages import FRAME_RATE

NOTHING = ""
MIN_LINK_POSTERIOR = 1e-4
PATHS_PER_NODE = 2

_ENDS = re.compile(r"^start=(\d+)\nend=(\d+)$", re.MULTILINE)
_NODE = re.compile(r"^I=\d+\tt=(\S+)\tW=(\S+)", re.MULTILINE)
_LINK = re.compile(r"^J=\d+\tS=(\d+)\tE=(\d+)\ta=(\S+)\tp=(\S+)", re.MULTILINE)


class FramedToken(NamedTuple):
    """A token and its frames."""

    text: str
    start: int
    stop: int


class _Hypothesis(NamedTuple):
    score: float
    steps: tuple[FramedToken, ...]


class Lattice:
    """Read from the HTK text that PocketSphinx writes, where a node is a token's start and a link is its end."""

    def __init__(self, text: str, frames: int) -> None:
        self._first, self._last = map(int, _ENDS.findall(text)[0])
        nodes = _NODE.findall(text)
        self._texts = [NOTHING if word.startswith("!") else word for _, word in nodes] + [NOTHING]
        self._frames = np.array([round(float(time) * FRAME_RATE) for time, _ in nodes] + [frames])
        # The last token has no link of its own, so it gets one to a node at the utterance's end.
        links = np.array([*_LINK.findall(text), (self._last, len(nodes), "nan", 1)], dtype=np.float64)
        self._sources, self._targets = links[:, 0].astype(int), links[:, 1].astype(int)
        self._scores, self._posteriors = links[:, 2], links[:, 3]
        self._starts, self._stops = self._frames[self._sources], self._frames[self._targets]

    def posteriors(self, step: FramedToken) -> dict[str, float]:
        """How likely each token is at the middle of this step. They add up to 1."""
        middle = (step.start + step.stop) // 2
        crossing = (self._starts <= middle) & (middle < self._stops)
        totals: defaultdict[str, float] = defaultdict(float)
        for source, posterior in zip(
            self._sources[crossing].tolist(), self._posteriors[crossing].tolist(), strict=True
        ):
            totals[self._texts[source]] += posterior
        total = sum(totals.values())
        return {text: posterior / total for text, posterior in totals.items()} if total else {}

    def acoustic_score(self, step: FramedToken) -> float | None:
        same_frames = np.flatnonzero(
            (self._starts == step.start) & (self._stops == step.stop) & ~np.isnan(self._scores)
        )
        scores = [float(self._scores[link]) for link in same_frames if self._texts[self._sources[link]] == step.text]
        return max(scores, default=None)

    def best_paths(
        self, count: int, language_score: Callable[[tuple[str, ...]], float]
    ) -> list[tuple[FramedToken, ...]]:
        """Different token sequences, from the best down, given a trigram's weighted score.

        PocketSphinx's own list has no times, and its second path is often far worse than its first.
        """
        frames = self._frames.tolist()
        leaving = defaultdict(list)
        likely = self._posteriors >= MIN_LINK_POSTERIOR
        columns = self._sources, self._targets, np.nan_to_num(self._scores)
        for source, target, gain in zip(*(column[likely].tolist() for column in columns), strict=True):
            leaving[source].append((target, gain))
        arrived: defaultdict[int, dict[tuple[str, ...], _Hypothesis]] = defaultdict(dict)
        arrived[self._first][(START,)] = _Hypothesis(0.0, ())
        for node in sorted(leaving, key=frames.__getitem__):
            text = self._texts[node]
            for texts, (score, steps) in nlargest(count * PATHS_PER_NODE, arrived[node].items(), key=itemgetter(1)):
                if text:
                    texts += (text,)
                    score += language_score(texts[-3:])
                for target, gain in leaving[node]:
                    if texts not in arrived[target] or score + gain > arrived[target][texts].score:
                        step = (FramedToken(text, frames[node], frames[target]),) if text else ()
                        arrived[target][texts] = _Hypothesis(score + gain, steps + step)
        ended = [
            _Hypothesis(score + language_score((*texts[-2:], END)), steps)
            for texts, (score, steps) in arrived[len(frames) - 1].items()
        ]
        return [path.steps for path in nlargest(count, ended)]
