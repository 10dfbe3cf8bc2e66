"""From an archive's blocks to its ranked groups."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import orjson

from saidwhen.indexer.arrays import Bools, Floats
from saidwhen.search.blocks import Block, BlockSet
from saidwhen.search.ranking.perceptron import Perceptrons
from saidwhen.search.unknown_words.grouping import Group, best_groups, possible_groups
from saidwhen.search.unknown_words.sounds import sounds_in
from saidwhen.search.unknown_words.spans import Spans, doubtful_spans
from saidwhen.search.unknown_words.suspects import Suspects, suspects_among

SHIPPED_MODEL = Path(__file__).with_name("model.json")


class GroupModels(NamedTuple):
    places: Perceptrons
    """The chance that a span is one word or name, misspelled."""
    groups: Perceptrons
    """The chance that most of a group's places are the same such word."""


@cache
def shipped_model() -> GroupModels:
    stored = orjson.loads(SHIPPED_MODEL.read_bytes())
    return GroupModels._make(Perceptrons.from_json(stored[name]) for name in GroupModels._fields)


class GroupFinder:
    """It keeps each block's suspects while the block lives, so that a new recording costs only its own block."""

    def __init__(self) -> None:
        self._model = shipped_model()
        self._suspects = WeakKeyDictionary[Block, Suspects | None]()

    def find(self, blocks: BlockSet, networks: Bools) -> list[Group]:
        if not (groups := list(self._possible(blocks, networks))):
            return []
        return best_groups(groups, self._model.groups.probabilities(np.array([it.features for it in groups])))

    def _possible(self, blocks: BlockSet, networks: Bools) -> Iterator[Group]:
        for language in sorted({block.language for block in blocks.blocks}):
            if sounds := sounds_in(blocks, networks, language, self._suspects_of):
                yield from possible_groups(sounds)

    def _suspects_of(self, block: Block) -> Suspects | None:
        if block not in self._suspects:
            spans = doubtful_spans(block)
            self._suspects[block] = suspects_among(block, spans, self._chances(spans)) if spans else None
        return self._suspects[block]

    def _chances(self, spans: Spans) -> Floats:
        parts = np.array_split(spans.features, 1 + len(spans.features) // 10_000)
        return np.concatenate([self._model.places.probabilities(part) for part in parts])
