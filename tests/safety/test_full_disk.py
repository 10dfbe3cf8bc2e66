"""A full disk stops writes, with a message that says so, and nothing else."""

import re
import resource
import shutil
import subprocess
from pathlib import Path

import pytest

from benchmarks.trials.servers import service
from tests.released.fixtures import RELEASES, answered, copy_of
from tests.safety.calls import (
    PHRASE,
    exported,
    found,
    found_by_command,
    output,
    send,
    sound,
    speech,
    succeeded,
    transcripts,
    write_voicemails,
)
from tests.safety.processes import program

pytestmark = pytest.mark.slow

FILL = 'mount -t tmpfs -o size=4m tmpfs "$2" && cp -a "$1/." "$2" && ! cat /dev/zero >"$2/ballast" 2>/dev/null'


def on_full_disk(db, disk):
    """The program, on a copy of the database's folder in a full tmpfs that only its own process sees."""
    disk.mkdir()
    script = f'{FILL} && shift 2 && exec "$@"'
    launcher = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, "sh", Path(db).parent, disk]
    if not shutil.which("unshare") or subprocess.run([*launcher, "true"], check=False).returncode:
        pytest.skip("no tmpfs can be mounted")
    return program(disk / Path(db).name, launcher)


def with_small_files(db, _):
    """No file may grow to the 32 KiB that SQLite's readers share."""
    return program(db, ["prlimit", "--fsize=30000"])


@pytest.fixture
def db(tmp_path):
    (tmp_path / "archive").mkdir()
    return str(tmp_path / "archive" / "index.db")


@pytest.mark.parametrize("confined", [on_full_disk, with_small_files])
def test_a_closed_database_is_searched_and_exported(saidwhen, db, tmp_path, confined):
    ids = write_voicemails(tmp_path / "phone", 5)
    succeeded(saidwhen("index", tmp_path / "phone"))
    assert found_by_command(saidwhen, PHRASE) == ids  # which also compiles, while there is room
    shutil.rmtree(f"{db}.blocks")
    full = confined(db, tmp_path / "disk")
    assert found_by_command(full, PHRASE) == ids
    assert list(exported(full)) == ids
    refused = full("delete", ids[0])
    assert refused.status == 1 and re.search("full|space|room", refused.err.replace(str(tmp_path), ""))
    assert found_by_command(saidwhen, PHRASE) == ids


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_so_is_a_released_one_that_can_not_be_upgraded_there(release, tmp_path):
    full = on_full_disk(copy_of(release, tmp_path / "copy"), tmp_path / "disk")
    assert found_by_command(full, "Siobhan") == ["stereo"]
    assert exported(full).keys() == answered(release)["contents"]["recordings"].keys()


def test_a_server_refuses_writes_until_there_is_room(db):
    texts = {f"call{number}": f"{PHRASE} {speech(2000, number)}" for number in range(100)}
    with service(db) as running:
        client, stored = running.client, ["first"]
        send(client, "first", output(PHRASE)).raise_for_status()
        resource.prlimit(running.process.pid, resource.RLIMIT_FSIZE, (400_000, resource.RLIM_INFINITY))
        for id, text in texts.items():
            if not (reply := send(client, id, output(text))).is_success:
                break
            stored.append(id)
        assert reply.status_code == 503 and "index.db" in reply.json()["detail"]
        assert client.put("/media/first", content=sound(0) * 500).status_code == 503
        assert client.get("/media/first").status_code == 404
        assert set(found(client, PHRASE)) - {id} == set(stored)

        resource.prlimit(running.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
        send(client, id, output(text)).raise_for_status()
        client.put("/media/first", content=sound(0) * 500).raise_for_status()
        assert found(client, PHRASE) == sorted([*stored, id])
        assert all(transcripts(client, it) == {("alder", "1"): texts[it]} for it in [*stored[1:], id])
        assert "Traceback" not in running.log.read_text()
