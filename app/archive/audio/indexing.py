"""From audio to transcripts, and from there into the archive."""

import shutil
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from saidwhen.app.archive.audio.attaching import attach
from saidwhen.app.archive.audio.embedded import EmbeddedSubtitles
from saidwhen.app.archive.audio.sources import AudioSource, info_beside, waiting_place
from saidwhen.app.archive.choices import AudioChoices, IndexOptions
from saidwhen.app.archive.ingest import Task
from saidwhen.app.archive.media import MediaLibrary
from saidwhen.app.archive.preparing import check_name
from saidwhen.app.archive.report import IndexReport
from saidwhen.app.jobs.executor import Executor
from saidwhen.app.jobs.tracking import CancelledError, Job
from saidwhen.app.store import recordings
from saidwhen.app.store.database import Database
from saidwhen.app.store.home import make_private
from saidwhen.app.store.plain import Row
from saidwhen.indexer.errors import ConflictError, InputError, some_of
from saidwhen.indexer.files.finding import File, Skipped
from saidwhen.indexer.recognizers.base import Recognizer
from saidwhen.indexer.recognizers.outputs import Provenance
from saidwhen.indexer.recognizers.transcription import TranscriptionProgress, transcribe

# So many are transcribed together, which keeps the cores busy, and are then stored.
FILES_AT_ONCE = 16
STORING = "storing"
"""The step from which a caller's own job can't be cancelled."""


def as_job(executor: Executor, job: Job, all_audio: Sequence[Path]) -> dict[str, Any]:
    """The arguments with which `transcribe` runs on the executor, and reports to the job."""
    numbers = {path: number for number, path in enumerate(all_audio, 1)}

    def report(it: TranscriptionProgress) -> None:
        step = f"{it.file.name} ({numbers[it.file]:,} of {len(all_audio):,})"
        job.report(round(it.seconds_done), round(it.seconds), step)

    return {"map_passages": partial(executor.map, job=job), "on_progress": report}


class _Due(NamedTuple):
    """What is still to be heard of one file."""

    source: AudioSource
    hearings: Mapping[Recognizer, str]
    """For each recognizer that is to run, a digest of the audio and the model."""
    language: str | None


@dataclass(frozen=True)
class AudioIndexing:
    database: Database
    media: MediaLibrary
    ingest: Callable[[Sequence[Task]], Iterator[IndexReport]]
    options: IndexOptions
    choices: AudioChoices
    executor: Executor
    folder: Path
    """Transcripts wait here until they are stored, so that the same command can go on where it stopped."""
    job: Job | None = None
    """The caller's own, to report to."""

    def run(self, sources: Sequence[AudioSource]) -> Iterator[IndexReport]:
        """Audio with a transcript is attached, and is listened to only if recognizers are named."""
        # A service has attached it by the time that its job runs, and its user may since have removed it.
        for source in (it for it in sources if it.has_transcript and not self.job):
            yield self._attach(source)
        if not (heard := [it for it in sources if self.choices.recognizers is not None or not it.has_transcript]):
            return
        try:
            recognizers = self.executor.run_here(self.choices.load)
            with self.executor.at_most(self.choices.most_workers) as executor:
                all_audio = [it.path for it in heard]
                while batch := heard[:FILES_AT_ONCE]:
                    yield from replace(self, executor=executor)._listen(batch, recognizers, all_audio)
                    del heard[:FILES_AT_ONCE]
        except CancelledError:
            raise
        except InputError as error:  # not one file's fault, but a model's
            files = some_of([str(it.path) for it in heard]) if len(heard) > 1 else heard[0].path
            yield IndexReport(failures=[type(error)(f"{files}: {error}")])
            for source in heard:
                yield from self._store_unheard(source)
        with suppress(OSError):  # another run's transcripts are there
            self.folder.rmdir()

    def _listen(
        self, batch: Sequence[AudioSource], recognizers: Sequence[Recognizer], all_audio: Sequence[Path]
    ) -> Iterator[IndexReport]:
        alike = defaultdict(list)
        for source in batch:
            due, report = self._due(source, recognizers)
            yield report
            if due and due.hearings:
                alike[tuple(due.hearings), due.language].append(due)
            elif due and not source.has_transcript:
                yield from self.ingest([Task((), [source.recording], self.options)])
                yield self._attach(source)
            if due and not due.hearings:
                yield self._subtitles.add(source)
        for dues in alike.values():
            yield from self._hear(dues, all_audio)
        for source in batch:
            yield from self._remove_unfit(source.recording, recognizers)

    def _stored(self, id: str) -> tuple[Row | None, dict[str, str]]:
        """The recording's row and its hearings."""
        with self.database.read_to_write() as connection:
            row = recordings.find(connection, id)
            return (dict(row), recordings.hearings(connection, row["key"])) if row else (None, {})

    def _remove_unfit(self, id: str, recognizers: Sequence[Recognizer]) -> Iterator[IndexReport]:
        """What a recognizer made of a recording that has turned out to be in a language that it does not know."""
        stored, held = self._stored(id)
        unfit = [it.name for it in recognizers if stored and held.get(it.name) and not it.knows(stored["language"])]
        for name in unfit if len(unfit) < len(held) else ():
            yield from self.ingest([Task((), [id], IndexOptions(without=name))])

    def _due(self, source: AudioSource, recognizers: Sequence[Recognizer]) -> tuple[_Due | None, IndexReport]:
        """No recognizer hears the same audio twice, and none takes the place of an output from elsewhere unasked."""
        path, id, has_transcript = source
        try:
            audio = Provenance.from_path(path)._replace(track=self.choices.track or 1)
            check_name("recording id", id)
        except InputError as error:
            return None, IndexReport(failures=[error])
        hearings = {it: audio._replace(model=it.fingerprint()).work for it in recognizers}
        stored, held = self._stored(id)
        language = self.options.language
        done = [it for it in recognizers if stored and held.get(it.name) == hearings[it]]
        done = done if stored and language in (None, stored["language"]) else []
        others = [] if self.options.replace else [it for it in recognizers if held.get(it.name) == ""]
        # A transcript counts as English unless it says otherwise, so there the audio must bear that out.
        if stored and (done or (has_transcript and stored["language"] != "en")):
            language = language or stored["language"]
        left = {it: hearings[it] for it in recognizers if it not in done and it not in others}
        reasons = [
            f"{id} holds an output of {it.name} from elsewhere, which stays unless you ask to replace it (--replace)"
            for it in others
        ]
        if stored and language and not any(it.knows(language) for it in left) and (done or others or has_transcript):
            reasons, left = reasons + [f"{it.name} does not know `{language}`" for it in left if not done], {}
        if not (left or done or has_transcript or self.media.is_copy(id, path)):
            return None, IndexReport(failures=[ConflictError(f"{path}: {reasons[0]}")])
        return _Due(source, left, language), IndexReport(skipped=[Skipped(str(path), it) for it in reasons])

    def _hear(self, dues: Sequence[_Due], all_audio: Sequence[Path]) -> Iterator[IndexReport]:
        by_id, (_, hearings, language), indexed = {it.source.recording: it for it in dues}, dues[0], []
        outs = {path: make_private(waiting_place(self.folder, id, path)) for path, id, _ in (it.source for it in dues)}
        with nullcontext(self.job) if self.job else self.executor.jobs.run("transcribe") as job:
            spread = as_job(self.executor, job, all_audio)
            results = transcribe(
                list(outs), outs, list(hearings), language=language, track=self.choices.track, **spread
            )
            if self.job:
                job.report(job.total, job.total, STORING)
        for due, result in zip(dues, results, strict=True):
            yield IndexReport([], [Skipped(str(result.audio), part) for part in result.left_out])
            if result.failure:
                yield from self._fail(due.source, result.failure, result.outputs)
            if not result.outputs:
                _remove(outs[result.audio])
        for report in self.ingest(
            [self._task(due, it.outputs) for due, it in zip(dues, results, strict=True) if it.outputs]
        ):
            yield report
            for due in (by_id[it.recording] for it in report.recordings):
                _remove(outs[due.source.path])
                if not due.source.has_transcript:
                    yield self._attach(due.source)
                indexed.append(due.source)
        yield from map(self._subtitles.add, indexed)

    @property
    def _subtitles(self) -> EmbeddedSubtitles:
        return EmbeddedSubtitles(self.database, self.ingest, self.options, self.choices.track or 1)

    def _fail(self, source: AudioSource, failure: str, outputs: Sequence[Path]) -> Iterator[IndexReport]:
        """It is no failure if nothing was heard in a video that has subtitles to stand for its speech."""
        if not outputs:
            yield from self._store_unheard(source)
        if outputs or not self._subtitles.are_alone(source):
            yield IndexReport(failures=[InputError(failure)])
        else:
            cause = failure.removeprefix(f"{source.path}: ")
            yield IndexReport(skipped=[Skipped(str(source.path), f"only its subtitles are indexed: {cause}")])

    def _store_unheard(self, source: AudioSource) -> Iterator[IndexReport]:
        if not self._stored(source.recording)[0]:
            yield (report := self._subtitles.add(source))
            if report.recordings:
                yield self._attach(source)
        elif self._subtitles.are_alone(source):
            yield from self.ingest([Task((), [source.recording], self.options)])

    def _task(self, due: _Due, outputs: Sequence[Path]) -> Task:
        (path, id, has_transcript), hearings = due.source, {it.name: own for it, own in due.hearings.items()}
        files = [
            File(str(path), it, it.parent.name, str(path.resolve()), hearing=hearings[it.parent.name]) for it in outputs
        ]
        files += info_beside(path)
        changes = {"recording": id, "encoding": None, "is_one_audio": True}
        changes |= {"replace": False, "is_addition": True} if has_transcript else {}
        # Subtitles that were stored alone were checked against no speech, and must not get that refused.
        changes |= {"replace": True} if self._subtitles.are_alone(due.source) else {}
        return Task(files, [id], self.options.model_copy(update=changes))

    def _attach(self, source: AudioSource) -> IndexReport:
        file = File(str(source.path), source.path)
        return attach(self.media, source.recording, file, self.options.replace, self.choices.link_media)


def _remove(out: Path) -> None:
    shutil.rmtree(out, ignore_errors=True)
    with suppress(OSError):  # other audio of that recording waits there
        out.parent.rmdir()
