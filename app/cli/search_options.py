"""The options of the commands that search."""

from typing import TYPE_CHECKING, Annotated

import typer

from saidwhen.app.cli.console import say
from saidwhen.indexer.errors import quoted, some_of
from saidwhen.search.options import Ranking

if TYPE_CHECKING:
    from saidwhen.app.archive.archive import Archive

QUERY_HELP = 'A word, a phrase, "exact", prefix* or /phonemes/, or several with OR, AND, NOT or NEAR.'

Also = Annotated[
    list[str] | None, typer.Option(metavar="TERM", help="Another way to write or say it. It may be repeated.")
]
RankedBy = Annotated[Ranking, typer.Option(help="How hits are scored.")]
Weaker = Annotated[bool, typer.Option("--all", help="Also list candidates that are not accepted.")]
Forms = Annotated[bool, typer.Option(help="Also find inflections and compounds. kwslist never does.")]
MinScore = Annotated[
    float | None, typer.Option(min=0, max=1, metavar="X", help="List what scores X or more, accepted or not.")
]
Limit = Annotated[int | None, typer.Option(min=1, metavar="N", help="The most hits for each term.")]
InRecordings = Annotated[
    list[str] | None, typer.Option(metavar="ID", help="Search only this recording. It may be repeated.")
]
BySpeakers = Annotated[
    list[str] | None, typer.Option(metavar="NAME", help="List only what this speaker said. It may be repeated.")
]
Sort = Annotated[str, typer.Option(metavar="score|time|FIELD|-FIELD", help="The order of the hits.")]
InTopic = Annotated[str | None, typer.Option(metavar="[MODEL/]TOPIC", help="Search only what is about a topic.")]


def warn_of_empty_filters(archive: "Archive", speakers: list[str] | None, where: list[str] | None) -> None:
    catalog = archive.snapshots.current().catalog
    for speaker in speakers or []:
        if not (known := catalog.speakers).among([speaker]).any():
            others = f" The speakers are {some_of(known.values)}." if known.values else ""
            say(f"Warning: no recording has a speaker {quoted(speaker)}.{others}")
    if where and not catalog.fields.meeting(where).any():
        say("Warning: no recording meets the conditions. `saidwhen list` shows their fields.")
