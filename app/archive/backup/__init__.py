"""An archive as one file, and back. It holds what users gave, from which the networks and blocks are built again."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from saidwhen.app.archive.backup.exporting import Exported, export
from saidwhen.app.archive.backup.format import BackupContents
from saidwhen.app.archive.backup.importing import restore
from saidwhen.app.archive.backup.reading import Backup
from saidwhen.app.archive.media import MediaLibrary
from saidwhen.app.jobs.tracking import Jobs
from saidwhen.app.store.database import Database


@dataclass(frozen=True)
class Backups:
    _database: Database
    _media: MediaLibrary
    _jobs: Jobs
    _after_indexing: Callable[[], object]

    def export(self, file: str | PathLike[str]) -> Exported:
        """The file appears whole or not at all. It takes the place of an earlier backup, and of nothing else."""
        with self._jobs.run("export") as job:
            return export(self._database, self._media, Path(file), job)

    def restore(self, file: str | PathLike[str]) -> BackupContents:
        """Fill an empty archive, all or nothing."""
        with closing(Backup(Path(file))) as backup, self._jobs.run("import") as job:
            restore(self._database, self._media, backup, job)
        self._after_indexing()
        return backup.contents
