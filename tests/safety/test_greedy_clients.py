"""No client keeps the others waiting. Each wait here is far longer than the right behaviour needs."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from http.client import HTTPResponse, IncompleteRead

import pytest

from benchmarks.trials.servers import send_request, service
from benchmarks.trials.watching import cpu_seconds, is_idle, wait_until
from tests.safety.calls import PHRASE, output, send, speech

pytestmark = pytest.mark.slow

SEND_SECONDS, PATIENCE_SECONDS = 30, 20
HITS = 2000
# Its reply, of about 25 MB, is more than the sockets hold.
LARGE = {"terms": [PHRASE] * 50, "ranking": "distance", "limit": HITS}
ONE_TERM = {"terms": ["zeppelin"]}


@contextmanager
def serving(db, **settings):
    text = " ".join(f"{PHRASE} {speech(8, number)}" for number in range(HITS))
    with service(db, **settings) as running:
        send(running.client, "talk", output(f"{text} zeppelin")).raise_for_status()
        assert is_answered(running)
        yield running


def costly(terms):
    """A batch that has little to send for its work."""
    return {"terms": [speech(120, f"term {number}") for number in range(terms)], "all": True, "limit": 1}


def wait_for_work(running, seconds):
    before = cpu_seconds(running.process.pid)
    assert wait_until(lambda: cpu_seconds(running.process.pid) > before + seconds, 300)


def wait_for_rest(running):
    assert wait_until(lambda: is_idle(running.process.pid), 300), "the server goes on working"


def is_answered(running):
    reply = running.client.post("/search", json=ONE_TERM, timeout=PATIENCE_SECONDS)
    return reply.status_code != 429 and reply.json()["results"][0]["total"] == 1


def read_reply(connection):
    (reply := HTTPResponse(connection)).begin()
    assert reply.status == 200
    return reply


def test_replies_that_nobody_reads_give_up_their_slots(db):
    with serving(db, max_reads=3) as running, ExitStack() as unread:
        for _ in range(3):
            read_reply(unread.enter_context(send_request(running, "POST /search", LARGE)))
        wait_for_rest(running)
        assert wait_until(lambda: is_answered(running), PATIENCE_SECONDS)
        assert running.client.get("/recordings").json()["total"] == 1
        assert "Traceback" not in running.log.read_text()


def test_a_reply_that_nobody_reads_is_dropped_and_one_that_is_read_slowly_is_not(db):
    with serving(db) as running, ExitStack() as connections:
        unread, slow = (
            read_reply(connections.enter_context(send_request(running, "POST /search", LARGE))) for _ in "ab"
        )
        wait_for_rest(running)
        beginning = b""
        for _ in range(SEND_SECONDS + 10):
            beginning += slow.read(300_000)
            time.sleep(1)
        assert [len(it["hits"]) for it in json.loads(beginning + slow.read())["results"]] == [HITS] * len(
            LARGE["terms"]
        )
        with pytest.raises((IncompleteRead, ConnectionError)):
            unread.read()
        assert "Traceback" not in running.log.read_text()


@pytest.mark.parametrize("has_begun", [False, True], ids=["at once", "once the reply has begun"])
def test_work_stops_when_its_client_has_left(db, has_begun):
    with serving(db, max_reads=1) as running:
        with send_request(running, "POST /search", costly(500)) as connection:
            if has_begun:
                connection.settimeout(300)
                assert connection.recv(12) == b"HTTP/1.1 200"
            wait_for_work(running, 0.3)
        left_at = cpu_seconds(running.process.pid)
        wait_for_rest(running)
        wasted = cpu_seconds(running.process.pid) - left_at
        running.client.post("/search", json=costly(20)).raise_for_status()
        cost_of_20_terms = cpu_seconds(running.process.pid) - left_at - wasted
        assert wasted < cost_of_20_terms
        assert "Traceback" not in running.log.read_text()


def test_short_searches_pass_long_batches(db):
    with serving(db) as running, ThreadPoolExecutor(2) as threads:
        batches = [threads.submit(running.client.post, "/search", json=costly(36)) for _ in range(2)]
        wait_for_work(running, 2)
        for _ in range(5):
            assert running.client.post("/search", json=ONE_TERM).json()["results"][0]["total"] == 1
            assert running.client.get("/search?q=zeppelin").json()["total"] == 1
        assert not any(batch.done() for batch in batches)
        running.process.kill()
