"""An archive as one file, and back. It holds what users gave, from which the networks and blocks are built again."""

from app.backup.exporting import export
from app.backup.importing import restore
from app.backup.reading import Backup

__all__ = ["Backup", "export", "restore"]
