"""Users' own OOV-region classifiers, kept so that a recording can be built again as it was."""

from typing import Any

from sqlalchemy import Connection, delete, insert, select

from saidwhen.app.store.schema import classifiers
from saidwhen.indexer.oov import Classifier


def keep(connection: Connection, classifier: Classifier) -> None:
    if connection.scalar(select(classifiers.c.digest).where(classifiers.c.digest == classifier.digest)) is None:
        connection.execute(insert(classifiers).values(digest=classifier.digest, classifier=classifier.to_json()))


def find(connection: Connection, digest: str | None) -> Classifier | None:
    """None if it is not there or can't be read: the shipped classifier then takes over."""
    its = select(classifiers.c.classifier).where(classifiers.c.digest == digest)
    try:
        return Classifier.from_json(connection.scalar(its)) if digest else None
    except (KeyError, TypeError, ValueError):
        return None


def dump(connection: Connection) -> list[dict[str, Any]]:
    return [row._asdict() for row in connection.execute(select(classifiers))]


def load(connection: Connection, row: dict[str, Any]) -> None:
    connection.execute(delete(classifiers).where(classifiers.c.digest == row["digest"]))
    connection.execute(insert(classifiers).values(row))
