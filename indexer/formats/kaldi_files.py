"""The side files without which Kaldi's outputs have no words, recordings or times."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import PurePath
from typing import NamedTuple

from saidwhen.indexer.errors import InputError, quoted
from saidwhen.indexer.files.names import plain_name
from saidwhen.indexer.files.text import decode
from saidwhen.indexer.formats.text_file import TextFile
from saidwhen.indexer.formats.tokens import FormatError, Hypotheses, is_marker, number, ranked, span
from saidwhen.indexer.model.transcript import Seconds, Token, Transcript


class Segment(NamedTuple):
    recording: str
    start: Seconds
    end: Seconds


class Utterances:
    """Gathers an archive's utterances into recordings. One with no segment is a recording of its own."""

    def __init__(self, source: TextFile, keys: Iterable[str]) -> None:
        self.segments = segments(source)
        if not any(self._split(key)[0] in self.segments for key in keys):
            self.segments = {}
        self._lists: dict[str, dict[int, list[Token]]] = defaultdict(dict)

    def _split(self, key: str) -> tuple[str, int]:
        """`utt-2` is an n-best entry only where `segments` knows `utt`: ordinary ids end in digits too."""
        utterance, _, rank = key.rpartition("-")
        is_entry = key not in self.segments and utterance in self.segments and rank.isdecimal() and len(rank) < 7
        return (utterance, int(rank)) if is_entry else (key, 1)

    def segment(self, key: str) -> Segment | None:
        utterance, rank = self._split(key)
        if rank in self._lists[utterance]:
            raise FormatError("this utterance id came before")
        if self.segments and utterance not in self.segments:
            raise FormatError("this utterance is not in the segments file")
        return self.segments.get(utterance)

    def add(self, key: str, tokens: list[Token]) -> None:
        utterance, rank = self._split(key)
        self._lists[utterance][rank] = tokens

    def transcripts(self) -> list[Transcript]:
        recordings: dict[str, list[Hypotheses]] = defaultdict(list)
        places = {key: self.segments.get(key, Segment(key, 0.0, 0.0)) for key in self._lists}
        for key in sorted(places, key=places.__getitem__):
            if any(self._lists[key].values()):
                recordings[places[key].recording].append([tokens for _, tokens in sorted(self._lists[key].items())])
        return [one for recording, lists in recordings.items() for one in ranked(lists, recording=recording)]


def side_file(source: TextFile, *names: str) -> TextFile:
    """The first of these side files that came with the source, or else an empty one."""
    given = {plain_name(name): data for name, data in source.side_files.items()}
    name = next((name for name in names if name in given), "")
    path = str(PurePath(source.name).parent / name)
    return TextFile(path, decode(given[name], path, source.encoding) if name else "")


def segments(source: TextFile) -> dict[str, Segment]:
    """Where each utterance lies."""
    file = side_file(source, "segments")
    found = {}
    with file.placing_errors():
        for fields in file.rows():
            if len(fields) not in (4, 5):
                raise FormatError("a segments line is `utterance recording start end`")
            # An end of -1, for the end of the recording, becomes the start: its length is unknown.
            start, end = span(number(fields[2]), number(fields[3]))
            found[fields[0]] = Segment(fields[1], start or 0.0, end or 0.0)
    return found


def are_word_ids(words: Iterable[str], source: TextFile) -> bool:
    """Whether these are numbers that stand for words. Spoken digits, and a stray number or two, are not."""
    count = longest = 0
    for word in words:
        if not word.isdecimal():
            return False
        count, longest = count + 1, max(longest, len(word))
    return count > 0 and ("words.txt" in map(plain_name, source.side_files) or (count > 2 and longest > 1))


def speller(source: TextFile) -> Callable[[str], str]:
    """A function from a word id to its word, which is empty for silence and noise."""
    file = side_file(source, "words.txt")
    if not file.text:
        raise InputError(
            f"{source.name}: this holds Kaldi's word ids in place of words. Put the graph's words.txt beside it, "
            "or convert it with utils/int2sym.pl"
        )
    words = {"0": ""}
    with file.placing_errors():
        for fields in file.rows():
            if len(fields) != 2 or not fields[1].isdecimal():
                raise FormatError("a words.txt line is `word id`")
            words[fields[1]] = "" if is_marker(fields[0]) else fields[0]

    def spell(word_id: str) -> str:
        if word_id not in words:
            raise InputError(f"{source.name}: word id {quoted(word_id)} is not in words.txt. Use the same graph's file")
        return words[word_id]

    return spell
