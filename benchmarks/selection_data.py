"""The two corpora on which selection is fitted and measured."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from benchmarks import librispeech
from benchmarks.common import EARNINGS, THE_FOUR
from benchmarks.outputs import recordings_in
from saidwhen.indexer.files.text import read_text
from saidwhen.indexer.languages import get_language
from saidwhen.indexer.model.transcript import Example, Kind, Token, Transcript
from saidwhen.indexer.oov.fitting import written_words
from saidwhen.search.evaluation import read_split

CREDIT = (
    "Fitted on Earnings-21 (Del Rio et al., 2021; CC BY-SA 4.0) and LibriSpeech"
    " (Panayotov, Chen, Povey and Khudanpur, 2015; CC BY 4.0). These weights are under CC BY-SA 4.0."
)


class Corpus(NamedTuple):
    folder: Path
    examples: list[Example]
    vocabulary: set[str]
    """The words that the word recognizer knows."""

    @property
    def has_subwords(self) -> bool:
        return any(output.kind is not Kind.WORD for output in self.examples[0].outputs)


def earnings(split: str, recognizers: Sequence[str] = THE_FOUR) -> Corpus:
    """rev-kaldi knows the words that it writes, and those of the terms that the corpus lists as in its vocabulary."""
    folder = EARNINGS / split
    seen = [it for half in {"train", split} for it in examples_in(EARNINGS / half, (EARNINGS / half / "rev-kaldi",))]
    listed = " ".join(term for term, term_class in read_split(folder).terms.items() if term_class == "iv")
    examples = examples_in(folder, tuple(folder / name for name in recognizers))
    return Corpus(folder, examples, written_words(seen)["rev-kaldi"] | _words(listed))


def libri(split: str, *others: Path) -> Corpus:
    folder = librispeech.DATA / split
    examples = examples_in(folder, (*librispeech.recognizer_folders(split).values(), *others))
    return Corpus(folder, examples, _words(read_text(librispeech.DATA / "text.txt")))


def only(example: Example, recognizers: Sequence[str]) -> Example:
    return replace(example, outputs=tuple(it for it in example.outputs if it.recognizer in recognizers))


def without_rivals(example: Example) -> Example:
    return _with_tokens(example, lambda token: token._replace(alternatives=()))


def without_scores(example: Example) -> Example:
    return _with_tokens(example, lambda token: Token(token.text, token.start, token.end, phonemes=token.phonemes))


def _with_tokens(example: Example, change: Callable[[Token], Token]) -> Example:
    return replace(example, outputs=tuple(replace(it, tokens=tuple(map(change, it.tokens))) for it in example.outputs))


def _words(text: str) -> set[str]:
    return {word.spelling for reading in get_language("en").speak(sorted(set(text.split()))) for word in reading}


def examples_in(split: Path, folders: tuple[Path, ...], language: str = "en") -> list[Example]:
    references = _read(split / "reference")
    return [
        Example(name, language, tuple(_read(folder)[name] for folder in folders if name in _read(folder)), reference)
        for name, reference in sorted(references.items())
    ]


@cache
def _read(folder: Path) -> dict[str, Transcript]:
    return {name: replace(first, kind=first.kind or Kind.WORD) for name, (first, *_) in recordings_in([folder])}
