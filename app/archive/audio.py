"""From audio to transcripts, and from there into the archive."""

import logging
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from hashlib import sha256
from pathlib import Path

from saidwhen.app.archive.media import MediaLibrary
from saidwhen.app.archive.report import IndexReport
from saidwhen.app.jobs.executor import Executor
from saidwhen.app.store.home import make_private
from saidwhen.indexer.errors import InputError
from saidwhen.indexer.files.finding import File
from saidwhen.indexer.recognizers.base import Recognizer
from saidwhen.indexer.recognizers.registry import choose_recognizers
from saidwhen.indexer.recognizers.transcription import Transcribed, TranscriptionProgress, transcribe

log = logging.getLogger(__name__)


def transcribe_files(
    executor: Executor, audio: Sequence[Path], out: Path, recognizers: Sequence[Recognizer], paths: int = 1
) -> list[Transcribed]:
    with executor.jobs.run("transcribe") as job:

        def report(it: TranscriptionProgress) -> None:
            step = f"{it.file.name} ({it.files_done + 1:,} of {len(audio):,})"
            job.report(round(it.seconds_done), round(it.seconds), step)

        spread = partial(executor.map, job=job)
        return transcribe(audio, out, recognizers, paths=paths, map_passages=spread, on_progress=report)


def index_audio(
    executor: Executor,
    media: MediaLibrary,
    folder: Path,
    audio: Sequence[Path],
    index: Callable[[Sequence[Sequence[File]]], Iterator[IndexReport]],
) -> Iterator[IndexReport]:
    """Transcripts wait in the folder until they are stored, so that the same command can go on where it stopped."""
    recognizers = choose_recognizers()
    out = make_private(folder / sha256(b"\0".join(bytes(path.resolve()) for path in audio)).hexdigest()[:16])
    results = transcribe_files(executor, audio, out, recognizers)
    yield IndexReport(failures=[InputError(it.failure) for it in results if it.failure])
    sources = {str(path): it.audio for it in results for path in it.outputs}
    groups = [
        [File(str(path), path, path.parent.name, str(it.audio.resolve())) for path in it.outputs] for it in results
    ]
    is_all_stored = True
    for report in index(list(filter(None, groups))):
        is_all_stored &= not report.failures
        for indexed in (it for it in report.recordings if it.read):
            try:
                media.attach(indexed.recording, sources[indexed.read[0].file])
            except InputError as error:
                log.warning("The page can't play %s: %s", indexed.recording, error)
            for output in indexed.read:
                Path(output.file).unlink(missing_ok=True)
        yield report
    if is_all_stored:
        shutil.rmtree(out, ignore_errors=True)
        with suppress(OSError):  # another run's transcripts are there
            folder.rmdir()
