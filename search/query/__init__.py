"""What is searched for, and the ways to say it."""

from saidwhen.indexer.languages.readings import MAX_READINGS
from saidwhen.search.query.expression import Expression
from saidwhen.search.query.parsing import Lexicon, Query, phonemes_of, read_pronunciation, spelling_of

__all__ = ["MAX_READINGS", "Expression", "Lexicon", "Query", "phonemes_of", "read_pronunciation", "spelling_of"]
