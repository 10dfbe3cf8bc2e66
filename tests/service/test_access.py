import re

import pytest
from fastapi.routing import iter_route_contexts

from saidwhen.app.server.middleware import keys
from saidwhen.app.server.paths import is_public
from saidwhen.app.server.routes.native_json import EXAMPLE

KEY, READ_KEY = "a-key-that-may-write", "a-key-that-only-reads"
ELSEWHERE = "192.0.2.7"


def operations(app):
    """Every method and path, with or without a place in the reference."""
    routes = iter_route_contexts(app.routes)
    return {(method, route.path_format) for route in routes for method in route.methods or ()}


def filled(path):
    return re.sub(r"\{.*?\}", "x", path)


@pytest.fixture
def keyed(serve):
    return serve(ELSEWHERE, "http://archive.example", api_key=KEY, read_key=READ_KEY)


def test_only_the_page_health_and_session_are_open(keyed):
    statuses = {
        (method, path): keyed.request(method, filled(path)).status_code for method, path in operations(keyed.app)
    }
    assert len(statuses) > 25
    assert {path for (_, path), status in statuses.items() if status != 401} == {
        "/",
        "/static/{name}",
        "/health",
        "/session",
    }
    assert keyed.get("/static/%2e%2e/settings.py").status_code == 404


def test_the_read_key_may_get_and_search_and_nothing_else(keyed):
    for method, path in operations(keyed.app):
        may = method in ("GET", "HEAD") or path in ("/search", "/examples") or is_public(path)
        reply = keyed.request(method, filled(path), headers={"X-API-Key": READ_KEY})
        assert (reply.status_code not in (401, 403)) == may, (method, path)


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Authorization": f"Bearer {KEY}"}, 200),
        ({"Authorization": f"bearer  {KEY}"}, 200),
        ({"X-API-Key": KEY}, 200),
        ({"X-API-Key": KEY[:-1]}, 401),
        ({"X-API-Key": ""}, 401),
        ({"X-API-Key": "clé".encode()}, 401),
        ({"Authorization": f"Basic {KEY}"}, 401),
        ({"Cookie": f"{keys.COOKIE}={KEY}"}, 401),
        ({"Cookie": f"{keys.COOKIE}=99999999999.00"}, 401),
    ],
)
def test_a_key_comes_in_either_header(keyed, headers, status):
    assert keyed.post("/index", json=EXAMPLE, headers=headers).status_code == status


def test_with_a_key_set_this_machine_needs_it_too(serve):
    reply = serve(api_key=KEY).get("/recordings")
    assert (reply.status_code, reply.headers["www-authenticate"]) == (401, "Bearer")


@pytest.mark.parametrize("key", [KEY, READ_KEY])
def test_a_session_has_its_keys_rights_until_it_ends(keyed, key):
    assert keyed.get("/session").json() == {"can_read": False, "can_write": False}
    assert keyed.post("/session", json={"key": "wrong"}).status_code == 401
    cookie = keyed.post("/session", json={"key": key}).headers["set-cookie"]
    assert "HttpOnly" in cookie and "SameSite=strict" in cookie and key not in cookie
    assert keyed.get("/session").json() == {"can_read": True, "can_write": key == KEY}
    assert keyed.post("/index", json=EXAMPLE).status_code == (200 if key == KEY else 403)
    assert keyed.post("/session").status_code == 401  # a cookie can't renew itself
    keyed.delete("/session")
    assert keyed.get("/recordings").status_code == 401


def test_a_session_ends_with_time_and_with_its_key(serve, monkeypatch):
    def cookie_from(client):
        return {"Cookie": client.post("/session", headers={"X-API-Key": KEY}).headers["set-cookie"].partition(";")[0]}

    cookie = cookie_from(serve(api_key=KEY))
    assert serve(api_key=KEY).get("/recordings", headers=cookie).status_code == 200
    assert serve(api_key=KEY + "2").get("/recordings", headers=cookie).status_code == 401
    monkeypatch.setattr(keys, "SESSION_SECONDS", -1)
    assert serve(api_key=KEY).get("/recordings", headers=cookie_from(serve(api_key=KEY))).status_code == 401


def test_over_https_the_cookie_is_secure(serve):
    assert (
        "Secure"
        in serve(url="https://localhost", api_key=KEY).post("/session", json={"key": KEY}).headers["set-cookie"]
    )


@pytest.mark.parametrize(
    ("peer", "headers", "allowed"),
    [
        ("127.0.0.1", {}, True),
        ("::1", {}, True),
        ("::ffff:127.0.0.1", {}, True),
        (ELSEWHERE, {}, False),
        ("127.0.0.1", {"X-Forwarded-For": ELSEWHERE}, False),
        ("127.0.0.1", {"Forwarded": f"for={ELSEWHERE}"}, False),
    ],
)
def test_without_a_key_only_this_machine_is_answered(serve, peer, headers, allowed):
    client = serve(peer)
    assert client.get("/recordings", headers=headers).status_code == (200 if allowed else 403)
    assert client.get("/session", headers=headers).json() == {"can_read": allowed, "can_write": allowed}


def test_a_name_that_was_pointed_at_this_machine_is_refused(client):
    for host in ["localhost:8000", "LOCALHOST.", "127.0.0.1", "[::1]:8000", "talks.localhost"]:
        assert client.get("/recordings", headers={"Host": host}).status_code == 200, host
    for host in ["evil.example", "localhost.evil.example", "127.0.0.1.example", "a@localhost", "0.0.0.0:8000", ""]:
        assert client.get("/recordings", headers={"Host": host}).status_code == 403, host


@pytest.mark.parametrize(
    ("headers", "allowed"),
    [
        ({"Origin": "http://localhost"}, True),
        ({"Origin": "http://localhost", "Sec-Fetch-Site": "same-origin"}, True),
        ({"Origin": "http://evil.example"}, False),
        ({"Origin": "http://localhost:3000"}, False),
        ({"Origin": "null"}, False),
        ({"Sec-Fetch-Site": "cross-site"}, False),
        ({"Sec-Fetch-Site": "same-site"}, False),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, False),
    ],
)
def test_other_pages_can_neither_write_nor_read(client, headers, allowed):
    assert client.post("/index", json=EXAMPLE, headers=headers).is_success == allowed
    assert client.get("/recordings", headers=headers).is_success == allowed
    assert client.get("/recordings").json()["total"] == allowed


def test_other_pages_may_link_to_the_page_but_not_frame_it(client):
    for destination, status in [("document", 200), ("iframe", 403)]:
        headers = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": destination}
        assert client.get("/?q=hello", headers=headers).status_code == status


def test_every_reply_has_the_policy(keyed):
    for path in ("/", "/health", "/recordings", "/static/nothing"):
        headers = keyed.get(path).headers
        assert headers["x-content-type-options"] == "nosniff" and "access-control-allow-origin" not in headers
        assert "default-src 'self'" in headers["content-security-policy"]
        assert "unsafe" not in headers["content-security-policy"]
