"""The bytes on disk that selection saves, on all of Earnings-21's calls with the four.

python -m benchmarks.size
"""

from pathlib import Path
from tempfile import TemporaryDirectory

import saidwhen
from benchmarks.common import EARNINGS, THE_FOUR, print_table
from saidwhen.indexer.parallel import cores

PARTS = {
    "Bit planes": ("bits",),
    "Bins and times": ("bin_stream", "patterns", "pattern_cells"),
    "Words": ("word_stream",),
    "Postings": ("posting_stream", "posting_offsets"),
}


def main() -> None:
    none, auto = map(_bytes_a_word, ("none", "auto"))
    rows = [[name, f"{none[name]:.1f}", f"{own:.1f}", f"{1 - own / none[name]:.0%}"] for name, own in auto.items()]
    print_table(["Bytes a word", "`none`", "`auto`", "Saved"], rows)


def _bytes_a_word(selection: str) -> dict[str, float]:
    with TemporaryDirectory() as folder, saidwhen.open(Path(folder, "calls.db"), True, workers=cores()) as archive:
        archive.index(
            *(EARNINGS / split / name for split in ("train", "dev") for name in THE_FOUR), selection=selection
        )
        size, blocks = archive.recordings.size(), archive.snapshots.current().engine.blocks.blocks
        parts = {part: sum(it.arrays[name].nbytes for it in blocks for name in names) for part, names in PARTS.items()}
        parts["The vocabulary and the rest"] = size.bytes_on_disk["blocks"] - sum(parts.values())
    parts |= {"Block files": size.bytes_on_disk["blocks"], "The database": size.bytes_on_disk["database"]}
    parts |= {"of which transcripts": size.bytes_by_content["transcripts"], "In all": sum(size.bytes_on_disk.values())}
    return {name: count / size.words for name, count in parts.items()}


if __name__ == "__main__":
    main()
