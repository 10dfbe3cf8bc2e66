import threading
from concurrent.futures import ThreadPoolExecutor

import anyio
import pytest
from starlette.exceptions import HTTPException

from saidwhen.app.archive.recordings import RecordingList, Recordings
from saidwhen.app.server.middleware import limits
from saidwhen.app.server.routes.native_json import EXAMPLE
from saidwhen.app.settings import Settings
from tests.store.test_deleting import WAV


@pytest.mark.parametrize("streamed", [False, True])
@pytest.mark.parametrize(
    ("method", "path", "limit"),
    [("POST", "/search", 1000), ("POST", "/index", 2000), ("PUT", "/media/bulletin", 3000), ("POST", "/session", 4096)],
)
def test_each_route_has_its_own_limit_and_says_it(serve, method, path, limit, streamed):
    client = serve(max_json_bytes=1000, max_body_bytes=2000, max_media_bytes=3000)
    client.post("/index", json=EXAMPLE).raise_for_status()
    for size in (limit, limit + 1):
        body = WAV.ljust(size)
        reply = client.request(method, path, content=iter([body]) if streamed else body)
        assert (reply.status_code == 413) == (size > limit)
    assert f"{limit:,} bytes" in reply.json()["detail"]


def test_json_with_too_many_tokens_is_refused_before_it_is_parsed(client, monkeypatch):
    monkeypatch.setattr("saidwhen.indexer.formats.json_text.MAX_TOKENS", 3)
    assert client.post("/index", content=b"{{{{").status_code == 413
    assert client.post("/index", files={"a": ("a.json", b"{{{{")}).status_code == 413


def test_past_the_limit_on_reads_writes_and_health_go_on(serve, monkeypatch):
    client, entered, release = serve(max_reads=2), threading.Semaphore(0), threading.Event()

    def slow(*_, **__):
        entered.release()
        release.wait(60)
        return RecordingList(total=0, seconds=0, recordings=[])

    monkeypatch.setattr(Recordings, "page", slow)
    with ThreadPoolExecutor(2) as threads:
        try:
            waiting = [threads.submit(client.get, "/recordings") for _ in range(2)]
            assert all(entered.acquire(timeout=60) for _ in waiting)
            refused = client.get("/search?q=hello")
            assert (refused.status_code, refused.headers["retry-after"]) == (429, "1")
            assert client.get("/health").is_success and client.post("/index", json=EXAMPLE).is_success
        finally:
            release.set()
    assert client.get("/search?q=hello").is_success


def upload(guard, receive):
    return guard({"type": "http", "method": "POST", "path": "/index", "headers": []}, receive, None)


def test_a_body_that_stops_coming_gives_up_its_place(monkeypatch):
    monkeypatch.setattr(limits, "STALL_SECONDS", 0.01)
    guard = limits.BodyLimit(lambda scope, receive, send: receive(), Settings())
    with pytest.raises(HTTPException, match="408"):
        anyio.run(upload, guard, anyio.sleep_forever)


def test_uploads_that_wait_together_are_bounded():
    waiting = 0

    async def receive():
        return {"type": "http.request", "body": bytes(100)}

    async def route(scope, counted, send):
        nonlocal waiting
        await counted()
        waiting += 1
        await upload(guard, receive)  # another comes before this one is done

    guard = limits.BodyLimit(route, Settings(max_body_bytes=100))
    for rounds in (1, 2):
        with pytest.raises(HTTPException, match="429"):
            anyio.run(upload, guard, receive)
        assert waiting == rounds * limits.HELD_BODIES
