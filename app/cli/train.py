"""saidwhen train"""

from pathlib import Path
from typing import Annotated

import typer

from saidwhen.app.cli.console import progress, say
from saidwhen.indexer.errors import InputError, quoted
from saidwhen.indexer.model.transcript import Kind


def train(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Recognizers' outputs, as for `index`.")],
    reference: Annotated[Path, typer.Option(metavar="DIR", help="What was really said, in any format that is read.")],
    out: Annotated[Path, typer.Option(metavar="MODEL", help="The file to write.")],
    terms: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Terms like those that you will search for, spoken or not.")
    ] = None,
    language: Annotated[str | None, typer.Option(help="The language spoken.", show_default="the files' or en")] = None,
    kind: Annotated[
        list[str] | None, typer.Option(metavar="NAME=KIND", help=f"What a recognizer writes: {', '.join(Kind)}.")
    ] = None,
) -> None:
    """Fit the ranking and the OOV classifier to your own recognizers. Use the result with --model."""
    from saidwhen.app.indexing.preparing import parse_kinds
    from saidwhen.app.training import read_examples
    from saidwhen.indexer import oov
    from saidwhen.indexer.files.tables import read_terms
    from saidwhen.indexer.model_file import write_model
    from saidwhen.search.query import Query
    from saidwhen.search.ranking.ranker import SECTION
    from saidwhen.search.training import Corpus, fit_ranker

    if out.is_dir() or not out.resolve().parent.is_dir():
        raise InputError(f"{out}: --out takes a file in a folder that exists.")
    texts = read_terms(terms) if terms else []
    examples = read_examples(paths, reference, language, parse_kinds(kind or []), say)
    listed = []
    for text in texts:
        try:
            listed.append(Query.from_text(text, [examples[0].language]))
        except InputError as error:
            raise InputError(f"{terms}, term {quoted(text)}: {error}") from error
    with progress("Fitting the ranking") as report:
        ranker = fit_ranker([Corpus.from_examples(examples, listed)], report)
    with progress("Fitting the OOV classifier") as report:
        classifier = oov.fit(examples, report)
    write_model(out, {SECTION: ranker.to_json(), "oov": classifier})
    if classifier == oov.shipped_classifier().to_json():
        say("The OOV classifier stays as shipped: the recordings hold too few unknown words to learn from.")
    say(f"Wrote {out}, fitted to {len({example.recording for example in examples}):,} recordings.")
