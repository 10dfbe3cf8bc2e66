"""Rare and ordinary words in Whisper's transcripts of read sentences, in eight languages, against text search.

python -m benchmarks.sentences [--split dev] [--languages en de]
"""

import argparse
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import saidwhen
from benchmarks.baselines import exact_words, fuzzy_words
from benchmarks.common import SENTENCE_LANGUAGES, SENTENCES, print_table
from benchmarks.outputs import recordings_in
from saidwhen.search.evaluation import Detection, detections, evaluate, read_split

UNSPACED = ("ja", "zh")
LEAST_SCORE = 0.001


def substrings(folder: Path, terms: Iterable[str]) -> Iterator[Detection]:
    cues = [(name, token) for name, outputs in recordings_in([folder]) for token in outputs[0].tokens]
    for term in terms:
        for name, cue in cues:
            yield from [Detection(term, name, cue.start, cue.end, 1, True)] * cue.text.count(term)


def search(folder: Path, language: str, terms: Iterable[str]) -> Iterator[Detection]:
    with TemporaryDirectory() as scratch, saidwhen.open(Path(scratch, "index.db"), create=True) as archive:
        archive.index(folder, language=language)
        for term in terms:
            with suppress(saidwhen.InputError):  # a few are in another script, and count as not found
                yield from detections(archive.search(term, forms=False, min_score=LEAST_SCORE))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", default="dev", choices=["dev", "train"])
    parser.add_argument("--languages", nargs="+", default=SENTENCE_LANGUAGES, choices=SENTENCE_LANGUAGES)
    chosen, rows = parser.parse_args(), []
    for language in chosen.languages:
        split = SENTENCES / language / chosen.split
        truth, folder = read_split(split), split / "whisper"
        if language in UNSPACED:
            baselines = [f"{evaluate(truth, substrings(folder, truth.terms)).overall.f:.3f}", ""]
        else:
            found = (baseline([folder], truth.terms) for baseline in (exact_words, fuzzy_words))
            baselines = [f"{evaluate(truth, hits).overall.f:.3f}" for hits in found]
        report = evaluate(truth, search(folder, language, truth.terms))
        own = f"{report.overall.f:.3f}", f"{report.by_class['oov'].f:.3f}", f"{report.absent:.1f}"
        rows.append([language, *baselines, *own])
    print_table(["Language", "Exact text: F", "Fuzzy text: F", "saidwhen: F", "F oov", "absent"], rows)


if __name__ == "__main__":
    main()
