"""A service's Archive, and the threads that warm it up, tidy its files, transcribe audio and serve the watchlists."""

import logging
import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from operator import call
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event, Thread
from typing import Self

from saidwhen.app.archive.archive import Archive
from saidwhen.app.archive.audio.queue import AudioQueue
from saidwhen.app.demo_sample import NAME, SAMPLE
from saidwhen.app.jobs.executor import Executor
from saidwhen.app.server.logs import configure_logs
from saidwhen.app.server.webhook import Webhook
from saidwhen.app.settings import Settings
from saidwhen.indexer.errors import InputError, StorageError
from saidwhen.indexer.model.transcript import Token, Transcript
from saidwhen.indexer.recognizers.registry import RecognizerChoices
from saidwhen.search.options import Ranking

log = logging.getLogger(__name__)

# How soon the files follow a change that another process made.
TIDY_SECONDS = 60
# And how soon the watchlists do, and the webhook.
WATCH_SECONDS = 2.0
# Against a busy process a worker gets a quarter of a core. Much lower, and steady searching would starve it.
NICENESS = 5
# Audio takes minutes anyway, and gives way to those workers too.
AUDIO_NICENESS = 15
# The longest that the service is not healthy for want of its cluster. It can search without.
SHARING_SECONDS = 120


class Upkeep:
    def __init__(self, settings: Settings, warm: bool) -> None:
        self._settings, self.is_warming = settings, warm
        self._untidy, self._unwatched, self._unsent, self._is_stopping = Event(), Event(), Event(), False
        self._unshared = Event()
        self._watched_generation: int | None = None
        # In this process, indexing would hold the GIL against the searches.
        executor = Executor(settings.index_workers, settings.ray, background=partial(_start_worker, settings))
        self.archive = Archive(**settings.for_archive, executor=executor, create=True, after_indexing=self._wake)
        self.queue = AudioQueue(self.archive, self.new_listener)
        self._threads = [Thread(target=self._run, name="upkeep"), Thread(target=self.queue.work, name="audio")]
        self._repeat("watchlists", self._catch_up, self._unwatched, "The watchlists were not searched")
        if executor.shares:
            self._repeat("blocks", self._share, self._unshared, "The cluster was not sent the latest blocks")
        if settings.webhook:  # apart, so that a slow receiver holds up nothing else
            send = partial(Webhook(*settings.webhook).send_next, self.archive.watchlists.outbox)
            self._repeat("webhook", send, self._unsent, "The webhook's hits were not sent")

    def __enter__(self) -> Self:
        if shares := self.archive.executor.shares:
            shares.start(partial(_rehearse, None, call) if self.is_warming else None)
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._is_stopping = True
        self._wake()
        self._unsent.set()
        for job in self.archive.jobs.running("search"):
            job.cancel()
        self.queue.close()
        self.archive.executor.close()
        for thread in self._threads:
            thread.join()  # Python can't safely exit while a thread compiles
        self.archive.close()

    def new_listener(self) -> Executor:
        """Audio has workers of its own, so that no write waits behind it, and their models go when they do."""
        settings = self._settings
        most = RecognizerChoices(settings.recognizers, device=settings.device).most_workers or settings.index_workers
        return Executor(min(settings.index_workers, most), background=partial(_start_worker, settings, AUDIO_NICENESS))

    def _wake(self) -> None:
        self._untidy.set()
        self._unwatched.set()
        self._unshared.set()

    def _repeat(self, name: str, step: Callable[[], bool], asked: Event, failure: str) -> None:
        """Add a thread that takes a step when it is asked, every few seconds, and at once after one that gave True."""

        def run() -> None:
            has_more = has_failed = False
            while not (self._is_stopping or self.archive.database.read_only):
                asked.wait(0 if has_more else TIDY_SECONDS if has_failed else WATCH_SECONDS)
                asked.clear()
                has_more = has_failed = False
                try:
                    has_more = not self._is_stopping and step()
                except Exception as error:  # if the thread ended, hits would go unreported with no sign of it
                    has_failed = True
                    self._warn(failure, error)

        self._threads.append(Thread(target=run, name=name))

    def _share(self) -> bool:
        """The cluster follows the snapshots, so it need not wait for a search to learn of a write."""
        self.archive.snapshots.current()
        return False

    def _catch_up(self) -> bool:
        if self.is_warming or (current := self.archive.database.generation()) == self._watched_generation:
            return False
        if self.archive.has_watchlists():
            self.archive.watchlists.catch_up()
            self._unsent.set()
        self._watched_generation = current
        return False

    def _run(self) -> None:
        try:
            if self.is_warming:
                self._warm_up()
        except (InputError, StorageError, OSError) as error:
            self._warn("The warm-up failed, so the first requests will be slow", error)
        finally:
            self.is_warming = False
        tidied = None
        while not self.archive.database.read_only:
            was_asked = self._untidy.wait(TIDY_SECONDS)
            self._untidy.clear()
            if self._is_stopping:
                return
            try:
                if (current := self.archive.database.generation()) != tidied:
                    is_clean = self.archive.tidy()
                    self.archive.snapshots.current()  # lets go of the files that were removed
                    # A search that began before a delete may still save a block, so a quiet pass has the last word.
                    tidied = current if is_clean and not was_asked else None
            except (InputError, StorageError, OSError) as error:
                self._warn("The archive's files were not tidied", error)

    def _warm_up(self) -> None:
        """Rehearse, open the archive's blocks and languages, and wait for a cluster's workers to get their shares."""
        log.info("Warming up.")
        began = time.monotonic()
        _rehearse(self._settings.model, self.archive.executor.run_here)
        with suppress(InputError):  # a language may be unable to say it, and is loaded all the same
            self.archive.pronounce(NAME)
        if (shares := self.archive.executor.shares) and not shares.settle(SHARING_SECONDS):
            log.warning("The cluster does not hold all the blocks yet. The rest are searched here until it does.")
        log.info("Warm after %.1f s.", time.monotonic() - began)

    def _warn(self, what: str, error: Exception) -> None:
        if not self._is_stopping:
            log.warning("%s: %s", what, error)


def _rehearse(model: Path | None, run: Callable[..., object]) -> None:
    """Index and search the demo's sample in a temporary database."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        run(_index_sample, sample := Path(folder, "sample.db"), model)
        with Archive(sample, Executor(), model=model) as rehearsal:
            for ranking in Ranking:
                list(rehearsal.search(NAME, ranking=ranking, all=True).iter_json())
            list(rehearsal.search("roads NEAR (spring OR coun*)", timeline=True).iter_json())


def _index_sample(db: Path, model: Path | None) -> None:
    with Archive(db, Executor(), create=True, model=model) as archive:
        archive.index(SAMPLE)
        spelled = Token(NAME, 0.0, 1.0, posteriors=" ".join(NAME.lower()))
        archive.index(Transcript((spelled,), "ctc"), recording="spelled")


def _start_worker(settings: Settings, niceness: int = NICENESS) -> None:
    if sys.platform != "win32":
        os.nice(niceness)
    configure_logs(settings)
