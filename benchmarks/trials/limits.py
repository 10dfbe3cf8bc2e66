"""Each limit passed, with every process under a memory cap: python -m benchmarks.trials.limits (Linux)"""

import re
import resource
import time
from collections.abc import Iterator
from contextlib import ExitStack
from http.client import HTTPResponse
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import httpx

from benchmarks.trials.servers import Service, begin_request, service
from benchmarks.trials.watching import family

MIB = 1024**2
CAP_BYTES = 2048 * MIB
# The limits that docs/ states.
MAX_BODY_BYTES, MAX_MEDIA_BYTES, MAX_JSON_BYTES = 256 * MIB, 8192 * MIB, 8 * MIB
MAX_TOKENS, MAX_TOKEN_CHARACTERS, MAX_NESTING, MAX_OUTPUTS = 10_000_000, 100_000, 1024, 200
MAX_QUERY_CHARACTERS, MAX_BATCH_TERMS, MAX_READS, MAX_WRITES = 1000, 10_000, 64, 32
JSON = {"Content-Type": "application/json"}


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
    with TemporaryDirectory() as folder, service(f"{folder}/index.db") as running:
        for pid in family(running.process.pid):
            resource.prlimit(pid, resource.RLIMIT_DATA, (CAP_BYTES, CAP_BYTES))
        get, post = running.client.get, running.client.post
        ctm = b"a 1 0 1 a\n"
        cases = {
            "declared body": lambda: _declared(running, "POST /index", MAX_BODY_BYTES + 1),
            "streamed body": lambda: post("/index", content=_spaces(MAX_BODY_BYTES)),
            "streamed JSON": lambda: post("/search", content=_spaces(MAX_JSON_BYTES), headers=JSON),
            "media": lambda: _declared(running, "PUT /media/a", MAX_MEDIA_BYTES + 1),
            "tokens, JSON": lambda: post("/index", **_tokens(b'{"text":"a"}', MAX_TOKENS + 1)),
            "tokens, CTM": lambda: post("/index", files={"a": ("a.ctm", ctm * (MAX_TOKENS + 1))}),
            "token length": lambda: post("/index", **_tokens(b'{"text":"a%s"}' % (b"a" * MAX_TOKEN_CHARACTERS), 1)),
            "nesting": lambda: post("/index", **_tokens(b"[" * MAX_NESTING + b"]" * MAX_NESTING, 1)),
            "nesting, search": lambda: post("/search", content=b"[" * MIB, headers=JSON),
            "files": lambda: post("/index", files={str(n): ("a.ctm", ctm) for n in range(MAX_OUTPUTS + 1)}),
            "query length": lambda: get("/search", params={"q": "a" * (MAX_QUERY_CHARACTERS + 1)}),
            "query phonemes": lambda: get("/search", params={"q": "7777777 " * 125}),
            "terms": lambda: post("/search", json={"terms": ["a"] * (MAX_BATCH_TERMS + 1)}),
            "reads at once": lambda: _crowded(running, "/search", MAX_READS),
            "writes at once": lambda: _crowded(running, "/index", MAX_WRITES),
        }
        statuses = set()
        for name, send in cases.items():
            began = time.monotonic()
            reply = send()
            statuses.add(reply.status_code)
            print(f"{name:16} {reply.status_code} {time.monotonic() - began:6.2f} s  {reply.json()['detail'][:110]}")
        for pid in family(running.process.pid):
            peak = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0]
            print(f"Peak memory of {'the server' if pid == running.process.pid else 'a worker'}: {int(peak) >> 10} MiB")
        assert statuses <= {413, 422, 429} and get("/search", params={"q": "alive"}).is_success


if __name__ == "__main__":
    main()
