"""Which node each block belongs on."""

from collections.abc import Hashable, Iterator, Mapping
from typing import NamedTuple, TypeVar

Key = TypeVar("Key", bound=Hashable)
# Blocks are moved only between nodes whose loads differ by more, so that a small write moves none.
SLACK = 1.1


class Capacity(NamedTuple):
    cores: int
    memory: float
    """In bytes."""


def place(sizes: Mapping[Key, int], nodes: Mapping[str, Capacity], before: Mapping[Key, str]) -> dict[Key, str]:
    """About as many bytes for each core, with few blocks moved. A block that fits on no node is left out."""
    shares: dict[str, list[Key]] = {name: [] for name in nodes}
    totals = dict.fromkeys(nodes, 0)

    def load(name: str, more: int = 0) -> float:
        return (totals[name] + more) / nodes[name].cores

    def fits(key: Key, name: str) -> bool:
        return totals[name] + sizes[key] <= nodes[name].memory

    def give(key: Key, name: str) -> None:
        shares[name].append(key)
        totals[name] += sizes[key]

    def moves(source: str) -> Iterator[tuple[Key, str]]:
        """For each node with much less, the block that evens the two out best."""
        for target in sorted((it for it in nodes if SLACK * load(it) < load(source)), key=load):
            fitting = (key for key in shares[source] if fits(key, target))
            peaks = {key: max(load(source, -sizes[key]), load(target, sizes[key])) for key in fitting}
            if peaks and min(peaks.values()) < load(source):
                yield min(peaks, key=peaks.__getitem__), target

    new = []
    for key in sizes:
        if before.get(key) in nodes:
            give(key, before[key])
        else:
            new.append(key)
    for key in sorted(new, key=sizes.__getitem__, reverse=True):
        if loads := {name: load(name, sizes[key]) for name in nodes if fits(key, name)}:
            give(key, min(loads, key=loads.__getitem__))
    while nodes and (move := next(moves(fullest := max(nodes, key=load)), None)):
        shares[fullest].remove(move[0])
        totals[fullest] -= sizes[move[0]]
        give(*move)
    return {key: name for name, share in shares.items() for key in share}
