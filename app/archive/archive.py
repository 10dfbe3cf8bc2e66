"""The Archive, which the command line, the routes and Python callers all go through."""

from __future__ import annotations

import dataclasses
import logging
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, partial
from itertools import chain
from os import PathLike, fspath
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, Unpack

import orjson

from saidwhen.app.jobs.executor import Executor
from saidwhen.app.jobs.tracking import Job, JobKind
from saidwhen.app.store import builders, watching
from saidwhen.app.store.database import Database
from saidwhen.indexer.errors import InputError, StorageError
from saidwhen.indexer.model.recipe import Selection, Unit, check_thresholds
from saidwhen.indexer.model.transcript import DEFAULT_CHANNEL, Seconds, Transcript
from saidwhen.indexer.parallel import Map
from saidwhen.indexer.recognizers import DEFAULT_DEVICE
from saidwhen.search.options import DEFAULT_PAGE_URL

# Each part comes when it is first needed: a search does not wait for the indexing code, nor indexing for the search's.
if TYPE_CHECKING:
    from saidwhen.app.archive.audio.examples import Examples
    from saidwhen.app.archive.audio.sources import AudioSource
    from saidwhen.app.archive.backup import Backups
    from saidwhen.app.archive.choices import AudioChoices, IndexChoices, IndexOptions
    from saidwhen.app.archive.clips import Clips
    from saidwhen.app.archive.ingest import Task
    from saidwhen.app.archive.ledger import Ledger
    from saidwhen.app.archive.lexicon import UserLexicon
    from saidwhen.app.archive.marks import UserMarks
    from saidwhen.app.archive.media import MediaLibrary
    from saidwhen.app.archive.metadata import MetadataEditor
    from saidwhen.app.archive.recordings import Recordings
    from saidwhen.app.archive.report import IndexReport
    from saidwhen.app.archive.searching import SearchChoices
    from saidwhen.app.archive.topics import Topics
    from saidwhen.app.archive.unknown_words import UnknownWords
    from saidwhen.app.archive.watchlists import Watchlists
    from saidwhen.app.store.snapshots import Snapshot, Snapshots
    from saidwhen.indexer.files.finding import File, Found
    from saidwhen.search.query import Expression, Query
    from saidwhen.search.results import Explanation, Result

log = logging.getLogger(__name__)

AnyPath = str | PathLike[str]
# How long a delete waits for other programs' reads to end, so that it can clear the old pages that they use.
PATIENCE_SECONDS = 10
# With less to search, handing the blocks to threads takes longer than scanning them.
THREADED_BINS = 4_000_000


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
        page_url: str | None = None,
        rebuild: bool = True,
        after_indexing: Callable[[], object] | None = None,
    ) -> None:
        """It closes the executor with itself. With `after_indexing`, the caller sees to `tidy` and the watchlists."""
        self.executor, self.jobs = executor, executor.jobs
        self._model, self._thresholds = Path(model) if model else None, thresholds or {}
        self.page_url, self._after_indexing = page_url or DEFAULT_PAGE_URL, after_indexing or self._tidy_and_watch
        try:
            check_thresholds(self._thresholds)
            self.database = Database(fspath(db), create, Path(data) if data else None)
        except BaseException:
            executor.close()
            raise
        if rebuild and not self.database.read_only:
            self._rebuild_outdated()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.executor.close()
        self.database.close()

    def index(
        self,
        *sources: AnyPath | File | Transcript,
        recording: str | None = None,
        language: str | None = None,
        encoding: str | None = None,
        selection: Selection | str | None = None,
        unit: Unit | str | None = None,
        kind: Sequence[str] = (),
        replace: bool = False,
        exclude: Sequence[str] = (),
        recognizers: Sequence[str] | str | None = None,
        whisper_model: str | None = None,
        ctc_model: str | None = None,
        device: str = DEFAULT_DEVICE,
        track: int | None = None,
        link_media: bool = False,
        metadata: Mapping[str, object] | None = None,
        as_: str | None = None,
        id_from: str | None = None,
        dry_run: bool = False,
        sync: bool = False,
    ) -> IndexReport:
        """What is in memory is stored all or nothing, and what is on disk recording by recording.

        Raises IncompleteError at the end if anything failed.
        """
        from saidwhen.app.archive.choices import AudioChoices, IndexChoices
        from saidwhen.app.archive.report import IndexReport
        from saidwhen.indexer.files.finding import File, find
        from saidwhen.indexer.formats import native

        choices = IndexChoices.checked(
            recording=recording,
            language=language,
            encoding=encoding,
            selection=selection,
            unit=unit,
            kind=kind,
            replace=replace,
            metadata=metadata,
        )
        audio = AudioChoices(recognizers, whisper_model, ctc_model, None, device, track, link_media)
        files = [it for it in sources if isinstance(it, File)]
        # Transcripts become a file, so that they are checked like any other.
        if transcripts := [it for it in sources if isinstance(it, Transcript)]:
            if recording is None and not all(it.recording for it in transcripts):
                raise InputError("A transcript needs a `recording`: the id to store it under.")
            document = orjson.dumps(native.to_json(transcripts), option=orjson.OPT_SERIALIZE_NUMPY)
            files.append(File("<transcripts>", document))
        paths = [Path(it) for it in sources if not isinstance(it, File | Transcript)]
        found = find(paths, [exclude] if isinstance(exclude, str) else exclude, id_from, as_)
        if not sync:
            files = [dataclasses.replace(it, called=as_) for it in files] if as_ else files
            return IndexReport.whole(self.index_each(found, files, choices, audio, dry_run))
        if files or recording is not None:
            raise InputError("A sync takes only folders, and no `recording`.")
        return IndexReport.whole(self.sync_each(paths, found, choices, audio, dry_run))

    def index_each(
        self, found: Found, in_memory: Sequence[File], choices: IndexChoices, audio: AudioChoices, dry_run: bool = False
    ) -> Iterator[IndexReport]:
        """As `index`, with a report of each part as soon as it is stored or has failed."""
        from saidwhen.app.archive.ingest import Task
        from saidwhen.app.archive.ledger import DryLedger, Ledger
        from saidwhen.app.archive.matching import match_media
        from saidwhen.app.archive.report import IndexReport
        from saidwhen.indexer.files.finding import recording_of

        media = [*found.media, *found.media_among_transcripts]
        if choices.recording is not None and max(len(found.groups) + bool(in_memory), len(media)) > 1:
            raise InputError("`recording` is for the files of one recording, and these are not.")
        options = self._index_options.model_copy(update=dict(choices))
        ledger = (DryLedger if dry_run else Ledger)(self.database)

        def index(groups: Sequence[Sequence[File]], all_or_nothing: bool = False) -> Iterator[IndexReport]:
            tasks = [Task(it, [options.recording or recording_of(it)], options, all_or_nothing) for it in groups if it]
            return self._ingest("index", tasks, ledger)

        yield IndexReport([], found.skipped, found.failures)
        transcripts: dict[str, str] = {}
        for report in chain(index([in_memory], all_or_nothing=True), index(found.groups)):
            transcripts |= {it.recording: it.read[0].file if it.read else "" for it in report.recordings}
            yield report
        if media:
            sources, report = match_media(found, transcripts, choices.recording, audio.recognizers is not None)
            yield report
            yield from self._index_media(sources, choices, audio, dry_run)

    def sync_each(
        self, folders: Sequence[Path], found: Found, choices: IndexChoices, audio: AudioChoices, dry_run: bool = False
    ) -> Iterator[IndexReport]:
        """As `index_each`, for what was `found` in these folders. What has gone from them is removed."""
        from saidwhen.app.archive.ledger import DryLedger, Ledger
        from saidwhen.app.archive.report import IndexReport
        from saidwhen.app.archive.syncing import Syncing, check_folders

        check_folders(folders, found)
        yield IndexReport([], found.skipped, found.failures)
        ledger = (DryLedger if dry_run else Ledger)(self.database)
        options = self._index_options.model_copy(update=dict(choices))
        syncing = Syncing(ledger, partial(self._ingest, "index", ledger=ledger), folders, found, options, audio)
        for report in syncing.run(partial(self._index_media, choices=choices, audio=audio, dry_run=dry_run)):
            if (report.removed or report.renamed) and not dry_run:
                self._forget(report.removed)
            yield report

    def index_audio(
        self,
        sources: Sequence[AudioSource],
        choices: IndexChoices,
        audio: AudioChoices,
        listener: Executor,
        folder: Path,
        job: Job | None = None,
    ) -> Iterator[IndexReport]:
        """A service has audio heard by an executor of its own, so that no other write waits behind it."""
        from saidwhen.app.archive.audio.indexing import AudioIndexing

        options, store = self._index_options.model_copy(update=dict(choices)), partial(self._ingest, "index")
        return AudioIndexing(self.database, self.media, store, options, audio, listener, folder, job).run(sources)

    def reindex(
        self, *ids: str, selection: Selection | str | None = None, unit: Unit | str | None = None, reset: bool = False
    ) -> IndexReport:
        """Build these recordings' networks again from their stored transcripts, or all recordings'."""
        from saidwhen.app.archive.choices import IndexChoices
        from saidwhen.app.archive.report import IndexReport

        return IndexReport.whole(self.reindex_each(ids, IndexChoices.checked(selection=selection, unit=unit), reset))

    def reindex_each(self, ids: Sequence[str], choices: IndexChoices, reset: bool) -> Iterator[IndexReport]:
        options = self._index_options.model_copy(update=dict(choices, reset=reset))
        return self._rebuild(self.recordings.require(ids) or sorted(self.recordings), options)

    def delete(self, *ids: str, recognizer: str | None = None) -> None:
        """Remove recordings with their media, or else one recognizer's outputs from each. All or none."""
        from saidwhen.app.archive.choices import IndexOptions
        from saidwhen.app.archive.preparing import check_removable
        from saidwhen.app.archive.report import IndexReport
        from saidwhen.app.store import recordings

        reports: list[IndexReport] = []
        if recognizer is not None:
            for id in (named := self.recordings.require(ids)):
                check_removable(id, self.recordings.summary(id).recognizers, recognizer)
            reports += self._rebuild(named, IndexOptions(without=recognizer))
        else:
            with self.database.write() as connection:
                for id in dict.fromkeys(ids):
                    recordings.remove(connection, id)
        self._forget(ids if recognizer is None else ())
        IndexReport.whole(reports)

    def _forget(self, ids: Sequence[str]) -> None:
        """Clear the traces of what was removed, which includes these whole recordings."""
        from saidwhen.app.archive.audio.sources import waiting_place

        for id in ids:
            shutil.rmtree(waiting_place(self.database.home.folder("heard"), id), ignore_errors=True)
        try:
            cause = "" if self.tidy(PATIENCE_SECONDS) else "another program is still reading them"
        except StorageError as error:
            cause = str(error)
        if cause:
            log.warning("It is deleted, but traces stay on disk until the next `index`, `delete` or `serve`: %s", cause)

    def tidy(self, seconds: float = 0) -> bool:
        """Merge blocks, and clear what is gone from the media, the blocks and the WAL. False if that stayed in use."""
        from saidwhen.app.store import merging

        self.media.sweep()
        merging.merge(self.database, self.executor, merging.at_rest)
        if self.executor.shares and self.executor.shares.is_started:
            with suppress(StorageError):  # the next search says so
                self.snapshots.current()  # so that the cluster lets go of it too
        return self.database.forget_old_pages(seconds)

    def has_watchlists(self) -> bool:
        """Without loading the search code, which `watchlists` does."""
        with self.database.read_plainly() as connection:
            return self.database.is_current(connection) and watching.count_watchlists(connection) > 0

    def _tidy_and_watch(self) -> None:
        self.tidy()
        try:
            if self.has_watchlists():
                self.watchlists.catch_up()
        except (InputError, StorageError) as error:
            log.warning("It is indexed, but the watchlists have yet to search it: %s", error)

    def pronounce(self, term: str) -> Query:
        """The query that a term becomes, with the lexicon and in the recordings' languages."""
        return self.snapshots.current().pronounce(term)

    def search(self, term: str | Query | Expression, **choices: Unpack[SearchChoices]) -> Result:
        """Find where a word, a phrase or /phonemes/ were spoken, or several that operators join."""
        self.executor.note_search()
        snapshot = self.snapshots.current()
        query = snapshot.parse(term) if isinstance(term, str) else term
        return self._searcher(snapshot, choices, self._map_blocks)(snapshot, query)

    def search_many(
        self, terms: Iterable[str | Query | Expression], **choices: Unpack[SearchChoices]
    ) -> Iterator[Result]:
        """A result for each plain term, in order, found on all cores as they are read. Choices are checked at once."""
        terms = [terms] if isinstance(terms, str) else terms
        search = self._searcher(snapshot := self.snapshots.current(), choices, map)
        return self.executor.map_queries(
            lambda term: search(snapshot if snapshot.is_intact() else self.snapshots.current(), term), terms
        )

    def explain(
        self, term: str, recording: str, start: Seconds, end: Seconds, channel: str = DEFAULT_CHANNEL
    ) -> Explanation:
        """What each recognizer wrote at a hit, and how the term's phonemes lie in the network there."""
        snapshot = self.snapshots.current()
        return snapshot.engine.explain(snapshot.pronounce(term), recording, channel, start, end)

    def check_model(self) -> None:
        """Read the model file now. A service would otherwise start, and then fail every request."""
        _ = self.snapshots, self._index_options

    @cached_property
    def recordings(self) -> Recordings:
        from saidwhen.app.archive.recordings import Recordings

        return Recordings(self.database, lambda: self.snapshots.current())

    @cached_property
    def media(self) -> MediaLibrary:
        from saidwhen.app.archive.media import MediaLibrary

        return MediaLibrary(self.database)

    @cached_property
    def metadata(self) -> MetadataEditor:
        from saidwhen.app.archive.metadata import MetadataEditor

        return MetadataEditor(self.database)

    @cached_property
    def lexicon(self) -> UserLexicon:
        from saidwhen.app.archive.lexicon import UserLexicon

        return UserLexicon(self.database)

    @cached_property
    def marks(self) -> UserMarks:
        from saidwhen.app.archive.marks import UserMarks

        return UserMarks(self.database, self.snapshots, self.page_url)

    @cached_property
    def unknown_words(self) -> UnknownWords:
        from saidwhen.app.archive.unknown_words import UnknownWords

        return UnknownWords(self.database, self.snapshots, self.page_url)

    @cached_property
    def examples(self) -> Examples:
        from saidwhen.app.archive.audio.examples import Examples

        return Examples(self.recordings, self.executor)

    @cached_property
    def clips(self) -> Clips:
        from saidwhen.app.archive.clips import Clips

        return Clips(self.media)

    @cached_property
    def topics(self) -> Topics:
        from saidwhen.app.archive.topics import Topics

        return Topics(self.database, self.snapshots, self.jobs)

    @cached_property
    def watchlists(self) -> Watchlists:
        from saidwhen.app.archive.watchlists import Watchlists

        return Watchlists(self.database, self.snapshots, self.executor, self.page_url)

    @cached_property
    def backups(self) -> Backups:
        from saidwhen.app.archive.backup import Backups

        return Backups(self.database, self.media, self.jobs, self._after_indexing)

    @cached_property
    def snapshots(self) -> Snapshots:
        from saidwhen.app.store.snapshots import Snapshots
        from saidwhen.search.ranking import load_ranker

        follow = self.executor.shares.follow if self.executor.shares else None
        return Snapshots(self.database, load_ranker(self._model) if self._model else None, follow)

    @cached_property
    def _index_options(self) -> IndexOptions:
        from saidwhen.app.archive.choices import IndexOptions
        from saidwhen.indexer.oov import Classifier

        classifier = Classifier.from_file(self._model) if self._model else None
        return IndexOptions(classifier=classifier, thresholds=self._thresholds)

    def _searcher(self, snapshot: Snapshot, choices: SearchChoices, map_blocks: Map) -> Callable[..., Result]:
        from saidwhen.app.archive.searching import as_tuple, read_choices

        choices = {"page_url": self.page_url, **choices}
        options, filter = read_choices(choices, snapshot.catalog, lambda topic: self.topics.recordings_about(topic))
        others = [snapshot.pronounce(it) for it in as_tuple(choices.get("also") or ())]
        map_blocks = partial(self.executor.shares.map_blocks, here=map_blocks) if self.executor.shares else map_blocks

        def search(intact: Snapshot, term: str | Query | Expression) -> Result:
            query = intact.pronounce(term) if isinstance(term, str) else term
            return intact.engine.search(
                query.with_readings_of(others), options, filter, map_blocks, intact.catalog, intact.marks
            )

        return search

    def _map_blocks(self, function: Callable[[Any], Any], scopes: Iterable[Any], /) -> Iterator[Any]:
        is_large = len(scopes := list(scopes)) > 1 and sum(scope.bins for scope in scopes) >= THREADED_BINS
        return self.executor.map_blocks(function, scopes) if is_large else map(function, scopes)

    def _index_media(
        self, sources: Sequence[AudioSource], choices: IndexChoices, audio: AudioChoices, dry_run: bool
    ) -> Iterable[IndexReport]:
        from saidwhen.app.archive.report import IndexReport

        if not dry_run:
            return self.index_audio(sources, choices, audio, self.executor, self.database.home.folder("heard"))
        attached = {id: str(path) for path, id, has_transcript in sources if has_transcript}
        unheard = {id: str(path) for path, id, _ in sources if id not in attached or audio.recognizers is not None}
        return [IndexReport(attached=attached, unheard=unheard)]

    def _ingest(self, kind: JobKind, tasks: Sequence[Task], ledger: Ledger | None = None) -> Iterator[IndexReport]:
        from saidwhen.app.archive.ingest import ingest
        from saidwhen.app.archive.ledger import Ledger

        ledger = ledger or Ledger(self.database)
        if tasks:
            with self.jobs.run(kind, tasks[0].recordings[0] if len(tasks) == 1 else "") as job:
                yield from ingest(ledger, self.executor, tasks, job)
            if not ledger.is_dry:
                self._after_indexing()

    def _rebuild(self, ids: Sequence[str], options: IndexOptions) -> Iterator[IndexReport]:
        from saidwhen.app.archive.ingest import Task

        return self._ingest("rebuild", [Task((), [id], options) for id in ids])

    def _rebuild_outdated(self) -> None:
        """One that fails keeps its networks, and is tried again only by a version other than this."""
        with self.database.read_plainly() as connection:
            if not (outdated := builders.outdated(connection)):
                return
        from saidwhen.app.archive.choices import IndexOptions

        try:
            for report in self._rebuild(list(outdated), IndexOptions()):
                for failure in report.failures:
                    log.warning("A recording is searched as another version built it. %s", failure)
            with self.database.write() as connection:
                for id, failed in builders.outdated(connection).items():
                    builders.set_builder(connection, id, failed)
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
    page_url: str | None = None,
) -> Archive:
    """Open a SQLite file or a postgresql:// URL. No SAIDWHEN_* variable is read.

    `workers` are processes that index. As with multiprocessing, a script then needs `if __name__ == "__main__"`.
    """
    executor = Executor(workers, ray)
    return Archive(db, executor, create=create, data=data, model=model, thresholds=thresholds, page_url=page_url)
