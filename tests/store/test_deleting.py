import random
from contextlib import closing

from sqlalchemy import select

from saidwhen.app import deleting, media
from saidwhen.app.store import schema
from saidwhen.app.store.database import Database
from saidwhen.app.store.merging import tidy
from saidwhen.app.store.shelf import Shelf
from tests.making import speech, timed
from tests.store.test_storing import index

WAV = b"RIFF\0\0\0\0WAVE"


def on_disk(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())


def traces_of(database, recording):
    """Its id, and pieces of each stored value, short enough that most lie within one page."""
    with database.read() as connection:
        its = schema.recordings.c.id == recording
        blobs = [
            *connection.scalars(select(schema.passages.c.tokens).join(schema.recordings).where(its)),
            *connection.scalars(select(schema.networks.c.words).join(schema.recordings).where(its)),
        ]
    return [recording.encode(), *(blob[len(blob) // 2 :][:48] for blob in blobs)]


def test_deleted_recordings_leave_no_trace_while_the_database_stays_open(database, tmp_path):
    names = [f"witness-{number:03}-statement" for number in range(30)]
    chance = random.Random(0)
    chance.shuffle(names)
    for seed, name in enumerate(names):
        index(database, name, timed(speech(chance.choice([40, 200, 600]), seed)))
        media.attach(database, name, [WAV, name.encode()], name)
    tidy(database)
    Shelf(database).engine()
    for name in chance.sample(names, 15):
        traces = traces_of(database, name)
        assert traces[0] in on_disk(tmp_path)
        deleting.delete(database, name)
        left = on_disk(tmp_path)
        assert [trace for trace in traces if trace in left] == []


def test_a_long_reader_delays_the_erasure_and_the_delete_says_so(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(deleting, "PATIENCE_SECONDS", 0)
    with closing(Database(str(tmp_path / "index.db"), create=True)) as database:
        index(database, "witness", timed(speech(40)))
        with database.read() as snapshot:
            assert snapshot.scalars(select(schema.recordings.c.id)).all() == ["witness"]
            deleting.delete(database, "witness")
        assert "traces stay on disk" in caplog.text
        assert deleting.clean_up(database)
        assert b"witness" not in on_disk(tmp_path)
