"""On a Ray cluster of this machine alone, whose workers the tests kill."""

import os
import secrets
import signal
import subprocess
import sys
import time
from importlib.util import find_spec
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from sqlalchemy import select

from saidwhen import open as open_archive
from saidwhen.app.archive import ingest
from saidwhen.app.store import schema
from saidwhen.search.options import Ranking
from tests.cli.test_commands import write
from tests.transcripts import WORDS, garbled, speech

pytestmark = pytest.mark.skipif(not find_spec("ray"), reason="needs the `ray` extra")

HEAD = """
import ray, sys
address = ray.init("local", num_cpus=2, include_dashboard=False, object_store_memory=10**8, _temp_dir=sys.argv[1])
print(address.address_info["address"], flush=True)
sys.stdin.read()
"""


@pytest.fixture(scope="module")
def address():
    # Socket paths are short, so pytest's own folder won't do.
    with TemporaryDirectory(ignore_cleanup_errors=True) as home, pytest.MonkeyPatch.context() as patch:
        # Ray then binds to loopback, and does not ask any cloud's metadata service where it is running.
        patch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
        patch.setenv("RAY_USAGE_STATS_ENABLED", "0")
        patch.setenv("RAY_AUTH_MODE", "token")
        patch.setenv("RAY_AUTH_TOKEN", secrets.token_hex())
        Path(home, "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
        command, environment = [sys.executable, "-c", HEAD, home], os.environ | {"HOME": home}
        with subprocess.Popen(
            command, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        ) as head:
            yield head.stdout.readline().strip()


@pytest.fixture
def heard(tmp_path):
    for number in range(3):
        write(tmp_path / "heard" / "good" / f"{number}.json", speech(200, number))
        write(tmp_path / "heard" / "poor" / f"{number}.json", garbled(speech(200, number), 0.3))
    (tmp_path / "heard" / "poor" / "empty.json").touch()
    return tmp_path / "heard"


def networks(db):
    with open_archive(db) as archive, archive.database.read() as connection:
        return connection.execute(select(schema.networks).order_by(schema.networks.c.recording)).all()


def test_the_commands_give_what_they_give_on_one_machine(saidwhen, address, heard, db, tmp_path):
    for folder in ("good", "poor"):
        alone = saidwhen("index", heard / folder, "--db", tmp_path / "alone.db")
        spread = saidwhen("index", heard / folder, "--ray", address)
        assert (spread.status, spread.out) == (alone.status, alone.out)
    assert spread.status == 1 and "empty.json" in spread.err
    assert networks(db) == networks(tmp_path / "alone.db")
    search = "search", "rocket", "silver pocket", "--all", "--format", "tsv"
    assert saidwhen(*search, "--ray", address).out == saidwhen(*search).out


def test_indexing_outlives_a_worker_that_is_killed_midway(saidwhen, address, heard, db, tmp_path, monkeypatch):
    marker, prepare = tmp_path / "killed", ingest._draft

    def die_once(task):
        report = prepare(task)
        if task.recordings == ["1"] and not marker.exists():
            marker.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return report

    with monkeypatch.context() as patch:
        patch.setattr(ingest, "_draft", die_once)
        saidwhen("index", heard, "--ray", address)
    saidwhen("index", heard, "--db", tmp_path / "alone.db")
    assert marker.exists() and networks(db) == networks(tmp_path / "alone.db")


@pytest.mark.parametrize("ranking", list(Ranking))
def test_a_batch_outlives_a_worker_that_is_killed_midway(saidwhen, address, heard, db, ranking):
    saidwhen("index", heard)
    terms, choices = WORDS * 3, {"ranking": ranking, "all": True}
    with open_archive(db, ray=address) as archive:
        spread, scopes = archive.executor.cluster.map_blocks, archive.snapshots.current().engine.scopes[:1]
        results = archive.search_many(terms, **choices)
        early = list(islice(results, 1))
        (worker,) = spread(lambda scope: os.getpid(), scopes)
        os.kill(worker, signal.SIGKILL)
        time.sleep(0.1)
        hits = [result.hits for result in chain(early, results)]
        assert list(spread(lambda scope: os.getpid(), scopes)) != [worker]
    with open_archive(db) as archive:
        assert hits == [result.hits for result in archive.search_many(terms, **choices)]


def test_audio_is_transcribed_as_on_one_machine(saidwhen, address, tmp_path):
    sounds = pytest.importorskip("tests.recognizers.sounds", reason="needs the `audio` extra")
    audio = sounds.save(tmp_path / "walk.wav", sounds.speak("We walked by the river."), rate=sounds.VOICE_RATE)
    for name, more in [("alone", ("--workers", 1)), ("spread", ("--ray", address))]:
        assert saidwhen("transcribe", audio, "--out", tmp_path / name, "--recognizers", "syllable", *more).status == 0
    alone, spread = ((tmp_path / name / "syllable" / "walk.json").read_text() for name in ("alone", "spread"))
    assert "R_IH" in alone and spread == alone
