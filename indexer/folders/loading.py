"""A batch of files, read into recordings in which each recognizer votes once."""

import re
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from saidwhen.indexer import formats
from saidwhen.indexer.errors import InputError, TooLargeError
from saidwhen.indexer.files.text import NotTextError
from saidwhen.indexer.folders import names
from saidwhen.indexer.folders.surveying import Batch, Entry, Skipped
from saidwhen.indexer.languages import language_code
from saidwhen.indexer.model.transcript import Transcript

# Formats that recognizers write beside their full output, poorest first.
EXPORTS = ("text", "timed-text", "srt", "vtt")
# The share of a transcript's words that its export keeps, for all the rewritten numbers and added labels.
EXPORT_OVERLAP = 0.9
NOTES_OVERLAP = 0.3

# Scripts without spaces are compared character by character.
_WORD = re.compile(r"[\u0e00-\u0eff\u3040-\u9fff]|[^\W\u0e00-\u0eff\u3040-\u9fff]+")


class FileRead(NamedTuple):
    path: str
    format: str
    recognizer: str


@dataclass(frozen=True)
class Delivery:
    recording: str
    transcripts: tuple[Transcript, ...]
    files: tuple[FileRead, ...]


@dataclass
class Loaded:
    recordings: list[Delivery] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)


@dataclass
class _Output:
    """What one file holds of one recording."""

    path: Path
    format: str
    recording: str
    recognizer: str
    language_tag: str
    transcripts: list[Transcript]

    @cached_property
    def words(self) -> Counter[str]:
        best = (token.text for transcript in self.transcripts if transcript.rank == 1 for token in transcript.tokens)
        return Counter(_WORD.findall(" ".join(best).casefold()))

    def overlap(self, other: "_Output") -> float:
        return (self.words & other.words).total() / max(self.words.total(), 1)

    def richness(self) -> tuple[int, int]:
        timed = sum(token.start is not None for transcript in self.transcripts for token in transcript.tokens)
        return timed, EXPORTS.index(self.format) if self.format in EXPORTS else len(EXPORTS)

    def names_its_recognizers(self) -> bool:
        return all(transcript.recognizer for transcript in self.transcripts)


def load(batch: Batch, language: str | None = None) -> Loaded:
    """`language` is the recordings', if it is known. It, or else a tag in a file's name, hints at the code page."""
    loaded = Loaded()
    outputs: list[_Output] = []
    for entry in batch.entries:
        try:
            outputs += _read(entry, batch, language)
        except InputError as error:
            if _is_no_transcript(entry, batch, error):
                loaded.skipped.append(Skipped(entry.path, str(error).removeprefix(f"{entry.path}: ")))
            else:
                loaded.failures.append(str(error))
    _set_translations_apart(outputs)
    recordings: dict[str, dict[str, list[_Output]]] = defaultdict(lambda: defaultdict(list))
    for output in outputs:
        recordings[output.recording][output.recognizer].append(output)
    for recording, recognizers in recordings.items():
        kept = [output for rivals in recognizers.values() for output in _one_vote_each(rivals, loaded.skipped)]
        loaded.recordings += _deliveries(recording, kept)
    loaded.skipped = list(dict.fromkeys(loaded.skipped))
    return loaded


def _read(entry: Entry, batch: Batch, language: str | None) -> list[_Output]:
    name = names.parse(_storable(entry.path.name))
    languages = [language_code(it) for it in [language or name.language] if it]
    companions = {path.name: batch.read(path) for path in entry.companions}
    data = batch.read(entry.path)
    parsed = formats.read(data, str(entry.path), companions, languages)
    if parsed.format == "text" and not entry.named and (doubt := _doubt(entry)):
        raise formats.UnknownFormatError(f"{doubt}. If it is a transcript, name the file itself")
    formats.check_legible(parsed.transcripts, [data, *companions.values()], str(entry.path))
    folder = _storable(entry.folder.name) or "recognizer"
    recognizer = folder if name.recognizer in ("", folder.lower()) else f"{folder}.{name.recognizer}"
    recordings = defaultdict(list)
    for transcript in parsed.transcripts:
        stated = transcript.recording
        recording = stated if parsed.format == "native" else names.without_media_extension(stated)
        recordings[recording or name.recording].append(transcript)
    return [_Output(entry.path, parsed.format, key, recognizer, name.language, own) for key, own in recordings.items()]


def _doubt(entry: Entry) -> str:
    """Why plain text that was found in a folder is probably no transcript."""
    if names.is_notes(entry.path.name):
        return "notes, by its name"
    if not names.extension(entry.path.name):
        return "text with no .txt ending"
    return entry.stray


def _storable(file_name: str) -> str:
    """Names in a legacy encoding reach Python with lone surrogates."""
    return file_name.encode(errors="surrogateescape").decode(errors="backslashreplace")


def _is_no_transcript(entry: Entry, batch: Batch, error: InputError) -> bool:
    if entry.named:
        return False
    if isinstance(error, formats.UnknownFormatError):
        return True
    extension = names.extension(entry.path.name)
    if extension in names.TRANSCRIPTS:
        return extension == "txt" and bool(_doubt(entry)) and _is_empty(entry.path, batch)
    return isinstance(error, NotTextError | TooLargeError) or _is_empty(entry.path, batch)


def _is_empty(path: Path, batch: Batch) -> bool:
    with suppress(InputError):
        return not batch.read(path)
    return False


def _set_translations_apart(outputs: list[_Output]) -> None:
    """`talk.de.vtt` beside `talk.en.vtt` is not the same words, so each language is a recording of its own."""

    def language(output: _Output) -> str:
        return output.language_tag[:2].lower()

    spoken = {output.transcripts[0].language[:2].lower() for output in outputs if not output.language_tag} - {""}
    if len({language(output) for output in outputs} - {""}) > 1:
        for output in outputs:
            if output.language_tag and language(output) not in spoken:
                output.recording += f".{output.language_tag}"


def _one_vote_each(rivals: list[_Output], skipped: list[Skipped]) -> list[_Output]:
    """Of one folder's files for one recording, the richest, and any that another recognizer wrote."""
    if len(rivals) == 1:
        return rivals
    kept: list[_Output] = []
    for output in sorted(rivals, key=_Output.richness, reverse=True):
        if reason := next(filter(None, (_repeats(output, richer) for richer in kept)), None):
            skipped.append(Skipped(output.path, reason))
            continue
        if kept:
            taken = {other.recognizer for other in kept}
            by_format = f"{output.recognizer}.{output.format}"
            output.recognizer = (
                f"{output.recognizer}.{_storable(output.path.name)}" if by_format in taken else by_format
            )
        kept.append(output)
    return kept


def _repeats(output: _Output, richer: _Output) -> str | None:
    if output.names_its_recognizers():
        return f"the same as {richer.path.name}" if output.transcripts == richer.transcripts else None
    is_export = output.format in EXPORTS or richer.format in EXPORTS
    if output.words == richer.words or (is_export and richer.overlap(output) >= EXPORT_OVERLAP):
        return f"the same transcript as {richer.path.name}, which is read in its place"
    if output.format == "text" and richer.overlap(output) < NOTES_OVERLAP:
        return f"text that has little in common with {richer.path.name}, so probably notes on it"
    return None


def _deliveries(recording: str, outputs: list[_Output]) -> list[Delivery]:
    """One delivery, unless two files claim to be the same recognizer: those must not be merged."""
    deliveries: list[tuple[list[Transcript], list[FileRead]]] = []
    for output in outputs:
        own = [
            replace(
                transcript,
                recording=recording,
                recognizer=transcript.recognizer or output.recognizer,
                language=transcript.language or output.language_tag,
            )
            for transcript in output.transcripts
        ]
        slots = set(map(_slot, own))
        home = next((delivery for delivery in deliveries if slots.isdisjoint(map(_slot, delivery[0]))), None)
        if home is None:
            deliveries.append(home := ([], []))
        home[0].extend(own)
        recognizers = dict.fromkeys(transcript.recognizer for transcript in own)
        home[1].extend(FileRead(_storable(str(output.path)), output.format, name) for name in recognizers)
    return [Delivery(recording, tuple(transcripts), tuple(files)) for transcripts, files in deliveries]


def _slot(transcript: Transcript) -> tuple[str, str, int]:
    return transcript.recognizer, transcript.channel, transcript.rank
