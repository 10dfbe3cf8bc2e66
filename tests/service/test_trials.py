"""Small versions of benchmarks/trials, with nothing timed."""

import resource
import sys
from contextlib import contextmanager

import orjson
import pytest

from benchmarks.trials import kills, load, outages, servers
from benchmarks.trials.ledger import PHRASE, outputs
from saidwhen.indexer.formats import native

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the trials use fork and prlimit")


def test_kills_leave_no_partial_recording(either_db):
    assert "all whole" in kills.trial(either_db, 3)


def test_a_full_disk_is_explained_and_outlasted(db):
    @contextmanager
    def full():
        resource.prlimit(running.process.pid, resource.RLIMIT_FSIZE, (200_000, resource.RLIM_INFINITY))
        yield
        resource.prlimit(running.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)

    with servers.service(db) as running:
        assert any("index.db: " in error for error in outages.full_disk(running, db, full))


def test_a_restart_of_postgres_is_explained_and_outlasted(tmp_path, monkeypatch):
    if not servers.postgres_program("initdb"):
        pytest.skip("PostgreSQL's server programs are not installed")
    pytest.importorskip("psycopg", reason="the postgres extra is not installed")
    monkeypatch.setenv("SAIDWHEN_DATA", str(tmp_path))
    with servers.cluster() as postgres, servers.service(postgres.url) as running:
        _, errors = outages.restarts(running, postgres, ["immediate"])
    assert all(error.startswith("postgresql://") for error in errors)


def test_two_servers_under_load_refuse_nobody_and_see_each_others_writes(either_db):
    call = {it.recognizer: ("call.json", orjson.dumps(native.to_json([it]))) for it in outputs("call", 100)}
    with servers.service(either_db) as one, servers.service(either_db) as other:
        trial = load.Load([one.url, other.url], [call], [PHRASE], PHRASE)
        assert trial.phase(2, load.WRITERS) and trial.written >= load.WRITERS
