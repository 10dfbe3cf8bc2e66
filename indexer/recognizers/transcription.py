"""Run recognizers over audio files, going on from where an earlier run stopped."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from saidwhen.indexer.errors import ConflictError, InputError, missing_extra
from saidwhen.indexer.model.transcript import Seconds, Token
from saidwhen.indexer.parallel import Map
from saidwhen.indexer.recognizers.base import Recognizer
from saidwhen.indexer.recognizers.media import Soundtrack, inspect
from saidwhen.indexer.recognizers.outputs import UNFINISHED, Provenance, TranscriptFile, check_name_is_free
from saidwhen.indexer.recognizers.passages import Passage

_Task = tuple[Passage, list[Recognizer]]


class Transcribed(NamedTuple):
    audio: Path
    outputs: list[Path]
    """Finished, by this run or an earlier one. A file that is cut short has both outputs and a failure."""
    failure: str | None


class TranscriptionProgress(NamedTuple):
    file: Path
    files_done: int
    seconds_done: Seconds
    seconds: Seconds
    """Of this file, over all the channels that are decoded."""


def transcribe(
    audio: Sequence[Path],
    out: Path,
    recognizers: Sequence[Recognizer],
    *,
    paths: int = 1,
    map_passages: Map = map,
    on_progress: Callable[[TranscriptionProgress], object] = lambda progress: None,
) -> list[Transcribed]:
    """Write `out/RECOGNIZER/STEM.json` for each file.

    The passages of all files go through one map, so no core waits at a file's end. They carry their own samples,
    so its workers need no access to the audio.
    """
    if not find_spec("av"):
        raise missing_extra("Transcribing audio", "audio")
    run = _Transcription(out, {recognizer: recognizer.fingerprint() for recognizer in recognizers}, paths)
    files = [_AudioFile(path, number) for number, path in enumerate(audio)]
    try:
        out.mkdir(parents=True, exist_ok=True)
        with FileLock(out / ".lock", timeout=0):
            for tokens in map_passages(partial(_decode, paths), run.tasks(files)):
                on_progress(run.keep(tokens))
            with suppress(OSError):
                (out / UNFINISHED).rmdir()
    except Timeout:
        raise ConflictError(f"{out}: another transcription is writing to this folder") from None
    except OSError as error:
        raise InputError(f"{error.filename or out}: can't be written: {error.strerror}") from None
    return [file.result() for file in files]


def _decode(paths: int, task: _Task) -> list[list[list[Token]]]:
    from threadpoolctl import threadpool_limits

    passage, recognizers = task
    with threadpool_limits(1):  # the other cores have passages of their own
        return [recognizer.recognize(passage, paths) for recognizer in recognizers]


@dataclass
class _AudioFile:
    path: Path
    number: int
    outputs: list[TranscriptFile] = field(default_factory=list)
    failure: str | None = None
    seconds_done: Seconds = 0.0
    is_read: bool = False

    def result(self) -> Transcribed:
        finished = {output.path: stored for output in self.outputs if (stored := output.finished())}
        damage = max(stored.damage for stored in finished.values()) if finished else "no speech was heard"
        return Transcribed(self.path, list(finished), self.failure or (f"{self.path}: {damage}" if damage else None))


@dataclass
class _Transcription:
    out: Path
    fingerprints: Mapping[Recognizer, str]
    paths: int
    claimed: dict[str, tuple[_AudioFile, Provenance]] = field(default_factory=dict)
    sent: deque[tuple[_AudioFile, Soundtrack, int, Passage, list[TranscriptFile]]] = field(default_factory=deque)
    """What the map has taken, and not yet answered."""

    def tasks(self, files: Sequence[_AudioFile]) -> Iterator[_Task]:
        for file in files:
            try:
                if not (unfinished := self._claim(file)):
                    continue
                sound = inspect(file.path)
                for channel, passage in sound.passages():
                    if missing := [output for output in unfinished if not output.has(channel, passage.first_frame)]:
                        self.sent.append((file, sound, channel, passage, missing))
                        yield passage, [output.recognizer for output in missing]
                    else:
                        file.seconds_done += passage.seconds
                file.is_read = True
                self._finish_if_decoded(file, sound)
            except InputError as error:
                file.failure = str(error)

    def keep(self, tokens: Sequence[list[list[Token]]]) -> TranscriptionProgress:
        """The answer to the oldest task."""
        file, sound, channel, passage, outputs = self.sent.popleft()
        for output, paths in zip(outputs, tokens, strict=True):
            output.add(channel, passage.first_frame, paths)
        file.seconds_done += passage.seconds
        self._finish_if_decoded(file, sound)
        return TranscriptionProgress(file.path, file.number, file.seconds_done, sound.seconds * len(sound.channels))

    def _finish_if_decoded(self, file: _AudioFile, sound: Soundtrack) -> None:
        if file.is_read and not any(waiting is file for waiting, *_ in self.sent):
            for output in file.outputs:
                if not output.finished():
                    output.finish(sound.channels, sound.damage)

    def _claim(self, file: _AudioFile) -> list[TranscriptFile]:
        """Give the file its outputs, and return those that are still to be written."""
        path = file.path
        provenance = Provenance.from_path(path)
        # Many file systems ignore case.
        if earlier := self.claimed.get(path.stem.casefold()):
            if earlier[1].audio != provenance.audio:
                raise ConflictError(
                    f"{path}: has the same name as {earlier[0].path}, and the name is the recording's id. Rename one"
                )
            file.outputs, file.failure = earlier[0].outputs, earlier[0].failure
            return []
        check_name_is_free(path, provenance, self.out, [recognizer.name for recognizer in self.fingerprints])
        self.claimed[path.stem.casefold()] = file, provenance
        file.outputs = [
            TranscriptFile(self.out, path.stem, recognizer, provenance._replace(model=fingerprint, paths=self.paths))
            for recognizer, fingerprint in self.fingerprints.items()
        ]
        return [output for output in file.outputs if not output.finished()]
