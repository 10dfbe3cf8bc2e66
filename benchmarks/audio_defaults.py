"""From MP3 to hits on LibriSpeech's test half, with the paper's four as they are shipped.

python -m benchmarks.audio_defaults [--every N]
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.audio_scoring import copy_outputs, measure, print_header, print_row, spoken_words, write_split
from benchmarks.librispeech import recognizer_folders

if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--every", type=int, default=1, metavar="N", help="use every Nth recording")
    every = parser.parse_args().every
    recordings = list(spoken_words())[::every]
    folders = recognizer_folders("test", "default", every=every)
    print_header(f"F (%) with default settings, on {len(recordings)} recordings", "Recognizers", "All", "iv", "oov")
    with TemporaryDirectory() as scratch:
        root = Path(scratch)
        copy_outputs(folders, recordings, root)
        split = write_split(root / "split", recordings)
        for label, names in (("word", ["word"]), ("the four", list(folders))):
            print_row(label, *measure([root / name for name in names], split=split)[:3])
