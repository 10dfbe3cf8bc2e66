import logging
import sys

from prometheus_client.parser import text_string_to_metric_families

from saidwhen.app.archive.recordings import Recordings
from saidwhen.app.server.logs import OneLine
from saidwhen.app.server.routes.native_json import EXAMPLE
from saidwhen.indexer.errors import StorageError


def samples(client):
    families = text_string_to_metric_families(client.get("/metrics").text)
    return {(it.name, *it.labels.values()): it.value for family in families for it in family.samples}


def test_metrics_count_requests_by_route_and_name_nothing_of_the_users(client):
    client.post("/index", json=EXAMPLE)
    for path in ("/recordings/bulletin", "/recordings/secret-1", "/recordings/secret-2", "/secret-3"):
        client.get(path)
    client.request("SECRET", "/search")
    found = samples(client)
    assert found["saidwhen_requests_total", "GET", "/recordings/{id}", "404"] == 2
    assert found["saidwhen_request_seconds_count", "POST", "/index"] == found["saidwhen_recordings",] == 1
    assert "secret" not in str(found).lower()


def test_the_log_has_a_line_for_each_request_without_its_query(client, caplog):
    caplog.set_level(logging.INFO, "saidwhen")
    for path in ("/search?q=whistleblower", "/health", "/recordings/a%0D%1B[31mb"):
        client.get(path)
    assert [line.split()[1:4] for line in caplog.messages] == [
        ["GET", "/search", "200"],
        ["GET", "/recordings/a%0D%1B%5B31mb", "404"],
    ]


def test_a_record_is_one_line_with_no_secret():
    try:
        raise ValueError("one\ntwo\u2028\x1b[2J the/key+of/the/house the/key%2Bof/the/house")
    except ValueError:
        record = logging.LogRecord("app", logging.ERROR, "", 0, "failed", (), sys.exc_info())
    line = OneLine(["the/key+of/the/house"]).format(record)
    assert line.isprintable() and line.endswith(r"one\ntwo\u2028\x1b[2J *** ***")


def test_failures_are_json_and_tell_strangers_nothing(serve, monkeypatch):
    def fail(error):
        def failing(*_):
            raise error

        return failing

    client = serve()
    monkeypatch.setattr(Recordings, "get", fail(KeyError("private")))
    for way in ("read", "read_plainly"):
        monkeypatch.setattr(client.app.state.archive.database, way, fail(StorageError("private.db: gone")))
    replies = [client.get("/recordings/a"), client.get("/health")]
    assert [reply.status_code for reply in replies] == [500, 503]
    assert all("private" not in reply.json()["detail"] for reply in replies)
    assert samples(client)["saidwhen_database_up",] == 0
