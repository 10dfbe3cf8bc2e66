"""The Archive, which the command line, the routes and Python callers all go through."""

import logging
import operator
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from os import PathLike, fspath
from pathlib import Path
from typing import TYPE_CHECKING, Self, Unpack

from sqlalchemy import Connection

from saidwhen.app.archive.ingest import Task, ingest
from saidwhen.app.archive.media import MediaLibrary
from saidwhen.app.archive.preparing import IndexOptions, check_thresholds
from saidwhen.app.archive.recordings import Recordings
from saidwhen.app.archive.report import IncompleteError, IndexReport
from saidwhen.app.archive.sources import Indexable, IndexChoices, IndexPlan, plan
from saidwhen.app.jobs.executor import Executor
from saidwhen.app.jobs.tracking import JobKind
from saidwhen.app.store import merging, recordings
from saidwhen.app.store.database import Database
from saidwhen.indexer.build import builder_version, is_outdated
from saidwhen.indexer.errors import MissingExtraError, StorageError
from saidwhen.indexer.files.finding import File, recording_of
from saidwhen.indexer.model.recipe import Selection, Unit
from saidwhen.indexer.model.transcript import DEFAULT_CHANNEL, Seconds
from saidwhen.indexer.oov import Classifier

# These load the search code, which takes longer than indexing a short recording, so they come when first needed.
if TYPE_CHECKING:
    from saidwhen.app.archive.backup import Backups
    from saidwhen.app.archive.lexicon import UserLexicon
    from saidwhen.app.archive.searching import SearchChoices, Searcher
    from saidwhen.app.archive.topics import Topics
    from saidwhen.app.store.snapshots import Snapshots
    from saidwhen.search.query import Query
    from saidwhen.search.results import Explanation, Result

log = logging.getLogger(__name__)

AnyPath = str | PathLike[str]
# How long a delete waits for other programs' reads to end, so that it can clear the old pages that they use.
PATIENCE_SECONDS = 10


class Archive:
    """Threads may share one, and processes may each open the same database. `saidwhen.open` makes one."""

    def __init__(
        self,
        db: AnyPath,
        executor: Executor,
        *,
        create: bool = False,
        data: AnyPath | None = None,
        model: AnyPath | None = None,
        thresholds: Mapping[str, float] | None = None,
        rebuild: bool = True,
        after_indexing: Callable[[], object] | None = None,
    ) -> None:
        """It closes the executor with itself. With `after_indexing`, it is the caller who sees to `tidy`."""
        self.executor, self.jobs = executor, executor.jobs
        self._model, self._thresholds = Path(model) if model else None, thresholds or {}
        self._after_indexing = after_indexing or self.tidy
        try:
            check_thresholds(self._thresholds)
            self.database = Database(fspath(db), create, Path(data) if data else None)
        except BaseException:
            executor.close()
            raise
        self.recordings, self.media = Recordings(self.database), MediaLibrary(self.database)
        if rebuild and not self.database.read_only:
            self._rebuild_outdated()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.executor.close()
        self.database.close()

    def index(self, *sources: Indexable, exclude: Sequence[str] = (), **choices: Unpack[IndexChoices]) -> IndexReport:
        """What is in memory is stored all or nothing, and what is on disk recording by recording.

        Raises IncompleteError at the end if anything failed.
        """
        return _whole(self.index_each(plan(sources, exclude, choices)))

    def index_each(self, planned: IndexPlan) -> Iterator[IndexReport]:
        """As `index`, with a report of each part as soon as it is stored or has failed."""
        found, options = planned.found, self._index_options.overridden(planned.choices)

        def index(groups: Sequence[Sequence[File]], all_or_nothing: bool = False) -> Iterator[IndexReport]:
            tasks = [Task(it, [options.recording or recording_of(it)], options, all_or_nothing) for it in groups if it]
            return self._ingest("index", tasks)

        yield IndexReport([], found.skipped, found.failures)
        yield from index([planned.in_memory], all_or_nothing=True)
        yield from index(found.groups)
        if found.media:
            from saidwhen.app.archive.audio import index_audio

            yield from index_audio(self.executor, self.media, self.database.home.folder("heard"), found.media, index)
        self._after_indexing()

    def reindex(
        self, *ids: str, selection: Selection | str | None = None, unit: Unit | str | None = None, reset: bool = False
    ) -> IndexReport:
        """Build these recordings' networks again from their stored transcripts, or all recordings'."""
        return _whole(self.reindex_each(*ids, selection=selection, unit=unit, reset=reset))

    def reindex_each(self, *ids: str, **choices: object) -> Iterator[IndexReport]:
        options = self._index_options.overridden(choices)
        yield from self._rebuild(self.recordings.require(ids) or sorted(self.recordings), options)
        self._after_indexing()

    def delete(self, *ids: str, recognizer: str | None = None) -> None:
        """Remove recordings with their media, all or none, or else one recognizer's outputs from each."""
        if recognizer is None:
            with self.database.write() as connection:
                for id in dict.fromkeys(ids):
                    recordings.remove(connection, id)
        reports = (
            []
            if recognizer is None
            else [*self._rebuild(self.recordings.require(ids), IndexOptions(without=recognizer))]
        )
        try:
            cause = "" if self.tidy(PATIENCE_SECONDS) else "another program is still reading them"
        except StorageError as error:
            cause = str(error)
        if cause:
            log.warning("It is deleted, but traces stay on disk until the next `index`, `delete` or `serve`: %s", cause)
        _whole(reports)

    def tidy(self, seconds: float = 0) -> bool:
        """Merge blocks, and clear what is gone from the media, the blocks and the WAL. False if that stayed in use."""
        self.media.sweep()
        merging.merge(self.database, self.executor, merging.at_rest)
        return self.database.forget_old_pages(seconds)

    def pronounce(self, term: str) -> "Query":
        """The query that a term becomes, with the lexicon and in the recordings' languages."""
        return self.snapshots.current().pronounce(term)

    def search(self, term: "str | Query", **choices: Unpack["SearchChoices"]) -> "Result":
        """Find where a word, a phrase or /phonemes/ were spoken. The best hits come first."""
        return self._searcher.search(term, choices)

    def search_many(self, terms: Iterable["str | Query"], **choices: Unpack["SearchChoices"]) -> Iterator["Result"]:
        """A result for each term, in order, found on all cores."""
        return self._searcher.search_many(terms, choices)

    def explain(
        self, term: str, recording: str, start: Seconds, end: Seconds, channel: str = DEFAULT_CHANNEL
    ) -> "Explanation":
        """What each recognizer wrote at a hit, and how the term's phonemes lie in the network there."""
        snapshot = self.snapshots.current()
        return snapshot.engine.explain(snapshot.pronounce(term), recording, channel, start, end)

    def check_model(self) -> None:
        """Read the model file now. A service would otherwise start, and then fail every request."""
        _ = self.snapshots, self._index_options

    @cached_property
    def lexicon(self) -> "UserLexicon":
        from saidwhen.app.archive.lexicon import UserLexicon

        return UserLexicon(self.database)

    @cached_property
    def topics(self) -> "Topics":
        from saidwhen.app.archive.topics import Topics

        return Topics(self.database, self.snapshots, self.jobs)

    @cached_property
    def backups(self) -> "Backups":
        from saidwhen.app.archive.backup import Backups

        return Backups(self.database, self.media, self.jobs, self._after_indexing)

    @cached_property
    def snapshots(self) -> "Snapshots":
        from saidwhen.app.store.snapshots import Snapshots
        from saidwhen.search.ranking import load_ranker

        return Snapshots(self.database, load_ranker(self._model) if self._model else None)

    @cached_property
    def _searcher(self) -> "Searcher":
        from saidwhen.app.archive.searching import Searcher

        return Searcher(self.database, self.executor, self.snapshots, lambda topic: self.topics.recordings_about(topic))

    @cached_property
    def _index_options(self) -> IndexOptions:
        classifier = Classifier.from_file(self._model) if self._model else None
        return IndexOptions(classifier=classifier, thresholds=self._thresholds)

    def _ingest(self, kind: JobKind, tasks: Sequence[Task]) -> Iterator[IndexReport]:
        if tasks:
            with self.jobs.run(kind, tasks[0].recordings[0] if len(tasks) == 1 else "") as job:
                yield from ingest(self.database, self.executor, tasks, job)

    def _rebuild(self, ids: Sequence[str], options: IndexOptions) -> Iterator[IndexReport]:
        return self._ingest("rebuild", [Task((), [id], options) for id in ids])

    def _rebuild_outdated(self) -> None:
        """One that fails keeps its networks, and is tried again only by a version other than this."""
        with self.database.read() as connection:
            if not (outdated := _outdated(connection)):
                return
        try:
            for report in self._rebuild(list(outdated), IndexOptions()):
                for failure in report.failures:
                    log.warning("A recording is searched as another version built it. %s", failure)
            with self.database.write() as connection:
                for id, failed in _outdated(connection).items():
                    recordings.set_builder(connection, id, failed)
            self._after_indexing()
        except StorageError as error:
            log.warning("Some recordings are searched as another version built them. %s", error)


def open(
    db: AnyPath,
    create: bool = False,
    *,
    data: AnyPath | None = None,
    model: AnyPath | None = None,
    thresholds: Mapping[str, float] | None = None,
    workers: int = 0,
    ray: str | None = None,
) -> Archive:
    """Open a SQLite file or a postgresql:// URL. No SAIDWHEN_* variable is read.

    `workers` are processes that index. As with multiprocessing, a script then needs `if __name__ == "__main__"`.
    """
    return Archive(db, Executor(workers, ray), create=create, data=data, model=model, thresholds=thresholds)


def _outdated(connection: Connection) -> dict[str, str]:
    """The recordings that another version built, each with the builder to record if this one can't build it."""
    outdated: dict[str, str] = {}
    for language, builder in recordings.builders(connection):
        with suppress(MissingExtraError):
            if builder != (failed := f"not {builder_version(language)}") and is_outdated(builder, language):
                its = [("language", operator.eq, language), ("builder", operator.eq, builder)]
                outdated |= dict.fromkeys(recordings.ids(connection, its), failed)
    return outdated


def _whole(reports: Iterable[IndexReport]) -> IndexReport:
    whole = IndexReport()
    for report in reports:
        whole.extend(report)
    if whole.failures:
        raise IncompleteError(whole)
    return whole
