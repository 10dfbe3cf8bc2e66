"""A block file that changes is noticed before it is used, and built again."""

import os
import shutil
from pathlib import Path

import pytest

from benchmarks.trials.servers import service
from tests.safety.calls import PHRASE, found, found_by_command, succeeded, write_voicemails


def overwrite(path, content, offset=0):
    with path.open("r+b") as file:
        file.seek(offset)
        file.write(content)


def zero_keeping_its_time(path, _):
    """As `cp -p` and `rsync --inplace` would."""
    before = path.stat()
    overwrite(path, bytes(before.st_size))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


DAMAGE = {
    "zeroed": lambda path, _: overwrite(path, bytes(path.stat().st_size)),
    "zeroed, keeping its time": zero_keeping_its_time,
    "garbled but for its head": lambda path, _: overwrite(path, b"\xff" * (path.stat().st_size - 4096), 4096),
    "halved": lambda path, _: os.truncate(path, path.stat().st_size // 2),
    "emptied": lambda path, _: os.truncate(path, 0),
    "copied over with another's": lambda path, other: shutil.copyfile(other, path),
}


def blocks_of(db):
    return list(Path(f"{db}.blocks").glob("*.block"))


@pytest.fixture
def ids(saidwhen, tmp_path):
    ids = write_voicemails(tmp_path / "phone", 8)
    succeeded(saidwhen("index", tmp_path / "phone"))
    assert found_by_command(saidwhen, PHRASE) == ids
    return ids


@pytest.fixture
def others_block(saidwhen, ids, tmp_path):
    other = tmp_path / "other.db"
    succeeded(saidwhen("index", tmp_path / "phone" / f"{ids[0]}.ctm", "--db", other))
    assert found_by_command(saidwhen, PHRASE, "--db", other) == ids[:1]
    return blocks_of(other)[0]


def assert_rebuilt(db, ids):
    on_disk = b"".join(path.read_bytes() for path in blocks_of(db))
    assert all(id.encode() in on_disk for id in ids) and b"\xff" * 50_000 not in on_disk


@pytest.mark.parametrize("damage", [*DAMAGE.values(), lambda path, _: path.unlink()], ids=[*DAMAGE, "removed"])
def test_between_commands(saidwhen, db, ids, others_block, damage):
    for path in blocks_of(db):
        damage(path, others_block)
    assert found_by_command(saidwhen, PHRASE) == ids
    assert_rebuilt(db, ids)


@pytest.mark.slow
def test_under_a_running_server(db, ids, others_block):
    hit = {"q": PHRASE, "recording": ids[3], "start": 0, "end": 1}
    requests = [
        ("GET", "/search", {"params": {"q": PHRASE}}),
        ("POST", "/search", {"json": {"terms": [PHRASE], "ranking": "distance"}}),
        ("GET", "/explain", {"params": hit}),
    ]
    with service(db) as running:
        for method, url, arguments in requests:
            expected = running.client.request(method, url, **arguments).raise_for_status().json()
            for name, damage in DAMAGE.items():
                assert blocks_of(db)
                for path in blocks_of(db):
                    damage(path, others_block)
                assert running.client.request(method, url, **arguments).json() == expected, f"{url}, {name}"
                assert_rebuilt(db, ids)
        shutil.rmtree(f"{db}.blocks")
        assert found(running.client, PHRASE) == ids
        assert "Traceback" not in running.log.read_text()
