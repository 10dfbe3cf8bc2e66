"""Blocks as a file that is mapped into memory, so that processes share it and read only what they touch.

A file has the block of its recordings' language, and one for each language of their foreign speech.
"""

import mmap
import os
import struct
import zlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
import orjson

from saidwhen.indexer.errors import InputError
from saidwhen.indexer.files.writing import written_whole
from saidwhen.indexer.languages import get_language
from saidwhen.search.blocks.block import Block, Member

# Raise the number whenever the arrays change: older files are then rebuilt.
MAGIC = b"saidwhen block%2d" % 10
# Magic, the file's size, its time of writing, the length of its JSON header, and the checksum of all that follows.
PREAMBLE = struct.Struct("<16sQQQQ")
ALIGNMENT = 64


def save_blocks(blocks: Sequence[Block], path: Path) -> None:
    """The file appears whole or not at all."""
    described, position = [], 0
    for block in blocks:
        places = {}
        for name, array in block.arrays.items():
            places[name] = array.dtype.str, array.shape, position
            position += array.nbytes + -array.nbytes % ALIGNMENT
        described.append([block.language, _stemming(block.language), block.symbols, block.members, places])
    header = orjson.dumps(described, default=tuple)
    header += b" " * (-(PREAMBLE.size + len(header)) % ALIGNMENT)
    with written_whole(path) as file:
        file.seek(PREAMBLE.size)
        checksum = zlib.crc32(header)
        file.write(header)
        for array in (array for block in blocks for array in block.arrays.values()):
            for part in (array.reshape(-1).view(np.uint8).data, bytes(-array.nbytes % ALIGNMENT)):
                checksum = zlib.crc32(part, checksum)
                file.write(part)
        # In the past, and even, since some file systems keep times to two seconds.
        stamp = int(os.fstat(file.fileno()).st_mtime) // 2 * 2 - 2
        size = file.tell()
        file.seek(0)
        file.write(PREAMBLE.pack(MAGIC, size, stamp, len(header), checksum))
        file.flush()
        os.utime(file.name, (stamp, stamp))


def open_blocks(path: Path, verify: bool = False) -> list[Block]:
    """Empty if the file is missing, damaged or from another version.

    Reading every file through at each start would take as long as the archive is large. So the checksum is tested only
    if the file's time has changed, or to `verify`.
    """
    try:
        with path.open("rb") as file:
            data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
            modified = os.fstat(file.fileno()).st_mtime
        magic, size, stamp, header_length, checksum = PREAMBLE.unpack_from(data)
        if (magic, size) != (MAGIC, len(data)):
            return []
        if (verify or modified != stamp) and zlib.crc32(memoryview(data)[PREAMBLE.size :]) != checksum:
            return []
        if modified != stamp:
            with suppress(OSError):
                os.utime(path, (stamp, stamp))
        body, blocks = PREAMBLE.size + header_length, []
        for language, stemming, symbols, members, places in orjson.loads(data[PREAMBLE.size : body]):
            if stemming != _stemming(language):
                return []
            arrays = {name: np.ndarray(shape, kind, data, body + at) for name, (kind, shape, at) in places.items()}
            blocks.append(Block(language, symbols, [Member(*member) for member in members], arrays))
    except (InputError, OSError, OverflowError, ValueError, struct.error):
        return []
    return blocks


def _stemming(code: str) -> str:
    """A block holds its words' stems, which another version of a stemmer may cut otherwise."""
    return get_language(code).morphology.version
