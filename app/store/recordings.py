"""Reading and writing recordings."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence

from saidwhen.app.store import blocks, classifiers, media, metadata
from saidwhen.app.store.database import generation
from saidwhen.app.store.plain import AnyConnection, Row, all_rows, delete, insert, named_rows, select, update
from saidwhen.app.store.rows import UNSTORABLE, Origin, Origins, Rows, to_transcripts
from saidwhen.app.store.stored_metadata import IDS_AT_ONCE
from saidwhen.indexer.errors import NotFoundError, quoted
from saidwhen.indexer.model.network import Network
from saidwhen.indexer.model.packing import PackedNetwork, unpack_network
from saidwhen.indexer.model.transcript import Seconds, Transcript
from saidwhen.indexer.parallel import batched


def find(connection: AnyConnection, recording: str) -> Row | None:
    rows = [] if UNSTORABLE.search(recording) else select(connection, "recordings", id=recording)
    return rows[0] if rows else None


def require(connection: AnyConnection, recording: str) -> Row:
    if (row := find(connection, recording)) is None:
        raise NotFoundError(f"There is no recording {quoted(recording)}.")
    return row


def ids(connection: AnyConnection) -> list[str]:
    """In the order in which they were first stored."""
    return [id for (id,) in all_rows(connection, "SELECT r.id FROM recordings r ORDER BY r.key")]


def versions(connection: AnyConnection) -> dict[str, tuple[int, int]]:
    """Each recording's key and revision."""
    rows = all_rows(connection, "SELECT r.id, r.key, r.revision FROM recordings r")
    return {recording: (key, revision) for recording, key, revision in rows}


def keys(connection: AnyConnection) -> dict[str, int]:
    return dict(all_rows(connection, "SELECT r.id, r.key FROM recordings r"))


def lengths(connection: AnyConnection) -> dict[str, Seconds]:
    return dict(all_rows(connection, "SELECT id, seconds FROM recordings"))


def totals(connection: AnyConnection) -> tuple[int, Seconds, int, int]:
    """Recordings, seconds, words and arcs."""
    [(count, *sums)] = all_rows(connection, "SELECT count(*), sum(seconds), sum(words), sum(arcs) FROM recordings")
    seconds, words, arcs = (it or 0 for it in sums)
    return count, float(seconds), int(words), int(arcs)


def listed(connection: AnyConnection, among: Sequence[str]) -> list[Row]:
    """Those of these that are stored, in this order, each with its `outputs` and the type of its `media`."""
    found: dict[str, Row] = {}
    chosen = "SELECT r.*, m.type AS media FROM recordings r LEFT JOIN media m ON m.recording = r.key WHERE r.id IN :ids"
    for some in batched((it for it in among if not UNSTORABLE.search(it)), IDS_AT_ONCE):
        rows: dict[int, Row] = {row["key"]: row | {"outputs": []} for row in named_rows(connection, chosen, ids=some)}
        if rows:
            for output in select(connection, "outputs", "position", recording=list(rows)):
                rows[output["recording"]]["outputs"].append(output)
        found |= {row["id"]: row for row in rows.values()}
    return [found[id] for id in dict.fromkeys(among) if id in found]


def read(connection: AnyConnection, recording: str) -> Rows | None:
    """All that it takes to build a recording again."""
    if (row := find(connection, recording)) is None:
        return None
    paths = select(connection, "origins", recording=row["key"])
    return Rows(
        row,
        *_transcript_rows(connection, row["key"]),
        networks=[],
        origins={(it["recognizer"], it["channel"]): _origin(it) for it in paths},
        classifier=classifiers.find(connection, row["recipe"].get("model")),
        metadata=metadata.read(connection, row["key"]),
    )


def all_origins(connection: AnyConnection) -> dict[str, dict[tuple[str, str], Origin | None]]:
    """By recording, recognizer and channel. None for an output that came from no file."""
    chosen = (
        f"SELECT r.id, o.recognizer, o.channel, g.{', g.'.join(Origin._fields)}"
        " FROM recordings r JOIN outputs o ON o.recording = r.key LEFT JOIN origins g"
        " ON g.recording = o.recording AND g.recognizer = o.recognizer AND g.channel = o.channel"
    )
    found: dict[str, dict[tuple[str, str], Origin | None]] = defaultdict(dict)
    for id, recognizer, channel, *origin in all_rows(connection, chosen):
        found[id][recognizer, channel] = Origin(*origin) if origin[0] else None
    return dict(found)


def all_media(connection: AnyConnection) -> dict[str, media.MediaFile]:
    chosen = "SELECT r.id, m.file, m.type, m.bytes FROM recordings r JOIN media m ON m.recording = r.key"
    return {id: media.MediaFile(*file) for id, *file in all_rows(connection, chosen)}


def hearings(connection: AnyConnection, key: int) -> dict[str, str]:
    """For each recognizer that it holds, what that heard here. Empty for an output from elsewhere."""
    held, heard = (select(connection, table, recording=key) for table in ("outputs", "origins"))
    return {it["recognizer"]: "" for it in held} | {it["recognizer"]: it["hearing"] for it in heard if it["hearing"]}


def languages(connection: AnyConnection) -> list[str]:
    return sorted(code for (code,) in all_rows(connection, "SELECT DISTINCT language FROM recordings"))


def read_transcripts(
    connection: AnyConnection, key: int, start: Seconds = 0, end: Seconds = math.inf
) -> list[Transcript]:
    """Only the passages that overlap the span are read, each whole."""
    return to_transcripts(*_transcript_rows(connection, key, start, end))


def read_networks(connection: AnyConnection, recording: str) -> list[Network]:
    rows = select(connection, "networks", "channel", recording=require(connection, recording)["key"])
    return [unpack_network(PackedNetwork(row["arcs"], row["times"], row["words"])) for row in rows]


def are_at(connection: AnyConnection, revisions: Mapping[str, int | None]) -> bool:
    """Whether no other writer has changed them. None stands for a recording that does not exist."""
    return all(((row := find(connection, name)) and row["revision"]) == it for name, it in revisions.items())


def write(connection: AnyConnection, rows: Rows, filling: blocks.Filling) -> int:
    """Store a recording in place of any of its id, and give its key."""
    block = filling.add(connection, rows.recording["language"], rows.recording["bins"])
    values = rows.recording | {"revision": generation(connection), "block": block}
    if old := find(connection, rows.recording["id"]):
        key = old["key"]
        blocks.leave(connection, old["block"], old["bins"])
        update(connection, "recordings", values, key=key)
        metadata.keep_names(connection, key, rows.recording["breakdown"]["speakers"] if rows.recipe.diarizer else [])
    else:
        insert(connection, "recordings", [values])
        key = require(connection, rows.recording["id"])["key"]
    for table, parts in ("outputs", rows.outputs), ("passages", rows.passages), ("networks", rows.networks):
        if old:
            delete(connection, table, recording=key)
        insert(connection, table, (part | {"recording": key} for part in parts))
    write_origins(connection, key, rows.origins)
    if rows.classifier:
        classifiers.keep(connection, rows.classifier)
    return key


def write_origins(connection: AnyConnection, key: int, paths: Origins) -> None:
    delete(connection, "origins", recording=key)
    rows = (
        dict(it._asdict(), recording=key, recognizer=name, channel=channel) for (name, channel), it in paths.items()
    )
    insert(connection, "origins", rows)


def update_origin(connection: AnyConnection, old: Origin, new: Origin) -> None:
    update(connection, "origins", new._asdict(), **old._asdict())


def rename(connection: AnyConnection, new_ids: Mapping[str, str]) -> None:
    """They keep their keys, and so all that they hold. Two may swap their ids."""
    rows, filling = [require(connection, old) for old in new_ids], blocks.Filling()
    for row in rows:  # no id holds a control character
        update(connection, "recordings", {"id": f"\n{row['key']}"}, key=row["key"])
    for row in rows:
        # A block's file holds the ids.
        blocks.leave(connection, row["block"], row["bins"])
        block = filling.add(connection, row["language"], row["bins"])
        values = {"id": new_ids[row["id"]], "block": block, "revision": generation(connection)}
        update(connection, "recordings", values, key=row["key"])


def hand_over(connection: AnyConnection, leaving: Row, heir: Row) -> None:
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
    for table in "media", "marks", "topic_labels":
        if not select(connection, table, recording=new):
            update(connection, table, {"recording": new}, recording=old)


def forget_marks(connection: AnyConnection, key: int) -> None:
    delete(connection, "marks", recording=key)


def remove(connection: AnyConnection, recording: str) -> None:
    row = require(connection, recording)
    blocks.leave(connection, row["block"], row["bins"])
    media.release(connection, row["key"])
    delete(connection, "recordings", key=row["key"])


def _origin(row: Row) -> Origin:
    return Origin(*(row[name] for name in Origin._fields))


def _transcript_rows(
    connection: AnyConnection, key: int, start: Seconds = -math.inf, end: Seconds = math.inf
) -> tuple[list[Row], list[Row]]:
    overlapping = 'SELECT * FROM passages WHERE recording = :key AND "end" >= :start AND start <= :end'
    packed = named_rows(connection, f"{overlapping} ORDER BY output, position", key=key, start=start, end=end)
    return select(connection, "outputs", "position", recording=key), packed
