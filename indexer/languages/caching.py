"""A cache of what was worked out for each text."""

from collections.abc import Callable
from functools import lru_cache
from typing import TypeVar

CACHED_TEXTS = 2**15
LONGEST_CACHED_TEXT = 64
Result = TypeVar("Result")


def cached_if_short(function: Callable[[str], Result]) -> Callable[[str], Result]:
    """Remember the latest results, except for texts so long that the cache's memory would have no bound."""
    cached = lru_cache(CACHED_TEXTS)(function)
    return lambda text: cached(text) if len(text) <= LONGEST_CACHED_TEXT else function(text)
