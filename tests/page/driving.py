"""A real server on loopback, and the Chromium on PATH."""

import shutil
import socket
import threading
import time
from contextlib import contextmanager

import httpx
import uvicorn

from saidwhen.app.server.app import create_app
from saidwhen.app.settings import Settings
from tests.media.sounds import silence
from tests.page import sample

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@contextmanager
def serving(db, **settings):
    """Gives a client whose base URL is the server's."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        app = create_app(Settings(db=str(db), **settings))
        server = uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=1))
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        while not server.started:
            assert thread.is_alive(), "the server did not start"
            time.sleep(0.01)
        try:
            with httpx.Client(base_url=f"http://127.0.0.1:{listener.getsockname()[1]}", timeout=300) as client:
                yield client
        finally:
            server.should_exit = True
            thread.join()


def add_sample(client, with_media):
    for document in sample.documents():
        indexed = client.post("/index", json=document).raise_for_status().json()
        if indexed["recording"] in with_media:
            client.put(f"/media/{indexed['recording']}", content=silence(indexed["seconds"] + 2)).raise_for_status()
    # The first search compiles, which would outlast a browser's patience.
    client.get("/search", params={"q": sample.NAME, "all": True}).raise_for_status()


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
