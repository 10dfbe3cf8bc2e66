"""The scan: every place where a query is within some edits of a path through the networks."""

from saidwhen.search.scan.matches import Matches, Track, find_matches

__all__ = ["Matches", "Track", "find_matches"]
