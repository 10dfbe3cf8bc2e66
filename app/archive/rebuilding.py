"""Building again the networks that another version of saidwhen built."""

import logging
import operator
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress

from sqlalchemy import Connection

from saidwhen.app.archive.report import IndexReport
from saidwhen.app.store import recordings
from saidwhen.app.store.database import Database
from saidwhen.indexer.build import builder_version, is_outdated
from saidwhen.indexer.errors import MissingExtraError, StorageError

log = logging.getLogger(__name__)


def rebuild_outdated(database: Database, rebuild: Callable[[Sequence[str]], Iterable[IndexReport]]) -> None:
    """One that fails keeps its networks, and is tried again only by a version other than this."""
    with database.read() as connection:
        if not (outdated := _outdated(connection)):
            return
    try:
        for failure in (failure for report in rebuild(list(outdated)) for failure in report.failures):
            log.warning("A recording is searched as another version built it. %s", failure)
        with database.write() as connection:
            for id, failed in _outdated(connection).items():
                recordings.set_builder(connection, id, failed)
    except StorageError as error:
        log.warning("Some recordings are searched as another version built them. %s", error)


def _outdated(connection: Connection) -> dict[str, str]:
    """The recordings that another version built, each with the builder to record if this one can't build it."""
    outdated: dict[str, str] = {}
    for language, builder in recordings.builders(connection):
        with suppress(MissingExtraError):
            if builder != (failed := f"not {builder_version(language)}") and is_outdated(builder, language):
                its = [("language", operator.eq, language), ("builder", operator.eq, builder)]
                outdated |= dict.fromkeys(recordings.ids(connection, its), failed)
    return outdated
