"""Reading a user's outputs and references, and fitting the models to them."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from saidwhen.indexer.errors import InputError, quoted
from saidwhen.indexer.examples import Example
from saidwhen.indexer.folders import load, survey
from saidwhen.indexer.languages import language_code
from saidwhen.indexer.model.recipe import Recipe
from saidwhen.indexer.model.transcript import Kind, Transcript
from saidwhen.indexer.revising import check_distinct

Channels = dict[tuple[str, str], list[Transcript]]


def read_examples(
    paths: Sequence[Path], reference: Path, language: str | None, kinds: Mapping[str, Kind], say: Callable[[str], None]
) -> list[Example]:
    """The references are left out of the outputs, so `paths` may be a folder that holds both."""
    references = _read([reference], language, lambda path: False)
    outputs = _read(paths, language, lambda path: path.resolve().is_relative_to(reference.resolve()))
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


def _read(paths: Sequence[Path], language: str | None, is_left_out: Callable[[Path], bool]) -> Channels:
    found = survey(paths)
    failures = list(found.failures)
    channels: Channels = defaultdict(list)
    for batch in found.batches:
        entries = tuple(entry for entry in batch.entries if not is_left_out(entry.path))
        loaded = load(replace(batch, entries=entries), language)
        failures += loaded.failures
        for delivery in loaded.recordings:
            for transcript in delivery.transcripts:
                channels[delivery.recording, transcript.channel].append(transcript)
    if failures:
        raise InputError(failures[0])
    return channels
