"""saidwhen clips"""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from saidwhen.app.cli import search_options as options
from saidwhen.app.cli.common import Db, Model, Where, open_archive
from saidwhen.app.cli.console import fail, say
from saidwhen.app.cli.tables import RowFormat, print_json, print_rows
from saidwhen.app.clock import clock
from saidwhen.indexer.clips import DEFAULT_MARGIN, WIDEST_MARGIN
from saidwhen.indexer.errors import InputError, quoted
from saidwhen.search.options import SearchOptions

if TYPE_CHECKING:
    from saidwhen.app.archive.clips import Clip


def clips(
    query: Annotated[str, typer.Argument(metavar="QUERY", help=options.QUERY_HELP)],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write to. No file in it is replaced.")],
    margin: Annotated[
        float, typer.Option(min=0, max=WIDEST_MARGIN, metavar="S", help="Seconds to keep before and after each hit.")
    ] = DEFAULT_MARGIN,
    reel: Annotated[bool, typer.Option("--reel", help="Join the clips into one file.")] = False,
    track: Annotated[int, typer.Option(min=1, metavar="N", help="The audio track, where a file has several.")] = 1,
    also: options.Also = None,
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
    topic: options.InTopic = None,
    model: Model = None,
    format: Annotated[RowFormat, typer.Option(help="How to list the clips.")] = RowFormat.TABLE,
) -> None:
    """Cut hits from their audio or video."""
    if out.exists() and not out.is_dir():
        raise InputError(f"{out}: this is a file, and --out takes a folder.")
    archive = open_archive(db, model=model)
    result = archive.search(
        query,
        also=also or [],
        ranking=ranking,
        all=weaker,
        forms=forms,
        min_score=min_score,
        limit=limit,
        recording=recording or None,
        speaker=speaker or None,
        where=where or [],
        sort=sort,
        topic=topic,
    )
    options.warn_of_empty_filters(archive, speaker, where)
    say(f"Cutting {_hits(len(result.hits))}." if result.hits else f"No hits for {quoted(result.understood)}.")
    made = archive.clips.cut(result.hits, out, margin=margin, reel=reel, track=track)
    _print(made, format)
    if approximate := sum(it.approximate for it in made if it.file):
        say(f"Warning: the time of {_hits(approximate)} is approximate. If words are missing, widen --margin.")
    for problem, count in (problems := Counter(it.problem for it in made if it.problem)).items():
        fail(f"{_hits(count)} left out. {problem}")
    if problems:
        raise typer.Exit(1)


def _print(made: list["Clip"], format: RowFormat) -> None:
    from saidwhen.app.archive.clips import CLIP_COLUMNS

    if format is RowFormat.JSON:
        print_json([dict(zip(CLIP_COLUMNS, it.row(), strict=True)) for it in made])
    elif format is RowFormat.TABLE:
        rows = [
            (it.file.name, clock(it.at or 0), it.hit.recording, clock(it.hit.start, not it.approximate), it.hit.heard)
            for it in made
            if it.file
        ]
        print_rows(("file", "at", "recording", "time", "heard"), rows, format)
    else:
        print_rows(CLIP_COLUMNS, [["" if cell is None else cell for cell in it.row()] for it in made], format)


def _hits(count: int) -> str:
    return f"{count:,} hit{'s' * (count != 1)}"
