"""saidwhen search"""

import re
import shlex
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from saidwhen.app.cli import search_options as options
from saidwhen.app.cli.common import Db, Encoding, Model, Ray, Where, open_archive
from saidwhen.app.cli.console import fail, say
from saidwhen.app.cli.hit_formats import HitFormat, counted, print_results
from saidwhen.app.cli.transcribe import Recognizers, WhisperModel
from saidwhen.indexer.errors import InputError, quoted
from saidwhen.search.options import SearchOptions

if TYPE_CHECKING:
    from saidwhen.app.archive.archive import Archive
    from saidwhen.app.archive.audio.examples import ExampleQuery
    from saidwhen.app.archive.searching import SearchChoices
    from saidwhen.search.evaluation.nist import KeywordList
    from saidwhen.search.query import Expression
    from saidwhen.search.results import Result

# A long list of terms has many that never occur, and a line for each would bury the errors.
MOST_EXPLAINED = 20
_CLOCK = r"(?:\d+:){0,2}\d+(?:\.\d+)?"
OPERATOR = re.compile(r"AND|OR|NOT|NEAR(/.*)?")
STRETCH = re.compile(rf"(.+)@({_CLOCK})-({_CLOCK})(?:/(.+))?")


def search(
    term: Annotated[list[str] | None, typer.Argument(metavar="[QUERY]...", help=options.QUERY_HELP)] = None,
    terms: Annotated[
        Path | None, typer.Option(metavar="FILE", help="One term a line, a table with a `term` column, or a kwlist.")
    ] = None,
    example: Annotated[
        str | None,
        typer.Option(metavar="CLIP|ID@START-END", help="Search for what is said in a clip, or a stretch in seconds."),
    ] = None,
    also: options.Also = None,
    recognizers: Recognizers = None,
    whisper_model: WhisperModel = None,
    db: Db = None,
    ranking: options.RankedBy = SearchOptions.ranking,
    weaker: options.Weaker = False,
    forms: options.Forms = True,
    min_score: options.MinScore = None,
    limit: options.Limit = None,
    recording: options.InRecordings = None,
    speaker: options.BySpeakers = None,
    where: Where = None,
    sort: options.Sort = SearchOptions.sort,
    count_by: Annotated[
        str | None,
        typer.Option(metavar="recording|speaker|year|month|FIELD", help="Count the hits in place of listing them."),
    ] = None,
    topic: options.InTopic = None,
    explain: Annotated[
        bool, typer.Option("--explain", help="Show what each recognizer heard (table and json).")
    ] = False,
    model: Model = None,
    ray: Ray = None,
    encoding: Encoding = None,
    format: Annotated[HitFormat, typer.Option(help="How to print the hits.")] = HitFormat.TABLE,
) -> None:
    """Find where terms were spoken."""
    if not (term or terms or example):
        raise InputError("Give a term to search for, or --terms FILE.")
    if (example or also) and (terms or len(term or []) + bool(example) > 1):
        raise InputError("--example and --also are for one term at a time.")
    if count_by is not None and format is HitFormat.KWSLIST:
        raise InputError("A kwslist holds hits, and not counts. Choose another --format.")
    _check_quoted(term or [])
    archive = open_archive(db, model=model, ray=ray)
    if example:
        heard = _example(archive, example, recognizers=recognizers, whisper_model=whisper_model)
        term, also = [heard.q], [*heard.also, *(also or [])]
        say(f"The example is heard as {' or '.join(map(quoted, [heard.q, *heard.also]))}.")
    texts, kwlist = _terms(term or [], terms, encoding)
    queries = list(_pronounced(archive, texts, term or [], terms))
    choices: SearchChoices = {
        "also": also or [],
        "ranking": ranking,
        "all": weaker,
        "forms": forms and format is not HitFormat.KWSLIST,
        "min_score": min_score,
        "limit": limit,
        "explain": explain,
        "recording": recording or None,
        "speaker": speaker or None,
        "where": where or [],
        "sort": sort,
        "count_by": count_by,
        "topic": topic,
    }
    results = archive.search_many(queries, **choices)
    options.warn_of_empty_filters(archive, speaker, where)
    layout = format, texts, kwlist, any(it.has_operators for it in queries), choices
    if len(queries) > MOST_EXPLAINED:
        with archive.jobs.run("search") as job:
            print_results(_naming_corrections(job.tracked(results, len(queries))), *layout)
    elif queries:
        print_results(_explaining_the_empty(_naming_corrections(results), weaker), *layout)
    if len(queries) < len(texts):
        raise typer.Exit(1)


def _example(archive: "Archive", named: str, **recognizers: Any) -> "ExampleQuery":
    if not Path(named).exists() and (stretch := STRETCH.fullmatch(named)):
        id, start, end, channel = stretch.groups()
        return archive.examples.from_recording(id, _seconds(start), _seconds(end), channel)
    if not Path(named).is_file():
        raise InputError(f"{named}: no such file. A stretch of a recording is given as in talk@12.4-13.1")
    return archive.examples.from_clip(named, **recognizers)


def _seconds(clock: str) -> float:
    return sum(float(part) * 60**power for power, part in enumerate(reversed(clock.split(":"))))


def _terms(typed: list[str], file: Path | None, encoding: str | None) -> tuple[list[str], "KeywordList | None"]:
    """Each once, and the kwlist if the file is one."""
    if not file:
        return list(dict.fromkeys(typed)), None
    from saidwhen.indexer.files.tables import read_terms
    from saidwhen.indexer.files.text import read_text
    from saidwhen.search.evaluation.nist import is_kwlist, read_kwlist

    if not is_kwlist(read_text(file, encoding)):
        return list(dict.fromkeys([*typed, *read_terms(file, encoding)])), None
    if typed:
        raise InputError("A kwlist gives each term an id, so it can't be combined with other terms.")
    return (kwlist := read_kwlist(file)).terms, kwlist


def _check_quoted(queries: list[str]) -> None:
    if len(queries) > 1 and (operator := next(filter(OPERATOR.fullmatch, queries), None)):
        raise InputError(
            f"Each argument is a query, so put one with {operator} in quotes: {shlex.quote(' '.join(queries))}"
        )


def _pronounced(
    archive: "Archive", terms: Iterable[str], typed: list[str], file: Path | None
) -> Iterator["Expression"]:
    """Only what is `typed` may have operators. One bad term does not stop the others."""
    from saidwhen.search.query import Expression

    snapshot = archive.snapshots.current()
    for term in terms:
        try:
            yield snapshot.parse(term) if term in typed else Expression.from_query(snapshot.pronounce(term))
        except InputError as error:
            fail(f"{file}, term {quoted(term)}: {error}" if term not in typed else str(error))


def _naming_corrections(results: Iterable["Result"]) -> Iterator["Result"]:
    for result in results:
        if result.corrected:
            say(f"Also searched for {quoted(result.corrected)}, which {quoted(result.query.text)} may stand for.")
        yield result


def _explaining_the_empty(results: Iterable["Result"], weaker: bool) -> Iterator["Result"]:
    for result in results:
        if not result.total:
            readings = " or ".join(f"/{' '.join(phonemes)}/" for _, phonemes in result.query.pronunciations())
            said = f", pronounced {readings}" if readings and not result.query.has_operators else ""
            advice = "" if weaker else " --all lists weaker candidates."
            misses = f" Near misses: {counted(result.near_misses)}." if result.near_misses else ""
            say(f"No hits for {quoted(result.understood)}{said}.{misses}{advice}")
        yield result
