"""Loading and compiling at start-up what the first requests would otherwise wait for."""

import logging
import time
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from app.archive import Archive
from app.demo_sample import NAME, SAMPLE
from app.indexing.requests import Choices, index_uploads
from app.indexing.uploads import Upload
from app.searching import Page, Searcher
from app.store.database import Database
from app.store.shelf import Shelf
from indexer.errors import InputError, StorageError
from search.options import Ranking, SearchOptions

log = logging.getLogger(__name__)


def warm_up(archive: Archive) -> None:
    """Index and search the demo's sample in a temporary database, then open the archive's blocks and languages."""
    log.info("Warming up.")
    began = time.monotonic()
    try:
        with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            _rehearse(archive, Path(folder))
        with suppress(InputError):  # a language may be unable to say it, and is loaded all the same
            archive.searcher().pronounce(NAME)
    except (OSError, StorageError) as error:
        log.warning("The warm-up failed, so the first requests will be slow: %s", error)
    else:
        log.info("Warm after %.1f s.", time.monotonic() - began)


def _rehearse(archive: Archive, folder: Path) -> None:
    uploads = [Upload(path.parent.name, path.name, path.read_bytes()) for path in SAMPLE.glob("*/bulletin.*")]
    with closing(Database(str(folder / "sample.db"), create=True, data=folder)) as database:
        archive.background.run(index_uploads, database, uploads, Choices(recording="sample"), archive.settings.model)
        searcher = Searcher.open(database, Shelf(database), model=archive.settings.model)
        for ranking in Ranking:
            searcher.search(searcher.pronounce(NAME), SearchOptions(ranking, True), Page())
