"""Users' own OOV-region classifiers, kept so that a recording can be built again as it was."""

from sqlalchemy import JSON, Column, Connection, String, Table, insert, select

from saidwhen.app.store.schema import metadata
from saidwhen.indexer.oov import Classifier

models = Table(
    "models",
    metadata,
    Column("digest", String, primary_key=True),
    Column("classifier", JSON, nullable=False),
)


def keep(connection: Connection, classifier: Classifier) -> None:
    if connection.scalar(select(models.c.digest).where(models.c.digest == classifier.digest)) is None:
        connection.execute(insert(models).values(digest=classifier.digest, classifier=classifier.to_json()))


def find(connection: Connection, digest: str) -> Classifier | None:
    """None if it is not there, or is another version's: the shipped classifier then takes over."""
    try:
        return Classifier.from_json(connection.scalar(select(models.c.classifier).where(models.c.digest == digest)))
    except (KeyError, TypeError, ValueError):
        return None
