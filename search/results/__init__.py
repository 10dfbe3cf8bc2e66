"""What a search gives back."""

from saidwhen.search.results.counts import Count
from saidwhen.search.results.explanation import Explanation
from saidwhen.search.results.hits import Hit
from saidwhen.search.results.result import Result
from saidwhen.search.results.spellings import Spelling
from saidwhen.search.results.timeline import Timeline

__all__ = ["Count", "Explanation", "Hit", "Result", "Spelling", "Timeline"]
