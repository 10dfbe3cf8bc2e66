"""Running the service on a port."""

import errno
import logging
import os
import signal
import socket
from contextlib import suppress
from functools import partial
from tempfile import TemporaryDirectory

import uvicorn
from fastapi import FastAPI
from uvicorn.supervisors import Multiprocess

from saidwhen.app.server.app import create_app
from saidwhen.app.server.logs import configure_logs
from saidwhen.app.server.middleware.keys import is_loopback
from saidwhen.app.server.middleware.limits import SEND_SECONDS
from saidwhen.app.settings import MAKING_A_KEY, PREFIX, Settings
from saidwhen.indexer.errors import InputError, quoted
from saidwhen.indexer.parallel import end_with_parent

log = logging.getLogger(__name__)

SHUTDOWN_SECONDS = 25
# A worker that loads or compiles on a busy machine must not be taken for hung.
WORKER_SILENCE_SECONDS = 120


def listen(host: str, port: int, settings: Settings) -> socket.socket:
    """Connections wait from now on, and are answered once the service has started."""
    try:
        found = socket.getaddrinfo(host or None, port, type=socket.SOCK_STREAM, flags=socket.AI_PASSIVE)
    except (OSError, UnicodeError) as error:
        raise InputError(f"--host: there is no address {quoted(host)}.") from error
    family, *_, address = min(found, key=lambda choice: choice[0] != socket.AF_INET)
    if not (settings.keys or is_loopback(str(address[0]))):
        raise InputError(
            f"Other machines could reach {quoted(host)}, so the service needs a key. Set {PREFIX}API_KEY, and "
            f"{PREFIX}READ_KEY for those who may only search. {MAKING_A_KEY}"
        )
    try:
        listener = socket.create_server(address, family=family)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(f"Port {port} is in use on {host}. Stop what uses it, or give another --port.") from error
        raise InputError(f"Can't listen on {host}, port {port}: {os.strerror(error.errno or 0)}.") from error
    if hasattr(socket, "TCP_USER_TIMEOUT"):  # or what a client never reads would stay in memory for good
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, 2000 * SEND_SECONDS)
    # asyncio turns Nagle's algorithm off only where the socket names its protocol. Left on, it adds 40 ms to a reply.
    return socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP, listener.detach())


def serve(listener: socket.socket, settings: Settings, workers: int) -> None:
    """Until SIGINT or SIGTERM. Requests under way are then finished."""
    configure_logs(settings)
    host, port = listener.getsockname()[:2]
    log.info("Serving at http://%s:%d (Ctrl-C to stop).", f"[{host}]" if ":" in host else host, port)
    config = uvicorn.Config(
        partial(_create_in_worker if workers > 1 else create_app, settings, warm=True),
        factory=True,
        workers=workers,
        lifespan="on",
        ws="none",
        log_config=None,
        access_log=False,
        server_header=False,
        timeout_graceful_shutdown=SHUTDOWN_SECONDS,
        timeout_worker_healthcheck=WORKER_SILENCE_SECONDS,
    )
    if workers == 1:
        # uvicorn raises the signal again once it has shut down, and a clean stop should have the exit status 0.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])
        return
    with TemporaryDirectory(prefix="saidwhen-metrics-") as os.environ["PROMETHEUS_MULTIPROC_DIR"]:
        Multiprocess(config, [listener]).run()


def _create_in_worker(settings: Settings, warm: bool) -> FastAPI:
    end_with_parent()
    configure_logs(settings)
    return create_app(settings, warm)
