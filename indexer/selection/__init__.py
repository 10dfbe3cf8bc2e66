"""Shrinking a network where no unknown word hides."""

from saidwhen.indexer.selection.strategies import select

__all__ = ["select"]
