"""Recognizer outputs for ../shared/librispeech, decoded once and kept in the user's cache folder.

python -m benchmarks.librispeech    decodes both halves, which takes about 80 minutes of CPU
"""

import sys
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Literal

import orjson
from filelock import FileLock
from platformdirs import user_cache_path

from saidwhen.app.jobs.executor import Executor
from saidwhen.indexer.files.text import read_text
from saidwhen.indexer.model.transcript import Kind
from saidwhen.indexer.parallel import cores
from saidwhen.indexer.recognizers import PAPER_RECOGNIZERS
from saidwhen.indexer.recognizers.base import Recognizer
from saidwhen.indexer.recognizers.language_models import build_models
from saidwhen.indexer.recognizers.model_files import ModelFiles
from saidwhen.indexer.recognizers.registry import RecognizerChoices
from saidwhen.indexer.recognizers.sphinx import SphinxRecognizer
from saidwhen.indexer.recognizers.transcription import TranscriptionProgress, transcribe

DATA = Path(__file__).resolve().parents[2] / "shared" / "librispeech"
CACHE = user_cache_path("saidwhen") / "librispeech"

Variant = Literal["paper", "5-best", "default"]


def recognizer_folders(
    split: str, variant: Variant = "paper", *, decode: bool = True, every: int = 1
) -> dict[str, Path]:
    """The four recognizers' folders of native JSON for `train` or `test`, by name. They share one parent.

    `paper`: all four models are from text.txt, so the OOV terms are unknown to them. Best paths, with their rivals.
    `5-best`: the same, with the paths of ranks 2 to 5 too.
    `default`: what `saidwhen transcribe` writes. Its `word` is PocketSphinx's stock model.

    With `decode=False` the folders hold the recordings that are finished so far, and nothing is waited for.
    With `every=N` only every Nth recording is sure to be there.
    """
    decoded = CACHE / "decoded" / split
    if decode:
        _decode(split, decoded, every, with_stock_model=variant == "default")
    root = CACHE / (split if variant == "paper" else f"{split}-{variant}")
    root.mkdir(parents=True, exist_ok=True)
    with FileLock(CACHE / "views.lock"):
        for name in PAPER_RECOGNIZERS:
            (root / name).mkdir(exist_ok=True)
            for source in decoded.glob(f"{'stock-word' if (name, variant) == ('word', 'default') else name}/*.json"):
                _copy_paths(source, root / name / source.name, name, 5 if variant == "5-best" else 1)
    return {name: root / name for name in PAPER_RECOGNIZERS}


def whisper_folder(split: str, model: str, every: int = 1) -> Path:
    out = CACHE / "whisper" / split / Path(model).name
    audio = sorted((DATA / split / "audio").iterdir())[::every]
    _transcribe(audio, out, RecognizerChoices("whisper", model).load(), paths=1)
    return out / "whisper"


def _decode(split: str, out: Path, every: int, with_stock_model: bool) -> None:
    models = CACHE / "models"
    models.mkdir(parents=True, exist_ok=True)
    # The shipped subword models are the ones from text.txt.
    recognizers = [
        SphinxRecognizer("word", Kind.WORD, models),
        *(SphinxRecognizer(name, Kind(name)) for name in PAPER_RECOGNIZERS if name != "word"),
    ]
    if with_stock_model:
        recognizers.append(SphinxRecognizer("stock-word", Kind.WORD))
    with FileLock(CACHE / f"{split}.lock"):
        if not all(path.exists() for path in ModelFiles(models, Kind.WORD).paths.values()):
            build_models({"text.txt": read_text(DATA / "text.txt")}, models, [Kind.WORD])
        audio = sorted((DATA / split / "audio").iterdir())[::every]
        _transcribe(audio, out, recognizers, paths=5)


def _transcribe(audio: list[Path], out: Path, recognizers: Sequence[Recognizer], paths: int) -> None:
    with closing(Executor(cores())) as pool:
        results = transcribe(
            audio, out, recognizers, language="en", paths=paths, map_passages=pool.map, on_progress=_report
        )
    if failures := [result.failure for result in results if result.failure]:
        sys.exit("\n".join(failures))


def _report(progress: TranscriptionProgress) -> None:
    print(f"{progress.file.name}: {progress.seconds_done:.0f} of {progress.seconds:.0f} s", file=sys.stderr)


def _copy_paths(source: Path, target: Path, name: str, paths: int) -> None:
    if target.exists() and target.stat().st_mtime >= source.stat().st_mtime:
        return
    document = orjson.loads(source.read_bytes())
    document["outputs"] = [output | {"recognizer": name} for output in document["outputs"] if output["rank"] <= paths]
    scratch = CACHE / "view.tmp"
    scratch.write_bytes(orjson.dumps(document))
    scratch.replace(target)


if __name__ == "__main__":
    for half in ("test", "train"):
        print(recognizer_folders(half)["word"].parent)
    print(recognizer_folders("test", "default")["word"].parent)
