"""A service's audio, waiting to be transcribed. It is all in files, so that it outlasts the process that took it."""

import logging
import os
import re
import shutil
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING

from filelock import BaseFileLock, FileLock, Timeout
from pydantic import BaseModel, ValidationError

from saidwhen.app.archive.audio.indexing import STORING
from saidwhen.app.archive.audio.sources import AudioSource
from saidwhen.app.archive.choices import AudioChoices, IndexChoices
from saidwhen.app.archive.media import ABANDONED_SECONDS
from saidwhen.app.archive.preparing import check_name
from saidwhen.app.jobs.executor import Executor
from saidwhen.app.jobs.tracking import ENDED_JOBS_KEPT, CancelledError, Job, JobState
from saidwhen.app.store.home import make_private
from saidwhen.indexer.errors import ConflictError, InputError, StorageError, TooLargeError
from saidwhen.indexer.files.writing import written_whole

if TYPE_CHECKING:
    from saidwhen.app.archive.archive import Archive

log = logging.getLogger(__name__)

MOST_WAITING = 1000
# A job that so often stops a process, or fails for want of memory or disk, and gets no further, is given up.
MOST_TRIES = 5
POLL_SECONDS = 5
# In a job's folder. The last holds all that is removed when the job ends.
RECORD, CANCELLED, WORK = "job.json", "cancelled", "work"
AUDIO = "audio"


class _Record(BaseModel):
    job: Job
    file: str
    """The name that it came with."""
    has_transcript: bool
    choices: IndexChoices
    audio: AudioChoices
    tries: int = 0


class AudioQueue:
    """Any of a service's processes may add, show and cancel jobs. One at a time works them off."""

    def __init__(self, archive: "Archive", new_executor: Callable[[], Executor]) -> None:
        self._archive, self._new_executor = archive, new_executor
        # Another database that is put in this one's place has another identity.
        self._folder = archive.database.home.folder("queue") / archive.database.identity()
        self._woken, self._is_closed = Event(), False
        self._executor: Executor | None = None
        self._running: Job | None = None

    def __iter__(self) -> Iterator[Job]:
        """Oldest first."""
        return (record.job for id in self._ids(RECORD) if (record := self._read(id)))

    def add(
        self, chunks: Iterable[bytes], file: str, choices: IndexChoices, audio: AudioChoices, has_transcript: bool
    ) -> Job:
        """`choices` name the recording. The audio is whole and on disk before the job is known."""
        check_name("recording id", recording := choices.recording or "")
        audio.check_installed()
        if self._archive.database.read_only:
            raise StorageError(f"{self._archive.database.name}: it is read-only, so it can only be searched.")
        if len(self._ids(WORK)) >= MOST_WAITING:
            raise TooLargeError(f"The limit of {MOST_WAITING:,} audio files are waiting. Try again later.")
        job = Job(f"{time.time_ns():016x}", "transcribe", recording, JobState.WAITING)
        path = make_private(self._folder / job.id / WORK) / AUDIO
        try:
            with written_whole(path) as target:
                target.writelines(chunks)
            if not path.stat().st_size:
                raise InputError(f"{file} is empty.")
            self._write(_Record(job=job, file=file, has_transcript=has_transcript, choices=choices, audio=audio))
        except BaseException:
            shutil.rmtree(self._folder / job.id, ignore_errors=True)
            raise
        self._woken.set()
        return job

    def find(self, id: str) -> Job | None:
        record = self._read(id) if re.fullmatch("[0-9a-f]{16}", id) else None
        return record.job if record else None

    def cancel(self, id: str) -> None:
        with self._deciding(id):
            if not (job := self.find(id)) or job.has_ended:
                raise ConflictError(f"The job {id} has ended.")
            if job.step == STORING:
                raise ConflictError(f"The job {id} is being stored, and can no longer be cancelled.")
            (self._folder / id / CANCELLED).touch()
        if (running := self._running) and running.id == id:
            running.cancel()
        shutil.rmtree(self._folder / id / WORK, ignore_errors=True)

    def work(self) -> None:
        """Until it is closed."""
        while not self._is_closed:
            self._woken.clear()
            try:
                if self._ids(WORK):
                    with FileLock(self._folder / "lock", timeout=0, mode=0o600):
                        self._work_off()
            except Timeout:
                pass
            except (StorageError, OSError) as error:
                if not self._is_closed:
                    log.warning("Audio waits to be transcribed: %s", error)
            self._woken.wait(POLL_SECONDS)

    def close(self) -> None:
        """A job under way goes on from its last passage at the next start."""
        self._is_closed = True
        self._woken.set()
        if executor := self._executor:
            executor.close()

    def _work_off(self) -> None:
        """The workers end with the last job, and the models' memory is free again."""
        try:
            for id in self._ids(WORK):
                record = self._read(id)
                if record and not record.job.has_ended and not self._is_closed:
                    self._archive.database.generation()  # an outage uses up no tries
                    self._run(record)
                elif record.job.has_ended if record else int(id, 16) / 1e9 < time.time() - ABANDONED_SECONDS:
                    shutil.rmtree(self._folder / id / (WORK if record else ""), ignore_errors=True)
        finally:
            self._close_executor()
        for id in sorted(set(self._ids(RECORD)) - set(self._ids(WORK)))[:-ENDED_JOBS_KEPT]:
            shutil.rmtree(self._folder / id, ignore_errors=True)

    def _run(self, record: _Record) -> None:
        job, work, furthest = record.job, self._folder / record.job.id / WORK, record.job.done

        def on_change() -> None:
            if self._is_closed:
                raise StorageError("saidwhen is shutting down.")
            with self._deciding(job.id):
                if (work.parent / CANCELLED).exists():
                    job.cancel()
                    job.check()
                job.step = STORING * (job.step == STORING)  # the other steps name the file as it lies here
                record.tries = 0 if job.done > furthest else record.tries
                self._write(record)

        job.state, job.step, job.on_change, self._running = JobState.RUNNING, "", on_change, job
        record.tries += 1
        try:
            on_change()
            self._index(record, work)
            job.state = JobState.FAILED if job.error else JobState.DONE
        except Exception as error:
            self._close_executor()
            is_cancelled = isinstance(error, CancelledError) or (work.parent / CANCELLED).exists()
            if isinstance(error, StorageError) and not is_cancelled and (self._is_closed or record.tries < MOST_TRIES):
                job.state, job.step, record.tries = JobState.WAITING, "", record.tries - self._is_closed
                self._write(record)
                raise
            if not (is_cancelled or isinstance(error, InputError | StorageError)):
                log.exception("The job %s failed.", job.id)
            job.end_with(CancelledError(f"The job {job.id} was cancelled.") if is_cancelled else error)
        finally:
            self._running = None
        job.step, job.error = (
            "",
            job.error and job.error.replace(os.fspath(work / AUDIO), record.file).replace(f"{work}{os.sep}", ""),
        )
        self._write(record)
        shutil.rmtree(work, ignore_errors=True)

    def _index(self, record: _Record, work: Path) -> None:
        job = record.job
        if record.tries > MOST_TRIES:
            raise InputError(f"{record.file}: the service stopped each time that it was transcribed.")
        self._executor = self._executor or self._new_executor()
        source = AudioSource(work / AUDIO, job.name, record.has_transcript)
        reports = self._archive.index_audio([source], record.choices, record.audio, self._executor, work, job)
        job.skipped, job.error = [], None
        for report in reports:
            job.skipped += [reason.replace(os.fspath(work / AUDIO), record.file) for _, reason in report.skipped]
            job.error = job.error or next(map(str, report.failures), None)

    def _deciding(self, id: str) -> BaseFileLock:
        """Held while it is settled whether a job is cancelled or stored."""
        return FileLock(self._folder / id / "lock", mode=0o600)

    def _close_executor(self) -> None:
        if executor := self._executor:
            with closing(executor):
                self._executor = None

    def _ids(self, holding: str) -> list[str]:
        return sorted(path.parent.name for path in self._folder.glob(f"*/{holding}"))

    def _read(self, id: str) -> _Record | None:
        with suppress(OSError, ValidationError, InputError):
            record = _Record.model_validate_json((self._folder / id / RECORD).read_bytes())
            if not record.job.has_ended and (self._folder / id / CANCELLED).exists():
                record.job.end_with(CancelledError(f"The job {id} was cancelled."))
            return record
        return None

    def _write(self, record: _Record) -> None:
        with written_whole(self._folder / record.job.id / RECORD) as file:
            file.write(record.model_dump_json().encode())
