"""saidwhen evaluate"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from saidwhen.app.cli.common import Db, Encoding, Model, open_archive
from saidwhen.app.cli.console import plain, say
from saidwhen.app.cli.tables import ReportFormat, aligned, print_json
from saidwhen.indexer.errors import InputError, NotFoundError, quoted, some_of
from saidwhen.search.options import Ranking, SearchOptions

if TYPE_CHECKING:
    from saidwhen.app.archive.archive import Archive
    from saidwhen.search.evaluation import Detection, Evaluation, Truth

_some = partial(some_of, most=3)


def evaluate(
    split: Annotated[
        Path | None,
        typer.Argument(metavar="[SPLIT_DIR]", help="A folder with terms.tsv, recordings.tsv and occurrences.tsv."),
    ] = None,
    ecf: Annotated[Path | None, typer.Option(metavar="FILE", help="NIST's list of the speech to score.")] = None,
    kwlist: Annotated[Path | None, typer.Option(metavar="FILE", help="NIST's list of terms.")] = None,
    rttm: Annotated[Path | None, typer.Option(metavar="FILE", help="NIST's reference transcript.")] = None,
    db: Db = None,
    ranking: Annotated[Ranking, typer.Option(help="How hits are scored.")] = SearchOptions.ranking,
    model: Model = None,
    hits: Annotated[Path | None, typer.Option(metavar="FILE", help="Score this tsv or csv, with no search.")] = None,
    kwslist: Annotated[Path | None, typer.Option(metavar="FILE", help="Score this kwslist, with no search.")] = None,
    plot: Annotated[Path | None, typer.Option(metavar="FILE", help="Save a DET plot: .png, .svg or .pdf.")] = None,
    encoding: Encoding = None,
    format: Annotated[ReportFormat, typer.Option(help="How to print the figures.")] = ReportFormat.TABLE,
) -> None:
    """Measure hits against a reference: F, MAP, MTWV and ATWV."""
    from saidwhen.search import evaluation

    if sum(source is not None for source in (db, hits, kwslist)) > 1:
        raise InputError("Hits come from one place. Give only one of --db, --hits and --kwslist.")
    if plot:
        from saidwhen.search.evaluation.plot import check_plot_path, save_det_plot

        check_plot_path(plot)
    if split and not (ecf or kwlist or rttm):
        truth = evaluation.read_split(split, encoding)
    elif ecf and kwlist and rttm and not split:
        truth = evaluation.read_nist(ecf, kwlist, rttm)
    else:
        raise InputError("Give the reference either as SPLIT_DIR, or as all three of --ecf, --kwlist and --rttm.")
    detections: Iterable[Detection]
    if hits:
        detections = evaluation.read_hits(hits, encoding)
    elif kwslist:
        truth, detections = _with_kwslist(truth, kwslist, kwlist)
    else:
        detections = _search(open_archive(db, model=model), truth, ranking)
    report = evaluation.evaluate(truth, detections)
    _print(report, format)
    if plot:
        save_det_plot(report, plot)


def _with_kwslist(truth: "Truth", kwslist: Path, kwlist: Path | None) -> tuple["Truth", list["Detection"]]:
    from saidwhen.search.evaluation.nist import KeywordList, read_kwlist, read_kwslist

    output = read_kwslist(kwslist, read_kwlist(kwlist) if kwlist else KeywordList.from_terms(truth.terms))
    # Without a kwlist an id is only a position, so another list's ids would name the wrong terms.
    if not kwlist and len(output.classes) != len(truth.terms):
        raise InputError(f"{kwslist}: its keywords are not those of terms.tsv. Search with --terms SPLIT_DIR/terms.tsv")
    classes = {term: known or output.classes.get(term, "") for term, known in truth.terms.items()}
    return replace(truth, terms=classes), output.detections


def _search(archive: "Archive", truth: "Truth", ranking: Ranking) -> Iterator["Detection"]:
    from saidwhen.search.evaluation import detections

    held = list(truth.recordings & set(archive.recordings))
    missing = sorted(truth.recordings.difference(held))
    if not held:
        raise NotFoundError(
            f"The database has none of the reference's recordings ({_some(missing)}). Index them first."
        )
    if missing:
        say(
            f"The database lacks {len(missing):,} of the reference's {len(truth.recordings):,} recordings, "
            f"so all that is said in them counts as missed: {_some(missing)}."
        )
    queries, snapshot = [], archive.snapshots.current()
    for term in truth.terms:
        try:
            queries.append(snapshot.pronounce(term))
        except InputError as error:
            say(f"The term {quoted(term)} counts as not found. {error}")
    excerpts, results = (
        truth.excerpts,
        archive.search_many(queries, ranking=ranking, all=True, forms=False, recording=held),
    )
    with archive.jobs.run("search") as job:
        for hit in (hit for result in job.tracked(results, len(queries)) for hit in detections(result)):
            yield hit._replace(channel=excerpts.channel_for(hit.recording, hit.channel)) if excerpts else hit


def _print(report: "Evaluation", format: ReportFormat) -> None:
    from saidwhen.search.evaluation.summary import sections, to_json

    if outside := report.outside_hits:
        say(f"Hits left out because they lie outside the scored speech: {outside.total():,}, in {_some(outside)}.")
    if unlisted := report.unlisted_hits:
        say(f"Hits left out because their term is not listed: {unlisted.total():,}, for {_some(unlisted)}.")
    if not report.overall.terms:
        say("No listed term is spoken in the reference, so there is no F, MAP or TWV.")
    if format is ReportFormat.JSON:
        print_json(to_json(report))
    else:
        for title, header, rows, note in sections(report):
            if title:
                print(f"\n{title}")
            print(*map(plain, aligned([header, *rows])), sep="\n")
            if note:
                print(f"\n{note}")
