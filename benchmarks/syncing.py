"""`saidwhen index --sync` on a folder in which nothing has changed, against indexing it. Both as whole processes.

python -m benchmarks.syncing [FILES]
"""

import random
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.common import print_table, run, saidwhen
from tests.transcripts import WORDS

DEFAULT_FILES = 10_000
MOST_SHARE = 0.1
REPEATS = 3
# About a minute of speech, as in a voicemail. Longer files take longer to index, and no longer to sync.
CUES, WORDS_A_CUE, SECONDS_A_CUE = 15, 10, 3


def write_folder(folder: Path, files: int) -> None:
    chance = random.Random(0)
    folder.mkdir(parents=True)
    for number in range(files):
        cues = (
            f"00:{at:02}.000 --> 00:{at + SECONDS_A_CUE:02}.000\n{' '.join(chance.choices(WORDS, k=WORDS_A_CUE))}\n"
            for at in range(0, CUES * SECONDS_A_CUE, SECONDS_A_CUE)
        )
        (folder / f"call{number:05}.vtt").write_text("\n".join(["WEBVTT\n", *cues]))


def main() -> None:
    files = int(sys.argv[1]) if sys.argv[1:] else DEFAULT_FILES
    with TemporaryDirectory() as scratch:
        write_folder(Path(scratch, "calls", "whisper"), files)
        index, printed = (
            saidwhen("index", Path(scratch, "calls"), "--db", Path(scratch, "calls.db")),
            Path(scratch, "out"),
        )
        indexing = run(index)
        syncing = min(run([*index, "--sync"], printed) for _ in range(REPEATS))
        if printed.read_text():
            sys.exit("The sync read files that had not changed.")
    share = syncing.seconds / indexing.seconds
    print_table(
        ["Files", "Indexing", "Syncing, unchanged", "Share", "Floor"],
        [[f"{files:,}", f"{indexing.seconds:.1f} s", f"{syncing.seconds:.1f} s", f"{share:.1%}", f"{MOST_SHARE:.0%}"]],
    )


if __name__ == "__main__":
    main()
