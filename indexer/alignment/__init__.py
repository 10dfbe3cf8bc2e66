"""Aligning one channel's transcripts into a confusion network, in time linear in their length."""

from saidwhen.indexer.alignment.combine import Alignment, align, to_network

__all__ = ["Alignment", "align", "to_network"]
