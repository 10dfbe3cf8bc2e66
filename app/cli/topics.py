"""saidwhen topics"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from saidwhen.app.cli.common import Db, open_database
from saidwhen.app.cli.console import progress, say
from saidwhen.app.cli.topic_formats import Format, print_reasons, print_rows
from saidwhen.indexer.errors import quoted
from saidwhen.search.topics.options import LONGEST_SEQUENCE, MOST_SEQUENCES, Method, Options, Weighting

if TYPE_CHECKING:
    from saidwhen.app.store.database import Database
    from saidwhen.app.topics.labelling import Label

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
Printed = Annotated[Format, typer.Option("--format", help="How to print the rows.")]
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
) -> None:
    """Train a topic model. It replaces an earlier one of this name, unless training fails."""
    from saidwhen.app import topics as modelling
    from saidwhen.app.store.shelf import Shelf

    options = Options.of(
        method, longest=longest, least_count=least_count, sequences=sequences, two_way=two_way, weighting=weighting
    )
    database = open_database(db)
    given, shelf = _read(labels, database), Shelf(database)
    with progress("Training") as report:
        modelling.train(database, shelf, name, given, method, options, report)
    model = modelling.describe(database, shelf, name)
    print_reasons(model, REASONS_AFTER_TRAINING)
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
    format: Printed = Format.TABLE,
) -> None:
    """List the topics that each recording is about."""
    from saidwhen.app import topics as modelling
    from saidwhen.app.store.shelf import Shelf
    from saidwhen.app.topics.spotting import Spot

    database = open_database(db)
    with progress("Spotting") as report:
        found = modelling.spot(database, Shelf(database), name, recording or (), weaker, topic, on_progress=report)
    print_rows(Spot._fields, found.spots, format)
    if not weaker and (rest := found.recordings - len({it.recording for it in found.spots})):
        wanted = "any of the topics" if topic is None else quoted(topic)
        say(f"Not about {wanted}: {rest:,} of {found.recordings:,} recordings. --all lists their scores.")


@topics.command()
def show(name: Name, db: Db = None) -> None:
    """Show each topic's most telling sequences, as the words in which they were heard."""
    from saidwhen.app import topics as modelling
    from saidwhen.app.store.shelf import Shelf

    database = open_database(db)
    print_reasons(modelling.describe(database, Shelf(database), name))


@topics.command("list")
def list_models(db: Db = None, format: Printed = Format.TABLE) -> None:
    """List the topic models."""
    from saidwhen.app import topics as modelling

    models = modelling.list_models(open_database(db))
    rows = [(it.name, it.method.value, len(it.topics), it.labelled, it.lexicon) for it in models]
    print_rows(("name", "method", "topics", "labelled", "lexicon"), rows, format)
    if not models:
        say("There are no topic models. Make one with `saidwhen topics train`.")


@topics.command()
def delete(name: Name, db: Db = None) -> None:
    """Remove a topic model and its labels. The recordings stay."""
    from saidwhen.app import topics as modelling

    modelling.delete(open_database(db), name)
    say(f"Deleted the topic model {quoted(name)}.")


@topics.command()
def evaluate(
    labels: LabelsFile,
    method: Annotated[list[Method] | None, typer.Option(help="Repeat it to compare.", show_default="auto")] = None,
    plot: Annotated[Path | None, typer.Option(metavar="FILE", help="Draw the ROC curves in this image.")] = None,
    folds: Annotated[int, typer.Option(min=2, metavar="N", help="No more than the smallest topic's examples.")] = 10,
    db: Db = None,
    format: Printed = Format.TABLE,
    longest: Longest = None,
    least_count: LeastCount = None,
    sequences: Sequences = None,
    two_way: TwoWay = False,
    weighting: Weighted = Weighting.NONE,
) -> None:
    """Cross-validate methods on labelled recordings. Nothing is stored."""
    from saidwhen.app.store.shelf import Shelf
    from saidwhen.app.topics.labelling import to_labels
    from saidwhen.search.topics.speech import speeches_of
    from saidwhen.search.topics.trials import COLUMNS, OPEN, Trial, run_trials

    chosen = {"longest": longest, "least_count": least_count, "sequences": sequences}
    options = Options.of_each(method or [Method.AUTO], **chosen, two_way=two_way, weighting=weighting)
    if plot:
        from saidwhen.search.evaluation.plot import check_plot_path

        check_plot_path(plot)
    database = open_database(db)
    given = _read(labels, database)
    speeches = speeches_of(Shelf(database).engine().scopes)
    known = to_labels(given, speeches)
    trials: list[Trial] = []
    for each, own in options.items():
        with progress(f"Evaluating {each}") as report:
            trials += run_trials(speeches, known, each, own, folds, report)
    trials.sort(key=lambda trial: trial.kind == OPEN)
    print_rows(COLUMNS, [trial.to_row() for trial in trials], format)
    if trials[-1].kind != OPEN:
        say("There is no open-set trial, since that needs three topics, or two and `none`.")
    if plot:
        from saidwhen.search.topics.plot import save_roc_plot

        save_roc_plot(trials, plot)


def _read(path: Path, database: "Database") -> "list[Label]":
    from saidwhen.app.topics.labelling import read_labels

    given = read_labels(path)
    if blank := sum(not label.topic for label in given):
        say(f"{path}: rows without a topic are not used ({blank:,}). Write `none` for a recording about no topic.")
    return given
