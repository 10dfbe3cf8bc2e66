"""Run recognizers over audio files, on all cores, going on from where an earlier run stopped."""

import multiprocessing
import signal
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from saidwhen.indexer.errors import ConflictError, InputError, MissingExtraError
from saidwhen.indexer.model.transcript import Seconds, Token
from saidwhen.indexer.parallel import cores, end_with_parent
from saidwhen.indexer.recognizers.base import Recognizer
from saidwhen.indexer.recognizers.media import Media, inspect
from saidwhen.indexer.recognizers.outputs import UNFINISHED, Output, Source, check_name_is_free
from saidwhen.indexer.recognizers.passages import Passage

TASKS_PER_WORKER = 3


class Progress(NamedTuple):
    file: Path
    files_done: int
    seconds_done: Seconds
    seconds: Seconds
    """Of this file, over all the channels that are decoded."""


@dataclass
class _Recording:
    number: int
    media: Media
    outputs: list[Output]
    seconds_done: Seconds = 0.0


class _Task(NamedTuple):
    recording: _Recording
    channel: int
    passage: Passage
    outputs: list[Output]
    heard: Future[list[list[list[Token]]]] | None


def transcribe(
    audio: Sequence[Path],
    out: Path,
    recognizers: Sequence[Recognizer],
    *,
    paths: int = 1,
    workers: int | None = None,
    executor: Executor | None = None,
    on_progress: Callable[[Progress], None] = lambda progress: None,
) -> list[str]:
    """Write `out/RECOGNIZER/STEM.json` for each file, and give a message for each that failed.

    `workers` is how many passages are decoded at once: by default, one a core. An `executor` is given tasks that
    carry their own samples, so its workers need no access to the audio.
    """
    run = _Run(out, {recognizer: recognizer.fingerprint() for recognizer in recognizers}, paths, on_progress)
    workers = workers or cores()
    try:
        with ExitStack() as stack:
            out.mkdir(parents=True, exist_ok=True)
            stack.enter_context(FileLock(out / ".lock", timeout=0))
            if executor is None:
                executor = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start_worker)
                stack.callback(executor.shutdown, cancel_futures=True)
            run.decode(audio, executor, workers * TASKS_PER_WORKER)
            with suppress(OSError):
                (out / UNFINISHED).rmdir()
    except Timeout:
        raise ConflictError(f"{out}: another transcription is writing to this folder") from None
    except BrokenExecutor:
        raise InputError(
            "A decoding process was ended, perhaps for lack of memory. Run again to go on, with fewer --workers"
        ) from None
    except OSError as error:
        raise InputError(f"{error.filename or out}: can't be written: {error.strerror}") from None
    return run.failures


def recognize(passage: Passage, recognizers: Sequence[Recognizer], paths: int) -> list[list[list[Token]]]:
    """The task that a worker runs."""
    return [recognizer.recognize(passage, paths) for recognizer in recognizers]


@dataclass
class _Run:
    out: Path
    fingerprints: dict[Recognizer, str]
    paths: int
    on_progress: Callable[[Progress], None]
    failures: list[str] = field(default_factory=list)
    claimed: dict[str, tuple[Path, Source]] = field(default_factory=dict)

    def decode(self, audio: Sequence[Path], executor: Executor, window: int) -> None:
        """The next file's passages start while the last of this file's are decoded, so no core waits."""
        waiting: deque[_Task | _Recording] = deque()
        for item in self._submit(audio, executor):
            waiting.append(item)
            if len(waiting) > window:
                self._collect(waiting.popleft())
        while waiting:
            self._collect(waiting.popleft())

    def _submit(self, audio: Sequence[Path], executor: Executor) -> Iterator[_Task | _Recording]:
        """Each recording's tasks, and then the recording, to say that they are all there."""
        for number, path in enumerate(audio):
            try:
                if not (outputs := self._unfinished_outputs(path)):
                    continue
                recording = _Recording(number, inspect(path), outputs)
                for channel, passage in recording.media.passages():
                    missing = [output for output in outputs if not output.has(channel, passage.first_frame)]
                    recognizers = [output.recognizer for output in missing]
                    heard = executor.submit(recognize, passage, recognizers, self.paths) if missing else None
                    yield _Task(recording, channel, passage, missing, heard)
                yield recording
            except MissingExtraError:
                raise
            except InputError as error:
                self.failures.append(str(error))

    def _unfinished_outputs(self, path: Path) -> list[Output]:
        if path.name != path.name.encode(errors="replace").decode():
            raise InputError(f"{path}: the name is not UTF-8, so it can't be a recording's id. Rename the file")
        try:
            if path.exists() and not path.is_file():
                raise InputError(f"{path}: not an ordinary file")
            source = Source.from_path(path)
        except OSError as error:
            raise InputError(f"{path}: can't be read: {error.strerror}") from None
        # Many file systems ignore case.
        if earlier := self.claimed.get(path.stem.casefold()):
            if earlier[1].audio == source.audio:
                return []
            raise ConflictError(
                f"{path}: has the same name as {earlier[0]}, and the name is the recording's id. Rename one"
            )
        check_name_is_free(path, source, self.out, path.stem, [recognizer.name for recognizer in self.fingerprints])
        self.claimed[path.stem.casefold()] = path, source
        outputs = [
            Output(self.out, path.stem, recognizer, source._replace(model=fingerprint, paths=self.paths))
            for recognizer, fingerprint in self.fingerprints.items()
        ]
        return [output for output in outputs if not output.is_finished()]

    def _collect(self, item: _Task | _Recording) -> None:
        if isinstance(item, _Recording):
            self._finish(item)
            return
        recording, media = item.recording, item.recording.media
        for output, paths in zip(item.outputs, item.heard.result() if item.heard else [], strict=True):
            output.add(item.channel, item.passage.first_frame, paths)
        recording.seconds_done += item.passage.seconds
        seconds = media.seconds * len(media.channels)
        self.on_progress(Progress(media.path, recording.number, recording.seconds_done, seconds))

    def _finish(self, recording: _Recording) -> None:
        media = recording.media
        deaf = [output.recognizer.name for output in recording.outputs if not output.finish(media.channels)]
        if len(deaf) == len(self.fingerprints):
            self.failures.append(f"{media.path}: no speech was heard")
        elif media.damage:
            self.failures.append(media.damage)


def _start_worker() -> None:
    from threadpoolctl import threadpool_limits

    threadpool_limits(1)
    end_with_parent()
    # Ctrl-C reaches the whole process group, and only the parent should report it.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
