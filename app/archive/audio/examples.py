"""Queries by example: what the recognizers make of a stretch of a recording, or of a clip, is searched for."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from saidwhen.app.archive.recordings import Recordings
from saidwhen.app.jobs.executor import Executor
from saidwhen.indexer.errors import InputError, NotFoundError, quoted
from saidwhen.indexer.languages import fold, get_language
from saidwhen.indexer.model.network import TICKS_PER_SECOND, Network
from saidwhen.indexer.model.transcript import Kind, Seconds
from saidwhen.indexer.recognizers.registry import RecognizerChoices
from saidwhen.indexer.selection.tokens import ELLIPSIS
from saidwhen.search.query.parsing import MOST_ALSO
from saidwhen.search.query.syntax import without_syntax
from saidwhen.search.ranking.heard import bare

LONGEST_SECONDS = 20


@dataclass(frozen=True)
class ExampleQuery:
    """To be searched for as `archive.search(example.q, also=example.also)`."""

    q: str
    """What the first recognizer heard."""
    also: list[str]
    """What the others heard, where that differs."""


@dataclass(frozen=True)
class Examples:
    _recordings: Recordings
    _executor: Executor

    def from_recording(self, id: str, start: Seconds, end: Seconds, channel: str | None = None) -> ExampleQuery:
        """The words whose middles lie between the times, by default on the first channel that has any."""
        if not 0 <= start < end <= start + LONGEST_SECONDS:
            raise InputError(f"An example ends after it starts, and is at most {LONGEST_SECONDS} s long.")
        for network in self._recordings.networks(id):
            if channel in (None, network.channel) and (
                found := _example(_between(network, start, end), network.language)
            ):
                return found
        raise NotFoundError(f"{quoted(id)} has no words from {start:g} to {end:g} s.")

    def from_clip(self, file: str | PathLike[str], language: str | None = None, **recognizers: Any) -> ExampleQuery:
        """By default in the language that the recordings share. `recognizers` are chosen as for `index`."""
        spoken = self._recordings.languages()
        code = get_language(language).code if language else spoken[0] if len(spoken) == 1 else None
        found = self._executor.run_here(_listen, Path(file), code, RecognizerChoices(**recognizers))
        if not found:
            raise InputError(f"{file}: no speech was heard")
        return found


Heard = Iterable[tuple[Kind, Sequence[str]]]
"""Each recognizer's kind and tokens."""


def _between(network: Network, start: Seconds, end: Seconds) -> Heard:
    words = network.words
    middles = (network.starts[words.first_bins] + network.ends[words.last_bins]) / (2 * TICKS_PER_SECOND)
    is_inside = (start <= middles) & (middles <= end)
    for row, source in enumerate(network.sources):
        texts = [words.texts[entry] for entry in words.entries[words.of(row)][is_inside[words.of(row)]]]
        if source.is_best_path and ELLIPSIS not in texts:
            yield source.kind, texts


def _listen(clip: Path, language: str | None, choices: RecognizerChoices) -> ExampleQuery | None:
    from saidwhen.indexer.recognizers.identifying import best_judge, identify
    from saidwhen.indexer.recognizers.media import inspect

    choices.check_installed()
    sound = inspect(clip, longest=LONGEST_SECONDS)
    recognizers, passages = choices.load(), [passage for _, passage in sound.passages()][:1]
    code = language or identify(best_judge(recognizers), passages) or "en"
    if not (fitting := [it for it in recognizers if it.knows(code)]):
        raise InputError(f"{clip}: none of {', '.join(choices.names)} knows `{code}`")
    heard = [(it.kind, [token.text for token in it.recognize(own, 1, code)[0]]) for own in passages for it in fitting]
    return _example(heard, code)


def _example(heard: Heard, code: str) -> ExampleQuery | None:
    language, terms = get_language(code), dict[str, str]()

    def typed(kind: Kind, text: str) -> str:
        phonemes = None if kind is Kind.WORD else language.read_subword(text)
        return text.replace("/", " ") if phonemes is None else f"/{' '.join(phonemes)}/"

    for kind, texts in heard:
        term = bare(language.word_separator.join(typed(kind, it) for it in texts if it).replace("/ /", " "))
        terms.setdefault(fold(term), without_syntax(term))
    first, *others = [term for key, term in terms.items() if key] or [""]
    return ExampleQuery(first, others[:MOST_ALSO]) if first else None
