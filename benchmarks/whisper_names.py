"""Does a subword recognizer beside Whisper find the rare words that Whisper alone loses?

python -m benchmarks.whisper_names [--model openai/whisper-tiny] [--every N]
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import orjson

from benchmarks.audio_scoring import copy_outputs, measure, print_header, print_row, spoken_words, write_split
from benchmarks.librispeech import recognizer_folders, whisper_folder
from saidwhen.indexer.languages import fold

COMPANIONS = (), ("fragment",), ("fragment", "syllable", "word-syllable")


def lost_terms(split: Path, whisper: Path) -> set[str]:
    """The spoken terms that Whisper never spells."""
    documents = (orjson.loads(path.read_bytes()) for path in whisper.iterdir())
    written = {fold(token["text"]) for document in documents for token in document["outputs"][0]["tokens"]}
    spoken = {line.split("\t")[0] for line in (split / "occurrences.tsv").read_text().splitlines()[1:]}
    return {term for term in spoken if fold(term) not in written}


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--model", default="openai/whisper-tiny")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="use every Nth recording")
    options = parser.parse_args()
    recordings = list(spoken_words())[:: options.every]
    whisper = whisper_folder("test", options.model, options.every)
    sources = recognizer_folders("test", every=options.every) | {"whisper": whisper}

    with TemporaryDirectory() as scratch:
        root = Path(scratch)
        copy_outputs(sources, recordings, root)
        split = write_split(root / "all", recordings)
        lost = lost_terms(split, root / "whisper")
        lost_split = write_split(root / "lost", recordings, lost)
        title = f"F (%) of {options.model} on {len(recordings)} recordings. It never spells {len(lost)} spoken terms"
        print_header(title, "Recognizers", "iv", "oov", "Never spelled")
        for others in COMPANIONS:
            folders = [root / name for name in ("whisper", *others)]
            scores, on_lost = (measure(folders, split=part) for part in (split, lost_split))
            print_row(", ".join(("whisper", *others)), scores.iv, scores.oov, on_lost.overall)


if __name__ == "__main__":
    main()
