"""Tables 1 to 3 of Kanda, Itoyama and Okuno (2013) on LibriSpeech's test half, with the paper's figures in brackets.

python -m benchmarks.paper_tables [TABLE]...
"""

import sys
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

import orjson
from rapidfuzz.distance import Levenshtein

from benchmarks.audio_scoring import Scores, measure, print_header, print_row, spoken_words
from benchmarks.librispeech import CACHE, Variant, recognizer_folders
from saidwhen.indexer.languages import get_language
from saidwhen.indexer.recognizers import PAPER_RECOGNIZERS

PAPER_ACCURACY = {
    "word": (74.5, 88.6),
    "syllable": (None, 84.9),
    "word-syllable": (70.8, 88.7),
    "fragment": (None, 87.9),
}
# F iv, F oov and arcs per word. The paper's 5-best word index is a confusion network from the lattice.
PAPER_SINGLE = {
    ("word", "word", 1): (73.7, 6.7, 1.03),
    ("word", "word", 5): (77.5, 9.7, 5.90),
    ("word", "syllable", 1): (75.1, 35.5, 1.81),
    ("word", "phoneme", 1): (75.1, 45.5, 3.21),
    ("word", "phoneme", 5): (77.0, 45.1, 4.78),
    ("syllable", "syllable", 1): (58.5, 46.7, 1.78),
    ("syllable", "phoneme", 1): (60.8, 52.8, 3.16),
    ("word-syllable", "word", 1): (70.2, 6.8, 1.06),
    ("word-syllable", "syllable", 1): (74.1, 50.1, 1.80),
    ("word-syllable", "phoneme", 1): (74.9, 55.1, 3.20),
    ("fragment", "syllable", 1): (67.4, 43.5, 1.80),
    ("fragment", "phoneme", 1): (71.2, 55.4, 3.19),
    ("fragment", "phoneme", 5): (71.6, 55.3, 4.92),
}
PAPER_COMBINED = {
    (None, "syllable"): (81.6, 56.1, 2.35),
    (None, "phoneme"): (80.6, 62.6, 3.87),
    ("word", "phoneme"): (79.3, 63.2, 3.84),
    ("syllable", "phoneme"): (80.2, 60.2, 3.63),
    ("word-syllable", "phoneme"): (80.3, 60.4, 3.84),
    ("fragment", "phoneme"): (78.2, 60.3, 3.73),
}
COLUMNS = "F iv", "F oov", "Arcs per word"


def accuracies(folder: Path) -> tuple[float, float]:
    """Of words and of phonemes, in percent: one less the edit distance over the true length."""
    language = get_language("en")
    errors, lengths = [0, 0], [0, 0]
    for recording, words in spoken_words().items():
        tokens = orjson.loads((folder / f"{recording}.json").read_bytes())["outputs"][0]["tokens"]
        phonemes = [phoneme for reading in language.speak(words) for word in reading for phoneme in word.phonemes]
        heard = [token["text"] for token in tokens], [phoneme for token in tokens for phoneme in token["phonemes"]]
        for unit, truth in enumerate((words, phonemes)):
            errors[unit] += Levenshtein.distance(truth, heard[unit])
            lengths[unit] += len(truth)
    return 100 - 100 * errors[0] / lengths[0], 100 - 100 * errors[1] / lengths[1]


def recognizer_table() -> None:
    print_header("Table 1. Accuracy (%)", "Recognizer", "Words", "Phonemes")
    for name, (paper_words, paper_phonemes) in PAPER_ACCURACY.items():
        words, phonemes = accuracies(_folders("paper")[name])
        print_row(name, f"{words:.1f} ({paper_words})" if paper_words else "", f"{phonemes:.1f} ({paper_phonemes})")


def single_table() -> None:
    print_header("Table 2. Each recognizer alone", "Recognizer", "Unit", "Paths", *COLUMNS)
    for name in PAPER_RECOGNIZERS:
        for unit in ("word", "syllable", "phoneme") if name.startswith("word") else ("syllable", "phoneme"):
            for paths in (1, 5):
                scores = _scores((name,), unit, "paper" if paths == 1 else "5-best")
                print_row(name, unit, paths, *_cells(scores, PAPER_SINGLE.get((name, unit, paths))))


def combined_table() -> None:
    print_header("Table 3. Combined", "Recognizers", "Unit", *COLUMNS)
    for (left_out, unit), paper in PAPER_COMBINED.items():
        scores = _scores(tuple(name for name in PAPER_RECOGNIZERS if name != left_out), unit, "paper")
        print_row(f"all but {left_out}" if left_out else "all", unit, *_cells(scores, paper))
    combined = _scores(PAPER_RECOGNIZERS, "phoneme", "paper")
    singles = [_scores((name,), "phoneme", "paper") for name in PAPER_RECOGNIZERS]
    print("\nRelative error reduction against the best single 1-best phoneme index:")
    for label, ours, best, paper in (
        ("iv", combined.iv, max(single.iv for single in singles), _error_reduction(80.6, 75.1)),
        ("oov", combined.oov, max(single.oov for single in singles), _error_reduction(62.6, 55.4)),
    ):
        print(f"{label}: {_error_reduction(ours, best):.1f}% ({paper:.1f}%), from F {best:.1f} to {ours:.1f}")


def _error_reduction(f: float, baseline: float) -> float:
    return 100 * (f - baseline) / (100 - baseline)


@cache
def _folders(variant: Variant) -> dict[str, Path]:
    """Without the lattice's rivals, which `--selection none` would keep as arcs and the paper's indexes lack."""
    folders = {}
    for name, source in recognizer_folders("test", variant).items():
        folders[name] = CACHE / "paths-only" / variant / name
        folders[name].mkdir(parents=True, exist_ok=True)
        for path in source.iterdir():
            document = orjson.loads(path.read_bytes())
            for token in (token for output in document["outputs"] for token in output["tokens"]):
                token.pop("alternatives", None)
            (folders[name] / path.name).write_bytes(orjson.dumps(document))
    return folders


@cache
def _scores(names: tuple[str, ...], unit: str, variant: Variant) -> Scores:
    folders = [_folders(variant)[name] for name in names]
    return measure(folders, ["--unit", unit, "--selection", "none"], ["--ranking", "distance"])


def _cells(scores: Scores, paper: Sequence[float] | None) -> list[str]:
    ours = scores.iv, scores.oov, scores.arcs_per_word
    return [
        f"{ours[column]:.{digits}f}" + (f" ({paper[column]:.{digits}f})" if paper else "")
        for column, digits in enumerate((1, 1, 2))
    ]


TABLES: dict[str, Callable[[], None]] = {"1": recognizer_table, "2": single_table, "3": combined_table}

if __name__ == "__main__":
    for number in sys.argv[1:] or TABLES:
        TABLES[number]()
