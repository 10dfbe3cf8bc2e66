"""The one way in. Workers read and build, with no database at hand, and this process stores what they made."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from saidwhen.app.archive.choices import IndexChoices, IndexOptions
from saidwhen.app.archive.leaving import SyncScope, from_elsewhere, is_other_speech, leaving, without
from saidwhen.app.archive.ledger import Ledger
from saidwhen.app.archive.origins import counted, origins_of
from saidwhen.app.archive.preparing import Change, Status, prepare
from saidwhen.app.archive.report import IndexReport
from saidwhen.app.jobs.executor import Executor
from saidwhen.app.jobs.tracking import Job
from saidwhen.app.store import merging, metadata
from saidwhen.app.store.rows import Origin, Rows
from saidwhen.indexer.errors import InputError, NotFoundError, OutputError, quoted
from saidwhen.indexer.files.finding import File
from saidwhen.indexer.metadata import Metadata
from saidwhen.indexer.reading import Sourced, read_files
from saidwhen.indexer.revising import Slot, slot_of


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
    scope: SyncScope | None = None
    origins: Mapping[str, Origin] = field(default_factory=dict)
    """By the files' resolved paths."""


class _Draft(NamedTuple):
    recordings: Sequence[str]
    protected: frozenset[str]
    revisions: Mapping[str, int | None]
    """Those that it builds on."""
    changes: Sequence[Change]
    """Those that need a write."""
    report: IndexReport | None
    """None if the files hold a recording that the task did not know of."""


def ingest(ledger: Ledger, executor: Executor, tasks: Sequence[Task], job: Job) -> Iterator[IndexReport]:
    """A report for each task, once it is stored. A task is done again if it built on what is no longer so."""
    seen: set[str] = set()
    total, done = len(tasks), 0

    def ready(task: Task) -> Task:
        stored, origins = ledger.read(task.recordings), origins_of(task.files, task.options, ledger.database.home)
        held = [it for rows in stored.values() if rows for it in rows.origins.values()]
        scope = task.scope and task.scope._replace(gone=task.scope.gone.intersection(held))
        files = [file.loaded() for file in task.files] if executor.cluster else task.files
        return replace(
            task, files=files, stored=stored, protected=frozenset(seen & stored.keys()), scope=scope, origins=origins
        )

    while tasks:
        again = []
        job.report(done, total)
        for task, draft in zip(tasks, executor.map(_draft, map(ready, tasks), job), strict=True):
            job.check()
            if draft.report and seen.intersection(draft.recordings) == draft.protected and _commit(ledger, draft, job):
                seen.update(it.recording for it in draft.report.recordings)
                if not ledger.is_dry:
                    merging.merge(ledger.database, executor, merging.amid_writes)
                yield draft.report
                if (done := done + 1) < total:
                    job.report(done, total)
            else:
                again.append(replace(task, recordings=draft.recordings))
        tasks = again


def _commit(ledger: Ledger, draft: _Draft, job: Job) -> bool:
    return not draft.changes or ledger.commit(draft.changes, draft.revisions, job)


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
        own = options.model_copy(update={"replace": False, "is_same_run": True}) if name in task.protected else options
        if task.all_or_nothing and report.failures:
            break
        if change := _change(name, outputs, brought.get(name, {}), task, own, report):
            changes.append(change)
    changes = [
        change
        for change in _stamped(changes, sent, task, bool(report.failures))
        if change.status is not Status.UNCHANGED
        or ((stored := task.stored[change.rows.recording["id"]]) and change.rows.origins != stored.origins)
    ]
    if task.all_or_nothing and report.failures:
        report, changes = IndexReport(failures=report.failures), []
    revisions = {name: rows.recording["revision"] if (rows := task.stored[name]) else None for name in sent}
    return _Draft(task.recordings, task.protected, revisions, changes, report)


def _stamped(
    changes: Sequence[Change], sent: Mapping[str, Sequence[Sourced]], task: Task, has_failed: bool
) -> Iterator[Change]:
    """Files keep their stamp only if all that they gave is stored. Else each sync tries them again."""
    fresh = {it for it in task.origins.values() if it.stamp}
    count = sum(it in fresh for change in changes for it in change.rows.origins.values())
    twins = sum(
        any(slot[0] == twin and it in fresh for slot, it in change.rows.origins.items())
        for change in changes
        for twin in change.duplicates.values()
    )
    is_whole = not has_failed and count + twins == sum(
        len({slot_of(it.transcript) for it in own}) for own in sent.values()
    )
    final = {it: it._replace(stamp=counted(it.stamp, count) if is_whole else "") for it in fresh}
    for change in changes:
        origins = {slot: final.get(it, it) for slot, it in change.rows.origins.items()}
        yield change._replace(rows=replace(change.rows, origins=origins))


def _change(
    name: str,
    sent: Sequence[Sourced],
    brought: Metadata,
    task: Task,
    options: IndexOptions,
    report: IndexReport,
) -> Change | None:
    """An output that can't be used is left out, and the rest are indexed, unless it is unclear who is right."""
    stored = task.stored[name]
    if not stored and (options.is_addition or not sent):
        report.failures.append(NotFoundError(f"There is no recording {quoted(name)}."))
        return None
    if stored and options.is_addition:
        sent = _on_its_channel(sent, stored)
    origins = {slot_of(it.transcript): task.origins[it.origin]._replace(hearing=it.hearing) for it in sent if it.origin}
    base, gone, own = stored, set[Slot](), options
    if stored and task.scope:
        if not options.replace and (foreign := from_elsewhere(sent, origins, stored, task.scope)):
            report.skipped += foreign.values()
            rest = [it for it in sent if slot_of(it.transcript) not in foreign]
            return _change(name, rest, brought, task, options, report) if rest else None
        if gone := leaving(origins, stored, task.scope):
            base = without(stored, gone, origins)
    if base and not base.outputs:
        if not sent:  # another writer took the rest meanwhile. The next sync removes it whole.
            return None
        own = options.model_copy(update={"is_same_run": True})
        base = None if stored and is_other_speech(sent, origins, stored) else base
    try:
        is_language_sure = any(it.format == "native" and it.transcript.language for it in sent)
        change = prepare(name, [it.transcript for it in sent], origins, base, own, is_language_sure)
    except InputError as error:
        culprits = error.recognizers if isinstance(error, OutputError) else ()
        blamed = [it for it in sent if it.transcript.recognizer in culprits] or sent
        report.failures.append(type(error)(f"{', '.join(dict.fromkeys(it.file for it in blamed)) or name}: {error}"))
        rest = [it for it in sent if it.transcript.recognizer not in culprits] if len(blamed) < len(sent) else []
        return _change(name, rest, brought, task, options, report) if rest else None
    except Exception as error:
        if sent:
            raise
        report.failures.append(InputError(f"{name}: what is stored for it is damaged: {error!r}"))
        return None
    dropped = sorted({recognizer for recognizer, _ in gone} - {it["recognizer"] for it in change.rows.outputs})
    notes = [*change.notes, *(f"No file gives its output of {it} any more." for it in dropped)]
    status = Status.REPLACED if stored and not base else change.status
    change = change._replace(status=status, brought=brought, given=options.metadata, notes=notes)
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
