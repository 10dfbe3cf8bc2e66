"""The methods, and the options that each takes."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any

from saidwhen.indexer.errors import InputError

LONGEST_SEQUENCE = 20
MOST_SEQUENCES = 1000


class Method(StrEnum):
    AUTO = "auto"
    ENWN = "enwn"
    ENWN_ORIGINAL = "enwn-original"
    CI_NGRAM = "ci-ngram"
    DP_NGRAM_V1 = "dp-ngram-v1"
    DP_NGRAM_V2 = "dp-ngram-v2"
    TREE = "tree"


class Weighting(StrEnum):
    NONE = "none"
    ASYMMETRIC = "asymmetric"
    SYMMETRIC = "symmetric"


@dataclass(frozen=True)
class Options:
    longest: int = 4
    """The longest sequence, in phonemes."""
    least_count: int = 5
    """How often a sequence must occur in the examples."""
    sequences: int = 100
    """The most sequences that are kept for a topic."""
    two_way: bool = False
    """Pool all other topics into one class."""
    weighting: Weighting = Weighting.NONE

    @classmethod
    def of(cls, method: Method, **chosen: Any) -> "Options":
        """The method's defaults, under those choices that are not None."""
        return cls.of_each([method], **chosen)[method]

    @classmethod
    def of_each(cls, methods: Sequence[Method], **chosen: Any) -> "dict[Method, Options]":
        """A choice goes to those methods that take it, of which there must be one."""
        chosen = {name: value for name, value in chosen.items() if value not in (None, False, Weighting.NONE)}
        for name in chosen:
            takers = [method for method in Method if name in _DEFAULTS[method]]
            if not set(takers) & set(methods):
                raise InputError(f"The option `{name}` is not for {', '.join(methods)}, but for {', '.join(takers)}.")
        return {
            method: cls(**{name: chosen.get(name, usual) for name, usual in _DEFAULTS[method].items()})
            for method in methods
        }

    def to_json(self, method: Method) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if name in _DEFAULTS[method]}


_TREE = {"longest": 4, "least_count": 5, "two_way": False}
_ENWN = _TREE | {"weighting": Weighting.NONE}
_NGRAM = {"longest": 12, "least_count": 3, "sequences": 100}
_DEFAULTS: dict[Method, dict[str, Any]] = {
    Method.AUTO: {},
    Method.ENWN: _ENWN,
    Method.ENWN_ORIGINAL: _ENWN,
    Method.CI_NGRAM: _NGRAM,
    Method.DP_NGRAM_V1: _NGRAM,
    Method.DP_NGRAM_V2: _NGRAM,
    Method.TREE: _TREE,
}
