"""A query with operators, quotes or prefixes, and the ways to say each of its terms."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from saidwhen.indexer.errors import InputError, TooLargeError, quoted
from saidwhen.indexer.languages import Phonemes
from saidwhen.search.query.parsing import Query, check_text
from saidwhen.search.query.syntax import MAX_TERMS, Clause, Operation, PlainTerm, operands, parse, parts_of


@dataclass(frozen=True)
class Expression:
    text: str
    """As it was typed."""
    clause: Clause
    queries: Mapping[str, Query]
    """For the text of each of its PlainTerm."""

    @classmethod
    def from_query(cls, query: Query) -> "Expression":
        return cls(query.text, PlainTerm(query.text), {query.text: query})

    @classmethod
    def from_text(cls, text: str, pronounce: Callable[[str], Query]) -> "Expression":
        check_text(text)
        clause, queries = parse(text), {}
        parts = [part for operand in operands(clause) for part in parts_of(operand)]
        if len(parts) > MAX_TERMS:
            raise TooLargeError(f"The query has {len(parts):,} terms and prefixes. The limit is {MAX_TERMS}.")
        for term in dict.fromkeys(it.text for it in parts if isinstance(it, PlainTerm)):
            try:
                queries[term] = pronounce(term)
            except InputError as error:
                raise error if len(parts) == 1 else type(error)(f"The term {quoted(term)}: {error}") from None
        return cls(text, clause, queries)

    @property
    def has_operators(self) -> bool:
        return isinstance(self.clause, Operation)

    def pronunciations(self) -> list[tuple[str, Phonemes]]:
        return [pair for query in self.queries.values() for pair in query.pronunciations()]

    def with_readings_of(self, others: list[Query]) -> "Expression":
        if not others:
            return self
        if not isinstance(self.clause, PlainTerm):
            raise InputError("Other spellings are for one term, with no operator or star. Join them with OR.")
        return Expression(
            self.text, self.clause, {it: own.with_readings_of(others) for it, own in self.queries.items()}
        )
