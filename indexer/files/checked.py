"""Files that only save time. Each ends in a checksum, so that a damaged one counts as missing."""

from contextlib import suppress
from pathlib import Path
from zlib import crc32

from saidwhen.indexer.files.writing import written_whole


def read_checked(path: Path) -> bytes | None:
    with suppress(OSError):
        stored = path.read_bytes()
        if (content := stored[:-4]) and stored[-4:] == crc32(content).to_bytes(4):
            return content
    return None


def write_checked(path: Path, content: bytes) -> None:
    with written_whole(path, private=False) as file:
        file.write(content + crc32(content).to_bytes(4))
