"""saidwhen transcribe, and saidwhen build-models"""

import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from saidwhen.app.cli.common import Ray
from saidwhen.app.cli.console import fail, plain, say
from saidwhen.indexer.errors import InputError
from saidwhen.indexer.recognizers import DEFAULT_RECOGNIZERS, DEFAULT_WHISPER_MODEL, MAX_PATHS

if TYPE_CHECKING:
    from saidwhen.app.cluster import Cluster
    from saidwhen.indexer.recognizers.transcription import TranscriptionProgress


def transcribe(
    audio: Annotated[list[Path], typer.Argument(metavar="AUDIO...", help="Audio or video files, or folders of them.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Gets a folder for each recognizer.")],
    recognizers: Annotated[
        str, typer.Option(metavar="NAMES", help="Any of the default four and whisper, joined by commas.")
    ] = ",".join(DEFAULT_RECOGNIZERS),
    models: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="A folder from `saidwhen build-models`.", show_default="the shipped models"),
    ] = None,
    whisper_model: Annotated[
        str | None,
        typer.Option(metavar="MODEL", help="A Hugging Face name or a folder.", show_default=DEFAULT_WHISPER_MODEL),
    ] = None,
    nbest: Annotated[int, typer.Option(min=1, max=MAX_PATHS, help="How many paths to keep. Whisper gives one.")] = 1,
    workers: Annotated[
        int | None, typer.Option(min=1, help="Processes to decode in.", show_default="one a core")
    ] = None,
    ray: Ray = None,
) -> None:
    """Transcribe English speech, ready for `saidwhen index DIR`. Run it again to go on after an interruption."""
    from saidwhen.app.cluster import connect

    files = [file for path in audio for file in (_media_under(path) if path.is_dir() else [path])]
    with connect(ray) as cluster:
        failures = transcribe_files(
            files,
            out,
            recognizers.split(","),
            models=models,
            whisper_model=whisper_model,
            nbest=nbest,
            workers=workers,
            cluster=cluster,
        )
    for failure in failures:
        fail(failure)
    say(f"Files transcribed into {out}: {len(files) - len(failures):,} of {len(files):,}.")
    if failures:
        raise typer.Exit(1)


def transcribe_files(
    audio: Sequence[Path],
    out: Path,
    recognizers: Sequence[str] = DEFAULT_RECOGNIZERS,
    *,
    models: Path | None = None,
    whisper_model: str | None = None,
    nbest: int = 1,
    workers: int | None = None,
    cluster: "Cluster | None" = None,
) -> list[str]:
    """Transcribe with progress on standard error, and give a message for each file that failed."""
    from saidwhen.app.indexing.workers import map_ahead
    from saidwhen.indexer.parallel import cores
    from saidwhen.indexer.recognizers import transcription
    from saidwhen.indexer.recognizers.registry import choose_recognizers

    chosen = choose_recognizers(recognizers, models, whisper_model)
    with ProcessPoolExecutor(workers or cores()) as pool, _progress(len(audio)) as report:
        spread: Any = partial(map_ahead, cluster or pool, ahead=3 * (cluster.cores if cluster else workers or cores()))
        results = transcription.transcribe(audio, out, chosen, paths=nbest, map_passages=spread, on_progress=report)
    return [result.failure for result in results if result.failure]


def build_models(
    text: Annotated[list[Path], typer.Argument(metavar="TEXT...", help="English text, best with a sentence a line.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to give to `saidwhen transcribe --models`.")],
) -> None:
    """Build the word, syllable, word-syllable and fragment language models from your own text."""
    from saidwhen.indexer.files.text import read_text
    from saidwhen.indexer.recognizers import language_models

    language_models.build_models(
        {str(path): read_text(path) for path in text},
        out,
        on_built=lambda kind, corpus: say(
            f"{kind}: {sum(map(len, corpus.sentences)):,} tokens, {len(corpus.dictionary):,} different"
        ),
    )


def _media_under(folder: Path) -> list[Path]:
    from saidwhen.indexer.files.finding import media_under

    files = media_under(folder)
    if not files:
        raise InputError(f"{folder}: there are no audio or video files in this folder")
    return files


@contextmanager
def _progress(files: int) -> Iterator[Callable[["TranscriptionProgress"], None]]:
    """A bar on a terminal, and elsewhere a line for each passage, since a file may take an hour."""

    def title(progress: "TranscriptionProgress") -> str:
        return plain(f"Transcribing {progress.file.name} ({progress.files_done + 1:,} of {files:,})")

    if not sys.stderr.isatty():
        yield lambda progress: say(f"{title(progress)}: {progress.seconds_done:,.0f} of {progress.seconds:,.0f} s")
        return
    from rich import progress as bars
    from rich.console import Console

    columns = bars.TextColumn("{task.description}", markup=False), *bars.Progress.get_default_columns()[1:]
    with bars.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Transcribing", total=None)
        yield lambda progress: bar.update(
            task, description=title(progress), completed=progress.seconds_done, total=progress.seconds
        )
