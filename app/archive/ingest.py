"""The one way in. Workers read and build, with no database at hand, and this process stores what they made."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from hashlib import sha256
from typing import NamedTuple

from saidwhen.app.archive.choices import IndexChoices, IndexOptions
from saidwhen.app.archive.preparing import Change, Status, prepare
from saidwhen.app.archive.report import IndexReport
from saidwhen.app.jobs.executor import Executor
from saidwhen.app.jobs.tracking import Job
from saidwhen.app.store import media, merging, metadata, recordings
from saidwhen.app.store.blocks import Filling
from saidwhen.app.store.database import Database
from saidwhen.app.store.rows import Origin, Rows
from saidwhen.indexer.errors import InputError, NotFoundError, OutputError, quoted
from saidwhen.indexer.files.finding import File
from saidwhen.indexer.metadata import Metadata
from saidwhen.indexer.reading import Sourced, read_files
from saidwhen.indexer.revising import slot_of


@dataclass(frozen=True)
class Task:
    """What is stored in one transaction. With no files, the recordings are built again from their transcripts."""

    files: Sequence[File]
    recordings: Sequence[str]
    """Those that it concerns, as far as is known before the files are read."""
    options: IndexOptions
    all_or_nothing: bool = False
    stored: Mapping[str, Rows | None] = field(default_factory=dict)
    protected: frozenset[str] = frozenset()
    """What this run has just stored is never replaced: that would lose a recording without a word."""


class _Draft(NamedTuple):
    recordings: Sequence[str]
    protected: frozenset[str]
    revisions: Mapping[str, int | None]
    """Those that it builds on."""
    changes: Sequence[Change]
    """Those that need a write."""
    report: IndexReport | None
    """None if the files hold a recording that the task did not know of."""


def ingest(database: Database, executor: Executor, tasks: Sequence[Task], job: Job) -> Iterator[IndexReport]:
    """A report for each task, once it is stored. A task is done again if it built on what is no longer so."""
    seen: set[str] = set()
    total, done = len(tasks), 0

    def ready(task: Task) -> Task:
        with database.read_to_write() as connection:
            stored = {name: recordings.read(connection, name) for name in task.recordings}
        files = [file.loaded() for file in task.files] if executor.cluster else task.files
        return replace(task, files=files, stored=stored, protected=frozenset(seen & stored.keys()))

    while tasks:
        again = []
        job.report(done, total)
        for task, draft in zip(tasks, executor.map(_draft, map(ready, tasks), job), strict=True):
            job.check()
            if (
                draft.report
                and seen.intersection(draft.recordings) == draft.protected
                and _commit(database, draft, job)
            ):
                seen.update(it.recording for it in draft.report.recordings)
                merging.merge(database, executor, merging.amid_writes)
                yield draft.report
                if (done := done + 1) < total:
                    job.report(done, total)
            else:
                again.append(replace(task, recordings=draft.recordings))
        tasks = again


def _commit(database: Database, draft: _Draft, job: Job) -> bool:
    """False, with nothing stored, if another writer was first."""
    if not draft.changes:
        return True
    with database.write() as connection:
        job.check()  # the wait for the lock may have been long
        if not recordings.are_at(connection, draft.revisions):
            return False
        filling = Filling()
        for status, rows, _, brought, given, _ in draft.changes:
            if rows.networks:
                key = recordings.write(connection, rows, filling)
            else:
                recordings.write_origins(connection, key := rows.recording["key"], rows.origins)
            if status is Status.REPLACED:  # they are of the old speech
                media.release(connection, key)
                metadata.forget_brought(connection, key)
            if brought or given:
                metadata.write(connection, {key: metadata.changes(metadata.read(connection, key), brought, given)})
    return True


def _draft(task: Task) -> _Draft:
    """A worker's part."""
    sent: Mapping[str, Sequence[Sourced]] = dict.fromkeys(task.recordings, ())
    report, options, changes, brought = IndexReport(), task.options, [], {}
    if task.files:
        contents = read_files(task.files, options.recording, encoding=options.encoding)
        sent, report = contents.recordings, IndexReport([], contents.skipped, contents.failures)
        options = options.model_copy(update=IndexChoices.checked(**contents.choices).model_dump(exclude_unset=True))
        brought = contents.metadata
        if not sent.keys() <= task.stored.keys():
            return _Draft(list(sent), frozenset(), {}, [], None)
    for name, outputs in sent.items():
        stored = task.stored[name]
        own = options.model_copy(update={"replace": False, "is_same_run": True}) if name in task.protected else options
        if task.all_or_nothing and report.failures:
            break
        change = _change(name, outputs, brought.get(name, {}), stored, own, report)
        if change and (change.status is not Status.UNCHANGED or (stored and change.rows.origins != stored.origins)):
            changes.append(change)
    if task.all_or_nothing and report.failures:
        report, changes = IndexReport(failures=report.failures), []
    revisions = {name: rows.recording["revision"] if (rows := task.stored[name]) else None for name in sent}
    return _Draft(task.recordings, task.protected, revisions, changes, report)


def _change(
    name: str,
    sent: Sequence[Sourced],
    brought: Metadata,
    stored: Rows | None,
    options: IndexOptions,
    report: IndexReport,
) -> Change | None:
    """An output that can't be used is left out, and the rest are indexed, unless it is unclear who is right."""
    if not stored and (options.is_addition or not sent):
        report.failures.append(NotFoundError(f"There is no recording {quoted(name)}."))
        return None
    if stored and options.is_addition:
        sent = _on_its_channel(sent, stored)
    try:
        # A digest, since a path may hold a name, or bytes that are not text.
        origins = {
            slot_of(it.transcript): Origin(sha256(os.fsencode(it.origin)).hexdigest(), it.hearing)
            for it in sent
            if it.origin
        }
        is_language_sure = any(it.format == "native" and it.transcript.language for it in sent)
        change = prepare(name, [it.transcript for it in sent], origins, stored, options, is_language_sure)
    except InputError as error:
        culprits = error.recognizers if isinstance(error, OutputError) else ()
        blamed = [it for it in sent if it.transcript.recognizer in culprits] or sent
        report.failures.append(type(error)(f"{', '.join(dict.fromkeys(it.file for it in blamed)) or name}: {error}"))
        rest = [it for it in sent if it.transcript.recognizer not in culprits] if len(blamed) < len(sent) else []
        return _change(name, rest, brought, stored, options, report) if rest else None
    except Exception as error:
        if sent:
            raise
        report.failures.append(InputError(f"{name}: what is stored for it is damaged: {error!r}"))
        return None
    change = change._replace(brought=brought, given=options.metadata)
    if stored and change.status is Status.UNCHANGED and metadata.changes(stored.metadata, brought, options.metadata):
        change = change._replace(status=Status.UPDATED)
    report.add(change, sent)
    return change


def _on_its_channel(sent: Sequence[Sourced], stored: Rows) -> Sequence[Sourced]:
    """Audio with one audible channel is that of a mono recording, whichever side it is on."""
    own, heard = {it["channel"] for it in stored.outputs}, {it.transcript.channel for it in sent}
    if len(own) > 1 or len(heard) > 1:
        return sent
    return [it._replace(transcript=replace(it.transcript, channel=min(own))) for it in sent]
