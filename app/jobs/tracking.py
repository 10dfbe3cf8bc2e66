"""Jobs: long work that can be followed and cancelled. Each runs in the thread that began it."""

import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, InvalidStateError
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from enum import StrEnum
from operator import length_hint
from secrets import token_hex
from typing import Any, Literal, TypeVar

from saidwhen.indexer.errors import ConflictError, InputError, NotFoundError, StorageError, quoted

Item = TypeVar("Item")
JobKind = Literal[
    "index",
    "transcribe",
    "hear",
    "rebuild",
    "merge",
    "search",
    "attach",
    "train",
    "spot",
    "evaluate",
    "export",
    "import",
]
ENDED_JOBS_KEPT = 100


class JobState(StrEnum):
    WAITING = "waiting"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


class CancelledError(ConflictError):
    """Somebody cancelled the job."""


@dataclass
class Job:
    id: str
    kind: JobKind
    name: str
    """What it works on, such as a topic model."""
    state: JobState = JobState.RUNNING
    done: int = 0
    total: int = 0
    """0 until it is known."""
    step: str = ""
    error: str | None = None
    skipped: list[str] = field(default_factory=list)
    """What was left out of audio, and why."""

    def __post_init__(self) -> None:
        self.cancelled = Future[Any]()
        self.on_change: Callable[[], object] | None = None

    @property
    def has_ended(self) -> bool:
        return self.state not in (JobState.WAITING, JobState.RUNNING)

    def cancel(self) -> None:
        with suppress(InvalidStateError):
            self.cancelled.set_result(None)

    def end_with(self, error: BaseException) -> None:
        self.state = JobState.CANCELLED if isinstance(error, CancelledError | GeneratorExit) else JobState.FAILED
        self.error = str(error) if isinstance(error, InputError | StorageError) else type(error).__name__

    def report(self, done: int, total: int, step: str = "") -> None:
        """This is where a cancelled job stops."""
        self.check()
        self.done, self.total, self.step = done, total, step
        if self.on_change:
            self.on_change()

    def check(self) -> None:
        if self.cancelled.done():
            raise CancelledError(f"The job {self.id} was cancelled.")

    def tracked(self, items: Iterable[Item], total: int | None = None) -> Iterator[Item]:
        for done, item in enumerate(items):
            self.report(done, length_hint(items) if total is None else total)
            yield item


Watcher = Callable[[Job], AbstractContextManager[object]]
"""Is entered for as long as a job runs, and may set its `on_change`."""


class Jobs:
    """Those of this process that run, and the latest that ended."""

    def __init__(self, watcher: Watcher = nullcontext) -> None:
        self._watcher = watcher
        self._jobs: dict[str, Job] = {}
        self._lock = threading.RLock()

    def __iter__(self) -> Iterator[Job]:
        """Oldest first."""
        with self._lock:
            return iter(list(self._jobs.values()))

    def running(self, kind: JobKind) -> list[Job]:
        return [job for job in self if job.kind == kind and job.state is JobState.RUNNING]

    def get(self, id: str) -> Job:
        if not (job := self._jobs.get(id)):
            raise NotFoundError(f"There is no job {quoted(id)}.")
        return job

    def cancel(self, id: str) -> None:
        with self._lock:
            if (job := self.get(id)).has_ended:
                raise ConflictError(f"The job {id} has ended.")
            job.cancel()

    @contextmanager
    def run(self, kind: JobKind, name: str = "", most: int | None = None) -> Iterator[Job]:
        """With `most`, only so many of this kind may run at once, and only one for each name."""
        job = Job(token_hex(8), kind, name)
        with self._lock:
            names = [other.name for other in self.running(kind)]
            if most and (name in names or len(names) >= most):
                raise ConflictError(
                    f"A job to {kind} {', '.join(map(quoted, names))} is running. Try again when it ends."
                )
            for ended in [it for it in self if it.has_ended][:-ENDED_JOBS_KEPT]:
                del self._jobs[ended.id]
            self._jobs[job.id] = job
        try:
            with self._watcher(job):
                yield job
        except BaseException as error:
            job.end_with(error)
            raise
        job.state, job.done = JobState.DONE, job.total
