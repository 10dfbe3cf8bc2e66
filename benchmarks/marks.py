"""What three marks teach, on the everyday queries and amazon's transcripts of Earnings-21.

python -m benchmarks.marks [--split dev] [--classes jargon]

The candidates that the page offers first are marked from the truth, all at once. They, and the occurrences that they
are, count neither before nor after.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

import saidwhen
from benchmarks.common import EARNINGS, EVERYDAY, print_table
from saidwhen.search.evaluation import Detection, Truth, detections, read_split
from saidwhen.search.evaluation.matching import judge


def overlaps(one: Detection, others: Sequence[saidwhen.Hit]) -> bool:
    return any(it.recording == one.recording and it.start < one.end and one.start < it.end for it in others)


def before_and_after(archive: saidwhen.Archive, truth: Truth, term: str) -> list[float]:
    """F without marks, and with them."""
    spoken, results = truth.occurrences[term], [archive.search(archive.pronounce(term))]
    offered = results[0].doubts
    marked = [Detection(term, it.recording, it.start, it.end, 1, True) for it in offered]
    are_right = judge(marked, spoken, by_channel=False).correct
    for hit, is_right in zip(offered, are_right, strict=True):
        archive.marks.set(hit.id, "right" if is_right else "wrong")
    results.append(archive.search(archive.pronounce(term)))
    figures = []
    for result in results:
        found = [it for it in detections(result) if not overlaps(it, offered)]
        right = judge([*marked, *found], spoken, by_channel=False).correct.sum() - are_right.sum()
        size = len(found) + len(spoken) - are_right.sum()
        figures.append(2 * float(right) / size if size else 1)
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", default="dev", choices=["dev", "train"])
    parser.add_argument("--classes", nargs="+", default=["jargon", "word", "typo", "phrase"])
    chosen, rows = parser.parse_args(), []
    truth = read_split(EVERYDAY / chosen.split)
    with TemporaryDirectory() as scratch, saidwhen.open(Path(scratch, "index.db"), create=True) as archive:
        archive.index(EARNINGS / chosen.split / "amazon")
        for name in chosen.classes:
            terms = [term for term, own in truth.terms.items() if own == name and truth.occurrences.get(term)]
            before, after = map(mean, zip(*(before_and_after(archive, truth, term) for term in terms), strict=True))
            rows.append([name, len(terms), f"{before:.3f}", f"{after:.3f}", f"{(after - before) / (1 - before):.0%}"])
    print_table(["Queries", "Count", "F", "F after three marks", "Fewer errors"], rows)


if __name__ == "__main__":
    main()
