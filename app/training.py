"""Reading a user's outputs and references, and fitting the models to them."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from saidwhen.indexer.errors import InputError, quoted
from saidwhen.indexer.examples import Example
from saidwhen.indexer.files.finding import find
from saidwhen.indexer.languages import language_code
from saidwhen.indexer.model.recipe import Recipe
from saidwhen.indexer.model.transcript import Kind, Transcript
from saidwhen.indexer.reading import read_files
from saidwhen.indexer.revising import check_distinct

Channels = dict[tuple[str, str], list[Transcript]]


def read_examples(
    paths: Sequence[Path], reference: Path, language: str | None, kinds: Mapping[str, Kind], say: Callable[[str], None]
) -> list[Example]:
    """The references are left out of the outputs, so `paths` may be a folder that holds both."""
    references = _read([reference], lambda path: False)
    outputs = _read(paths, lambda path: path.resolve().is_relative_to(reference.resolve()))
    paired = sorted(references.keys() & outputs.keys())
    if not paired:
        raise InputError(f"{reference}: no reference there has the id of a recording among the outputs.")
    if lone := sorted({recording for recording, _ in outputs.keys() - references.keys()}):
        say(f"Left out for want of a reference: {len(lone):,} recordings, such as {quoted(lone[0])}.")
    stated = {language_code(it.language) for key in paired for it in outputs[key] if it.language}
    if len(stated) > 1 and not language:
        raise InputError(f"The outputs are in {' and '.join(sorted(stated))}. A model is trained on one language.")
    code = language_code(language or next(iter(stated), Recipe.language))
    examples = []
    for key in paired:
        if len(references[key]) > 1:
            raise InputError(f"{reference}: {quoted(key[0])} has {len(references[key])} references.")
        heard = tuple(
            replace(it, kind=it.kind or kinds.get(it.recognizer) or Kind.from_name(it.recognizer))
            for it in outputs[key]
        )
        check_distinct(heard)
        examples.append(Example(key[0], code, heard, replace(references[key][0], kind=Kind.WORD)))
    return examples


def _read(paths: Sequence[Path], is_left_out: Callable[[Path], bool]) -> Channels:
    found = find(paths)
    failures = list(found.failures)
    channels: Channels = defaultdict(list)
    for group in found.groups:
        contents = read_files([file for file in group if not is_left_out(Path(file.origin))])
        failures += contents.failures
        for recording, outputs in contents.recordings.items():
            for output in outputs:
                channels[recording, output.transcript.channel].append(output.transcript)
    if failures:
        raise failures[0]
    return channels
