"""saidwhen train"""

from pathlib import Path
from typing import Annotated

import typer

from saidwhen.app.cli.common import Encoding, Kinds
from saidwhen.app.cli.console import say, showing_progress
from saidwhen.app.jobs.tracking import Jobs
from saidwhen.indexer.errors import InputError


def train(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Recognizers' outputs, as for `index`.")],
    reference: Annotated[Path, typer.Option(metavar="DIR", help="What was really said, in any format that is read.")],
    out: Annotated[Path, typer.Option(metavar="MODEL", help="The file to write.")],
    terms: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Terms like those that you will search for, spoken or not.")
    ] = None,
    language: Annotated[str | None, typer.Option(help="The language spoken.", show_default="the files' or en")] = None,
    kind: Kinds = None,
    encoding: Encoding = None,
) -> None:
    """Fit the ranking and the OOV classifier to your own recognizers. Use the result with --model."""
    from saidwhen.app.archive.choices import IndexChoices
    from saidwhen.app.archive.training import fit_model, read_examples, read_queries

    if out.is_dir() or not out.resolve().parent.is_dir():
        raise InputError(f"{out}: --out takes a file in a folder that exists.")
    choices = IndexChoices.checked(language=language, kind=kind or [], encoding=encoding)
    examples = read_examples(paths, reference, choices)
    queries = read_queries(terms, examples[0].language, encoding) if terms else []
    fit_model(examples, queries, out, Jobs(showing_progress))
    say(f"Wrote {out}, fitted to {len({example.recording for example in examples}):,} recordings.")
