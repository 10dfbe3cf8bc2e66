"""What people type every day, on Earnings-21, against a text engine. The figures are of the accepted hits.

python -m benchmarks.everyday [--split dev]
"""

import argparse
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from benchmarks.common import EARNINGS, EVERYDAY, THE_FOUR, print_table, run, saidwhen
from benchmarks.text_engine import text_engine
from saidwhen.search.evaluation import Detection, Truth, read_hits, read_split
from saidwhen.search.evaluation.matching import judge

CLASSES = ("word", "phrase", "number", "typo", "jargon", "quote", "unsaid")


def figures(truth: Truth, hits: Sequence[Detection]) -> list[str]:
    """Each class's mean F, and for the queries that were never said, the share that get a hit."""
    found, values = defaultdict(list), defaultdict(list)
    for hit in hits:
        found[hit.term].append(hit)
    for term, name in truth.terms.items():
        if spoken := truth.occurrences.get(term):
            right = judge(found[term], spoken, by_channel=False).correct.sum()
            values[name].append(2 * float(right) / (len(found[term]) + len(spoken)))
        else:
            values["unsaid"].append(bool(found[term]))
    return [f"{mean(values[name]):.3f}" for name in CLASSES]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", default="dev", choices=["dev", "train"])
    split = parser.parse_args().split
    truth, rows = read_split(EVERYDAY / split), []
    for name, recognizers in [("amazon", ["amazon"]), ("the four", THE_FOUR)]:
        folders = [EARNINGS / split / recognizer for recognizer in recognizers]
        rows.append([name, "text engine", *figures(truth, text_engine(folders, truth.terms))])
        with TemporaryDirectory() as scratch:
            db, hits = Path(scratch, "index.db"), Path(scratch, "hits.tsv")
            run(saidwhen("index", *folders, "--db", db))
            run(saidwhen("search", "--terms", EVERYDAY / split / "terms.tsv", "--db", db, "--format", "tsv"), hits)
            rows.append(["", "saidwhen", *figures(truth, list(read_hits(hits)))])
    print_table(["Input", "Method", *CLASSES], rows)


if __name__ == "__main__":
    main()
