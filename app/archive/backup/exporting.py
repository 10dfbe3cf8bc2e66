"""Writing a backup, one recording at a time, from one snapshot."""

import shutil
from pathlib import Path
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo

import orjson
from sqlalchemy import Connection

from saidwhen.app.archive.backup import format
from saidwhen.app.archive.media import CHUNK_BYTES, MediaLibrary, MissingMediaError
from saidwhen.app.jobs.tracking import Job
from saidwhen.app.store import classifiers, lexicon, recordings, topics
from saidwhen.app.store.database import Database
from saidwhen.app.store.media import find as find_media
from saidwhen.indexer.errors import InputError, NotFoundError, StorageError, TooLargeError
from saidwhen.indexer.files.writing import written_whole
from saidwhen.indexer.formats import native


class Exported(NamedTuple):
    contents: format.BackupContents
    lost_media: list[str]
    """The recordings whose media file is missing from the media folder."""


def export(database: Database, media: MediaLibrary, path: Path, job: Job) -> Exported:
    if path.exists() and not _is_backup(path):
        raise InputError(f"{path} exists and is not a saidwhen backup. Name a new file.")
    try:
        with written_whole(path) as file, ZipFile(file, "w", ZIP_DEFLATED) as backup, database.read() as snapshot:
            return _write(backup, media, snapshot, job)
    except OSError as error:
        raise StorageError(f"{path}: the backup can't be written: {error.strerror}") from error


def _is_backup(path: Path) -> bool:
    try:
        with ZipFile(path) as backup, backup.open(format.MANIFEST) as manifest:
            return format.FORMAT.encode() in manifest.read(1000)
    except (OSError, KeyError, BadZipFile):
        return False


def _write(backup: ZipFile, media: MediaLibrary, snapshot: Connection, job: Job) -> Exported:
    contents, lost = format.BackupContents(), list[str]()
    for contents.recordings, name in enumerate(job.tracked(recordings.ids(snapshot)), 1):
        row, entry = recordings.require(snapshot, name), format.MEDIA.format(contents.recordings)
        media_type = find_media(snapshot, row["key"]) and _copy_media(backup, entry, media, name, lost)
        contents.media += bool(media_type)
        document = {"recording": name, "language": row["language"], "recipe": row["recipe"], "media_type": media_type}
        transcripts = native.to_json(recordings.read_transcripts(snapshot, row["key"]))
        _add(backup, format.RECORDING.format(contents.recordings), document | transcripts)
    for contents.classifiers, classifier in enumerate(classifiers.dump(snapshot), 1):
        _add(backup, format.CLASSIFIER.format(contents.classifiers), classifier)
    for contents.topic_models, header in enumerate(topics.headers(snapshot), 1):
        backup.writestr(
            ZipInfo(format.TOPIC_ARRAYS.format(contents.topic_models)), topics.read_arrays(snapshot, header.name)
        )
        quotations = list(map(tuple, topics.read_quotations(snapshot, header.name)))
        parts = {"quotations": quotations, "labels": topics.read_labels(snapshot, header.name)}
        _add(backup, format.TOPIC_MODEL.format(contents.topic_models), header._asdict() | parts)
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


def _copy_media(backup: ZipFile, entry: str, media: MediaLibrary, recording: str, lost: list[str]) -> str | None:
    """Gives its type. Files are not part of the snapshot, so one that is replaced meanwhile comes in its new form."""
    for _ in range(3):
        try:
            path, stored = media.locate(recording)
            source = path.open("rb")
        except (MissingMediaError, FileNotFoundError):
            continue
        except NotFoundError:
            return None
        with source, backup.open(ZipInfo(entry), "w", force_zip64=True) as target:
            shutil.copyfileobj(source, target, CHUNK_BYTES)
        return stored.type
    lost.append(recording)
    return None
