"""Made-up speech, and what a user can learn of an archive."""

import csv
import io
import json
import random
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

WORDS = """harbor window garden thunder pencil market silver orange river mountain coffee blanket doctor island jacket
kitchen lemon magnet napkin ocean pocket rabbit saddle table valley wagon zebra basket candle dragon the of and with"""
PHRASE = "yellow submarine"


def speech(words, seed=0):
    return " ".join(random.Random(seed).choices(WORDS.split(), k=words))


def misheard(text):
    return " ".join("ladder" if position % 9 == 8 else word for position, word in enumerate(text.split()))


def ctm(recording, text, channel=1, start=0):
    return "".join(f"{recording} {channel} {start + at / 2} 0.5 {word}\n" for at, word in enumerate(text.split()))


def output(text, recognizer="alder", channel=1, start=0):
    """As saidwhen's own JSON has it, with the times that `ctm` gives."""
    tokens = [{"text": it, "start": start + at / 2, "end": start + at / 2 + 0.5} for at, it in enumerate(text.split())]
    return {"recognizer": recognizer, "channel": str(channel), "tokens": tokens}


def sound(seed):
    """Enough of a WAV file to be stored."""
    return b"RIFF\0\0\0\0WAVE" + random.Random(seed).randbytes(2000)


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def write_voicemails(folder, count):
    """Each holds PHRASE once. Gives their ids."""
    ids = [f"message{number:04}" for number in range(count)]
    for id in ids:
        write(folder / f"{id}.ctm", ctm(id, f"{PHRASE} {speech(15, id)}"))
    return ids


def succeeded(ran):
    assert ran.status == 0, ran.err
    return ran


def send(client, recording, *outputs, **parameters):
    return client.post("/index", params=parameters, json={"recording": recording, "outputs": outputs})


def transcripts(client, recording):
    """The text of each output, by recognizer and channel."""
    outputs = client.get(f"/transcripts/{recording}").raise_for_status().json()["outputs"]
    return {
        (it["recognizer"], it.get("channel", "1")): " ".join(token["text"] for token in it["tokens"]) for it in outputs
    }


def found(client, term):
    """The recording of each hit."""
    reply = client.get("/search", params={"q": term, "ranking": "distance", "limit": 100_000})
    assert reply.status_code == 200, reply.text
    return sorted(hit["recording"] for hit in reply.json()["hits"])


def found_by_command(saidwhen, term, *options):
    ran = succeeded(saidwhen("search", term, "--ranking", "distance", "--format", "csv", *options))
    return sorted(row["recording"] for row in csv.DictReader(io.StringIO(ran.out)))


def exported(saidwhen, *options):
    """Each recording's media, or None, as a backup has them."""
    with TemporaryDirectory() as folder:
        succeeded(saidwhen("export", path := Path(folder, "backup.zip"), *options))
        with zipfile.ZipFile(path) as backup:
            entries = {name: backup.read(name) for name in backup.namelist()}
    return {
        json.loads(content)["recording"]: entries.get(f"media/{Path(name).stem}")
        for name, content in entries.items()
        if name.startswith("recordings/")
    }
