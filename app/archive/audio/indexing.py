"""From audio to transcripts, and from there into the archive."""

import shutil
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from saidwhen.app.archive.audio.sources import AudioSource
from saidwhen.app.archive.choices import AudioChoices, IndexOptions
from saidwhen.app.archive.ingest import Task
from saidwhen.app.archive.media import MediaLibrary
from saidwhen.app.archive.preparing import check_name
from saidwhen.app.archive.report import IndexReport
from saidwhen.app.jobs.executor import Executor
from saidwhen.app.jobs.tracking import Job
from saidwhen.app.store import recordings
from saidwhen.app.store.database import Database
from saidwhen.app.store.home import make_private
from saidwhen.indexer.errors import ConflictError, InputError, some_of
from saidwhen.indexer.files.finding import File, Skipped
from saidwhen.indexer.parallel import batched
from saidwhen.indexer.recognizers.base import Recognizer
from saidwhen.indexer.recognizers.outputs import Provenance
from saidwhen.indexer.recognizers.transcription import TranscriptionProgress, transcribe

# So many are transcribed together, which keeps the cores busy, and are then stored.
FILES_AT_ONCE = 16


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
        for source in sources:
            if source.has_transcript:
                yield self._attach(source, self.options.replace)
        if not (heard := [it for it in sources if self.choices.recognizers is not None or not it.has_transcript]):
            return
        try:
            recognizers = self.executor.run_here(self.choices.load)
        except InputError as error:
            files = some_of([str(it.path) for it in heard]) if len(heard) > 1 else heard[0].path
            yield IndexReport(failures=[type(error)(f"{files}: {error}")])
            return
        with self.executor.at_most(self.choices.most_workers) as executor:
            yield from replace(self, executor=executor)._listen(heard, recognizers)

    def _listen(self, heard: Sequence[AudioSource], recognizers: Sequence[Recognizer]) -> Iterator[IndexReport]:
        for batch in batched(heard, FILES_AT_ONCE):
            out = self.folder / sha256(b"\0".join(bytes(it.path.resolve()) for it in batch)).hexdigest()[:16]
            alike = defaultdict(list)
            for source in batch:
                due, report = self._due(source, recognizers)
                yield report
                if due and due.hearings:
                    alike[tuple(due.hearings), due.language].append(due)
                elif due and not source.has_transcript:
                    yield from self.ingest([Task((), [source.recording], self.options)])
                    yield self._attach(source, self.options.replace)
            for dues in alike.values():
                yield from self._hear(dues, make_private(out), [it.path for it in heard])
            if not any(out.glob("*/*.json")):
                shutil.rmtree(out, ignore_errors=True)
        with suppress(OSError):  # another run's transcripts are there
            self.folder.rmdir()

    def _due(self, source: AudioSource, recognizers: Sequence[Recognizer]) -> tuple[_Due | None, IndexReport]:
        """No recognizer hears the same audio twice, and none takes the place of an output from elsewhere unasked."""
        path, id, has_transcript = source
        try:
            audio = Provenance.from_path(path)._replace(track=self.choices.track or 1)
            check_name("recording id", id)
        except InputError as error:
            return None, IndexReport(failures=[error])
        hearings = {it: audio._replace(model=it.fingerprint()).work for it in recognizers}
        with self.database.read_to_write() as connection:
            stored, held = recordings.find(connection, id), recordings.hearings(connection, id)
        language = self.options.language
        done = [it for it in recognizers if stored and held.get(it.name) == hearings[it]]
        done = done if stored and language in (None, stored["language"]) else []
        others = [] if self.options.replace else [it for it in recognizers if held.get(it.name) == ""]
        if stored and (done or has_transcript):
            language = language or stored["language"]
        left = {it: hearings[it] for it in recognizers if it not in done and it not in others}
        reasons = [
            f"{id} holds an output of {it.name} from elsewhere. To replace that, pass --replace" for it in others
        ]
        if stored and language and not any(it.knows(language) for it in left) and (done or others or has_transcript):
            reasons, left = reasons + [f"{it.name} does not know `{language}`" for it in left if not done], {}
        if not (left or done or has_transcript or self.media.is_copy(id, path)):
            return None, IndexReport(failures=[ConflictError(f"{path}: {reasons[0]}")])
        return _Due(source, left, language), IndexReport(skipped=[Skipped(str(path), it) for it in reasons])

    def _hear(self, dues: Sequence[_Due], out: Path, all_audio: Sequence[Path]) -> Iterator[IndexReport]:
        audio, recognizers = [it.source.path for it in dues], list(dues[0].hearings)
        with nullcontext(self.job) if self.job else self.executor.jobs.run("transcribe") as job:
            results = transcribe(
                audio,
                out,
                recognizers,
                language=dues[0].language,
                track=self.choices.track,
                **as_job(self.executor, job, all_audio),
            )
            if self.job:
                job.report(job.total, job.total)  # the last chance to cancel
        tasks, outputs = [], {}
        for due, result in zip(dues, results, strict=True):
            skipped = [Skipped(str(result.audio), part) for part in result.left_out]
            yield IndexReport([], skipped, [InputError(result.failure)] if result.failure else [])
            if result.outputs:
                tasks.append(self._task(due, result.outputs))
                outputs[due.source.recording] = due.source, result.outputs
        for report in self.ingest(tasks):
            yield report
            for source, files in (outputs[it.recording] for it in report.recordings):
                if not source.has_transcript:
                    yield self._attach(source, may_replace=True)
                for file in files:
                    file.unlink(missing_ok=True)

    def _task(self, due: _Due, outputs: Sequence[Path]) -> Task:
        (path, id, has_transcript), hearings = due.source, {it.name: own for it, own in due.hearings.items()}
        files = [
            File(str(path), it, it.parent.name, str(path.resolve()), hearing=hearings[it.parent.name]) for it in outputs
        ]
        changes = {"recording": id, "encoding": None, "is_one_audio": True}
        changes |= {"replace": False, "is_same_run": True} if has_transcript else {}
        return Task(files, [id], self.options.model_copy(update=changes))

    def _attach(self, source: AudioSource, may_replace: bool) -> IndexReport:
        path, id, _ = source
        try:
            is_copy = self.media.is_copy(id, path)
            if is_copy is False and not may_replace:
                raise ConflictError(f"{id} has other media. To replace that, pass --replace")
            if not is_copy:
                self.media.attach(id, path, link_media=self.choices.link_media)
        except InputError as error:
            return IndexReport(skipped=[Skipped(str(path), f"the page won't play it: {error}")])
        return IndexReport(attached={} if is_copy else {id: str(path)})
