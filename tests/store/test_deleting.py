import random

from sqlalchemy import select

from saidwhen import open as open_archive
from saidwhen.app.store import schema
from tests.store.test_storing import index
from tests.transcripts import speech, timed

WAV = b"RIFF\0\0\0\0WAVE"


def on_disk(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())


def traces_of(archive, recording):
    """Its id, and pieces of each stored value, short enough that most lie within one page."""
    with archive.database.read() as connection:
        its = schema.recordings.c.id == recording
        blobs = [
            *connection.scalars(select(schema.passages.c.tokens).join(schema.recordings).where(its)),
            *connection.scalars(select(schema.networks.c.words).join(schema.recordings).where(its)),
        ]
    return [recording.encode(), *(blob[len(blob) // 2 :][:48] for blob in blobs)]


def test_deleted_recordings_leave_no_trace_while_the_database_stays_open(archive, tmp_path):
    names = [f"witness-{number:03}-statement" for number in range(30)]
    chance = random.Random(0)
    chance.shuffle(names)
    for seed, name in enumerate(names):
        index(archive, name, timed(speech(chance.choice([40, 200, 600]), seed)))
        archive.media.receive(name, [WAV, name.encode()], name)
    archive.tidy()
    archive.search("harbor")
    for name in chance.sample(names, 15):
        traces = traces_of(archive, name)
        assert traces[0] in on_disk(tmp_path)
        archive.delete(name)
        left = on_disk(tmp_path)
        assert [trace for trace in traces if trace in left] == []


def test_a_long_reader_delays_the_erasure_and_the_delete_says_so(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr("saidwhen.app.archive.archive.PATIENCE_SECONDS", 0)
    with open_archive(tmp_path / "index.db", create=True) as archive:
        index(archive, "witness", timed(speech(40)))
        with archive.database.read() as snapshot:
            assert snapshot.scalars(select(schema.recordings.c.id)).all() == ["witness"]
            archive.delete("witness")
        assert "traces stay on disk" in caplog.text
        assert archive.tidy()
        assert b"witness" not in on_disk(tmp_path)
