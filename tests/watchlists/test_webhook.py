"""Against a receiver that the test starts on loopback."""

import json
import time
from base64 import b64encode
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from fastapi.testclient import TestClient

from benchmarks.trials.watching import wait_until
from saidwhen.app.archive.watchlists import outbox
from saidwhen.app.server import upkeep, webhook
from saidwhen.app.server.app import create_app
from saidwhen.app.settings import Settings, load_settings
from saidwhen.indexer.errors import InputError
from tests.watchlists.arriving import TERM, arrive

KEY = bytes(range(32))
SECRET = f"whsec_{b64encode(KEY).decode()}"
PATH = "/hooks/private-path?token=private-token"
SILENCE = 0


@pytest.fixture
def db(either_db):
    return either_db


@pytest.fixture
def receiver():
    """It answers with its `statuses`, and then with 204."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.requests.append((self.path, self.headers, self.rfile.read(int(self.headers["Content-Length"]))))
            if (status := server.statuses.pop(0) if server.statuses else 204) == SILENCE:
                return time.sleep(1.5)
            self.send_response(status)
            self.send_header("Location", "/elsewhere")
            return self.end_headers()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.statuses, server.url = [], [], f"http://127.0.0.1:{server.server_port}{PATH}"
        (thread := Thread(target=server.serve_forever, args=(0.02,))).start()
        yield server
        server.shutdown()
        thread.join()


def test_the_signature_is_that_of_the_specifications_example():
    secret = "whsec_" + "MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw"
    _, key = Settings(webhook_url="http://127.0.0.1/", webhook_secret=secret).webhook
    signed = webhook.signature(key, "msg_p5jXN8AQM9LWM0D4loKWxJek", 1614265330, b'{"test": 2432232314}')
    assert signed == "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE="


def test_messages_are_signed_retried_and_sent_in_order_across_a_restart(archive, db, receiver, monkeypatch, caplog):
    monkeypatch.setattr(upkeep, "WATCH_SECONDS", 0.02)
    monkeypatch.setattr(webhook, "TIMEOUT_SECONDS", 1)
    monkeypatch.setattr(outbox, "FIRST_RETRY_SECONDS", 0.01)
    monkeypatch.setattr(outbox, "HITS_IN_A_MESSAGE", 2)
    archive.watchlists.add("trade", TERM)
    receiver.statuses += [500, 307, SILENCE]
    for recordings, requests in ("abc", 5), ("d", 6):
        for recording in recordings:
            arrive(archive, recording)
        with TestClient(create_app(Settings(db=db, webhook_url=receiver.url, webhook_secret=SECRET))):
            assert wait_until(lambda: len(receiver.requests) >= requests, 30)  # noqa: B023
    ids = [headers["webhook-id"] for _, headers, _ in receiver.requests]
    sent = ["".join(it["recording"] for it in json.loads(body)["data"]["hits"]) for *_, body in receiver.requests]
    assert sent == ["ab"] * 4 + ["c", "d"] and len(set(ids[:4])) == 1 and len(set(ids)) == 3
    for path, headers, body in receiver.requests:
        expected = webhook.signature(KEY, headers["webhook-id"], int(headers["webhook-timestamp"]), body)
        assert (path, headers["webhook-signature"]) == (PATH, expected)
    assert "status 307" in caplog.text and "TimeoutError" in caplog.text
    assert not any(it in caplog.text for it in ("private", SECRET, str(receiver.server_port)))


def test_a_message_is_with_one_sender_and_waits_longer_after_each_failure(archive):
    archive.watchlists.add("trade", TERM)
    arrive(archive, "call")
    box = archive.watchlists.outbox
    delivery = box.take()
    assert box.take() is None
    assert [box.failed(delivery) for _ in range(9)] == [5, 10, 20, 40, 80, 160, 320, 600, 600] and box.take() is None


@pytest.mark.parametrize(
    ("url", "secret"),
    [
        ("http://127.0.0.1/private", None),
        ("http://127.0.0.1/private", "whsec_private"),
        ("ftp://127.0.0.1/private", SECRET),
        ("http://user:private@127.0.0.1/", SECRET),
        ("http://127.0.0.1:private/", SECRET),
    ],
)
def test_bad_settings_are_refused_and_not_quoted(url, secret):
    with pytest.raises(InputError, match="SAIDWHEN_WEBHOOK_") as refusal:
        load_settings(webhook_url=url, webhook_secret=secret)
    assert "private" not in str(refusal.value)
