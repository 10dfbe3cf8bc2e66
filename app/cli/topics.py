"""saidwhen topics"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from saidwhen.app.cli.common import Db, Encoding, open_archive
from saidwhen.app.cli.console import plain, say
from saidwhen.app.cli.tables import RowFormat, print_rows
from saidwhen.app.clock import clock
from saidwhen.indexer.errors import quoted
from saidwhen.search.topics.options import LONGEST_SEQUENCE, MOST_SEQUENCES, Method, Options, Weighting

if TYPE_CHECKING:
    from saidwhen.app.archive.topics.describing import TopicModelDetail
    from saidwhen.app.archive.topics.labelling import Label

topics = typer.Typer(help="Learn topics from labelled recordings, and spot them in the others.", no_args_is_help=True)

REASONS_AFTER_TRAINING = 5
PAPER = "Options of the paper's methods"

Name = Annotated[str, typer.Argument(metavar="NAME", help="The model's name.")]
LabelsFile = Annotated[
    Path,
    typer.Option(
        "--labels",
        metavar="FILE",
        help="A table with the columns `recording` and `topic`. The topic `none` marks a recording about no topic.",
    ),
]
Printed = Annotated[RowFormat, typer.Option("--format", help="How to print the rows.")]
Longest = Annotated[
    int | None,
    typer.Option(min=1, max=LONGEST_SEQUENCE, metavar="N", help="Phonemes in a sequence.", rich_help_panel=PAPER),
]
LeastCount = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="How often a sequence must occur.", rich_help_panel=PAPER)
]
Sequences = Annotated[
    int | None,
    typer.Option(min=1, max=MOST_SEQUENCES, metavar="N", help="The most n-grams for a topic.", rich_help_panel=PAPER),
]
TwoWay = Annotated[bool, typer.Option("--two-way", help="Pool the other topics as one class.", rich_help_panel=PAPER)]
Weighted = Annotated[Weighting, typer.Option(help="Weigh ENWN's frequencies by usefulness.", rich_help_panel=PAPER)]


@topics.command()
def train(
    name: Name,
    labels: LabelsFile,
    method: Annotated[Method, typer.Option(help="How to learn.")] = Method.AUTO,
    db: Db = None,
    longest: Longest = None,
    least_count: LeastCount = None,
    sequences: Sequences = None,
    two_way: TwoWay = False,
    weighting: Weighted = Weighting.NONE,
    encoding: Encoding = None,
) -> None:
    """Train a topic model. It replaces an earlier one of this name, unless training fails."""
    options = Options.of(
        method, longest=longest, least_count=least_count, sequences=sequences, two_way=two_way, weighting=weighting
    )
    model = open_archive(db).topics.train(name, _read(labels, encoding), method, options)
    _print_reasons(model, REASONS_AFTER_TRAINING)
    say(f"Trained {quoted(name)} on {model.labelled:,} recordings. `saidwhen topics spot` applies it.")


@topics.command()
def spot(
    name: Name,
    recording: Annotated[
        list[str] | None, typer.Argument(metavar="[RECORDING]...", help="Every recording, unless some are named.")
    ] = None,
    weaker: Annotated[bool, typer.Option("--all", help="Also list the topics that are not accepted.")] = False,
    topic: Annotated[
        str | None, typer.Option("--topic", metavar="TOPIC", help="List this topic only, best recording first.")
    ] = None,
    db: Db = None,
    format: Printed = RowFormat.TABLE,
) -> None:
    """List the topics that each recording is about."""
    found = open_archive(db).topics.spot(name, recording or (), weaker, topic)
    print_rows(("recording", "topic", "score", "accepted"), [[*dict(it).values()] for it in found.spots], format)
    if not weaker and (rest := found.recordings - len({it.recording for it in found.spots})):
        wanted = "any of the topics" if topic is None else quoted(topic)
        say(f"Not about {wanted}: {rest:,} of {found.recordings:,} recordings. --all lists their scores.")


@topics.command()
def show(name: Name, db: Db = None) -> None:
    """Show each topic's most telling sequences, as the words in which they were heard."""
    _print_reasons(open_archive(db).topics.describe(name))


@topics.command("list")
def list_models(db: Db = None, format: Printed = RowFormat.TABLE) -> None:
    """List the topic models."""
    models = open_archive(db).topics.models()
    rows = [(it.name, it.method.value, len(it.topics), it.labelled, it.lexicon) for it in models]
    print_rows(("name", "method", "topics", "labelled", "lexicon"), rows, format)
    if not models:
        say("There are no topic models. Make one with `saidwhen topics train`.")


@topics.command()
def delete(name: Name, db: Db = None) -> None:
    """Remove a topic model and its labels. The recordings stay."""
    open_archive(db).topics.delete(name)
    say(f"Deleted the topic model {quoted(name)}.")


@topics.command()
def evaluate(
    labels: LabelsFile,
    method: Annotated[list[Method] | None, typer.Option(help="Repeat it to compare.", show_default="auto")] = None,
    plot: Annotated[Path | None, typer.Option(metavar="FILE", help="Draw the ROC curves in this image.")] = None,
    folds: Annotated[int, typer.Option(min=2, metavar="N", help="No more than the smallest topic's examples.")] = 10,
    db: Db = None,
    format: Printed = RowFormat.TABLE,
    longest: Longest = None,
    least_count: LeastCount = None,
    sequences: Sequences = None,
    two_way: TwoWay = False,
    weighting: Weighted = Weighting.NONE,
    encoding: Encoding = None,
) -> None:
    """Cross-validate methods on labelled recordings. Nothing is stored."""
    from saidwhen.search.topics.trials import COLUMNS, OPEN

    chosen = {"longest": longest, "least_count": least_count, "sequences": sequences}
    options = Options.of_each(method or [Method.AUTO], **chosen, two_way=two_way, weighting=weighting)
    if plot:
        from saidwhen.search.evaluation.plot import check_plot_path

        check_plot_path(plot)
    trials = open_archive(db).topics.evaluate(_read(labels, encoding), options, folds)
    print_rows(COLUMNS, [trial.to_row() for trial in trials], format)
    if trials[-1].kind != OPEN:
        say("There is no open-set trial, since that needs three topics, or two and `none`.")
    if plot:
        from saidwhen.search.topics.plot import save_roc_plot

        save_roc_plot(trials, plot)


def _print_reasons(model: "TopicModelDetail", most: int | None = None) -> None:
    for topic in model.topics:
        count = len(topic.examples)
        typer.echo(f"{typer.style(plain(topic.name), bold=True)}: {count:,} example{'s' * (count != 1)}")
        rows = [
            (it.words, f"/{it.phonemes}/", it.count, it.recording, clock(it.start, it.timed)) for it in topic.reasons
        ]
        print_rows(("heard as", "sequence", "times", "as in", "at"), rows[:most], RowFormat.TABLE, indent="  ")
        typer.echo()


def _read(path: Path, encoding: str | None) -> "list[Label]":
    from saidwhen.app.archive.topics.labelling import read_labels

    given = read_labels(path, encoding)
    if blank := sum(not label.topic for label in given):
        say(f"{path}: rows without a topic are not used ({blank:,}). Write `none` for a recording about no topic.")
    return given
