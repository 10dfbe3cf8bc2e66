"""Writing a backup, one recording at a time, from one snapshot."""

import os
import shutil
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo

import orjson
from sqlalchemy import Connection, select

from saidwhen.app import media
from saidwhen.app.backup import format
from saidwhen.app.store import lexicon, recordings, schema, topics
from saidwhen.app.store import media as media_rows
from saidwhen.app.store.database import Database
from saidwhen.app.store.models import models
from saidwhen.indexer.errors import InputError, NotFoundError, StorageError, TooLargeError
from saidwhen.indexer.formats import native

Track = Callable[[Sequence[str]], Iterable[str]]


class Exported(NamedTuple):
    contents: format.Contents
    lost_media: list[str]
    """The recordings whose media file is missing from the media folder."""


def export(database: Database, path: Path, track: Track = iter) -> Exported:
    """The file appears whole or not at all. It takes the place of an earlier backup, and of nothing else."""
    if path.exists() and not _is_backup(path):
        raise InputError(f"{path} exists and is not a saidwhen backup. Name a new file.")
    try:
        with NamedTemporaryFile(dir=path.parent, prefix=f"{path.name}.", suffix=".partial", delete=False) as file:
            try:
                with ZipFile(file, "w", ZIP_DEFLATED) as backup, database.read() as snapshot:
                    exported = _write(backup, database, snapshot, track)
                file.flush()
                os.fsync(file.fileno())
                file.close()
                Path(file.name).replace(path)
            finally:
                Path(file.name).unlink(missing_ok=True)
    except OSError as error:
        raise StorageError(f"{path}: the backup can't be written: {error.strerror}") from error
    return exported


def _is_backup(path: Path) -> bool:
    try:
        with ZipFile(path) as backup, backup.open(format.MANIFEST) as manifest:
            return format.FORMAT.encode() in manifest.read(1000)
    except (OSError, KeyError, BadZipFile):
        return False


def _write(backup: ZipFile, database: Database, snapshot: Connection, track: Track) -> Exported:
    contents, lost = format.Contents(), []
    for name in track(snapshot.scalars(select(schema.recordings.c.id).order_by(schema.recordings.c.key)).all()):
        row = recordings.require(snapshot, name)
        contents.recordings += 1
        media_type = None
        if media_rows.find(snapshot, row["key"]):
            if media_type := _copy_media(backup, format.MEDIA.format(contents.recordings), database, name):
                contents.media += 1
            elif _has_media(database, name):
                lost.append(name)
        document = {"recording": name, "language": row["language"], "recipe": row["recipe"], "media_type": media_type}
        transcripts = native.to_json(recordings.read_transcripts(snapshot, row["key"]))
        _add(backup, format.RECORDING.format(contents.recordings), document | transcripts)
    for digest in snapshot.scalars(select(models.c.digest)).all():
        contents.classifiers += 1
        classifier = snapshot.execute(select(models).where(models.c.digest == digest)).one()
        _add(backup, format.CLASSIFIER.format(contents.classifiers), classifier._asdict())
    for header in topics.headers(snapshot):
        contents.topic_models += 1
        _add_topic_model(backup, snapshot, header.name, contents.topic_models)
    entries = [entry._asdict() for entry in lexicon.read_entries(snapshot)]
    contents.pronunciations = len(entries)
    _add(backup, format.LEXICON, {"entries": entries})
    manifest = format.Manifest(format=format.FORMAT, version=format.VERSION, contents=contents)
    _add(backup, format.MANIFEST, manifest.model_dump())
    return Exported(contents, lost)


def _add(backup: ZipFile, entry: str, document: object) -> None:
    data = orjson.dumps(document, option=orjson.OPT_NON_STR_KEYS)  # column names are a subclass of str
    if len(data) > format.MAX_ENTRY_BYTES:
        raise TooLargeError(f"{entry} would be past the limit of {format.MAX_ENTRY_BYTES:,} bytes for one entry.")
    with backup.open(entry, "w") as target:
        target.write(data)


def _add_topic_model(backup: ZipFile, snapshot: Connection, name: str, number: int) -> None:
    table, quoting = topics.topic_models, topics.topic_quotations
    row = snapshot.execute(select(table).where(table.c.name == name)).one()._asdict()
    backup.writestr(ZipInfo(format.TOPIC_ARRAYS.format(number)), row.pop("arrays"))
    quotations = select(schema.recordings.c.id, quoting.c.position, quoting.c.phonemes).join(quoting)
    row["quotations"] = [tuple(it) for it in snapshot.execute(quotations.where(quoting.c.model == name))]
    _add(backup, format.TOPIC_MODEL.format(number), row | {"labels": topics.read_labels(snapshot, name)})


def _copy_media(backup: ZipFile, entry: str, database: Database, recording: str) -> str | None:
    """Gives its type. Files are not part of the snapshot, so one that is replaced meanwhile comes in its new form."""
    for _ in range(3):
        try:
            path, stored = media.locate(database, recording)
            source = path.open("rb")
        except (NotFoundError, FileNotFoundError):
            continue
        with source, backup.open(ZipInfo(entry), "w", force_zip64=True) as target:
            shutil.copyfileobj(source, target, media.CHUNK_BYTES)
        return stored.type
    return None


def _has_media(database: Database, recording: str) -> bool:
    with database.read() as connection:
        row = recordings.find(connection, recording)
        return bool(row and media_rows.find(connection, row["key"]))
