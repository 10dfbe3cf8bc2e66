"""Writing a file so that it appears whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from secrets import token_hex
from typing import BinaryIO

PARTIAL = ".partial"


@contextmanager
def written_whole(path: Path, private: bool = True) -> Iterator[BinaryIO]:
    """The file takes the place of `path` once it is all on disk. Only its owner may read one that is `private`."""
    partial = path.with_name(f".{token_hex(8)}{PARTIAL}")
    try:
        with open(partial, "xb", opener=lambda name, flags: os.open(name, flags, 0o600 if private else 0o666)) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
