"""saidwhen transcribe, and saidwhen build-models"""

from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from saidwhen.app.cli.common import Encoding, Ray, media_in, new_executor
from saidwhen.app.cli.console import fail, say
from saidwhen.indexer.recognizers import DEFAULT_CTC_MODEL, DEFAULT_DEVICE, DEFAULT_WHISPER_MODEL, MAX_PATHS

Recognizers = Annotated[
    str | None,
    typer.Option(
        metavar="NAMES",
        help="For audio: any of whisper, ctc, word, syllable, word-syllable and fragment, joined by commas.",
        show_default="whisper,ctc with the `whisper` extra, or else the other four",
    ),
]
WhisperModel = Annotated[
    str | None,
    typer.Option(metavar="MODEL", help="A Hugging Face name or a folder.", show_default=DEFAULT_WHISPER_MODEL),
]
CtcModel = Annotated[
    str | None, typer.Option(metavar="MODEL", help="A Hugging Face name or a folder.", show_default=DEFAULT_CTC_MODEL)
]
Device = Annotated[str, typer.Option(metavar="NAME", help="Where whisper and ctc run: cpu, cuda or such as cuda:1.")]
Track = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="Which of a file's audio tracks.", show_default="1")
]


def transcribe(
    audio: Annotated[list[Path], typer.Argument(metavar="AUDIO...", help="Audio or video files, or folders of them.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Gets a folder for each recognizer.")],
    recognizers: Recognizers = None,
    language: Annotated[str | None, typer.Option(help="The language spoken.", show_default="detected")] = None,
    track: Track = None,
    models: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="A folder from `saidwhen build-models`.", show_default="the shipped models"),
    ] = None,
    whisper_model: WhisperModel = None,
    ctc_model: CtcModel = None,
    device: Device = DEFAULT_DEVICE,
    nbest: Annotated[int, typer.Option(min=1, max=MAX_PATHS, help="How many paths the paper's four keep.")] = 1,
    workers: Annotated[
        int | None, typer.Option(min=1, help="Processes to decode in.", show_default="one a core, as memory allows")
    ] = None,
    ray: Ray = None,
) -> None:
    """Transcribe speech, ready for `saidwhen index DIR`. Run it again to go on after an interruption."""
    from saidwhen.app.archive.audio.indexing import as_job
    from saidwhen.indexer.languages import language_code
    from saidwhen.indexer.parallel import cores
    from saidwhen.indexer.recognizers import transcription
    from saidwhen.indexer.recognizers.registry import RecognizerChoices

    files = [file for path in audio for file in (media_in(path) if path.is_dir() else [path])]
    code = language_code(language) if language else None
    choices = RecognizerChoices(recognizers, whisper_model, ctc_model, models, device)
    chosen, workers = choices.load(), workers or min(cores(), choices.most_workers or cores())
    with closing(new_executor(ray, workers)) as executor, executor.jobs.run("transcribe") as job:
        results = transcription.transcribe(
            files, out, chosen, language=code, track=track, paths=nbest, **as_job(executor, job, files)
        )
    for result in results:
        for part in result.left_out:
            say(f"Skipped {result.audio}: {part}")
    for failure in (failures := [it.failure for it in results if it.failure]):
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
