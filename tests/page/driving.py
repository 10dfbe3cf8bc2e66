"""A real server on loopback, and the Chromium on PATH."""

import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

import httpx

from tests.media.sounds import silence
from tests.page import sample

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
DROP = """files => {
  const dataTransfer = new DataTransfer();
  for (const [name, bytes] of files) dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


@contextmanager
def serving(db, **settings):
    """Runs `saidwhen serve`, and gives a client whose base URL is the server's."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("SAIDWHEN_")}
    environment |= {f"SAIDWHEN_{name.upper()}": value for name, value in {"index_workers": "0", **settings}.items()}
    command, log = [sys.executable, "-m", "saidwhen", "serve", "--db", db, "--port", "0"], Path(f"{db}.log")
    with log.open("w") as stream, subprocess.Popen(command, env=environment, stderr=stream) as server:
        try:
            while not (url := _ready_at(log.read_text())):
                assert server.poll() is None, log.read_text()
                time.sleep(0.2)
            with httpx.Client(base_url=url, timeout=300) as client:
                yield client
        finally:
            server.terminate()


def _ready_at(log):
    with suppress(httpx.TransportError):
        found = re.search(r"http://127\.0\.0\.1:\d+", log)
        return found and httpx.get(f"{found[0]}/health").is_success and found[0]


def remove_all(client):
    paths = [f"/topics/{it['name']}" for it in client.get("/topics").json()["models"]]
    paths += [f"/recordings/{quote(it['id'])}" for it in client.get("/recordings").json()["recordings"]]
    entries = client.get("/lexicon").json()["entries"]
    for path in paths + [f"/lexicon/{quote(it['term'])}?language={it['language']}" for it in entries]:
        client.delete(path).raise_for_status()


def add_sample(client, with_media):
    for document in sample.documents():
        indexed = client.post("/index", json=document).raise_for_status().json()
        if indexed["recording"] in with_media:
            client.put(f"/media/{indexed['recording']}", content=silence(indexed["seconds"] + 2)).raise_for_status()


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


def drop(page, files):
    page.locator("main > *").first.wait_for()
    page.evaluate(DROP, [[name, list(data)] for name, data in files.items()])


def drop_folder(page, folder):
    devtools = page.context.new_cdp_session(page)
    data = {"items": [], "files": [str(folder)], "dragOperationsMask": 1}
    for step in ("dragEnter", "dragOver", "drop"):
        devtools.send("Input.dispatchDragEvent", {"type": step, "x": 300, "y": 300, "data": data})


def recognizers(client, recording):
    return client.get(f"/recordings/{recording}").json()["recognizers"]
