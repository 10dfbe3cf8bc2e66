"""Users' own OOV-region classifiers, kept so that a recording can be built again as it was."""

from saidwhen.app.store.plain import AnyConnection, Row, all_rows, insert, select
from saidwhen.indexer.oov import Classifier


def keep(connection: AnyConnection, classifier: Classifier) -> None:
    if not all_rows(connection, "SELECT 1 FROM models WHERE digest = :digest", digest=classifier.digest):
        load(connection, {"digest": classifier.digest, "classifier": classifier.to_json()})


def find(connection: AnyConnection, digest: str | None) -> Classifier | None:
    """None if it is not there or can't be read: the shipped classifier then takes over."""
    try:
        return Classifier.from_json(select(connection, "models", digest=digest)[0]["classifier"]) if digest else None
    except (LookupError, TypeError, ValueError):
        return None


def dump(connection: AnyConnection) -> list[Row]:
    return select(connection, "models")


def load(connection: AnyConnection, row: Row) -> None:
    insert(connection, "models", [row], key="digest")
