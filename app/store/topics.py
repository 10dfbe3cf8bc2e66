"""Reading and writing topic models. Whatever comes from one recording is in rows that leave with it."""

from collections.abc import Mapping, Sequence
from typing import Any
from uuid import uuid4

from sqlalchemy import (
    JSON,
    Column,
    Connection,
    ForeignKey,
    Integer,
    LargeBinary,
    Row,
    String,
    Table,
    delete,
    insert,
    select,
)

from saidwhen.app.store.rows import UNSTORABLE
from saidwhen.app.store.schema import metadata, recordings
from saidwhen.indexer.errors import ConflictError, InputError, NotFoundError, quoted
from saidwhen.search.topics.labels import Labels
from saidwhen.search.topics.model import FORMAT, TopicModel, pack_arrays, unpack_arrays
from saidwhen.search.topics.options import Method, Options
from saidwhen.search.topics.spotter import Quotation

topic_models = Table(
    "topic_models",
    metadata,
    Column("name", String, primary_key=True),
    # New with each training, so that scores from an earlier model of this name are not taken for its own.
    Column("stamp", String, nullable=False),
    Column("format", Integer, nullable=False),
    Column("method", String, nullable=False),
    Column("options", JSON, nullable=False),
    Column("topics", JSON, nullable=False),
    Column("languages", JSON, nullable=False),
    Column("lexicon", Integer, nullable=False),
    Column("arrays", LargeBinary, nullable=False),
)


def _owners() -> list[Column[Any]]:
    return [
        Column("model", String, ForeignKey("topic_models.name", ondelete="CASCADE"), primary_key=True),
        Column("recording", Integer, ForeignKey("recordings.key", ondelete="CASCADE"), primary_key=True, index=True),
    ]


topic_labels = Table("topic_labels", metadata, *_owners(), Column("topic", String, primary_key=True))

topic_quotations = Table(
    "topic_quotations",
    metadata,
    *_owners(),
    Column("position", Integer, primary_key=True),
    Column("phonemes", String, nullable=False),
)

_headers = select(*(column for column in topic_models.c if column.name != "arrays"))


def headers(connection: Connection) -> list[Row]:
    """Every model's row without its arrays, in the order of their names."""
    return sorted(connection.execute(_headers), key=lambda row: row.name)


def require(connection: Connection, name: str) -> Row:
    row = None if UNSTORABLE.search(name) else connection.execute(_headers.where(topic_models.c.name == name)).first()
    if row is None:
        known = ", ".join(quoted(header.name) for header in headers(connection)[:10])
        advice = f"The models are {known}." if known else "Make one with `saidwhen topics train`."
        raise NotFoundError(f"There is no topic model {quoted(name)}. {advice}")
    return row


def read_model(connection: Connection, header: Row) -> TopicModel:
    if header.format > FORMAT:
        raise InputError(f"The topic model {quoted(header.name)} is from a newer saidwhen. Upgrade, or train it again.")
    arrays = connection.execute(select(topic_models.c.arrays).where(topic_models.c.name == header.name)).scalar_one()
    quotations = [Quotation(*row) for row in _parts(connection, topic_quotations, header.name)]
    return TopicModel(Method(header.method), header.topics, header.languages, unpack_arrays(arrays, quotations))


def read_labels(connection: Connection, name: str) -> list[tuple[str, str]]:
    """Pairs of recording and topic."""
    return sorted((recording, topic) for recording, topic in _parts(connection, topic_labels, name))


def _parts(connection: Connection, table: Table, name: str) -> Sequence[Row]:
    own = [column for column in table.c if not column.foreign_keys]
    return connection.execute(select(recordings.c.id, *own).join(table).where(table.c.model == name)).all()


def to_row(name: str, model: TopicModel, options: Options) -> dict[str, Any]:
    """Made before the write begins, since packing takes a while."""
    return {
        "name": name,
        "stamp": uuid4().hex,
        "format": FORMAT,
        "method": model.method.value,
        "options": options.to_json(model.method),
        "topics": list(model.topics),
        "languages": list(model.languages),
        "lexicon": model.spotter.lexicon,
        "arrays": pack_arrays(model.learned),
    }


def write(connection: Connection, row: Mapping[str, Any], labels: Labels, quotations: Sequence[Quotation]) -> None:
    keys: dict[str, int] = dict(connection.execute(select(recordings.c.id, recordings.c.key)).all())
    for recording in labels.recordings:
        if recording not in keys:
            raise ConflictError(f"{quoted(recording)} was deleted during training. Remove its label, and train again.")
    name = row["name"]
    connection.execute(delete(topic_models).where(topic_models.c.name == name))
    connection.execute(insert(topic_models).values(**row))
    rows = [{"model": name, "recording": keys[recording], "topic": topic} for recording, topic in labels.pairs()]
    connection.execute(insert(topic_labels), rows)
    rows = [
        it._asdict() | {"model": name, "recording": keys[it.recording]} for it in quotations if it.recording in keys
    ]
    if rows:
        connection.execute(insert(topic_quotations), rows)


def remove(connection: Connection, name: str) -> None:
    require(connection, name)
    connection.execute(delete(topic_models).where(topic_models.c.name == name))
