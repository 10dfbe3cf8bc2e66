"""A typed query as a tree: terms, joined by operators."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from itertools import accumulate, groupby
from typing import TYPE_CHECKING, Any

from saidwhen.indexer.errors import InputError, TooLargeError
from saidwhen.indexer.languages import fold
from saidwhen.indexer.model.transcript import Seconds

if TYPE_CHECKING:
    from lark import Lark, Token, Tree

MAX_CHARACTERS, MAX_TERMS, MAX_NESTING = 10_000, 100, 20
NEAR_SECONDS = 30
SHOWN_CHARACTERS = 30

GRAMMAR = r"""
?start: either
?either: both | either OR both -> operation
?both: near | both (AND | NOT | AND NOT) near -> operation
?near: atom | near NEAR atom -> operation
?atom: _OPEN either _CLOSE | term
term: (WORD | QUOTED)+

OR.2: /OR(?![^\s()"“„])/
AND.2: /AND(?![^\s()"“„])/
NOT.2: /NOT(?![^\s()"“„])/
NEAR.2: /NEAR(\/[^\s()"“„]*)?(?![^\s()"“„])/
_OPEN: "("
_CLOSE: ")"
QUOTED: /["“„][^"“”„]*["”“]/
// The parentheses in 401(k) are part of the word.
WORD: /[^\s()"“„]([^\s()]|\([^\s()]*\))*/
%ignore /\s+/
"""
# Most queries have none of this, and need not wait for the parser to load.
_SYNTAX = re.compile(r'["“„*]|\b(?:AND|OR|NOT|NEAR)\b')
_PREFIX, _SUFFIX = re.compile(r"[^*]+\*"), re.compile(r"\*\w+")


class Operator(StrEnum):
    OR = "OR"
    AND = "AND"
    NOT = "NOT"
    NEAR = "NEAR"


@dataclass(frozen=True)
class PlainTerm:
    """A word, a phrase or /phonemes/, to be found by sound."""

    text: str
    is_quoted: bool = False


@dataclass(frozen=True)
class Prefix:
    text: str
    """With its star."""


@dataclass(frozen=True)
class Phrase:
    """PlainTerm and prefixes that follow each other."""

    text: str
    parts: tuple[PlainTerm | Prefix, ...]


@dataclass(frozen=True)
class Operation:
    operator: Operator
    left: "Clause"
    right: "Clause"
    seconds: Seconds = NEAR_SECONDS


Operand = PlainTerm | Prefix | Phrase
Clause = Operand | Operation


def parse(text: str) -> Clause:
    if len(text) > MAX_CHARACTERS:
        raise TooLargeError(f"The query has {len(text):,} characters. The limit is {MAX_CHARACTERS:,}.")
    if not _SYNTAX.search(text):
        return PlainTerm(text)
    from lark import UnexpectedCharacters, UnexpectedToken

    try:
        tokens = list(_parser().lex(text))
    except UnexpectedCharacters as error:
        raise _mistake(text, error.pos_in_stream or 0, "this quote is not closed") from None
    if not any(token.type in list(Operator) for token in tokens):  # parentheses are then only punctuation
        operand = _operand(text, tokens)
        return PlainTerm(text) if operand == PlainTerm(text.strip()) else operand
    _check_size(text, tokens)
    try:
        return _clause(text, _parser().parse(text))
    except UnexpectedToken as error:
        raise _unexpected(text, tokens, error.token) from None


def without_syntax(text: str) -> str:
    """Words that were heard, as a query that is one plain term."""
    return " ".join(_SYNTAX.sub(lambda found: found[0].lower() if found[0].isalpha() else " ", text).split())


def operands(clause: Clause) -> Iterator[Operand]:
    if isinstance(clause, Operation):
        yield from operands(clause.left)
        yield from operands(clause.right)
    else:
        yield clause


def parts_of(operand: Operand) -> Sequence[PlainTerm | Prefix]:
    return operand.parts if isinstance(operand, Phrase) else [operand]


def to_text(clause: Clause, spell: Callable[[PlainTerm], str] = lambda it: it.text) -> str:
    """With parentheses wherever they settle a doubt, and each NEAR with its seconds."""
    if isinstance(clause, PlainTerm):
        return f'"{spell(clause)}"' if clause.is_quoted else spell(clause)
    if not isinstance(clause, Operation):
        return clause.text if isinstance(clause, Prefix) else " ".join(to_text(it, spell) for it in clause.parts)

    def side(own: Clause, may_chain: bool) -> str:
        text = to_text(own, spell)
        is_chained = may_chain and isinstance(own, Operation) and own.operator == clause.operator != Operator.NEAR
        is_bare = is_chained or (isinstance(own, PlainTerm) and own.is_quoted) or len(text.split()) == 1
        return text if is_bare else f"({text})"

    operator = f"NEAR/{clause.seconds:.10g}" if clause.operator is Operator.NEAR else clause.operator
    return f"{side(clause.left, True)} {operator} {side(clause.right, False)}"


@cache
def _parser() -> "Lark":
    from lark import Lark

    return Lark(GRAMMAR, parser="lalr", lexer="basic")


def _check_size(text: str, tokens: Sequence["Token"]) -> None:
    depths = accumulate((token.type == "_OPEN") - (token.type == "_CLOSE") for token in tokens)
    if max(depths) > MAX_NESTING:
        raise TooLargeError(f"The query's parentheses are nested deeper than the limit of {MAX_NESTING}.")
    if (
        terms := 1 + sum(is_operator for is_operator, _ in groupby(it.type in list(Operator) for it in tokens))
    ) > MAX_TERMS:
        raise TooLargeError(f"The query has {terms:,} terms. The limit is {MAX_TERMS}. Search for more as a list.")


def _clause(text: str, tree: "Tree[Any]") -> Clause:
    children: list[Any] = tree.children
    if tree.data == "term":
        return _operand(text, children)
    left, *_, token, right = children
    seconds = token.partition("/")[2] if "/" in token else str(NEAR_SECONDS)
    if not re.fullmatch(r"[0-9]{1,9}(\.[0-9]{1,3})?s?", seconds):
        raise _mistake(text, token.start_pos, "NEAR takes seconds, as in NEAR/10")
    return Operation(Operator(token.type), _clause(text, left), _clause(text, right), float(seconds.rstrip("s")))


def _operand(text: str, tokens: Sequence[Any]) -> Operand:
    """Quotes count around a whole term. Inside one they are punctuation."""
    if all(token.type == "QUOTED" for token in tokens):
        if len(tokens) > 1:
            raise _mistake(text, tokens[1].start_pos, "an operator such as AND or OR must stand between two terms")
        if not tokens[0][1:-1].strip():
            raise _mistake(text, tokens[0].start_pos, "there is nothing between these quotes")
        return PlainTerm(tokens[0][1:-1].strip(), is_quoted=True)
    parts: list[PlainTerm | Prefix] = []
    for is_prefix, run in groupby(tokens, lambda it: it.type == "WORD" and bool(_PREFIX.fullmatch(it) and fold(it))):
        own = list(run)
        parts += [Prefix(str(it)) for it in own] if is_prefix else [PlainTerm(text[own[0].start_pos : own[-1].end_pos])]
    if len(tokens) == 1 and _SUFFIX.fullmatch(tokens[0]):
        raise _mistake(text, tokens[0].start_pos, "a star can stand only for the end of a word, as in tari*")
    if len(parts) > 1:
        parts = [it for it in parts if fold(it.text)]
    return parts[0] if len(parts) == 1 else Phrase(text[tokens[0].start_pos : tokens[-1].end_pos], tuple(parts))


def _unexpected(text: str, tokens: Sequence[Any], token: Any) -> InputError:
    place = len(text) if token.type == "$END" else token.start_pos
    before = next((it for it in reversed(tokens) if it.start_pos < place), None)
    advice = "To search for the word itself, put it in quotes or in lower case"
    if before and before.type in list(Operator):
        cause = f"a term must follow {before.type}. {advice}"
    elif token.type in list(Operator):
        cause = f"a term must come before {token.type}. {advice}"
    elif token.type == "$END":
        cause = "a closing parenthesis is missing"
    elif token.type == "_CLOSE":
        cause = "these parentheses are empty" if before == "(" else "this parenthesis was never opened"
    else:
        cause = "an operator such as AND or OR must stand between a term and parentheses"
    return _mistake(text, place, cause)


def _mistake(text: str, place: int, cause: str) -> InputError:
    before, after = text[max(0, place - SHOWN_CHARACTERS) : place], text[place : place + SHOWN_CHARACTERS]
    return InputError(f"The query has a mistake at character {place + 1:,}, {f'{before}▶{after}'!r}: {cause}.")
