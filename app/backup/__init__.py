"""An archive as one file, and back. It holds what users gave, from which the networks and blocks are built again."""

from saidwhen.app.backup.exporting import export
from saidwhen.app.backup.importing import restore
from saidwhen.app.backup.reading import Backup

__all__ = ["Backup", "export", "restore"]
