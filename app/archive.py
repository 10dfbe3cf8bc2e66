"""What a running service holds on to."""

import logging
import threading

from saidwhen.app import deleting
from saidwhen.app.background import Background
from saidwhen.app.searching import Searcher
from saidwhen.app.settings import Settings
from saidwhen.app.store.database import Database, generation
from saidwhen.app.store.shelf import Shelf
from saidwhen.indexer.errors import InputError, StorageError

log = logging.getLogger(__name__)

# How soon the files follow a change that another process made.
TIDY_SECONDS = 60


class Archive:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.database = Database(settings.db, create=True, data=settings.data)
        self.shelf = Shelf(self.database)
        self.background = Background(settings)
        self._untidy = threading.Event()
        self._closed = False
        self._tidier = threading.Thread(target=self._keep_tidy, name="tidy", daemon=True)
        self._tidier.start()

    def searcher(self, recording: str | None = None, topic: str | None = None) -> Searcher:
        return Searcher.open(self.database, self.shelf, recording, topic, self.settings.model)

    def delete(self, recording: str) -> None:
        self.background.run(deleting.delete, self.database, recording)
        self.tidy_soon()

    def tidy_soon(self) -> None:
        self._untidy.set()

    def close(self) -> None:
        self._closed = True
        self._untidy.set()
        self.background.close()
        self._tidier.join()
        self.database.finish()

    def _keep_tidy(self) -> None:
        tidied = None
        while not self.database.read_only:
            was_asked = self._untidy.wait(TIDY_SECONDS)
            self._untidy.clear()
            if self._closed:
                return
            try:
                with self.database.read() as connection:
                    current = generation(connection)
                if current != tidied:
                    is_clean = self.background.run(deleting.clean_up, self.database)
                    self.shelf.engine()  # lets go of the files that were removed
                    # A search that began before a delete may still save a block, so a quiet pass has the last word.
                    tidied = current if is_clean and not was_asked else None
            except (InputError, StorageError, OSError) as error:
                if not self._closed:
                    log.warning("The archive's files were not tidied: %s", error)
