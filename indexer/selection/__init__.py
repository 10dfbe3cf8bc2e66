"""Shrinking a network where no unknown word hides."""

from saidwhen.indexer.selection.choosing import select

__all__ = ["select"]
