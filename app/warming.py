"""Loading and compiling at start-up what the first requests would otherwise wait for."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event, Thread

from saidwhen.app.archive import Archive
from saidwhen.app.demo_sample import NAME, SAMPLE
from saidwhen.app.indexing.requests import Choices, index_uploads
from saidwhen.app.searching import Page, Searcher
from saidwhen.app.store.database import Database
from saidwhen.app.store.shelf import Shelf
from saidwhen.indexer.errors import InputError, StorageError
from saidwhen.indexer.files.finding import File
from saidwhen.search.options import Ranking, SearchOptions

log = logging.getLogger(__name__)


@contextmanager
def warming_up(archive: Archive) -> Iterator[Callable[[], bool]]:
    """Warm up beside the requests. Gives a function that tells whether that is still going on."""
    is_stopping = Event()
    thread = Thread(target=_warm_up, args=(archive, is_stopping), name="warm-up")
    thread.start()
    try:
        yield thread.is_alive
    finally:
        is_stopping.set()
        archive.background.close()
        thread.join()  # Python can't safely exit while a thread compiles


def _warm_up(archive: Archive, is_stopping: Event) -> None:
    """Index and search the demo's sample in a temporary database, then open the archive's blocks and languages."""
    log.info("Warming up.")
    began = time.monotonic()
    try:
        with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            _rehearse(archive, Path(folder))
        with suppress(InputError):  # a language may be unable to say it, and is loaded all the same
            archive.searcher().pronounce(NAME)
    except (OSError, StorageError) as error:
        if not is_stopping.is_set():
            log.warning("The warm-up failed, so the first requests will be slow: %s", error)
    else:
        log.info("Warm after %.1f s.", time.monotonic() - began)


def _rehearse(archive: Archive, folder: Path) -> None:
    uploads = [File(path.name, path.read_bytes(), path.parent.name) for path in SAMPLE.glob("*/bulletin.*")]
    with closing(Database(str(folder / "sample.db"), create=True, data=folder)) as database:
        archive.background.run(index_uploads, database, uploads, Choices(recording="sample"), archive.settings.model)
        searcher = Searcher.open(database, Shelf(database), model=archive.settings.model)
        for ranking in Ranking:
            searcher.search(searcher.pronounce(NAME), SearchOptions(ranking, True), Page())
