"""Reading a user's outputs and references, and fitting the models to them."""

import logging
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from saidwhen.app.archive.choices import IndexChoices
from saidwhen.app.jobs.tracking import Jobs
from saidwhen.indexer import oov
from saidwhen.indexer.errors import InputError, quoted
from saidwhen.indexer.files.finding import find
from saidwhen.indexer.files.tables import read_terms
from saidwhen.indexer.languages import language_code
from saidwhen.indexer.model.recipe import Recipe
from saidwhen.indexer.model.transcript import Example, Kind, Transcript
from saidwhen.indexer.model_file import write_model
from saidwhen.indexer.reading import read_files
from saidwhen.indexer.revising import check_distinct
from saidwhen.search.query import Query
from saidwhen.search.ranking.ranker import SECTION
from saidwhen.search.training import Corpus, fit_ranker

log = logging.getLogger(__name__)

Channels = dict[tuple[str, str], list[Transcript]]


def read_examples(paths: Sequence[Path], reference: Path, choices: IndexChoices) -> list[Example]:
    """The references are left out of the outputs, so `paths` may be a folder that holds both."""
    language, encoding, kinds = choices.language, choices.encoding, choices.kinds()
    references = _read([reference], encoding, lambda path: False)
    outputs = _read(paths, encoding, lambda path: path.resolve().is_relative_to(reference.resolve()))
    paired = sorted(references.keys() & outputs.keys())
    if not paired:
        raise InputError(f"{reference}: no reference there has the id of a recording among the outputs.")
    if lone := sorted({recording for recording, _ in outputs.keys() - references.keys()}):
        log.warning("Left out for want of a reference: %s recordings, such as %s.", f"{len(lone):,}", quoted(lone[0]))
    stated = {language_code(it.language) for key in paired for it in outputs[key] if it.language}
    if len(stated) > 1 and not language:
        raise InputError(f"The outputs are in {' and '.join(sorted(stated))}. A model is trained on one language.")
    code = language_code(language or next(iter(stated), Recipe.language))
    examples = []
    for key in paired:
        if len(references[key]) > 1:
            raise InputError(f"{reference}: {quoted(key[0])} has {len(references[key])} references.")
        own = tuple(
            replace(it, kind=it.kind or kinds.get(it.recognizer) or Kind.from_name(it.recognizer))
            for it in outputs[key]
        )
        check_distinct(own)
        examples.append(Example(key[0], code, own, replace(references[key][0], kind=Kind.WORD)))
    return examples


def read_queries(file: Path, language: str, encoding: str | None) -> list[Query]:
    queries = []
    for text in read_terms(file, encoding):
        try:
            queries.append(Query.from_text(text, [language]))
        except InputError as error:
            raise InputError(f"{file}, term {quoted(text)}: {error}") from error
    return queries


def fit_model(examples: Sequence[Example], queries: Sequence[Query], out: Path, jobs: Jobs) -> None:
    with jobs.run("train", "the ranking") as job:
        ranker = fit_ranker([Corpus.from_examples(examples, queries)], job.report)
    with jobs.run("train", "the OOV classifier") as job:
        classifier = oov.fit(examples, job.report)
    write_model(out, {SECTION: ranker.to_json(), "oov": classifier})
    if classifier == oov.shipped_classifier().to_json():
        log.warning("The OOV classifier stays as shipped: the recordings hold too few unknown words to learn from.")


def _read(paths: Sequence[Path], encoding: str | None, is_left_out: Callable[[Path], bool]) -> Channels:
    found = find(paths)
    failures = list(found.failures)
    channels: Channels = defaultdict(list)
    for group in found.groups:
        contents = read_files([file for file in group if not is_left_out(Path(file.origin))], encoding=encoding)
        failures += contents.failures
        for recording, outputs in contents.recordings.items():
            for output in outputs:
                channels[recording, output.transcript.channel].append(output.transcript)
    if failures:
        raise failures[0]
    return channels
