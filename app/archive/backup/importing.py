"""Filling an empty database from a backup, in one transaction."""

from dataclasses import replace
from functools import partial

from sqlalchemy import Connection

from saidwhen.app.archive.backup import format
from saidwhen.app.archive.backup.reading import Backup
from saidwhen.app.archive.lexicon import to_entry
from saidwhen.app.archive.media import CHUNK_BYTES, MediaLibrary
from saidwhen.app.archive.preparing import build_rows, check_name, check_thresholds
from saidwhen.app.jobs.tracking import Job
from saidwhen.app.store import classifiers, lexicon, media, recordings, topics
from saidwhen.app.store.blocks import Filling
from saidwhen.app.store.database import Database
from saidwhen.indexer.errors import ConflictError, InputError, quoted
from saidwhen.indexer.formats import native
from saidwhen.indexer.languages import language_code
from saidwhen.indexer.model.recipe import Recipe
from saidwhen.indexer.model.transcript import Kind
from saidwhen.indexer.revising import check_distinct
from saidwhen.search.topics.spotter import Quotation


def restore(database: Database, library: MediaLibrary, backup: Backup, job: Job) -> None:
    """Networks are built from the transcripts, so that none comes from outside."""
    contents, filling = backup.contents, Filling()
    with library.reserved(min(contents.media, contents.recordings)) as files, database.write() as connection:
        if recordings.totals(connection)[0] or lexicon.read_entries(connection) or topics.headers(connection):
            raise ConflictError(f"{database.name} is not empty. Import into a new database, with --db.")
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
                    saved = library.save(files.pop(), iter(partial(source.read, CHUNK_BYTES), b""), "it")
                    media.write(connection, key, saved)
        for number in range(1, contents.topic_models + 1):
            with backup.blaming(entry := format.TOPIC_ARRAYS.format(number)):
                arrays = backup.arrays(entry)
            with backup.blaming(entry := format.TOPIC_MODEL.format(number)):
                _restore_topic_model(connection, backup.document(entry, format.SavedTopicModel), arrays)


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
    return recordings.write(connection, build_rows(saved.recording, recipe, classifier, transcripts, {}, ()), filling)


def _restore_topic_model(connection: Connection, saved: format.SavedTopicModel, arrays: bytes) -> None:
    row = saved.model_dump(mode="json", exclude={"labels", "quotations"}) | {"arrays": arrays}
    if unknown := {it[0] for it in saved.labels}.union(it[0] for it in saved.quotations) - set(
        recordings.ids(connection)
    ):
        raise LookupError(f"it names {quoted(min(unknown))}, which is not among the recordings")
    topics.write(connection, row, saved.labels, [Quotation(*it) for it in saved.quotations])
    # Opening the model checks its arrays, as far as its method does.
    _ = topics.read_model(connection, topics.require(connection, saved.name)).spotter
