"""saidwhen search"""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from saidwhen.app.cli.common import Db, Model, Ray, open_searcher
from saidwhen.app.cli.console import fail, say, tracked
from saidwhen.app.cli.hit_formats import Format, print_results
from saidwhen.indexer.errors import InputError, quoted
from saidwhen.search.options import Ranking, SearchOptions

if TYPE_CHECKING:
    from saidwhen.app.searching import Result, Searcher
    from saidwhen.search.evaluation.nist import KeywordList
    from saidwhen.search.query import Query

# A long list of terms has many that never occur, and a line for each would bury the errors.
MOST_EXPLAINED = 20


def search(
    term: Annotated[
        list[str] | None, typer.Argument(metavar="[TERM]...", help="A word, a phrase, or /phonemes/ between slashes.")
    ] = None,
    terms: Annotated[
        Path | None, typer.Option(metavar="FILE", help="One term a line, a table with a `term` column, or a kwlist.")
    ] = None,
    db: Db = None,
    ranking: Annotated[Ranking, typer.Option(help="How hits are scored.")] = SearchOptions.ranking,
    weaker: Annotated[bool, typer.Option("--all", help="Also list candidates that are not accepted.")] = False,
    limit: Annotated[int | None, typer.Option(min=1, metavar="N", help="The most hits for each term.")] = None,
    recording: Annotated[str | None, typer.Option(metavar="ID", help="Search this recording only.")] = None,
    topic: Annotated[
        str | None, typer.Option(metavar="[MODEL/]TOPIC", help="Search only what is about a topic.")
    ] = None,
    explain: Annotated[
        bool, typer.Option("--explain", help="Show what each recognizer heard (table and json).")
    ] = False,
    model: Model = None,
    ray: Ray = None,
    format: Annotated[Format, typer.Option(help="How to print the hits.")] = Format.TABLE,
) -> None:
    """Find where terms were spoken."""
    from saidwhen.app.cluster import connect
    from saidwhen.app.searching import Page

    if not term and not terms:
        raise InputError("Give a term to search for, or --terms FILE.")
    searcher = open_searcher(db, model, recording, topic)
    keywords = _keywords(term or [], terms)
    queries = list(_pronounced(searcher, keywords.terms, terms))
    if queries:
        with connect(ray) as cluster:
            results = searcher.search_many(queries, SearchOptions(ranking, weaker), Page(0, limit, explain), cluster)
            if len(queries) > MOST_EXPLAINED:
                results = tracked(results, "Searching", len(queries))
            else:
                results = _explaining_the_empty(results, weaker)
            print_results(results, format, keywords)
    if len(queries) < len(keywords.terms):
        raise typer.Exit(1)


def _keywords(terms: list[str], file: Path | None) -> "KeywordList":
    from saidwhen.indexer.files.tables import read_terms
    from saidwhen.indexer.files.text import read_text
    from saidwhen.search.evaluation.nist import KeywordList, is_kwlist, read_kwlist

    if file and is_kwlist(read_text(file)):
        if terms:
            raise InputError("A kwlist gives each term an id, so it can't be combined with other terms.")
        return read_kwlist(file)
    return KeywordList.from_terms([*terms, *(read_terms(file) if file else [])])


def _pronounced(searcher: "Searcher", terms: Iterable[str], file: Path | None) -> Iterator["Query"]:
    """One bad term does not stop the others."""
    for term in terms:
        try:
            yield searcher.pronounce(term)
        except InputError as error:
            fail(f"{file}, term {quoted(term)}: {error}" if file else str(error))


def _explaining_the_empty(results: Iterable["Result"], weaker: bool) -> Iterator["Result"]:
    for result in results:
        if not result.total:
            said = " or ".join(f"/{' '.join(phonemes)}/" for _, phonemes in result.query.pronunciations())
            advice = "" if weaker else " --all lists weaker candidates."
            say(f"No hits for {quoted(result.query.text)}, pronounced {said}.{advice}")
        yield result
