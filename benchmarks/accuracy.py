"""Both rankings against exact and fuzzy word search on Earnings-21, through the command line with its defaults.

python -m benchmarks.accuracy [--split dev] [--inputs four one seven poor]
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.baselines import exact_words, fuzzy_words
from benchmarks.common import EARNINGS, THE_FOUR, THE_SEVEN, print_table, run, saidwhen
from saidwhen.search.evaluation import Evaluation, evaluate, read_hits, read_split

INPUTS = {
    "four": ("the four", THE_FOUR),
    "one": ("the one", THE_FOUR[:1]),
    "seven": ("all seven", THE_SEVEN),
    "poor": ("kaldi-librispeech", THE_SEVEN[-1:]),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", default="dev", choices=["dev", "train"])
    parser.add_argument("--inputs", nargs="+", default=list(INPUTS), choices=list(INPUTS))
    chosen = parser.parse_args()
    split = EARNINGS / chosen.split
    truth = read_split(split)
    figures, calibrations, times = [], [], []
    for name, recognizers in (INPUTS[key] for key in chosen.inputs):
        folders = [split / recognizer for recognizer in recognizers]
        for method, baseline in [("exact words", exact_words), ("fuzzy words", fuzzy_words)]:
            figures.append([name, method, *_figures(evaluate(truth, baseline(folders, truth.terms)))])
        with TemporaryDirectory() as scratch:
            db, hits = Path(scratch, "index.db"), Path(scratch, "hits.tsv")
            run(saidwhen("index", *folders, "--db", db))
            search = saidwhen("search", "--terms", split / "terms.tsv", "--db", db, "--format", "tsv")
            search += ["--no-forms", "--ranking"]
            seconds = {}
            for ranking in ("distance", "model"):
                weak = run([*search, ranking, "--all"], hits)
                report = evaluate(truth, read_hits(hits))
                figures.append([name, f"`ranking={ranking}`", *_figures(report)])
                seconds[ranking] = run([*search, ranking]).seconds, weak.seconds
        calibrations.append([name, *(f"{band.right or 0:.2f} of {band.hits}" for band in report.calibration)])
        pairs = zip(seconds["distance"], seconds["model"], strict=True)
        times.append([name, *(f"{model:.1f} s, {model / distance:.2f} times" for distance, model in pairs)])
    print_table(["Input", "Method", "F", "F iv", "F oov", "MAP", "MTWV", "ATWV", "absent"], figures)
    print_table(["Input", "Right near 0.2", "near 0.5", "near 0.8"], calibrations)
    print_table(["Input", "The model's time, against the distance's", "with `--all`"], times)


def _figures(report: Evaluation) -> list[str]:
    overall, by_class = report.overall, report.by_class
    shares = overall.f, by_class["iv"].f, by_class["oov"].f, overall.map, overall.mtwv, overall.atwv
    return [*(f"{share:.3f}" for share in shares), f"{report.absent:.1f}"]


if __name__ == "__main__":
    main()
