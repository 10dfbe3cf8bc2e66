"""Filling an empty database from a backup, in one transaction."""

import os
import re
import shutil
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import fields, replace
from pathlib import Path
from uuid import uuid4

from filelock import FileLock
from sqlalchemy import Connection, Table, insert, select

from saidwhen.app import lexicon, media
from saidwhen.app.backup import format
from saidwhen.app.backup.reading import Backup
from saidwhen.app.indexing.preparing import MAX_NAME_CHARACTERS, IndexOptions, prepare
from saidwhen.app.store import lexicon as lexicon_rows
from saidwhen.app.store import media as media_rows
from saidwhen.app.store import models, recordings, schema, topics
from saidwhen.app.store.database import Database
from saidwhen.app.store.rows import UNSTORABLE, Stored
from saidwhen.indexer.errors import ConflictError, InputError, StorageError, quoted
from saidwhen.indexer.formats import native
from saidwhen.indexer.languages import language_code
from saidwhen.indexer.model.recipe import Recipe, Thresholds
from saidwhen.indexer.model.transcript import Kind
from saidwhen.indexer.revising import check_distinct

Track = Callable[[Sequence[int]], Iterable[int]]


def restore(database: Database, backup: Backup, track: Track = iter) -> None:
    """All or nothing. Networks are built from the transcripts, so that none comes from outside."""
    folder = database.folder("media")
    folder.mkdir(parents=True, exist_ok=True)
    try:
        # A running service would otherwise sweep away the media before its rows are committed.
        with FileLock(folder / "lock"), database.write() as connection:
            _check_empty(connection, database.name)
            _restore(connection, backup, folder, track)
    except BaseException:
        with suppress(StorageError):
            media.sweep(database)
        raise


def _check_empty(connection: Connection, name: str) -> None:
    for table in (schema.recordings, lexicon_rows.lexicon, topics.topic_models):
        if connection.execute(select(1).select_from(table).limit(1)).first():
            raise ConflictError(f"{name} is not empty. Import into a new database, with --db.")


def _restore(connection: Connection, backup: Backup, folder: Path, track: Track) -> None:
    contents = backup.contents
    connection.execute(models.models.delete())
    for number in range(1, contents.classifiers + 1):
        with backup.blaming(entry := format.CLASSIFIER.format(number)):
            connection.execute(insert(models.models).values(dict(backup.document(entry, format.Classifier))))
    with backup.blaming(format.LEXICON):
        entries = backup.document(format.LEXICON, format.Lexicon).entries
        lexicon_rows.write_entries(connection, [lexicon.to_entry(**dict(entry)) for entry in entries])
    for number in track(range(1, contents.recordings + 1)):
        with backup.blaming(entry := format.RECORDING.format(number)):
            recording = backup.document(entry, format.Recording)
            _restore_recording(connection, recording)
        if recording.media_type:
            with backup.blaming(entry := format.MEDIA.format(number)):
                stored = _restore_media(backup, entry, recording.media_type, folder)
                media_rows.write(connection, recordings.require(connection, recording.recording)["key"], stored)
    for number in range(1, contents.topic_models + 1):
        with backup.blaming(entry := format.TOPIC_ARRAYS.format(number)):
            arrays = backup.arrays(entry)
        with backup.blaming(entry := format.TOPIC_MODEL.format(number)):
            _restore_topic_model(connection, backup.document(entry, format.TopicModel), arrays)


def _restore_recording(connection: Connection, recording: format.Recording) -> None:
    if recordings.find(connection, recording.recording):
        raise InputError(f"the recording {quoted(recording.recording)} comes twice.")
    read = native.from_json({"outputs": recording.outputs}, recording.recording)
    transcripts = [replace(it, kind=it.kind or Kind.WORD, recording="", language="") for it in read]
    for name in {transcript.recognizer for transcript in transcripts}:
        if not 0 < len(name) <= MAX_NAME_CHARACTERS or UNSTORABLE.search(name):
            raise InputError(f"{quoted(name)} is no name for a recognizer.")
    check_distinct(transcripts)
    recipe = replace(Recipe.from_json(recording.recipe), language=language_code(recording.language))
    known = {field.name for field in fields(Thresholds)}
    if not all(name in known and 0 <= value <= 1 for name, value in dict(recipe.thresholds).items()):
        raise InputError("its thresholds are not ones that saidwhen sets.")
    classifier = models.find(connection, str(recipe.model)) if recipe.model else None
    # No builder has an empty version, so this is a rebuild, and no setting of this machine's has a say in it.
    stored, options = Stored(0, recipe, "", transcripts, classifier), IndexOptions(classifier=None, thresholds={})
    rows = prepare(recording.recording, [], stored, options).rows
    assert rows is not None
    recordings.write(connection, rows, None)


def _restore_media(backup: Backup, entry: str, media_type: str, folder: Path) -> media_rows.Media:
    path = folder / uuid4().hex
    with backup.stream(entry) as source, path.open("xb") as target:
        head = source.read(media.SIGNATURE_BYTES)
        if media_type not in media.SIGNATURES or not re.match(media.SIGNATURES[media_type], head, re.DOTALL):
            raise InputError(f"it is not audio or video of the type {quoted(media_type)}.")
        target.write(head)
        shutil.copyfileobj(source, target, media.CHUNK_BYTES)
        target.flush()
        os.fsync(target.fileno())
        return media_rows.Media(path.name, media_type, target.tell())


def _restore_topic_model(connection: Connection, model: format.TopicModel, arrays: bytes) -> None:
    header = model.model_dump(mode="json", exclude={"labels", "quotations"})
    connection.execute(insert(topics.topic_models).values(header | {"stamp": uuid4().hex, "arrays": arrays}))
    keys = dict(connection.execute(select(schema.recordings.c.id, schema.recordings.c.key)).all())
    owned: dict[Table, Sequence[tuple]] = {topics.topic_labels: model.labels, topics.topic_quotations: model.quotations}
    for table, parts in owned.items():
        rows = [(model.name, keys[recording], *rest) for recording, *rest in parts]
        if rows:
            connection.execute(insert(table), [dict(zip(table.c.keys(), row, strict=True)) for row in rows])
    # Opening the model checks its arrays, as far as its method does.
    _ = topics.read_model(connection, topics.require(connection, model.name)).spotter
