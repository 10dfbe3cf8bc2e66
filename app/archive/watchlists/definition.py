"""What a watchlist looks for."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from pydantic import BaseModel, Field, ValidationError, field_validator

from saidwhen.app.archive.preparing import check_name
from saidwhen.app.store.rows import UNSTORABLE
from saidwhen.app.store.snapshots import Snapshot
from saidwhen.app.store.watchlists import StoredWatchlist, WatchEntry
from saidwhen.indexer.errors import InputError, TooLargeError, quoted
from saidwhen.indexer.metadata import field_name
from saidwhen.search.metadata.catalog import NoMetadata
from saidwhen.search.metadata.column import Column
from saidwhen.search.metadata.fields import Fields
from saidwhen.search.query import Expression, Query
from saidwhen.search.query.parsing import MAX_QUERY_CHARACTERS

MAX_ENTRIES = 10_000
MAX_SPEAKERS = 100


class WatchDefinition(BaseModel, extra="forbid"):
    queries: list[str] = Field([], description="Each may have operators.", examples=[["tariff NEAR layoff"]])
    terms: list[str] = Field([], description="Plain terms, in which nothing counts as an operator.")
    where: list[str] = Field([], description="Conditions that a recording must all meet.")
    speaker: list[str] = Field([], max_length=MAX_SPEAKERS, description="Only what one of these speakers said.")
    min_score: float | None = Field(None, ge=0, le=1, description="Record what scores this or more, accepted or not.")
    forms: bool = Field(True, description="Also find inflections and compounds.")

    @field_validator("queries", "terms", "where", "speaker", mode="before")
    @classmethod
    def _as_list(cls, value: object) -> object:
        return [value] if isinstance(value, str) else [] if value is None else value

    @field_validator("queries", "terms", "where", "speaker")
    @classmethod
    def _each_once(cls, texts: list[str]) -> list[str]:
        return list(dict.fromkeys(" ".join(it.split()) for it in texts))

    @classmethod
    def from_choices(cls, **choices: Any) -> "WatchDefinition":
        try:
            return cls(**choices)
        except ValidationError as error:
            first = error.errors()[0]
            raise InputError(f"{first['loc'][0]}: {first['msg']}") from None

    @classmethod
    def from_entries(cls, entries: Sequence[WatchEntry], filters: dict[str, Any]) -> "WatchDefinition":
        queries, terms = ([it.text for it in entries if it.is_plain is is_plain] for is_plain in (False, True))
        return cls.from_choices(**filters | {"queries": queries, "terms": terms})

    @property
    def filters(self) -> dict[str, Any]:
        return self.model_dump(include={"where", "speaker", "min_score", "forms"})

    def entries(self, edition: int, earlier: StoredWatchlist | None = None) -> list[WatchEntry]:
        """One that was there keeps its edition, unless other filters make it another question."""
        kept = {it[:2]: it.edition for it in earlier.entries} if earlier and earlier.filters == self.filters else {}
        pairs = [*((it, False) for it in self.queries), *((it, True) for it in self.terms)]
        return [WatchEntry(*pair, kept.get(pair, edition)) for pair in pairs]

    def check(self) -> None:
        """Refuse only what could never work. A language or a field may yet come with a recording."""
        if not (count := len(self.queries) + len(self.terms)):
            raise InputError("A watchlist needs a query or a term.")
        if count > MAX_ENTRIES:
            raise TooLargeError(f"The watchlist has {count:,} queries and terms. The limit is {MAX_ENTRIES:,}.")
        for text in *self.queries, *self.terms, *self.where, *self.speaker:
            if not 0 < len(text) <= MAX_QUERY_CHARACTERS or UNSTORABLE.search(text):
                limits = f"1 to {MAX_QUERY_CHARACTERS:,} characters, with no control character"
                raise InputError(f"{quoted(text)} can't be in a watchlist: each text has {limits}.")
        for text in self.queries:
            try:
                Expression.from_text(text, lambda term: Query(term, {}))
            except InputError as error:
                raise type(error)(f"The query {quoted(text)}: {error}") from None
        _AnyFields([], NoMetadata()).meeting(self.where)

    def obstacles(self, snapshot: Snapshot) -> Iterator[str]:
        """Why parts of it find nothing as the archive stands."""
        for entry in self.entries(0):
            try:
                to_expression(entry, snapshot.pronounce)
            except InputError as error:
                yield f"{quoted(entry.text)} can't be searched for yet: {error}"
        try:
            snapshot.catalog.fields.meeting(self.where)
        except InputError as error:
            yield f"Nothing meets the conditions yet: {error}"


def to_expression(entry: WatchEntry, pronounce: Callable[[str], Query]) -> Expression:
    return (
        Expression.from_query(pronounce(entry.text)) if entry.is_plain else Expression.from_text(entry.text, pronounce)
    )


def check_watchlist_name(name: str) -> None:
    check_name("watchlist's name", name)
    if "/" in name or name in (".", ".."):
        raise InputError(f"A watchlist's name is part of a URL, so it has no slash and is not dots: {quoted(name)}.")


class _AnyFields(Fields):
    """For checking how conditions are written."""

    def column(self, typed: str) -> Column:
        return Column.from_values(field_name(typed), [])
