"""`saidwhen index` as a whole process: against SCTK's rover on one call, and on ten hours against one.

python -m benchmarks.indexing        (needs Debian's sctk)
"""

import shutil
import sys
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.common import EARNINGS, THE_FOUR, Run, print_table, run, saidwhen
from saidwhen.indexer import formats
from saidwhen.indexer.files.tables import read_table
from saidwhen.indexer.model.transcript import Token

DEV = EARNINGS / "dev"
HOUR_LONG_CALL = "4360674"
REPEATS = 3


def main() -> None:
    if not shutil.which("sctk"):
        sys.exit("This needs rover. Install Debian's sctk.")
    lengths = {
        row.values["recording"]: float(row.values["seconds"])
        for row in read_table(DEV / "recordings.tsv", ["recording"])
    }
    with TemporaryDirectory() as folder:
        scratch, numbers = Path(folder), count()

        def index(files: Sequence[Path]) -> Run:
            return min(run(saidwhen("index", *files, "--db", scratch / f"{next(numbers)}.db")) for _ in range(REPEATS))

        def joined(name: str, calls: Sequence[str], seconds: float) -> list[Path]:
            return [
                _write_ctm(scratch / name / it / "call.ctm", it, {c: lengths[c] for c in calls}, seconds)
                for it in THE_FOUR
            ]

        hour = joined("hour", [HOUR_LONG_CALL], 3600)
        hypotheses = [part for file in hour for part in ("-h", file, "ctm")]
        rover = run(["sctk", "rover", *hypotheses, "-o", scratch / "rover.ctm", "-m", "meth1"])
        ours = index([next((DEV / name).glob(f"{HOUR_LONG_CALL}.*")) for name in THE_FOUR])
        rows = [
            [name, f"{it.seconds:.2f}", f"{rover.seconds / it.seconds:.1f}"]
            for name, it in [("rover", rover), ("saidwhen index", ours)]
        ]
        print_table(["One hour of the four", "Seconds", "Times as fast as rover"], rows)

        idle, one, ten = (
            index(joined("moment", [HOUR_LONG_CALL], 10)),
            index(hour),
            index(joined("ten", list(lengths), 36_000)),
        )
        added = [it.peak_megabytes - idle.peak_megabytes for it in (one, ten)]
        work = [it.seconds - idle.seconds for it in (one, ten)]
        measures = {"Seconds": [one.seconds, ten.seconds], "Seconds after start-up": work, "Added megabytes": added}
        rows = [
            [name, f"{short:.2f}", f"{long:.2f}", f"{long / short:.1f}"] for name, (short, long) in measures.items()
        ]
        print_table(["One recording", "1 hour", "10 hours", "Ratio"], rows)


def _write_ctm(path: Path, recognizer: str, calls: dict[str, float], seconds: float) -> Path:
    """The calls one after another as one recording, cut off at a length."""
    lines, origin = [], 0.0
    for call, length in calls.items():
        file = next((DEV / recognizer).glob(f"{call}.*"))
        tokens: Sequence[Token] = formats.read(file.read_bytes(), file.name).transcripts[0].tokens
        lines += [
            f"call A {origin + start:.2f} {end - start:.2f} {''.join(text.split())} 1.0\n"
            for text, start, end, *_ in tokens
            if start is not None and end is not None and origin + end <= seconds
        ]
        origin += length
    path.parent.mkdir(parents=True)
    path.write_text("".join(lines), encoding="utf-8")
    return path


if __name__ == "__main__":
    main()
