"""An archive as one file, and back. It holds what users gave, from which the networks and blocks are built again."""

import shutil
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import orjson
from sqlalchemy import Connection

from saidwhen.app.archive.backup import format
from saidwhen.app.archive.backup.reading import Backup, is_backup
from saidwhen.app.archive.backup.watching import dump_cursors, dump_watchlist, restore_cursors, restore_watchlist
from saidwhen.app.archive.lexicon import to_entry
from saidwhen.app.archive.marks import store_mark
from saidwhen.app.archive.media import CHUNK_BYTES, MediaLibrary, MissingMediaError
from saidwhen.app.archive.metadata import name_speakers
from saidwhen.app.archive.preparing import build_rows, check_name
from saidwhen.app.jobs.tracking import Job, Jobs
from saidwhen.app.store import classifiers, lexicon, marks, media, metadata, recordings, topics, watchlists
from saidwhen.app.store.blocks import Filling
from saidwhen.app.store.database import Database
from saidwhen.app.store.watching import count_watchlists
from saidwhen.indexer.errors import ConflictError, InputError, NotFoundError, StorageError, TooLargeError, quoted
from saidwhen.indexer.files.writing import written_whole
from saidwhen.indexer.formats import native
from saidwhen.indexer.languages import language_code
from saidwhen.indexer.metadata import to_metadata
from saidwhen.indexer.model.recipe import Recipe, check_thresholds
from saidwhen.indexer.model.transcript import Kind
from saidwhen.indexer.revising import check_distinct
from saidwhen.search.marks import Mark, from_id
from saidwhen.search.topics.spotter import Quotation


class Exported(NamedTuple):
    contents: format.BackupContents
    lost_media: list[str]
    """The recordings whose media file is missing from the media folder."""


@dataclass(frozen=True)
class Backups:
    _database: Database
    _media: MediaLibrary
    _jobs: Jobs
    _after_indexing: Callable[[], object]

    def export(self, file: str | PathLike[str]) -> Exported:
        """The file appears whole or not at all. It takes the place of an earlier backup, and of nothing else."""
        if (path := Path(file)).exists() and not is_backup(path):
            raise InputError(f"{path} exists and is not a saidwhen backup. Name a new file.")
        with self._jobs.run("export") as job:
            try:
                with (
                    written_whole(path) as target,
                    ZipFile(target, "w", ZIP_DEFLATED) as backup,
                    self._database.read() as snapshot,
                ):
                    return self._write(backup, snapshot, job)
            except OSError as error:
                raise StorageError(f"{path}: the backup can't be written: {error.strerror}") from error

    def restore(self, file: str | PathLike[str]) -> format.BackupContents:
        """Fill an empty archive, all or nothing."""
        with closing(Backup(Path(file))) as backup, self._jobs.run("import") as job:
            self._fill(backup, job)
        self._after_indexing()
        return backup.contents

    def _write(self, backup: ZipFile, snapshot: Connection, job: Job) -> Exported:
        contents, lost = format.BackupContents(), list[str]()
        for contents.recordings, name in enumerate(job.tracked(recordings.ids(snapshot)), 1):
            row, entry = recordings.require(snapshot, name), format.MEDIA.format(contents.recordings)
            media_type = media.find(snapshot, row["key"]) and self._copy_media(backup, entry, name, lost)
            contents.media += bool(media_type)
            is_current = self._database.is_current(snapshot)
            fields = metadata.read(snapshot, row["key"]) if is_current else {}
            document = {
                "recording": name,
                "language": row["language"],
                "recipe": row["recipe"],
                "media_type": media_type,
                "metadata": {field: value.text for field, value in fields.items()},
                "fields_from_files": [field for field, value in fields.items() if value.is_from_file],
                "speakers": metadata.read_names(snapshot, row["key"]) if is_current else {},
            }
            transcripts = native.to_json(recordings.read_transcripts(snapshot, row["key"]))
            _add(backup, format.RECORDING.format(contents.recordings), document | transcripts)
        for contents.classifiers, classifier in enumerate(classifiers.dump(snapshot), 1):
            _add(backup, format.CLASSIFIER.format(contents.classifiers), classifier)
        for contents.topic_models, header in enumerate(topics.headers(snapshot), 1):
            arrays = topics.read_arrays(snapshot, header.name)
            backup.writestr(ZipInfo(format.TOPIC_ARRAYS.format(contents.topic_models)), arrays)
            quotations = list(map(tuple, topics.read_quotations(snapshot, header.name)))
            parts = {"quotations": quotations, "labels": topics.read_labels(snapshot, header.name)}
            _add(backup, format.TOPIC_MODEL.format(contents.topic_models), header._asdict() | parts)
        entries = [entry._asdict() for entry in lexicon.read_entries(snapshot)]
        contents.pronunciations = len(entries)
        _add(backup, format.LEXICON, {"entries": entries})
        marked = [mark for _, mark in marks.read(snapshot)] if self._database.is_current(snapshot) else []
        contents.marks = len(marked)
        _add(
            backup, format.MARKS, {"marks": [{"id": it.id, "heard": it.heard, "verdict": it.verdict} for it in marked]}
        )
        if self._database.is_current(snapshot):
            _add(backup, format.CURSORS, dump_cursors(snapshot))
            for contents.watchlists, watchlist in enumerate(watchlists.read_all(snapshot), 1):
                _add(backup, format.WATCHLIST.format(contents.watchlists), dump_watchlist(snapshot, watchlist))
        manifest = format.Manifest(format=format.FORMAT, version=format.VERSION, contents=contents)
        _add(backup, format.MANIFEST, manifest.model_dump())
        return Exported(contents, lost)

    def _copy_media(self, backup: ZipFile, entry: str, recording: str, lost: list[str]) -> str | None:
        """Gives its type. Files are not in the snapshot, so one that is replaced meanwhile comes in its new form."""
        for _ in range(3):
            try:
                path, stored = self._media.locate(recording)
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

    def _fill(self, backup: Backup, job: Job) -> None:
        """Networks are built from the transcripts, so that none comes from outside."""
        contents, filling = backup.contents, Filling()
        with (
            self._media.reserved(min(contents.media, contents.recordings)) as files,
            self._database.write() as connection,
        ):
            counts = recordings.totals(connection)[0], count_watchlists(connection)
            if any(counts) or lexicon.read_entries(connection) or topics.headers(connection):
                raise ConflictError(f"{self._database.name} is not empty. Import into a new database, with --db.")
            for number in range(1, contents.classifiers + 1):
                with backup.blaming(entry := format.CLASSIFIER.format(number)):
                    classifiers.load(connection, dict(backup.document(entry, format.SavedClassifier)))
            with backup.blaming(format.LEXICON):
                terms = backup.document(format.LEXICON, format.SavedLexicon).entries
                lexicon.write_entries(connection, [to_entry(**dict(term)) for term in terms])
            for number in job.tracked(range(1, contents.recordings + 1)):
                with backup.blaming(entry := format.RECORDING.format(number)):
                    recording = backup.document(entry, format.SavedRecording)
                    key = _restore_recording(connection, recording, filling)
                if recording.media_type:
                    with backup.blaming(entry := format.MEDIA.format(number)), backup.stream(entry) as source:
                        saved = self._media.save(files.pop(), iter(partial(source.read, CHUNK_BYTES), b""), "it")
                        media.write(connection, key, saved)
            with backup.blaming(format.MARKS):
                for it in backup.document(format.MARKS, format.SavedMarks).marks if contents.marks else ():
                    store_mark(connection, Mark(from_id(it.id), it.heard, it.verdict))
            _restore_watchlists(connection, backup)
            for number in range(1, contents.topic_models + 1):
                with backup.blaming(entry := format.TOPIC_ARRAYS.format(number)):
                    arrays = backup.arrays(entry)
                with backup.blaming(entry := format.TOPIC_MODEL.format(number)):
                    _restore_topic_model(connection, backup.document(entry, format.SavedTopicModel), arrays)


def _add(backup: ZipFile, entry: str, document: object) -> None:
    data = orjson.dumps(document, option=orjson.OPT_NON_STR_KEYS)  # column names are a subclass of str
    if len(data) > format.MAX_ENTRY_BYTES:
        raise TooLargeError(f"{entry} would be past the limit of {format.MAX_ENTRY_BYTES:,} bytes for one entry.")
    with backup.open(entry, "w") as target:
        target.write(data)


def _restore_recording(connection: Connection, saved: format.SavedRecording, filling: Filling) -> int:
    if recordings.find(connection, saved.recording):
        raise InputError(f"the recording {quoted(saved.recording)} comes twice.")
    read = native.from_json({"outputs": saved.outputs}, saved.recording)
    transcripts = [replace(it, kind=it.kind or Kind.WORD, recording="", language="") for it in read]
    for transcript in transcripts:
        check_name("recognizer name", transcript.recognizer)
    check_distinct(transcripts)
    recipe = Recipe.from_json(saved.recipe)
    check_thresholds(recipe.thresholds)
    classifier = classifiers.find(connection, recipe.model and str(recipe.model))
    recipe = replace(recipe, language=language_code(saved.language), model=classifier.digest if classifier else None)
    key = recordings.write(connection, build_rows(saved.recording, recipe, classifier, transcripts, {}, ()), filling)
    fields = to_metadata(saved.metadata)
    metadata.write(connection, {key: {it: metadata.Value(fields[it], it in saved.fields_from_files) for it in fields}})
    name_speakers(connection, saved.recording, saved.speakers)
    return key


def _restore_watchlists(connection: Connection, backup: Backup) -> None:
    if backup.has(format.CURSORS):
        with backup.blaming(format.CURSORS):
            restore_cursors(connection, backup.document(format.CURSORS, format.SavedCursors))
    cursors = set[int]()
    for number in range(1, backup.contents.watchlists + 1):
        with backup.blaming(entry := format.WATCHLIST.format(number)):
            restore_watchlist(connection, backup.document(entry, format.SavedWatchlist), cursors)


def _restore_topic_model(connection: Connection, saved: format.SavedTopicModel, arrays: bytes) -> None:
    row = saved.model_dump(mode="json", exclude={"labels", "quotations"}) | {"arrays": arrays}
    named = {it[0] for it in saved.labels} | {it[0] for it in saved.quotations}
    if unknown := named.difference(recordings.ids(connection)):
        raise LookupError(f"it names {quoted(min(unknown))}, which is not among the recordings")
    topics.write(connection, row, saved.labels, [Quotation(*it) for it in saved.quotations])
    # Opening the model checks its arrays, as far as its method does.
    _ = topics.read_model(connection, topics.require(connection, saved.name)).spotter
