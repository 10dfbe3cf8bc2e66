"""Many small recordings never make many block files, and many are deleted at once."""

import subprocess

import pytest

from benchmarks.trials.servers import SAIDWHEN, service, with_descriptors
from benchmarks.trials.watching import block_files, watching_blocks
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
    write,
    write_voicemails,
)
from tests.safety.processes import program

RECORDINGS, DESCRIPTORS, MOST_BLOCKS = 200, 128, 64


@pytest.mark.slow
def test_a_load_that_is_interrupted_leaves_few_blocks(saidwhen, db, tmp_path):
    write_voicemails(tmp_path / "phone", 3 * RECORDINGS)
    with watching_blocks(tmp_path) as seen:
        with subprocess.Popen([*SAIDWHEN, "index", tmp_path / "phone", "--db", db], stdout=subprocess.PIPE) as load:
            reported = {load.stdout.readline().decode().partition(":")[0] for _ in range(RECORDINGS)}
            load.kill()
        stored = found_by_command(program(db, with_descriptors(DESCRIPTORS)), PHRASE)
    assert len(reported) == RECORDINGS and reported <= set(stored) == exported(saidwhen).keys()
    assert seen.most_files <= MOST_BLOCKS


@pytest.mark.slow
def test_a_server_is_searched_while_a_command_loads(db, tmp_path):
    ids, launcher = write_voicemails(tmp_path / "phone", 2 * RECORDINGS), with_descriptors(DESCRIPTORS)
    with service(db, launcher=launcher) as running, watching_blocks(tmp_path) as seen:
        command = [*launcher, *SAIDWHEN, "index", tmp_path / "phone", "--db", db]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as load:
            for number, line in enumerate(load.stdout):
                if number % 20 == 0:
                    assert line.partition(":")[0] in found(running.client, PHRASE)
        assert load.returncode == 0 and found(running.client, PHRASE) == ids
    assert seen.most_files <= MOST_BLOCKS


@pytest.mark.slow
@pytest.mark.parametrize("each_request", [1, RECORDINGS])
def test_a_server_is_searched_while_it_is_sent_them(db, tmp_path, each_request):
    ids = write_voicemails(tmp_path / "phone", RECORDINGS)
    with service(db, launcher=with_descriptors(DESCRIPTORS)) as running, watching_blocks(tmp_path) as seen:
        for first in range(0, RECORDINGS, each_request):
            table = b"".join((tmp_path / "phone" / f"{id}.ctm").read_bytes() for id in ids[first:][:each_request])
            running.client.post("/index", files={"phone": ("messages.ctm", table)}).raise_for_status()
            assert found(running.client, PHRASE) == ids[: first + each_request]
    assert seen.most_files <= MOST_BLOCKS


class TestDeletingMany:
    @pytest.fixture
    def db(self, either_db):
        return either_db

    @pytest.fixture
    def ids(self, saidwhen, tmp_path):
        ids = write_voicemails(tmp_path / "phone", 12)
        succeeded(saidwhen("index", tmp_path / "phone"))
        assert found_by_command(saidwhen, PHRASE) == ids
        return ids

    def test_each_block_is_rewritten_once(self, saidwhen, ids, tmp_path):
        for id in ids[:2]:
            succeeded(saidwhen("media", "attach", id, write(tmp_path / "sound.wav", sound(id))))
        before = block_files(tmp_path).keys()
        with watching_blocks(tmp_path) as seen:
            succeeded(saidwhen("delete", *ids[::2]))
        assert len(seen.names - before) <= len(before)
        on_disk = b"".join(path.read_bytes() for path in tmp_path.rglob("*.block"))
        assert [id for id in ids if id.encode() in on_disk] == ids[1::2] == found_by_command(saidwhen, PHRASE)
        assert exported(saidwhen) == dict.fromkeys(ids[1::2]) | {ids[1]: sound(ids[1])}

    def test_an_unknown_id_is_named_and_nothing_is_deleted(self, saidwhen, ids):
        ran = saidwhen("delete", ids[0], "missing", ids[1])
        assert ran.status == 1 and "missing" in ran.err
        assert found_by_command(saidwhen, PHRASE) == ids

    def test_an_id_may_be_given_twice_and_all_may_go(self, saidwhen, client, ids):
        succeeded(saidwhen("delete", *ids, ids[0]))
        assert found(client, PHRASE) == []
        send(client, ids[0], output(f"{PHRASE} {speech(20)}")).raise_for_status()
        assert found(client, PHRASE) == ids[:1]
