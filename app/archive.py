"""What a running service holds on to."""

import logging
import threading

from app.searching import Searcher
from app.settings import Settings
from app.store.database import Database
from app.store.merging import tidy
from app.store.shelf import Shelf
from indexer.errors import StorageError

log = logging.getLogger(__name__)


class Archive:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.database = Database(settings.db, create=True)
        self._shelf = Shelf(self.database)
        self._untidy = threading.Event()
        self._closed = False
        threading.Thread(target=self._keep_tidy, name="tidy", daemon=True).start()

    def searcher(self, recording: str | None = None) -> Searcher:
        return Searcher.open(self.database, self._shelf, recording)

    def tidy_soon(self) -> None:
        self._untidy.set()

    def close(self) -> None:
        self._closed = True
        self._untidy.set()
        self.database.close()

    def _keep_tidy(self) -> None:
        while self._untidy.wait() and not self._closed:
            self._untidy.clear()
            try:
                tidy(self.database)
            except StorageError as error:
                log.warning("Blocks were not merged: %s", error)
