"""Which version of the indexer built each recording's networks."""

from contextlib import suppress

from saidwhen.app.store.plain import AnyConnection, all_rows, update
from saidwhen.indexer.build import builder_version, is_outdated
from saidwhen.indexer.errors import MissingExtraError


def outdated(connection: AnyConnection) -> dict[str, str]:
    """The recordings that another version built, each with the builder to record if this one can't build it."""
    found: dict[str, str] = {}
    its = "SELECT id FROM recordings WHERE language = :language AND builder = :builder ORDER BY recordings.key"
    for language, builder in all_rows(connection, "SELECT DISTINCT language, builder FROM recordings"):
        with suppress(MissingExtraError):
            if builder != (failed := f"not {builder_version(language)}") and is_outdated(builder, language):
                found |= {id: failed for (id,) in all_rows(connection, its, language=language, builder=builder)}
    return found


def set_builder(connection: AnyConnection, recording: str, builder: str) -> None:
    update(connection, "recordings", {"builder": builder}, id=recording)
