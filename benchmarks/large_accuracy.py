"""Accuracy where the search is narrowed for a large archive: on one copy of the dev calls, among all the others.

python -m benchmarks.large_accuracy [--hours 26 1000]
"""

import argparse

from benchmarks.common import EARNINGS, EVERYDAY, print_table
from benchmarks.corpus import open_corpus, repeated_id
from benchmarks.everyday import CLASSES, figures
from saidwhen import Archive
from saidwhen.indexer.files.tables import read_table
from saidwhen.search.evaluation import Detection, Truth, evaluate, read_split
from saidwhen.search.evaluation.matching import detections


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hours", type=int, nargs="+", default=[26, 1000])
    names, everyday, rows = read_split(EARNINGS / "dev"), read_split(EVERYDAY / "dev"), []
    for hours in parser.parse_args().hours:
        with open_corpus(hours, is_repeated=True)[0] as archive:
            report = evaluate(names, _hits(archive, names, forms=False))
            shares = report.overall.f, report.by_class["iv"].f, report.by_class["oov"].f
            rows.append(
                [f"{hours:,}", *(f"{it:.3f}" for it in shares), *figures(everyday, _hits(archive, everyday, True))]
            )
    print_table(["Hours", "Names: F", "F iv", "F oov", *CLASSES], rows)


def _hits(archive: Archive, truth: Truth, forms: bool) -> list[Detection]:
    rows = read_table(EARNINGS / "dev" / "recordings.tsv", ["recording"])
    calls = {repeated_id(0, row.values["recording"]): row.values["recording"] for row in rows}
    results = archive.search_many(truth.terms, forms=forms, recording=list(calls))
    return [hit._replace(recording=calls[hit.recording]) for result in results for hit in detections(result)]


if __name__ == "__main__":
    main()
