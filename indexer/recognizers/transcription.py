"""Run recognizers over audio files, going on from where an earlier run stopped."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from saidwhen.indexer.errors import ConflictError, InputError
from saidwhen.indexer.languages.codes import LANGUAGES
from saidwhen.indexer.model.transcript import Seconds, Token
from saidwhen.indexer.parallel import Map
from saidwhen.indexer.recognizers.base import OTHER_LANGUAGE, Recognizer
from saidwhen.indexer.recognizers.identifying import best_judge, identify, samples_of
from saidwhen.indexer.recognizers.media import Soundtrack, inspect
from saidwhen.indexer.recognizers.outputs import UNFINISHED, Provenance, TranscriptFile, check_name_is_free
from saidwhen.indexer.recognizers.passages import Passage

_Task = tuple[Passage, list[Recognizer], str]


class Transcribed(NamedTuple):
    audio: Path
    outputs: list[Path]
    """Finished, by this run or an earlier one. A file that is cut short has both outputs and a failure."""
    failure: str | None
    left_out: Sequence[str] = ()
    """Other tracks, and recognizers that do not know the language."""


class TranscriptionProgress(NamedTuple):
    file: Path
    files_done: int
    seconds_done: Seconds
    seconds: Seconds
    """Of this file, over all the channels that are decoded."""


def transcribe(
    audio: Sequence[Path],
    out: Path | Mapping[Path, Path],
    recognizers: Sequence[Recognizer],
    *,
    language: str | None = None,
    track: int | None = None,
    paths: int = 1,
    map_passages: Map = map,
    on_progress: Callable[[TranscriptionProgress], object] = lambda progress: None,
) -> list[Transcribed]:
    """Write `out/RECOGNIZER/STEM.json` for each file, which may have an `out` of its own.

    Without a `language`, each file's is detected.

    The passages of all files go through one map, so no core waits at a file's end. They carry their own samples,
    so its workers need no access to the audio.
    """
    run = _Transcription({it: it.fingerprint() for it in recognizers}, paths, track)
    files = [
        _AudioFile(path, out[path] if isinstance(out, Mapping) else out, number, language)
        for number, path in enumerate(audio)
    ]
    folders = list(dict.fromkeys(file.out for file in files))
    try:
        with ExitStack() as locks:
            for folder in folders:
                folder.mkdir(parents=True, exist_ok=True)
                locks.enter_context(FileLock(folder / ".lock", timeout=0))
            for found in map_passages(partial(_identify, best_judge(recognizers)), run.samples(files)):
                on_progress(run.keep_language(found))
            for tokens in map_passages(partial(_decode, paths), run.tasks(files)):
                on_progress(run.keep(tokens))
            for folder in folders:
                with suppress(OSError):
                    (folder / UNFINISHED).rmdir()
    except Timeout as error:
        raise ConflictError(
            f"{Path(error.lock_file).parent}: another transcription is writing to this folder"
        ) from None
    except OSError as error:
        raise InputError(f"{error.filename or folders[0]}: can't be written: {error.strerror}") from None
    return [(file.twin or file).result()._replace(audio=file.path) for file in files]


def _identify(judge: Recognizer, samples: Sequence[Passage]) -> str | None:
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1):
        return identify(judge, samples)


def _decode(paths: int, task: _Task) -> list[list[list[Token]]]:
    from threadpoolctl import threadpool_limits

    passage, recognizers, language = task
    with threadpool_limits(1):  # the other cores have passages of their own
        return [recognizer.recognize(passage, paths, language) for recognizer in recognizers]


@dataclass(eq=False)
class _AudioFile:
    path: Path
    out: Path
    number: int
    language: str | None
    provenance: Provenance | None = None
    twin: "_AudioFile | None" = None
    """An earlier file with the same name and content."""
    sound: Soundtrack | None = None
    outputs: list[TranscriptFile] = field(default_factory=list)
    failure: str | None = None
    left_out: list[str] = field(default_factory=list)
    seconds_done: Seconds = 0.0
    is_read: bool = False

    def progress(self, sound: Soundtrack) -> TranscriptionProgress:
        return TranscriptionProgress(self.path, self.number, self.seconds_done, sound.seconds * len(sound.channels))

    def result(self) -> Transcribed:
        finished = {output.path: stored for output in self.outputs if (stored := output.finished())}
        damage = max(stored.damage for stored in finished.values()) if finished else "no speech was heard"
        failure = self.failure or (f"{self.path}: {damage}" if damage else None)
        return Transcribed(self.path, list(finished), failure, tuple(self.left_out))


@dataclass
class _Transcription:
    fingerprints: Mapping[Recognizer, str]
    paths: int
    track: int | None
    claimed: dict[Path, _AudioFile] = field(default_factory=dict)
    sampled: deque[_AudioFile] = field(default_factory=deque)
    sent: deque[tuple[_AudioFile, int, Passage, list[TranscriptFile]]] = field(default_factory=deque)
    """What the map has taken, and not yet answered."""

    def samples(self, files: Sequence[_AudioFile]) -> Iterator[list[Passage]]:
        """Of each file whose language is not known."""
        for file in files:
            try:
                self._claim(file)
                if file.language is None and not file.twin:
                    earlier = (output.detected_language() for output in self._outputs(file).values())
                    if (language := next(filter(None, earlier), None)) is None:
                        samples = samples_of(self._sound(file))
                        self.sampled.append(file)
                        yield samples
                    else:
                        file.language = language
            except InputError as error:
                file.failure = str(error)

    def keep_language(self, language: str | None) -> TranscriptionProgress:
        """The answer to the oldest samples. Where they hold no speech, the rest may hold a little."""
        file = self.sampled.popleft()
        file.language = "en" if language is None else language
        return file.progress(self._sound(file))

    def tasks(self, files: Sequence[_AudioFile]) -> Iterator[_Task]:
        for file in (it for it in files if not (it.failure or it.twin)):
            try:
                if not (unfinished := self._unfinished(file)):
                    continue
                for channel, passage in self._sound(file).passages():
                    if missing := [output for output in unfinished if not output.has(channel, passage.first_frame)]:
                        self.sent.append((file, channel, passage, missing))
                        yield passage, [output.recognizer for output in missing], file.language or ""
                    else:
                        file.seconds_done += passage.seconds
                file.is_read = True
                self._finish_if_decoded(file)
            except InputError as error:
                file.failure = str(error)

    def keep(self, tokens: Sequence[list[list[Token]]]) -> TranscriptionProgress:
        """The answer to the oldest task."""
        file, channel, passage, outputs = self.sent.popleft()
        for output, paths in zip(outputs, tokens, strict=True):
            output.add(channel, passage.first_frame, paths)
        file.seconds_done += passage.seconds
        self._finish_if_decoded(file)
        return file.progress(self._sound(file))

    def _finish_if_decoded(self, file: _AudioFile) -> None:
        if file.is_read and not any(waiting is file for waiting, *_ in self.sent):
            for output in file.outputs:
                if not output.finished():
                    output.finish(self._sound(file).channels, self._sound(file).damage)

    def _sound(self, file: _AudioFile) -> Soundtrack:
        if not file.sound:
            file.sound = inspect(file.path, self.track or 1)
            if file.sound.tracks > 1 and not self.track:
                file.left_out.append(
                    f"it has {file.sound.tracks} audio tracks. Only the first is heard, unless one is chosen (--track)"
                )
        return file.sound

    def _claim(self, file: _AudioFile) -> None:
        path = file.path
        file.provenance = Provenance.from_path(path)._replace(is_detected=file.language is None)
        # Many file systems ignore case.
        if earlier := self.claimed.get(place := file.out / path.stem.casefold()):
            if earlier.provenance and earlier.provenance.audio != file.provenance.audio:
                raise ConflictError(
                    f"{path}: has the same name as {earlier.path}, and the name is the recording's id. Rename one"
                )
            file.twin = earlier
        else:
            check_name_is_free(path, file.provenance, file.out, [recognizer.name for recognizer in self.fingerprints])
            self.claimed[place] = file

    def _outputs(self, file: _AudioFile) -> dict[Recognizer, TranscriptFile]:
        assert file.provenance
        own = file.provenance._replace(paths=self.paths, track=self.track or 1, language=file.language or "")
        return {
            recognizer: TranscriptFile(file.out, file.path.stem, recognizer, own._replace(model=fingerprint))
            for recognizer, fingerprint in self.fingerprints.items()
        }

    def _unfinished(self, file: _AudioFile) -> list[TranscriptFile]:
        """Give the file the outputs of those that know its language, and return those that are still to be written."""
        language, outputs = file.language or OTHER_LANGUAGE, self._outputs(file)
        unfit = [recognizer for recognizer in outputs if not recognizer.knows(language)]
        if not language:
            raise InputError(
                f"{file.path}: this does not sound like English speech. "
                "For other languages use `whisper`, and if it is English, say so (--language en)"
            )
        names, spoken = (
            ", ".join(it.name for it in unfit),
            LANGUAGES[language].names[0] if language in LANGUAGES else language,
        )
        if len(unfit) == len(outputs):
            raise InputError(f"{file.path}: it is in {spoken}, which is not a language of {names}. Use `whisper`")
        if unfit:
            file.left_out.append(f"it is in {spoken}, so {names} is left out")
        for recognizer in unfit:
            outputs.pop(recognizer).path.unlink(missing_ok=True)  # an earlier run took it for another language
        file.outputs = list(outputs.values())
        return [output for output in file.outputs if not output.finished()]
