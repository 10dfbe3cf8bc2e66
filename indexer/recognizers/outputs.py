"""The output folder: what is finished, what is under way, and which audio each came from."""

import hashlib
import shutil
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from saidwhen.indexer.digests import short_digest
from saidwhen.indexer.errors import ConflictError, InputError
from saidwhen.indexer.files.writing import written_whole
from saidwhen.indexer.formats.native import to_json
from saidwhen.indexer.model.transcript import Token, Transcript
from saidwhen.indexer.recognizers.base import Recognizer

UNFINISHED = ".unfinished"


class Provenance(NamedTuple):
    """Stored on an output's first line. The location is a digest, so that an output shows no one's folders."""

    file: str
    location: str
    audio: str
    model: str = ""
    paths: int = 1
    damage: str = ""
    """Why only a part of the audio was transcribed."""
    track: int = 1
    language: str = "en"
    is_detected: bool = False
    """Whether the language was."""

    @classmethod
    def from_path(cls, path: Path) -> "Provenance":
        if path.name != path.name.encode(errors="replace").decode():
            raise InputError(f"{path}: the name is not UTF-8, so it can't be a recording's id. Rename the file")
        try:
            if path.exists() and not path.is_file():
                raise InputError(f"{path}: not an ordinary file")
            with path.open("rb") as file:
                audio = hashlib.file_digest(file, "sha256").hexdigest()[:32]
        except OSError as error:
            raise InputError(f"{path}: can't be read: {error.strerror}") from None
        return cls(path.name, short_digest(bytes(path.resolve())), audio)

    @property
    def work(self) -> str:
        """A digest of all that decides the tokens."""
        return short_digest(orjson.dumps([self.audio, self.model, self.paths, self.track, self.language]))


class TranscriptFile:
    """One recognizer's file for one recording. Passages wait on disk, so memory is flat and a new run can go on."""

    def __init__(self, out: Path, recording: str, recognizer: Recognizer, provenance: Provenance) -> None:
        self.recognizer = recognizer
        self.path = out / recognizer.name / f"{recording}.json"
        self._recording = recording
        self._provenance = provenance
        self._attempts = out / UNFINISHED / short_digest(bytes(self.path.relative_to(out)))
        self._parts = self._attempts / provenance.work

    def finished(self) -> Provenance | None:
        """What the file says of itself, if it holds this very work."""
        stored = _stored_provenance(self.path) if self.path.exists() else None
        return stored if stored and stored.work == self._provenance.work else None

    def detected_language(self) -> str | None:
        """What an earlier run with this model made of this audio."""
        stored = _stored_provenance(self.path) if self.path.exists() else None
        is_same = stored and stored._replace(language=self._provenance.language).work == self._provenance.work
        return stored.language if stored and is_same and stored.is_detected else None

    def has(self, channel: int, first_frame: int) -> bool:
        return self._part(channel, first_frame).exists()

    def add(self, channel: int, first_frame: int, paths: Sequence[Sequence[Token]]) -> None:
        """A line for each path, holding its tokens as they will stand in the file."""
        outputs = to_json([Transcript(tuple(tokens)) for tokens in paths])["outputs"]
        self._parts.mkdir(parents=True, exist_ok=True)
        with written_whole(self._part(channel, first_frame), private=False) as file:
            file.write(b"\n".join(orjson.dumps(output["tokens"])[1:-1] for output in outputs))

    def finish(self, channels: Sequence[int], damage: str) -> None:
        """Write the file, unless nothing was heard."""
        outputs = [
            (channel, rank)
            for channel in channels
            for rank in range(1, self._provenance.paths + 1)
            if any(self._lines(channel, rank))
        ]
        if outputs:
            self.path.parent.mkdir(exist_ok=True)
            with written_whole(self.path, private=False) as file:
                file.writelines(self._document(outputs, self._provenance._replace(damage=damage)))
        else:
            self.path.unlink(missing_ok=True)
        shutil.rmtree(self._attempts, ignore_errors=True)

    def _document(self, outputs: Sequence[tuple[int, int]], provenance: Provenance) -> Iterator[bytes]:
        head = {"source": provenance._asdict(), "recording": self._recording, "language": provenance.language}
        yield orjson.dumps(head)[:-1] + b',\n"outputs":['
        for number, (channel, rank) in enumerate(outputs):
            names = {"recognizer": self.recognizer.name, "kind": self.recognizer.kind.value}
            fields: Mapping[str, Any] = names | {"channel": str(channel), "rank": rank}
            yield b"," * bool(number) + orjson.dumps(fields)[:-1] + b',"tokens":[\n'
            for index, line in enumerate(filter(None, self._lines(channel, rank))):
                yield b",\n" * bool(index) + line
            yield b"]}"
        yield b"]}\n"

    def _lines(self, channel: int, rank: int) -> Iterator[bytes]:
        for part in sorted(self._parts.glob(f"{channel}-*")):
            yield from part.read_bytes().split(b"\n")[rank - 1 : rank]

    def _part(self, channel: int, first_frame: int) -> Path:
        return self._parts / f"{channel}-{first_frame:010}"


def check_name_is_free(audio: Path, provenance: Provenance, out: Path, recognizers: Sequence[str]) -> None:
    """Refuse to write over, or beside, the outputs of other audio. A file that changed may replace its own."""
    for path in sorted(folder / f"{audio.stem}.json" for folder in out.iterdir()):
        if not path.is_file():
            continue
        stored, is_replaced = _stored_provenance(path), path.parent.name in recognizers
        if stored is None:
            if is_replaced:
                raise ConflictError(f"{audio}: would overwrite {path}, which was edited or written by something else")
        elif stored.audio == provenance.audio:
            continue
        elif stored.location != provenance.location:
            raise ConflictError(
                f"{audio}: {path} is the transcript of another file, also named {audio.stem}. "
                "Rename the audio, or write to another folder"
            )
        elif not is_replaced:
            raise ConflictError(
                f"{audio}: has changed since {path} was written. Remove that file, or run its recognizer too"
            )


def _stored_provenance(path: Path) -> Provenance | None:
    with path.open("rb") as file:
        first_line = file.readline(10_000)
    try:
        return Provenance(**orjson.loads(first_line.rstrip(b",\r\n") + b"}")["source"])
    except (ValueError, KeyError, TypeError):
        return None
