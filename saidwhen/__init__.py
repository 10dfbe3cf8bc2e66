"""Find where a word or phrase was spoken, even when every transcript misspells it.

    with saidwhen.open("calls.db", create=True) as archive:
        archive.index("calls/whisper", "calls/aws")
        hits = archive.search("Tuktoyaktuk").hits

Each name is imported when it is first used, so that the command line, which lies inside this package, starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from saidwhen.app.archive.archive import Archive, open
    from saidwhen.app.archive.recordings import Recording
    from saidwhen.app.archive.report import IncompleteError, IndexReport
    from saidwhen.app.jobs.tracking import Job
    from saidwhen.indexer.errors import ConflictError, InputError, NotFoundError, StorageError
    from saidwhen.indexer.files.finding import File
    from saidwhen.indexer.model.transcript import Kind, Token, Transcript
    from saidwhen.search.results import Count, Hit, Result

_HOMES = {
    "app.archive.archive": ("Archive", "open"),
    "app.archive.recordings": ("Recording",),
    "app.archive.report": ("IncompleteError", "IndexReport"),
    "app.jobs.tracking": ("Job",),
    "indexer.errors": ("ConflictError", "InputError", "NotFoundError", "StorageError"),
    "indexer.files.finding": ("File",),
    "indexer.model.transcript": ("Kind", "Token", "Transcript"),
    "search.results": ("Count", "Hit", "Result"),
}

__all__ = [
    "Archive",
    "ConflictError",
    "Count",
    "File",
    "Hit",
    "IncompleteError",
    "IndexReport",
    "InputError",
    "Job",
    "Kind",
    "NotFoundError",
    "Recording",
    "Result",
    "StorageError",
    "Token",
    "Transcript",
    "open",
]


def __dir__() -> list[str]:
    return __all__


if not TYPE_CHECKING:  # or a misspelt name would pass a type check

    def __getattr__(name: str) -> object:
        for module, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"saidwhen.{module}"), name)
        raise AttributeError(f"module 'saidwhen' has no attribute {name!r}")
