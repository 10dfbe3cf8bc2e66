"""Each limit passed, with every process under a memory cap: python -m benchmarks.trials.limits (Linux)"""

import re
import resource
import socket
import time
from collections.abc import Iterator
from contextlib import ExitStack
from http.client import HTTPResponse
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import httpx

from benchmarks.trials.servers import Service, service, workers_of
from saidwhen.app.archive.preparing import MAX_OUTPUTS
from saidwhen.app.settings import MIB, Settings
from saidwhen.indexer.formats.json_text import MAX_NESTING
from saidwhen.indexer.formats.tokens import MAX_TOKEN_CHARACTERS, MAX_TOKENS
from saidwhen.search.query.parsing import MAX_QUERY_CHARACTERS

CAP_BYTES = 2 * 1024**3
JSON = {"Content-Type": "application/json"}


def begin_request(running: Service, line: str, length: int) -> socket.socket:
    """Sends the headers, and none of the body."""
    connection = socket.create_connection(("127.0.0.1", httpx.URL(running.url).port), timeout=60)
    connection.sendall(f"{line} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {length}\r\n\r\n".encode())
    return connection


def _declared(running: Service, line: str, length: int) -> httpx.Response:
    with begin_request(running, line, length) as connection:
        reply = HTTPResponse(connection)
        reply.begin()
        return httpx.Response(reply.status, content=reply.read())


def _crowded(running: Service, path: str, limit: int) -> httpx.Response:
    with ExitStack() as waiting:
        for _ in range(limit):
            waiting.enter_context(begin_request(running, f"POST {path}", 10))
        running.client.get("/health")  # answered after those were counted
        return running.client.post(path, json={})


def _tokens(token: bytes, count: int) -> dict[str, Any]:
    body = b'{"recording":"a","outputs":[{"tokens":[' + (token + b",") * (count - 1) + token + b"]}]}"
    return {"content": body, "headers": JSON}


def _spaces(size: int) -> Iterator[bytes]:
    return (b" " * MIB for _ in range(size // MIB + 1))


def main() -> None:
    limits = Settings()
    with TemporaryDirectory() as folder, service(f"{folder}/index.db") as running:
        for pid in [running.process.pid, *workers_of(running.process.pid)]:
            resource.prlimit(pid, resource.RLIMIT_DATA, (CAP_BYTES, CAP_BYTES))
        get, post = running.client.get, running.client.post
        ctm = b"a 1 0 1 a\n"
        cases = {
            "declared body": lambda: _declared(running, "POST /index", limits.max_body_bytes + 1),
            "streamed body": lambda: post("/index", content=_spaces(limits.max_body_bytes)),
            "streamed JSON": lambda: post("/search", content=_spaces(limits.max_json_bytes), headers=JSON),
            "media": lambda: _declared(running, "PUT /media/a", limits.max_media_bytes + 1),
            "tokens, JSON": lambda: post("/index", **_tokens(b'{"text":"a"}', MAX_TOKENS + 1)),
            "tokens, CTM": lambda: post("/index", files={"a": ("a.ctm", ctm * (MAX_TOKENS + 1))}),
            "token length": lambda: post("/index", **_tokens(b'{"text":"a%s"}' % (b"a" * MAX_TOKEN_CHARACTERS), 1)),
            "nesting": lambda: post("/index", **_tokens(b"[" * MAX_NESTING + b"]" * MAX_NESTING, 1)),
            "nesting, search": lambda: post("/search", content=b"[" * MIB, headers=JSON),
            "files": lambda: post("/index", files={str(n): ("a.ctm", ctm) for n in range(MAX_OUTPUTS + 1)}),
            "query length": lambda: get("/search", params={"q": "a" * (MAX_QUERY_CHARACTERS + 1)}),
            "terms": lambda: post("/search", json={"terms": ["a"] * (limits.max_batch_terms + 1)}),
            "reads at once": lambda: _crowded(running, "/search", limits.max_reads),
            "writes at once": lambda: _crowded(running, "/index", limits.max_writes),
        }
        statuses = set()
        for name, send in cases.items():
            began = time.monotonic()
            reply = send()
            statuses.add(reply.status_code)
            print(f"{name:16} {reply.status_code} {time.monotonic() - began:6.2f} s  {reply.json()['detail'][:110]}")
        for pid in [running.process.pid, *workers_of(running.process.pid)]:
            peak = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0]
            print(f"Peak memory of {'the server' if pid == running.process.pid else 'a worker'}: {int(peak) >> 10} MiB")
        assert statuses <= {413, 422, 429} and get("/search", params={"q": "alive"}).is_success


if __name__ == "__main__":
    main()
