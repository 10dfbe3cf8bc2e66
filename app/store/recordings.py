"""Reading and writing recordings."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence

from sqlalchemy import ColumnElement, Connection, RowMapping, Select, and_, delete, func, insert, select, update

from saidwhen.app.store import blocks, classifiers, media, metadata, schema
from saidwhen.app.store.database import generation
from saidwhen.app.store.rows import UNSTORABLE, Origin, Origins, Row, Rows, to_transcripts
from saidwhen.app.store.schema import networks, origins, outputs, passages, recordings
from saidwhen.app.store.stored_metadata import IDS_AT_ONCE
from saidwhen.indexer.errors import NotFoundError, quoted
from saidwhen.indexer.model.network import Network
from saidwhen.indexer.model.packing import PackedNetwork, unpack_network
from saidwhen.indexer.model.transcript import Seconds, Transcript
from saidwhen.indexer.parallel import batched


def find(connection: Connection, recording: str) -> RowMapping | None:
    if UNSTORABLE.search(recording):
        return None
    return connection.execute(select(recordings).where(recordings.c.id == recording)).mappings().one_or_none()


def require(connection: Connection, recording: str) -> RowMapping:
    if (row := find(connection, recording)) is None:
        raise NotFoundError(f"There is no recording {quoted(recording)}.")
    return row


def ids(connection: Connection, *met: ColumnElement[bool]) -> list[str]:
    """In the order in which they were first stored."""
    return list(connection.scalars(select(recordings.c.id).where(*met).order_by(recordings.c.key)))


def versions(connection: Connection) -> dict[str, tuple[int, int]]:
    """Each recording's key and revision."""
    rows = connection.execute(select(recordings.c.id, recordings.c.key, recordings.c.revision))
    return {recording: (key, revision) for recording, key, revision in rows}


def keys(connection: Connection) -> dict[str, int]:
    return dict(connection.execute(select(recordings.c.id, recordings.c.key)).all())


def lengths(connection: Connection) -> dict[str, Seconds]:
    return dict(connection.execute(select(recordings.c.id, recordings.c.seconds)).all())


def totals(connection: Connection) -> tuple[int, Seconds, int, int]:
    """Recordings, seconds, words and arcs."""
    sums = [func.coalesce(func.sum(recordings.c[name]), 0) for name in ("seconds", "words", "arcs")]
    count, seconds, words, arcs = connection.execute(select(func.count(), *sums)).one()
    return count, float(seconds), int(words), int(arcs)


def listed(connection: Connection, among: Sequence[str]) -> list[Row]:
    """Those of these that are stored, in this order, each with its `outputs` and the type of its `media`."""
    found: dict[str, Row] = {}
    for some in batched((it for it in among if not UNSTORABLE.search(it)), IDS_AT_ONCE):
        chosen, held = select(recordings).where(recordings.c.id.in_(some)), defaultdict(list)
        theirs = select(outputs).where(outputs.c.recording.in_(chosen.with_only_columns(recordings.c.key)))
        for output in _rows(connection, theirs.order_by(outputs.c.position)):
            held[output["recording"]].append(output)
        rows = _rows(connection, chosen.add_columns(schema.media.c.type.label("media")).outerjoin(schema.media))
        found |= {row["id"]: row | {"outputs": held[row["key"]]} for row in rows}
    return [found[id] for id in dict.fromkeys(among) if id in found]


def read(connection: Connection, recording: str) -> Rows | None:
    """All that it takes to build a recording again."""
    if (row := find(connection, recording)) is None:
        return None
    paths = connection.execute(select(origins).where(origins.c.recording == row["key"])).mappings()
    return Rows(
        {str(name): value for name, value in row.items()},
        *_transcript_rows(connection, row["key"]),
        networks=[],
        origins={(it["recognizer"], it["channel"]): _origin(it) for it in paths},
        classifier=classifiers.find(connection, row["recipe"].get("model")),
        metadata=metadata.read(connection, row["key"]),
    )


def all_origins(connection: Connection) -> dict[str, dict[tuple[str, str], Origin | None]]:
    """By recording, recognizer and channel. None for an output that came from no file."""
    same = [origins.c[name] == outputs.c[name] for name in ("recording", "recognizer", "channel")]
    columns = recordings.c.id, outputs.c.recognizer, outputs.c.channel, *(origins.c[name] for name in Origin._fields)
    found: dict[str, dict[tuple[str, str], Origin | None]] = defaultdict(dict)
    joined = recordings.join(outputs).outerjoin(origins, and_(*same))
    for id, recognizer, channel, *origin in connection.execute(select(*columns).select_from(joined)):
        found[id][recognizer, channel] = Origin(*origin) if origin[0] else None
    return dict(found)


def all_media(connection: Connection) -> dict[str, media.MediaFile]:
    chosen = select(recordings.c.id, *(schema.media.c[name] for name in media.MediaFile._fields)).join(schema.media)
    return {id: media.MediaFile(*file) for id, *file in connection.execute(chosen)}


def hearings(connection: Connection, key: int) -> dict[str, str]:
    """For each recognizer that it holds, what that heard here. Empty for an output from elsewhere."""
    held = connection.scalars(select(outputs.c.recognizer).where(outputs.c.recording == key))
    heard = connection.execute(select(origins.c.recognizer, origins.c.hearing).where(origins.c.recording == key))
    return dict.fromkeys(held, "") | {name: hearing for name, hearing in heard if hearing}


def languages(connection: Connection) -> list[str]:
    return sorted(connection.scalars(select(recordings.c.language).distinct()))


def read_transcripts(connection: Connection, key: int, start: Seconds = 0, end: Seconds = math.inf) -> list[Transcript]:
    """Only the passages that overlap the span are read, each whole."""
    return to_transcripts(*_transcript_rows(connection, key, passages.c.end >= start, passages.c.start <= end))


def read_networks(connection: Connection, recording: str) -> list[Network]:
    its = networks.c.recording == require(connection, recording)["key"]
    packed = select(networks.c.arcs, networks.c.times, networks.c.words).where(its).order_by(networks.c.channel)
    return [unpack_network(PackedNetwork(*parts)) for parts in connection.execute(packed)]


def are_at(connection: Connection, revisions: Mapping[str, int | None]) -> bool:
    """Whether no other writer has changed them. None stands for a recording that does not exist."""
    return all(((row := find(connection, name)) and row["revision"]) == it for name, it in revisions.items())


def write(connection: Connection, rows: Rows, filling: blocks.Filling) -> int:
    """Store a recording in place of any of its id, and give its key."""
    block = filling.add(connection, rows.recording["language"], rows.recording["bins"])
    values = rows.recording | {"revision": generation(connection), "block": block}
    if old := find(connection, rows.recording["id"]):
        key = old["key"]
        blocks.leave(connection, old["block"], old["bins"])
        connection.execute(update(recordings).where(recordings.c.key == key).values(values))
        metadata.keep_names(connection, key, rows.recording["breakdown"]["speakers"] if rows.recipe.diarizer else [])
    else:
        key = connection.execute(insert(recordings).returning(recordings.c.key), values).scalar_one()
    for table, parts in (outputs, rows.outputs), (passages, rows.passages), (networks, rows.networks):
        if old:
            connection.execute(delete(table).where(table.c.recording == key))
        if parts:
            connection.execute(insert(table), [part | {"recording": key} for part in parts])
    write_origins(connection, key, rows.origins)
    if rows.classifier:
        classifiers.keep(connection, rows.classifier)
    return key


def write_origins(connection: Connection, key: int, paths: Origins) -> None:
    connection.execute(delete(origins).where(origins.c.recording == key))
    for (recognizer, channel), origin in paths.items():
        connection.execute(
            insert(origins).values(recording=key, recognizer=recognizer, channel=channel, **origin._asdict())
        )


def update_origin(connection: Connection, old: Origin, new: Origin) -> None:
    connection.execute(
        update(origins).where(*(origins.c[name] == it for name, it in old._asdict().items())).values(new._asdict())
    )


def rename(connection: Connection, new_ids: Mapping[str, str]) -> None:
    """They keep their keys, and so all that they hold. Two may swap their ids."""
    rows, filling = [require(connection, old) for old in new_ids], blocks.Filling()
    for row in rows:  # no id holds a control character
        connection.execute(update(recordings).where(recordings.c.key == row["key"]).values(id=f"\n{row['key']}"))
    for row in rows:
        # A block's file holds the ids.
        blocks.leave(connection, row["block"], row["bins"])
        block = filling.add(connection, row["language"], row["bins"])
        values = {"id": new_ids[row["id"]], "block": block, "revision": generation(connection)}
        connection.execute(update(recordings).where(recordings.c.key == row["key"]).values(values))


def hand_over(connection: Connection, leaving: RowMapping, heir: RowMapping) -> None:
    """Give a recording what it lacks of another's metadata, speakers' names, media, marks and topic labels."""
    old, new = leaving["key"], heir["key"]
    own = metadata.read(connection, new)
    fields = {
        name: value
        for name, value in metadata.read(connection, old).items()
        if name not in own or (own[name].is_from_file and not value.is_from_file)
    }
    metadata.write(connection, {new: fields})
    if leaving["breakdown"].get("diarizer") == heir["breakdown"].get("diarizer"):
        named = metadata.read_names(connection, old) | metadata.read_names(connection, new)
        labels = heir["breakdown"].get("speakers", ())
        metadata.write_names(connection, heir, {label: name for label, name in named.items() if label in labels})
    for table in schema.media, schema.marks, schema.topic_labels:
        if not connection.execute(select(table).where(table.c.recording == new)).first():
            connection.execute(update(table).where(table.c.recording == old).values(recording=new))


def forget_marks(connection: Connection, key: int) -> None:
    connection.execute(delete(schema.marks).where(schema.marks.c.recording == key))


def remove(connection: Connection, recording: str) -> None:
    row = require(connection, recording)
    blocks.leave(connection, row["block"], row["bins"])
    media.release(connection, row["key"])
    connection.execute(delete(recordings).where(recordings.c.key == row["key"]))


def _origin(row: RowMapping) -> Origin:
    return Origin(*(row[name] for name in Origin._fields))


def _transcript_rows(connection: Connection, key: int, *which: ColumnElement[bool]) -> tuple[list[Row], list[Row]]:
    held = select(outputs).where(outputs.c.recording == key).order_by(outputs.c.position)
    packed = (
        select(passages).where(passages.c.recording == key, *which).order_by(passages.c.output, passages.c.position)
    )
    return _rows(connection, held), _rows(connection, packed)


def _rows(connection: Connection, chosen: Select) -> list[Row]:
    """With plain strings for keys, which a column's name is not."""
    result = connection.execute(chosen)
    names = list(map(str, result.keys()))
    return [dict(zip(names, row, strict=True)) for row in result]
