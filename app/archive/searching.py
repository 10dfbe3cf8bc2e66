"""The choices in searching, and the recordings that they leave."""

import logging
import operator
import re
from collections.abc import Callable, Sequence
from typing import Any, Literal, TypedDict

from saidwhen.app.archive.recordings import Recordings
from saidwhen.app.store import recordings
from saidwhen.app.store.database import Database
from saidwhen.indexer.errors import InputError, quoted
from saidwhen.search.options import Filter, Ranking, SearchOptions

log = logging.getLogger(__name__)

FIELDS = {
    "recording": ("id", str),
    "language": ("language", str),
    "seconds": ("seconds", float),
    "words": ("words", float),
}
COMPARISONS = {
    "!=": operator.ne,
    "<=": operator.le,
    ">=": operator.ge,
    "==": operator.eq,
    "=": operator.eq,
    "<": operator.lt,
    ">": operator.gt,
}
CONDITION = re.compile(rf"(.+?)({'|'.join(COMPARISONS)})([^\0]*)")


class SearchChoices(TypedDict, total=False):
    ranking: Ranking | Literal["model", "distance"]
    also: Sequence[str]
    """Other ways to write or say the same term."""
    all: bool
    forms: bool
    min_score: float | None
    offset: int
    limit: int | None
    explain: bool
    timeline: bool
    recording: str | Sequence[str] | None
    """Any of these."""
    topic: str | None
    where: Sequence[str]
    """All of these, each such as `language=en` or `seconds>60`."""


def read_choices(
    choices: SearchChoices, database: Database, about: Callable[[str], frozenset[str]]
) -> tuple[SearchOptions, Filter]:
    """`about` gives the recordings that are about a topic."""
    options: dict[str, Any] = dict(choices)
    named, topic, where, _ = (options.pop(name, None) for name in ("recording", "topic", "where", "also"))
    sets = [] if topic is None else [about(topic)]
    if named is not None:
        sets.append(frozenset(Recordings(database).require([named] if isinstance(named, str) else named)))
    if where:
        sets.append(_meeting(database, [where] if isinstance(where, str) else where))
    return SearchOptions(**options), Filter(frozenset.intersection(*sets) if sets else None)


def _meeting(database: Database, where: Sequence[str]) -> frozenset[str]:
    conditions = []
    for text in where:
        if not (match := CONDITION.fullmatch(text)):
            raise InputError(f"A condition is FIELD=VALUE, or has one of != < <= > >=, unlike {quoted(text)}.")
        field, comparison, value = map(str.strip, match.groups())
        if field not in FIELDS:
            log.warning("No recording has the field %s. The fields are %s.", quoted(field), ", ".join(FIELDS))
            return frozenset()
        column, kind = FIELDS[field]
        try:
            conditions.append((column, COMPARISONS[comparison], kind(value)))
        except ValueError:
            raise InputError(f"The field {field} holds a number, unlike {quoted(value)}.") from None
    with database.read() as connection:
        return frozenset(recordings.ids(connection, conditions))
