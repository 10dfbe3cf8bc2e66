"""A word lattice, pinched into a row of bins that each hold rival words."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from functools import reduce
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from saidwhen.indexer.formats.tokens import FormatError, best_of
from saidwhen.indexer.model.transcript import Seconds, Token

# A bin keeps its first few words whatever their posteriors, since some recognizers' scores are far too peaked.
ALWAYS_KEPT = 5
LEAST_RIVAL_POSTERIOR = 0.001
LEAST_BIN_POSTERIOR = 0.01
MOST_BINS_TRIED = 16


class Link(NamedTuple):
    """An empty word is silence. `score` is a natural log, scaled for posteriors."""

    source: int
    target: int
    word: str
    score: float
    posterior: float | None


def _node_order(links: Sequence[Link]) -> list[int]:
    sorter: TopologicalSorter[int] = TopologicalSorter()
    for link in links:
        sorter.add(link.target, link.source)
    try:
        return list(sorter.static_order())
    except CycleError:
        raise FormatError("the links form a loop, so this is a grammar and no lattice") from None


def to_tokens(links: Sequence[Link], times: dict[int, Seconds], first: int | None, last: int | None) -> list[Token]:
    """Nodes without `times` are placed by their depth, and their words come out untimed."""
    position = {node: index for index, node in enumerate(_node_order(links))}
    links = sorted(links, key=lambda link: position[link.source])
    timed = position.keys() <= times.keys() and any(times.values())
    if not timed:
        times = defaultdict(float)
        for link in links:
            times[link.target] = max(times[link.target], times[link.source] + 1)
    stated = [link.posterior for link in links if link.posterior is not None]
    posteriors = stated if len(stated) == len(links) and any(stated) else _forward_backward(links, first, last)
    arcs: dict[tuple[Seconds, Seconds, str], float] = defaultdict(float)
    for link, posterior in zip(links, posteriors, strict=True):
        if link.word and posterior >= 0:
            arcs[times[link.source], max(times[link.source], times[link.target]), link.word] += posterior
    tokens = [token for rivals in _bins(arcs) if (token := _token(rivals))]
    return tokens if timed else [token._replace(start=None, end=None) for token in tokens]


def _forward_backward(links: Sequence[Link], first: int | None, last: int | None) -> list[float]:
    """Each link's posterior, or -1 if no whole path takes it. The links come in topological order."""
    sources, targets = {link.source for link in links}, {link.target for link in links}
    forward = dict.fromkeys([first] if first in sources else sources - targets, 0.0)
    ends = [last] if last in targets else list(targets - sources)
    backward = dict.fromkeys(ends, 0.0)
    for link in links:
        if link.source in forward:
            forward[link.target] = _log_add(forward.get(link.target), forward[link.source] + link.score)
    for link in reversed(links):
        if link.target in backward:
            backward[link.source] = _log_add(backward.get(link.source), backward[link.target] + link.score)
    total = reduce(_log_add, (forward[end] for end in ends if end in forward), None)
    if total is None or not math.isfinite(total):
        raise FormatError("no path leads from the lattice's start to its end")
    return [
        math.exp(min(forward[link.source] + link.score + backward[link.target] - total, 0.0))
        if link.source in forward and link.target in backward
        else -1.0
        for link in links
    ]


def _log_add(first: float | None, second: float) -> float:
    return second if first is None else max(first, second) + math.log1p(math.exp(-abs(first - second)))


def _bins(arcs: dict[tuple[Seconds, Seconds, str], float]) -> list[dict[str, Token]]:
    """Likeliest first, a word joins a bin whose instant it covers, or else opens one at its own middle.

    Two words of one path never cover the same instant, so every path keeps its order.
    """
    # Instants are filed by the second, so that opening a bin costs the same in a lattice of any length.
    instants: dict[int, list[Seconds]] = defaultdict(list)
    bins: dict[Seconds, dict[str, Token]] = {}
    for (start, end, word), posterior in sorted(arcs.items(), key=lambda arc: -arc[1]):
        covered: list[Seconds] = []
        for second in range(int(start), min(int(end), int(start) + MOST_BINS_TRIED) + 1):
            near = instants[second]
            at = bisect_left(near, start)
            covered += near[at : min(bisect_left(near, end), at + MOST_BINS_TRIED)]
        middle = (start + end) / 2
        instant = min(covered, key=lambda time: (word not in bins[time], abs(time - middle)), default=middle)
        if instant not in bins:
            bins[instant] = {}
            near = instants[int(instant)]
            near.insert(bisect_left(near, instant), instant)
        known = bins[instant].get(word, Token(word, start, end, 0.0))
        bins[instant][word] = known._replace(confidence=min((known.confidence or 0.0) + posterior, 1.0))
    return [bins[instant] for instant in sorted(bins)]


def _token(rivals: dict[str, Token]) -> Token | None:
    words = sorted(rivals.values(), key=lambda word: -(word.confidence or 0.0))
    total = sum(word.confidence or 0.0 for word in words)
    if total < LEAST_BIN_POSTERIOR:
        return None
    kept = words[:ALWAYS_KEPT] + [w for w in words[ALWAYS_KEPT:] if (w.confidence or 0.0) >= LEAST_RIVAL_POSTERIOR]
    if 1 - total >= LEAST_BIN_POSTERIOR:
        kept.append(words[0]._replace(text="", confidence=1 - total))
    return best_of(kept)
