"""Low-priority processes for the service's heavy work, which would otherwise hold the GIL against its searches."""

import multiprocessing
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import closing, suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path
from queue import LifoQueue
from typing import Any, Concatenate, ParamSpec, TypeVar

from saidwhen.app.settings import Settings
from saidwhen.app.store.database import Database
from saidwhen.indexer.errors import StorageError
from saidwhen.indexer.parallel import end_with_parent

# Against a busy process it gets a quarter of a core. Much lower, and steady searching would starve it.
NICENESS = 5

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class Background:
    """Each worker starts when it is first needed, and again after it dies. With none, jobs run in their caller."""

    def __init__(self, settings: Settings) -> None:
        self._workers = [_Worker(settings) for _ in range(settings.index_workers)]
        self._idle: LifoQueue[_Worker] = LifoQueue()
        for worker in self._workers:
            self._idle.put(worker)

    def run(
        self,
        job: Callable[Concatenate[Database, Arguments], Result],
        database: Database,
        /,
        *arguments: Arguments.args,
        **options: Arguments.kwargs,
    ) -> Result:
        """Wait for a free worker, and then for the job's result or error."""
        if not self._workers:
            return job(database, *arguments, **options)
        worker = self._idle.get()
        try:
            outcome = worker.run((job, database.location, database.data, arguments, options))
        finally:
            self._idle.put(worker)
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def close(self) -> None:
        """A job that is cut short stores nothing, as after a crash."""
        for worker in self._workers:
            worker.close()


class _Worker:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._process: BaseProcess | None = None
        self._pipe: Connection
        self._lock = threading.Lock()
        self._closed = False

    def run(self, order: tuple[Any, ...]) -> Any:
        with self._lock:
            if self._closed:
                raise StorageError("The service is shutting down.")
            if self._process is None or not self._process.is_alive():
                self._start()
        try:
            self._pipe.send(order)
            return self._pipe.recv()
        except (EOFError, OSError) as error:
            self._stop()
            raise StorageError(
                "The process that did this work was ended, perhaps for lack of memory. Nothing is half stored. "
                "Try again."
            ) from error

    def close(self) -> None:
        self._closed = True
        self._stop()

    def _start(self) -> None:
        # A fork would copy locks that other threads hold.
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        with theirs:
            process = context.Process(target=_work, args=(theirs, self._settings), daemon=True)
            process.start()
        self._process = process

    def _stop(self) -> None:
        with self._lock:
            if self._process:
                self._process.kill()
                self._process.join()


def _work(pipe: Connection, settings: Settings) -> None:
    from saidwhen.app.monitoring.logs import configure_logs

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C lets the service finish its requests first
    if sys.platform != "win32":
        os.nice(NICENESS)
    end_with_parent()
    configure_logs(settings)
    with suppress(EOFError, ConnectionError):
        while True:
            pipe.send(_outcome(*pipe.recv()))


def _outcome(job: Callable[..., object], location: str, data: Path | None, arguments: Any, options: Any) -> object:
    try:
        with closing(Database(location, data=data)) as database:
            return job(database, *arguments, **options)
    except Exception as error:
        error.add_note(f"In the worker: {traceback.format_exc()}")
        return error
