"""Files, from a folder or a request, read into recordings in which each recognizer votes once."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import PurePath
from typing import Any, NamedTuple

from saidwhen.indexer import formats
from saidwhen.indexer.errors import ConflictError, InputError, TooLargeError, quoted
from saidwhen.indexer.files import names
from saidwhen.indexer.files.finding import LONE_SIDE_FILE, File, Skipped
from saidwhen.indexer.files.layout import UNNAMED_RECOGNIZER
from saidwhen.indexer.files.text import NotTextError
from saidwhen.indexer.loops import WORD, describe_loops, mark_loops
from saidwhen.indexer.metadata import Metadata
from saidwhen.indexer.model.transcript import Kind, Seconds, Transcript

BODY = "the request's body"
NATIVE_KEYS = ("outputs", "recording", "language")
# The share of a transcript's words that its export keeps, for all the rewritten numbers and added labels.
EXPORT_OVERLAP = 0.9
# An agenda and a list of chapters have clock readings too, but the one starts late and both say little.
LATEST_FIRST_READING: Seconds = 120
LEAST_WORDS_A_TURN = 5

_EXPORTS = tuple(names.EXPORTS.values())
# Whisper's own formats, and those that it exports to.
_MAY_LOOP = ("whisper", "whisper-cpp", *_EXPORTS)


class Sourced(NamedTuple):
    transcript: Transcript
    file: str
    format: str
    origin: str
    hearing: str
    notes: tuple[str, ...] = ()


@dataclass
class Contents:
    recordings: dict[str, list[Sourced]] = field(default_factory=dict)
    skipped: list[Skipped] = field(default_factory=list)
    failures: list[InputError] = field(default_factory=list)
    choices: dict[str, Any] = field(default_factory=dict)
    """Those that a request's body makes, unchecked."""
    metadata: dict[str, Metadata] = field(default_factory=dict)
    """What the files say of each recording."""


@dataclass(eq=False)
class _Part:
    """What one file holds of one recording."""

    file: File
    format: str
    recording: str
    recognizer: str
    """For the transcripts that name none."""
    language_tag: str
    transcripts: list[Transcript]
    metadata: Metadata

    @cached_property
    def words(self) -> Counter[str]:
        best = (token.text for transcript in self.transcripts if transcript.rank == 1 for token in transcript.tokens)
        return Counter(WORD.findall(" ".join(best).casefold()))

    def richness(self) -> tuple[int, int]:
        timed = sum(token.start is not None for transcript in self.transcripts for token in transcript.tokens)
        return timed, (*_EXPORTS, self.format).index(self.format)

    def claims(self) -> set[tuple[str, str, int]]:
        return {(it.recognizer or self.recognizer, it.channel, it.rank) for it in self.transcripts}

    def sourced(self, default_language: str) -> Iterator[Sourced]:
        for it in self.transcripts:
            recognizer = it.recognizer or self.recognizer
            language = it.language or self.language_tag or default_language
            filled = replace(it, recording=self.recording, recognizer=recognizer, language=language)
            notes: tuple[str, ...] = ()
            if self.format in _MAY_LOOP or "whisper" in recognizer.lower():
                tokens, loops = mark_loops(it.tokens)
                filled, notes = replace(filled, tokens=tuple(tokens)), describe_loops(recognizer, loops)
            yield Sourced(filled, self.file.name or BODY, self.format, self.file.origin, self.file.hearing, notes)


def read_files(
    files: Sequence[File], recording: str | None = None, language: str | None = None, encoding: str | None = None
) -> Contents:
    """`recording` names the files' one recording, or picks one from a file that holds several.

    `language` is that of the files that state none, in their content or their name.
    """
    contents = Contents()
    sides = [file for file in files if names.is_side_file(file.name)]
    if sides and len(sides) == len(files):
        contents.failures.append(InputError(f"{sides[0].name}: {LONE_SIDE_FILE}"))
    recordings: dict[str, list[_Part]] = defaultdict(list)
    described = dict(_descriptions(sides, encoding, contents.skipped))
    sides = [side for side in sides if not _described_by(side)]
    for file in (file for file in files if not names.is_side_file(file.name)):
        try:
            parsed = _parse(file, sides, encoding) if file.name else _parse_body(file, encoding, contents.choices)
            contents.skipped += [Skipped(file.name, it.removeprefix(file.name).lstrip(":, ")) for it in parsed.skipped]
            about = described.get((file.folder, file.naming().recording.lower()), {})
            for part in _parts(
                file, parsed._replace(metadata={**about, **parsed.metadata}), recording, contents.skipped
            ):
                recordings[part.recording].append(part)
        except InputError as error:
            if _is_no_transcript(file, error):
                contents.skipped.append(Skipped(file.name, str(error).removeprefix(f"{file.name}: ")))
            else:
                contents.failures.append(error)
    for parts in recordings.values():
        if recording is None:
            _set_translations_apart(parts)
        for part in _one_vote_each(parts, contents):
            contents.recordings.setdefault(part.recording, []).extend(part.sourced(language or ""))
            contents.metadata[part.recording] = {**contents.metadata.get(part.recording, {}), **part.metadata}
    contents.skipped = list(dict.fromkeys(contents.skipped))
    return contents


def _described_by(file: File) -> str | None:
    return names.described_by(PurePath(file.name).name)


def _descriptions(
    sides: Sequence[File], encoding: str | None, skipped: list[Skipped]
) -> Iterator[tuple[tuple[str, str], Metadata]]:
    """By folder and recording. A transcript is worth indexing without its title."""
    for side in sides:
        if recording := _described_by(side):
            recording = side.naming().recording if side.is_in_recording else recording
            try:
                yield (side.folder, recording.lower()), formats.yt_dlp.read_metadata(side.read(), side.name, encoding)
            except InputError as error:
                skipped.append(Skipped(side.name, str(error).removeprefix(side.name).lstrip(":, ")))


def _parse(file: File, sides: Sequence[File], encoding: str | None) -> formats.Parsed:
    # Among uploads, side files in the transcript's own field come last, so that they win.
    nearest_last = sorted(sides, key=lambda side: side.recognizer == file.recognizer)
    beside = {side.name: side.read() for side in nearest_last if side.folder == file.folder}
    parsed = formats.read(file.read(), file.name, beside, encoding)
    # A note whose lines start with dates looks like Kaldi's text, but no `segments` gives it times.
    if file.doubt and parsed.format in ("text", "docx", "kaldi-text") and not _is_timed_speech(parsed):
        raise formats.UnknownFormatError(f"{file.doubt}. If it is a transcript, name the file itself")
    return parsed


def _is_timed_speech(parsed: formats.Parsed) -> bool:
    tokens = [token for transcript in parsed.transcripts for token in transcript.tokens]
    starts = {token.start for token in tokens if token.start is not None}
    if not starts or parsed.format == "kaldi-text":
        return bool(starts)
    words = sum(len(WORD.findall(token.text)) for token in tokens)
    return min(starts) <= LATEST_FIRST_READING and words >= LEAST_WORDS_A_TURN * len(starts)


def _parse_body(file: File, encoding: str | None, choices: dict[str, Any]) -> formats.Parsed:
    document = formats.parse_json(file.read(), BODY, encoding)
    transcripts = formats.native.from_json(document, BODY)
    if isinstance(document, dict):
        choices |= {key: value for key, value in document.items() if key not in NATIVE_KEYS}
    named = (
        replace(it, recognizer=it.recognizer or file.recognizer or (it.kind or Kind.WORD).value) for it in transcripts
    )
    return formats.Parsed("native", tuple(named))


def _parts(file: File, parsed: formats.Parsed, recording: str | None, skipped: list[Skipped]) -> list[_Part]:
    name, held = file.naming(), defaultdict(list)
    # A CTM in a recording's folder calls it what the recognizer was given, such as `audio`.
    is_folders = file.is_in_recording and parsed.format != "native"
    is_folders = is_folders and len({it.recording for it in parsed.transcripts}) == 1
    for transcript in parsed.transcripts:
        stated = "" if is_folders else transcript.recording
        is_exact = parsed.format == "native" or stated == recording
        held[(stated if is_exact else names.without_media_extension(stated)) or name.recording].append(transcript)
    if recording is None and "" in held:
        raise InputError(f"{file.name or BODY} needs an id to be stored under (recording=ID).")
    if recording is not None and len(held) > 1 and recording not in held:
        raise InputError(
            f"{file.name or BODY} holds {len(held):,} recordings, such as {quoted(max(held))}, but not "
            f"{quoted(recording)}. Name one of them, or give no id (recording=ID) to index them all."
        )
    chosen = held if recording is None else {recording: held.pop(recording, []) or held.popitem()[1]}
    if recording is not None:
        reason = f"only {quoted(recording)} was asked for"
        skipped += [Skipped(file.name or BODY, f"its recording {quoted(other)}: {reason}") for other in held]
    # Files that name their own recordings show that the folder is no recording's.
    is_own = file.is_in_recording and name.recording not in chosen and name.recognizer == UNNAMED_RECOGNIZER
    recognizer = name.recording if is_own else name.recognizer or "recognizer"
    return [
        _Part(file, parsed.format, it, recognizer, name.language, own, parsed.metadata) for it, own in chosen.items()
    ]


def _is_no_transcript(file: File, error: InputError) -> bool:
    if file.named:
        return False
    promises_one = names.extension(file.name) in names.TRANSCRIPTS and not file.doubt
    is_unreadable = isinstance(error, formats.EmptyFileError | NotTextError | TooLargeError)
    return isinstance(error, formats.UnknownFormatError) or (is_unreadable and not promises_one)


def _set_translations_apart(parts: list[_Part]) -> None:
    """`talk.de.vtt` beside `talk.en.vtt` is not the same words, so each language is a recording of its own."""
    spoken = {part.transcripts[0].language[:2].lower() for part in parts if not part.language_tag}
    tagged = [part for part in parts if part.language_tag]
    if len({part.language_tag[:2] for part in tagged}) > 1:
        for part in tagged:
            if part.language_tag[:2] not in spoken:
                part.recording += f".{part.language_tag}"


def _one_vote_each(parts: list[_Part], contents: Contents) -> Iterator[_Part]:
    """Of a folder's files for one recording, the richest, and any that another recognizer wrote."""
    namesakes = defaultdict(list)
    for part in parts:
        namesakes[part.recording, part.recognizer].append(part)
    claimed: dict[str, dict[tuple[str, str, int], _Part]] = defaultdict(dict)
    for (recording, recognizer), rivals in namesakes.items():
        owners = claimed[recording]
        if len(rivals) > 1 and not any(map(_is_named_outright, rivals)):
            rivals.sort(key=_Part.richness, reverse=True)
        for count, part in enumerate(rivals):
            if not part.claims().isdisjoint(owners) and not part.file.recognizer:
                kept = [other for other in rivals[:count] if other in owners.values()]
                if richer := next((other for other in kept if _repeats(part, other)), None):
                    reason = f"the same transcript as {PurePath(richer.file.name).name}, which is read in its place"
                    contents.skipped.append(Skipped(part.file.name, reason))
                    continue
                is_taken = any(other.recognizer == f"{recognizer}.{part.format}" for other in kept)
                part.recognizer += f".{PurePath(part.file.name).name if is_taken else part.format}" if kept else ""
            if contested := part.claims() & owners.keys():
                contents.failures.append(_conflict(part, owners[min(contested)], *min(contested)))
            else:
                owners |= dict.fromkeys(part.claims(), part)
                yield part


def _is_named_outright(part: _Part) -> bool:
    return bool(part.file.recognizer) or all(transcript.recognizer for transcript in part.transcripts)


def _repeats(part: _Part, richer: _Part) -> bool:
    if _is_named_outright(part):
        return part.transcripts == richer.transcripts
    is_export = part.format in _EXPORTS or richer.format in _EXPORTS
    shared = (part.words & richer.words).total()
    return part.words == richer.words or (is_export and shared >= EXPORT_OVERLAP * max(richer.words.total(), 1))


def _conflict(later: _Part, earlier: _Part, recognizer: str, channel: str, rank: int) -> ConflictError:
    return ConflictError(
        f"{later.file.name or BODY}: {earlier.file.name or BODY} is already {recognizer}'s output of rank {rank} on "
        f"channel {channel} of {quoted(later.recording)}. Give each its own recognizer name, rank or channel."
    )
