"""What a server has acknowledged outlasts kills and restarts, and every other server shows it at once."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count

import httpx
import pytest

from benchmarks.trials.servers import cluster, postgres_program, service
from benchmarks.trials.watching import wait_until
from tests.safety.calls import PHRASE, found, misheard, output, send, sound, speech, transcripts

pytestmark = pytest.mark.slow

PATIENCE_SECONDS = 120


def texts(recording):
    """Each recognizer heard a word that the other did not."""
    text = speech(300, recording)
    return {("alder", "1"): f"{PHRASE} {text} zeppelin", ("birch", "1"): f"{PHRASE} {misheard(text)} crocodile"}


def send_call(client, recording):
    return send(
        client, recording, *(output(text, name) for (name, _), text in texts(recording).items()), selection="none"
    )


def assert_all_whole(client, acknowledged):
    stored = [it["id"] for it in client.get("/recordings").json()["recordings"]]
    assert set(acknowledged) <= set(stored)
    assert {id: transcripts(client, id) for id in stored} == {id: texts(id) for id in stored}
    assert found(client, "zeppelin") == found(client, "crocodile") == sorted(stored)


def test_kills_lose_nothing_and_leave_nothing_partial(either_db):
    numbers, indexed, attached = count(), [], []

    def keep_writing(client):
        with suppress(httpx.TransportError):
            while True:
                id = f"call{next(numbers)}"
                send_call(client, id).raise_for_status()
                indexed.append(id)
                client.put(f"/media/{id}", content=sound(id) * 100).raise_for_status()
                attached.append(id)

    for delay in (0, 0.07, 0.2):
        with service(either_db) as running, ThreadPoolExecutor(3) as threads:
            enough = len(attached) + 3
            writers = [threads.submit(keep_writing, running.client) for _ in range(3)]
            has_written = wait_until(lambda enough=enough: len(attached) >= enough, PATIENCE_SECONDS)
            time.sleep(delay)
            running.process.kill()
        assert [writer.exception() for writer in writers] == [None] * 3 and has_written
    with service(either_db) as running:
        assert_all_whole(running.client, indexed)
        for id in indexed:
            reply = running.client.get(f"/media/{id}")
            assert reply.content == sound(id) * 100 or (reply.status_code == 404 and id not in attached)


def test_a_crash_of_postgres_is_explained_and_outlasted(tmp_path, monkeypatch):
    if not postgres_program("initdb"):
        pytest.skip("PostgreSQL's server programs are not installed")
    pytest.importorskip("psycopg", reason="the postgres extra is not installed")
    monkeypatch.setenv("SAIDWHEN_DATA", str(tmp_path))
    replies, done = {}, threading.Event()

    def keep_writing(client):
        while not done.wait(0.02):
            id = f"call{len(replies)}"
            replies[id] = send_call(client, id)

    def next_write_gets(status):
        first = len(replies)
        return wait_until(lambda: status in [it.status_code for it in list(replies.values())[first:]], PATIENCE_SECONDS)

    with cluster() as postgres, service(postgres.url) as running, ThreadPoolExecutor(1) as thread:
        client, writer = running.client, thread.submit(keep_writing, running.client)
        try:
            assert next_write_gets(200)
            postgres.stop("immediate")
            try:
                assert next_write_gets(503)
                refused = client.get("/search", params={"q": PHRASE})
                assert refused.status_code == 503 and refused.json()["detail"].startswith("postgresql://")
                assert client.get("/health").status_code == 503
                assert "saidwhen_database_up 0" in client.get("/metrics").text
            finally:
                postgres.start()
            assert next_write_gets(200)
        finally:
            done.set()
        writer.result()
        assert {reply.status_code for reply in replies.values()} == {200, 503}
        assert_all_whole(client, [id for id, reply in replies.items() if reply.is_success])
        assert client.get("/health").is_success and "Traceback" not in running.log.read_text()


def test_two_servers_under_load_refuse_nobody_and_see_each_others_writes(either_db):
    done = threading.Event()

    def keep_searching(client):
        while not done.wait(0.01):
            assert found(client, PHRASE).count("steady") == 1

    def write_and_delete(name, client, other):
        for id in (f"{name}{number}" for number in range(4)):
            send_call(client, id).raise_for_status()
            assert id in found(other, PHRASE)
            client.delete(f"/recordings/{id}").raise_for_status()
            assert id not in found(other, PHRASE)

    with service(either_db) as one, service(either_db) as two, ThreadPoolExecutor(10) as threads:
        send_call(one.client, "steady").raise_for_status()
        searchers = [threads.submit(keep_searching, it.client) for it in (one, two) * 4]
        try:
            list(threads.map(write_and_delete, "ab", (one.client, two.client), (two.client, one.client)))
        finally:
            done.set()
        assert [searcher.exception() for searcher in searchers] == [None] * 8
        assert found(one.client, PHRASE) == found(two.client, PHRASE) == ["steady"]
