import os

import numpy as np
import pytest

from saidwhen.search.blocks import to_block
from saidwhen.search.blocks.files import open_blocks, save_blocks
from tests.transcripts import network_of, speech, timed


@pytest.fixture
def saved(tmp_path):
    block = to_block([("talk", network_of(timed(speech(50))))])
    save_blocks([block], tmp_path / "one.block")
    return block, tmp_path / "one.block"


def test_a_block_comes_back_as_it_was_saved(saved):
    block, path = saved
    (opened,) = open_blocks(path)
    assert (opened.language, opened.symbols, opened.members) == (block.language, block.symbols, block.members)
    assert all(np.array_equal(opened.arrays[name], array) for name, array in block.arrays.items())


def test_a_copy_with_a_new_time_still_opens(saved):
    os.utime(saved[1])
    assert open_blocks(saved[1])[0].bins == saved[0].bins


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-1], lambda data: data[:-99] + bytes([data[-99] ^ 1]) + data[-98:]]
)
def test_a_damaged_file_is_not_opened(saved, damage):
    path = saved[1]
    path.write_bytes(damage(path.read_bytes()))
    assert open_blocks(path) == []
