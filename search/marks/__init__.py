"""Users' verdicts on hits and spellings, and what they teach about a term's other candidates."""

from saidwhen.search.marks.ids import HitId, SpellingId, from_id, to_id
from saidwhen.search.marks.verdicts import NO_MARKS, Mark, Marks, Verdict, by_term, term_key

__all__ = ["NO_MARKS", "HitId", "Mark", "Marks", "SpellingId", "Verdict", "by_term", "from_id", "term_key", "to_id"]
