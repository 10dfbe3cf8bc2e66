"""Reading and writing topic models. Whatever comes from one recording is in rows that leave with it."""

from collections.abc import Mapping, Sequence
from typing import Any
from uuid import uuid4

from sqlalchemy import Connection, Row, Table, delete, func, insert, select

from saidwhen.app.store.rows import UNSTORABLE
from saidwhen.app.store.schema import recordings, topic_labels, topic_models, topic_quotations
from saidwhen.indexer.errors import ConflictError, InputError, NotFoundError, quoted, some_of
from saidwhen.search.topics.model import FORMAT, TopicModel, pack_arrays, unpack_arrays
from saidwhen.search.topics.options import Method, Options
from saidwhen.search.topics.spotter import Quotation

_headers = select(*(column for column in topic_models.c if column.name != "arrays"))


def headers(connection: Connection) -> list[Row]:
    """Every model's row without its arrays, in the order of their names."""
    return sorted(connection.execute(_headers), key=lambda row: row.name)


def require(connection: Connection, name: str) -> Row:
    row = None if UNSTORABLE.search(name) else connection.execute(_headers.where(topic_models.c.name == name)).first()
    if row is None:
        known = some_of([header.name for header in headers(connection)])
        advice = f"The models are {known}." if known else "Train one first (saidwhen topics train)."
        raise NotFoundError(f"There is no topic model {quoted(name)}. {advice}")
    return row


def count_labelled(connection: Connection) -> dict[str, int]:
    """By model."""
    counts = select(topic_labels.c.model, func.count(topic_labels.c.recording.distinct()))
    return dict(connection.execute(counts.group_by(topic_labels.c.model)).all())


def read_arrays(connection: Connection, name: str) -> bytes:
    return connection.execute(select(topic_models.c.arrays).where(topic_models.c.name == name)).scalar_one()


def read_quotations(connection: Connection, name: str) -> list[Quotation]:
    return [Quotation(*row) for row in _parts(connection, topic_quotations, name)]


def read_model(connection: Connection, header: Row) -> TopicModel:
    if header.format > FORMAT:
        raise InputError(f"The topic model {quoted(header.name)} is from a newer saidwhen. Upgrade, or train it again.")
    arrays = unpack_arrays(read_arrays(connection, header.name), read_quotations(connection, header.name))
    return TopicModel(Method(header.method), header.topics, header.languages, arrays)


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
        "format": FORMAT,
        "method": model.method.value,
        "options": options.to_json(model.method),
        "topics": list(model.topics),
        "languages": list(model.languages),
        "lexicon": model.spotter.lexicon,
        "arrays": pack_arrays(model.learned),
    }


def write(
    connection: Connection, row: Mapping[str, Any], labels: Sequence[tuple[str, str]], quotations: Sequence[Quotation]
) -> None:
    """`labels` are pairs of recording and topic."""
    keys: dict[str, int] = dict(connection.execute(select(recordings.c.id, recordings.c.key)).all())
    for recording, _ in labels:
        if recording not in keys:
            raise ConflictError(f"{quoted(recording)} was deleted during training. Remove its label, and train again.")
    connection.execute(delete(topic_models).where(topic_models.c.name == row["name"]))
    connection.execute(insert(topic_models).values(**row, stamp=uuid4().hex))
    owned: dict[Table, Sequence[tuple]] = {topic_labels: labels, topic_quotations: quotations}
    for table, parts in owned.items():
        if rows := [(row["name"], keys[recording], *rest) for recording, *rest in parts if recording in keys]:
            connection.execute(insert(table), [dict(zip(table.c.keys(), it, strict=True)) for it in rows])


def remove(connection: Connection, name: str) -> None:
    require(connection, name)
    connection.execute(delete(topic_models).where(topic_models.c.name == name))
