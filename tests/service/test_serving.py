"""`saidwhen serve` itself, with its worker processes."""

import os
import signal
import socket
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPResponse
from pathlib import Path

import orjson
import pytest
from fastapi.testclient import TestClient

from benchmarks.trials.servers import begin_request, service, workers_of
from saidwhen.app.server import serving
from saidwhen.app.server.app import create_app
from saidwhen.app.server.routes.native_json import EXAMPLE
from saidwhen.app.server.upkeep import NICENESS, Upkeep
from saidwhen.app.settings import Settings
from saidwhen.indexer.errors import StorageError
from tests.service.test_access import KEY

linux = pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def has_ended(pid):
    try:
        return "\nState:\tZ" in Path(f"/proc/{pid}/status").read_text()
    except (FileNotFoundError, ProcessLookupError):
        return True


@pytest.mark.parametrize("host", ["0.0.0.0", "::", ""])
def test_it_does_not_listen_beyond_loopback_without_a_key(saidwhen, db, host, monkeypatch):
    monkeypatch.setattr(serving.socket, "create_server", lambda *_, **__: pytest.fail("it listened"))
    ran = saidwhen("serve", "--host", host)
    assert ran.status == 1 and "Set SAIDWHEN_API_KEY" in ran.err and not Path(db).exists()


def test_a_port_in_use_is_named(saidwhen):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is in use" in saidwhen("serve", "--port", port).err


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"API_KEY": "hunter2"}, "SAIDWHEN_API_KEY: a key is 16 or more"),
        ({"API_KEY": KEY, "READ_KEY": KEY}, "SAIDWHEN_READ_KEY: it must differ"),
        ({"MAX_READS": "many"}, "SAIDWHEN_MAX_READS"),
        ({"MODEL": __file__}, "not a model"),
    ],
)
def test_a_bad_setting_stops_it_at_the_start(saidwhen, monkeypatch, settings, cause):
    for name, value in settings.items():
        monkeypatch.setenv(f"SAIDWHEN_{name}", value)
    ran = saidwhen("serve", "--port", 0)
    assert ran.status == 1 and cause in ran.err and "hunter2" not in ran.err and KEY not in ran.err


def test_it_serves_the_page_but_is_not_healthy_while_it_warms_up(db, monkeypatch):
    compiled = threading.Event()
    monkeypatch.setattr(Upkeep, "_warm_up", lambda *_: compiled.wait(60))
    with TestClient(create_app(Settings(db=db), warm=True), "http://localhost") as client:
        page, health = client.get("/"), client.get("/health")
        compiled.set()
        assert (page.status_code, health.status_code) == (200, 503) and "warming up" in health.json()["detail"]
        eventually(lambda: client.get("/health").is_success)


@linux
def test_a_worker_has_a_low_priority_and_is_replaced_when_it_dies(db):
    with Upkeep(Settings(db=db, index_workers=1), warm=False) as upkeep:
        run = upkeep.archive.executor.run_here
        with pytest.raises(StorageError, match="Try again"):
            run(os._exit, 9)
        pid = run(os.getpid)
        assert pid != os.getpid() and run(os.nice, 0) == min(os.nice(0) + NICENESS, 19)
    assert has_ended(pid)


@linux
def test_it_outlives_a_worker_and_finishes_its_requests_before_it_stops(db):
    with service(db, index_workers=1) as running:
        assert running.client.post("/index", content=b"{").status_code == 422
        (worker,) = workers_of(running.process.pid)
        os.kill(worker, signal.SIGKILL)
        eventually(lambda: has_ended(worker))
        with begin_request(running, "POST /index", len(body := orjson.dumps(EXAMPLE))) as connection:
            running.client.get("/health")
            running.process.terminate()
            time.sleep(0.5)
            connection.sendall(body)
            (reply := HTTPResponse(connection)).begin()
            assert orjson.loads(reply.read())["status"] == "created"
        assert running.process.wait(60) == 0
        assert "Traceback" not in running.log.read_text() and not Path(f"{db}-wal").exists()


@linux
def test_workers_add_up_their_metrics_and_end_with_their_parent(db):
    with service(db, "--workers", "2", index_workers=1) as running:
        eventually(lambda: running.log.read_text().count("Warm after") == 2)
        with ThreadPoolExecutor(8) as threads:
            list(threads.map(lambda _: running.client.get("/recordings").raise_for_status(), range(40)))
        eventually(lambda: 'route="/recordings",status="200"} 40.0' in running.client.get("/metrics").text)
        workers = workers_of(running.process.pid)
        family = workers + [pid for worker in workers for pid in workers_of(worker)]
        assert len(family) == 4
        running.process.kill()
        eventually(lambda: all(map(has_ended, family)))
