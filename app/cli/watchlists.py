"""saidwhen watch"""

import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, cast

import typer

from saidwhen.app.cli import search_options as options
from saidwhen.app.cli.common import Db, Encoding, Model, Where, open_archive
from saidwhen.app.cli.console import plain, say
from saidwhen.app.cli.hit_formats import print_tables
from saidwhen.app.cli.search import MOST_EXPLAINED, OPERATOR
from saidwhen.app.cli.tables import ReportFormat, RowFormat, print_json, print_rows
from saidwhen.indexer.errors import InputError, quoted

if TYPE_CHECKING:
    from saidwhen.app.archive.watchlists.recorded import WatchlistHit
    from saidwhen.search.query import Expression
    from saidwhen.search.results import Result

watch = typer.Typer(help="Keep lists of queries, for which each new recording is searched.", no_args_is_help=True)

Name = Annotated[str, typer.Argument(metavar="NAME", help="The watchlist's.")]
COLUMNS = "name", "size", "hits", "unprinted", "unread", "waiting"


class NewHitFormat(StrEnum):
    TABLE = "table"
    TSV = "tsv"
    CSV = "csv"
    JSON = "json"
    HTML = "html"


@watch.command()
def add(
    name: Name,
    queries: Annotated[list[str] | None, typer.Argument(metavar="[QUERY]...", help=options.QUERY_HELP)] = None,
    terms: Annotated[
        Path | None, typer.Option(metavar="FILE", help="One plain term a line, or a table with a `term` column.")
    ] = None,
    where: Where = None,
    speaker: options.BySpeakers = None,
    min_score: options.MinScore = None,
    forms: Annotated[
        bool | None, typer.Option("--forms/--no-forms", help="Also find inflections and compounds.", show_default="yes")
    ] = None,
    existing: Annotated[bool, typer.Option("--existing", help="Also search the recordings that are there.")] = False,
    replace: Annotated[bool, typer.Option("--replace", help="Drop the list's earlier queries and filters.")] = False,
    encoding: Encoding = None,
    model: Model = None,
    db: Db = None,
) -> None:
    """Make a watchlist, or add to one. It watches the recordings that arrive from now on."""
    from saidwhen.indexer.files.tables import read_terms

    queries = queries or []
    if len(queries) > 1 and (operator := next(filter(OPERATOR.fullmatch, queries), None)):
        raise InputError(f"Each argument is a query, so put one with {operator} in quotes.")
    filters = {"where": where or None, "speaker": speaker or None, "min_score": min_score, "forms": forms}
    choices: dict[str, Any] = {choice: it for choice, it in filters.items() if it is not None}
    choices |= {"terms": read_terms(terms, encoding) if terms else [], "existing": existing}
    lists = open_archive(db, create=bool(queries or terms), model=model).watchlists
    stored = lists.put(name, queries=queries, **choices) if replace else lists.add(name, *queries, **choices)
    warnings = lists.warnings(stored)
    for warning in warnings[:MOST_EXPLAINED]:
        say(f"Warning: {warning}")
    if warnings[MOST_EXPLAINED:]:
        say(f"There are {len(warnings) - MOST_EXPLAINED:,} more such warnings.")
    lists.catch_up(name)
    count = lists.get(name).unprinted
    news = f" It has {count:,} new hit{'s' * (count != 1)}, which `saidwhen watch new` prints." * bool(count)
    say(f"{quoted(name)} watches for {stored.size:,} {'query' if stored.size == 1 else 'queries'}.{news}")


@watch.command()
def new(
    name: Name,
    peek: Annotated[bool, typer.Option("--peek", help="Print them again next time.")] = False,
    format: Annotated[NewHitFormat, typer.Option(help="How to print the hits.")] = NewHitFormat.TABLE,
    model: Model = None,
    db: Db = None,
) -> None:
    """Print the hits that this command has not printed before."""
    with open_archive(db, model=model).watchlists.new(name, peek) as hits:
        _print_hits(name, hits, format)
        sys.stdout.flush()  # a full disk or a closed pipe must show before they count as printed
    if not hits:
        say(f"No new hits for {quoted(name)}.")


@watch.command("list")
def list_watchlists(
    format: Annotated[RowFormat, typer.Option(help="How to print them.")] = RowFormat.TABLE, db: Db = None
) -> None:
    """List the watchlists, with their counts."""
    lists = open_archive(db).watchlists
    rows = [[getattr(whole, column) for column in COLUMNS] for whole in (lists.get(it.name) for it in lists)]
    print_rows(COLUMNS, rows, format)
    if not rows:
        say("There are no watchlists. Make one with `saidwhen watch add`.")


@watch.command()
def show(
    name: Name,
    format: Annotated[ReportFormat, typer.Option(help="How to print it.")] = ReportFormat.TABLE,
    db: Db = None,
) -> None:
    """Print a watchlist's queries and filters."""
    it = open_archive(db).watchlists.get(name)
    if format is ReportFormat.JSON:
        print_json(it.model_dump())
        return
    parts = {"query": it.queries, "term": it.terms, "where": it.where, "speaker": it.speaker}
    parts |= {"min-score": [str(it.min_score)] * (it.min_score is not None), "forms": ["no"] * (not it.forms)}
    sys.stdout.writelines(f"{kind:<10} {plain(text)}\n" for kind, texts in parts.items() for text in texts)


@watch.command()
def remove(name: Name, db: Db = None) -> None:
    """Remove a watchlist and its hits."""
    open_archive(db).watchlists.remove(name)
    say(f"Removed the watchlist {quoted(name)}.")


@dataclass(frozen=True)
class _RecordedResult:
    """One query's recorded hits, with as much of a Result as it takes to print them as a search's are."""

    query: "Expression"
    understood: str
    total: int
    hits: Sequence["WatchlistHit"]
    total_exact = True
    corrected = None
    spellings = near_misses = ()

    def iter_hits(self) -> Iterator["WatchlistHit"]:
        return iter(self.hits)


def _print_hits(name: str, hits: Sequence["WatchlistHit"], format: NewHitFormat) -> None:
    from saidwhen.app.hit_report import hit_report
    from saidwhen.app.hit_tables import hit_table
    from saidwhen.search.query import Expression, Query

    by_query = defaultdict(list)
    for hit in hits:
        by_query[hit.query].append(hit)
    results = [
        cast("Result", _RecordedResult(Expression.from_query(Query(text, {})), text, len(own), own))
        for text, own in by_query.items()
    ]
    if format is NewHitFormat.TABLE:
        print_tables(results)
    elif format is NewHitFormat.JSON:
        print_json(hits)
    elif format is NewHitFormat.HTML:
        sys.stdout.writelines(hit_report(results, {}, name))
    else:  # always with the operators' columns, so that every run has the same
        sys.stdout.writelines(hit_table(results, format is NewHitFormat.CSV, True))
