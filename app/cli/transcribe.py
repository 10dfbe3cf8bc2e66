"""saidwhen transcribe, and saidwhen build-models"""

from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from saidwhen.app.cli.common import Encoding, Ray, media_in, new_executor
from saidwhen.app.cli.console import fail, say
from saidwhen.indexer.recognizers import DEFAULT_RECOGNIZERS, DEFAULT_WHISPER_MODEL, MAX_PATHS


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
    from saidwhen.app.archive.audio import transcribe_files
    from saidwhen.indexer.recognizers.registry import choose_recognizers

    files = [file for path in audio for file in (media_in(path) if path.is_dir() else [path])]
    chosen = choose_recognizers(recognizers.split(","), models, whisper_model)
    with closing(new_executor(ray, workers)) as executor:
        failures = [it.failure for it in transcribe_files(executor, files, out, chosen, nbest) if it.failure]
    for failure in failures:
        fail(failure)
    say(f"Files transcribed into {out}: {len(files) - len(failures):,} of {len(files):,}.")
    if failures:
        raise typer.Exit(1)


def build_models(
    text: Annotated[list[Path], typer.Argument(metavar="TEXT...", help="English text, best with a sentence a line.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to give to `saidwhen transcribe --models`.")],
    encoding: Encoding = None,
) -> None:
    """Build the word, syllable, word-syllable and fragment language models from your own text."""
    from saidwhen.indexer.files.text import read_text
    from saidwhen.indexer.recognizers import language_models

    language_models.build_models(
        {str(path): read_text(path, encoding) for path in text},
        out,
        on_built=lambda kind, corpus: say(
            f"{kind}: {sum(map(len, corpus.sentences)):,} tokens, {len(corpus.dictionary):,} different"
        ),
    )
