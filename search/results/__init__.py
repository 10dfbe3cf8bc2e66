"""What a search gives back."""

from saidwhen.search.results.explanation import Explanation
from saidwhen.search.results.result import Hit, Result
from saidwhen.search.results.spellings import Spelling
from saidwhen.search.results.timeline import Timeline

__all__ = ["Explanation", "Hit", "Result", "Spelling", "Timeline"]
