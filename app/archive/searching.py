"""The choices in searching."""

from collections.abc import Callable, Sequence
from typing import Any, Literal, TypedDict

from saidwhen.indexer.errors import NotFoundError, quoted
from saidwhen.search.metadata import Catalog
from saidwhen.search.options import SCORE, TIME, Filter, Ranking, SearchOptions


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
    doubts: bool
    recording: str | Sequence[str] | None
    """Any of these."""
    speaker: str | Sequence[str] | None
    """Any of these."""
    topic: str | None
    where: str | Sequence[str]
    """All of these, each such as `sector=Utilities` or `date>=2020-07`."""
    sort: str
    """`score`, `time`, FIELD or -FIELD."""
    count_by: str | None
    """`speaker` or a field."""
    page_url: str


def read_choices(
    choices: SearchChoices, catalog: Catalog, about: Callable[[str], frozenset[str]]
) -> tuple[SearchOptions, Filter]:
    """They are checked now, before any reply has begun. `about` gives the recordings that are about a topic."""
    rest: dict[str, Any] = dict(choices)
    named, speaker, topic, where, _ = (rest.pop(it, None) for it in ("recording", "speaker", "topic", "where", "also"))
    options, sets = SearchOptions(**rest), [] if topic is None else [about(topic)]
    if named is not None:
        sets.append(frozenset(ids := as_tuple(named)))
        if (unknown := next((id for id in ids if not catalog.holds(id)), None)) is not None:
            raise NotFoundError(f"There is no recording {quoted(unknown)}.")
    speakers = None if speaker is None else as_tuple(speaker)
    filter = Filter(frozenset.intersection(*sets) if sets else None, as_tuple(where or ()), speakers)
    catalog.shown(filter)
    if options.count_by is not None:
        catalog.column(options.count_by)
    if options.sort not in (SCORE, TIME):
        catalog.fields.ranks(options.sort)
    return options, filter


def as_tuple(one_or_more: str | Sequence[str]) -> tuple[str, ...]:
    return (one_or_more,) if isinstance(one_or_more, str) else tuple(one_or_more)
