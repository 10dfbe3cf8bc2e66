"""Makes a release's fixtures with that release's own program. Those of a past release are never made again.

python -m tests.released.make PATH/TO/saidwhen tests/released/COMMIT
"""

import gzip
import json
import math
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import wave
from contextlib import contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace

import httpx

from tests.released import answers
from tests.released.speech import NAMES, TOPICS, spoken, write_call

DB = ("--db", "archive.db")


def write_inputs(folder):
    for number in range(4):
        words = spoken(f"train {number}", list(TOPICS)[number % 2], 110, NAMES)
        write_call(folder / "training", f"training{number}", [words], reference=True)
    labels = ["recording,topic"]
    for topic in TOPICS:
        for number in range(1, 5):
            write_call(
                folder / "calls", f"{topic}{number}", [spoken(f"{topic}{number}", topic, 8, answers.SPOKEN_NAMES)]
            )
        labels += [f"{topic}{number},{topic}" for number in range(1, 4)]
    (folder / "labels.csv").write_text("\n".join(labels))
    sides = [spoken(side, "energy", 5, answers.SPOKEN_NAMES) for side in ("agent", "caller")]
    sides[1] = [(word, start + 30) for word, start in [*sides[1], ("shivawn", 28)]]
    write_call(folder / "calls", "stereo", sides)
    (folder / "notes").mkdir()
    (folder / "notes" / "grüße.txt").write_text("guten Morgen aus Zürich, die Turbine läuft wieder", encoding="utf-8")
    for name, channels in (("stereo", 2), ("retail1", 1)):
        with wave.open(str(folder / f"{name}.wav"), "wb") as file:
            file.setparams((channels, 1, 8000, 0, "NONE", ""))
            file.writeframes(bytes(128 + round(100 * math.sin(n / 3)) for n in range(1000 * channels)))


@contextmanager
def served(program, folder):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    server = subprocess.Popen([program, "serve", *DB, "--port", str(port)], cwd=folder, stderr=subprocess.DEVNULL)
    try:
        with httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=300, trust_env=False) as client:
            while server.poll() is None:
                with suppress(httpx.TransportError):
                    if client.get("/health").status_code == 200:
                        break
                time.sleep(0.2)
            yield client
    finally:
        server.terminate()
        server.wait()


def make(program, folder, out):
    def saidwhen(*arguments):
        ran = subprocess.run([program, *arguments], cwd=folder, stdout=subprocess.PIPE, text=True, check=True)
        return SimpleNamespace(status=0, out=ran.stdout, err="")

    write_inputs(folder)
    saidwhen("train", "training", "--reference", "training/reference", "--out", "model.json")
    saidwhen("index", "calls", "--model", "model.json", *DB)
    saidwhen("index", "notes/grüße.txt", "--language", "de", "--selection", "none", *DB)
    saidwhen("media", "attach-folder", ".", *DB)
    saidwhen("lexicon", "add", "Xqzt", "K UW P AA N", "D IY Z AH L", "--language", "en", *DB)
    saidwhen("lexicon", "add", "Siobhan", "SH IH V AO N", "--language", "en", *DB)
    saidwhen("topics", "train", "sectors", "--labels", "labels.csv", *DB)
    saidwhen("export", "backup.zip", *DB)
    with served(program, folder) as client:
        answered = {"contents": answers.contents(client)}
    answered["hits"] = {
        "shipped": answers.hits(saidwhen, "--all", *DB),
        "model": answers.hits(saidwhen, "--all", "--model", "model.json", *DB),
        "distance": answers.hits(saidwhen, "--ranking", "distance", *DB),
        "topic": answers.hits(saidwhen, "--ranking", "distance", "--topic", "retail", *DB),
    }
    for name in ("archive.db", "backup.zip", "model.json"):
        shutil.copyfile(folder / name, out / name)
    for name in ("archive.db.media", "archive.db.blocks", "archive.db.topics"):
        shutil.copytree(folder / name, out / name, ignore=shutil.ignore_patterns("lock"))
    (out / "answers.json.gz").write_bytes(gzip.compress(json.dumps(answered, indent=1).encode(), mtime=0))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        make(sys.argv[1], Path(scratch), Path(sys.argv[2]))
