"""A database removes its own media, and never another's."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from benchmarks.trials.servers import service
from tests.safety.calls import ctm, exported, output, send, sound, speech, succeeded, write

REMOVALS = ["delete", "detach", "attach another", "replace"]


@pytest.fixture
def add(saidwhen, tmp_path):
    """Stores a recording with `sound(seed)`."""

    def add(db, recording, seed):
        transcript = write(tmp_path / "alder" / f"{recording}.ctm", ctm(recording, speech(60, seed)))
        succeeded(saidwhen("index", transcript, "--db", db))
        succeeded(saidwhen("media", "attach", recording, write(tmp_path / "sound.wav", sound(seed)), "--db", db))

    return add


@pytest.fixture
def remove(saidwhen, tmp_path):
    """Has a database let go of the media of `call`."""

    def remove(db, way):
        arguments = {
            "delete": ["delete", "call"],
            "detach": ["media", "detach", "call"],
            "attach another": ["media", "attach", "call", write(tmp_path / "other.wav", sound("other"))],
            "replace": ["index", write(tmp_path / "birch" / "call.ctm", ctm("call", speech(60, "other"))), "--replace"],
        }
        succeeded(saidwhen(*arguments[way], "--db", db))
        assert exported(saidwhen, "--db", db).get("call") == (sound("other") if way == "attach another" else None)

    return remove


def is_on_disk(content, folder):
    return any(path.is_file() and path.read_bytes() == content for path in folder.rglob("*") if path.suffix != ".wav")


@pytest.mark.parametrize("in_data_folder", [False, True])
@pytest.mark.parametrize("way", REMOVALS)
def test_its_own_media_leaves_the_disk(saidwhen, add, remove, db, tmp_path, monkeypatch, way, in_data_folder):
    if in_data_folder:
        monkeypatch.setenv("SAIDWHEN_DATA", str(tmp_path / "data"))
    add(db, "call", 1)
    add(db, "memo", 2)
    assert is_on_disk(sound(1), tmp_path)
    remove(db, way)
    succeeded(saidwhen("delete", "memo"))
    assert not is_on_disk(sound(1), tmp_path) and not is_on_disk(sound(2), tmp_path)


@pytest.mark.parametrize("way", REMOVALS)
def test_a_new_database_spares_the_media_of_one_that_was_moved_aside(saidwhen, add, remove, db, tmp_path, way):
    add(db, "call", 1)
    aside = Path(db).rename(tmp_path / "aside.db")
    add(db, "call", 2)
    remove(db, way)
    aside.replace(db)
    assert exported(saidwhen) == {"call": sound(1)}


@pytest.mark.slow
def test_so_does_a_server(saidwhen, add, db, tmp_path):
    add(db, "call", 1)
    aside = Path(db).rename(tmp_path / "aside.db")
    with service(db) as running:
        send(running.client, "call", output(speech(60))).raise_for_status()
        running.client.put("/media/call", content=sound(2)).raise_for_status()
        running.client.delete("/recordings/call").raise_for_status()
    assert not is_on_disk(sound(2), tmp_path)
    aside.replace(db)
    assert exported(saidwhen) == {"call": sound(1)}


def test_so_does_an_imported_backup(saidwhen, add, remove, db, tmp_path):
    add(db, "call", 1)
    succeeded(saidwhen("export", tmp_path / "backup.zip"))
    aside = Path(db).rename(tmp_path / "aside.db")
    succeeded(saidwhen("import", tmp_path / "backup.zip"))
    remove(db, "delete")
    aside.replace(db)
    assert exported(saidwhen) == {"call": sound(1)}


def test_an_earlier_copy_that_is_put_back_spares_what_came_later(saidwhen, add, remove, db, tmp_path):
    add(db, "call", 1)
    earlier = Path(shutil.copy(db, tmp_path / "earlier.db"))
    add(db, "later", 2)
    earlier.replace(db)
    remove(db, "delete")
    assert is_on_disk(sound(2), tmp_path)


def test_a_strangers_file_in_the_media_folder_stays(add, remove, db):
    add(db, "call", 1)
    strangers = [write(Path(f"{db}.media", name), sound(name)) for name in ("0123456789abcdef" * 2, "notes.txt")]
    remove(db, "delete")
    assert [path.read_bytes() for path in strangers if path.exists()] == [sound(path.name) for path in strangers]


class TestACopyThatSharesTheDataFolder:
    @pytest.fixture
    def copy(self, add, db, tmp_path, monkeypatch):
        monkeypatch.setenv("SAIDWHEN_DATA", str(tmp_path / "data"))
        add(db, "call", 1)
        (tmp_path / "elsewhere").mkdir()
        return shutil.copy(db, tmp_path / "elsewhere")

    @pytest.mark.parametrize("way", REMOVALS)
    def test_it_spares_the_originals_media(self, saidwhen, remove, copy, way):
        remove(copy, way)
        assert exported(saidwhen) == {"call": sound(1)}

    def test_the_original_spares_what_the_copy_added(self, saidwhen, add, remove, copy, db, tmp_path):
        add(copy, "memo", 2)
        remove(db, "delete")
        assert not is_on_disk(sound(1), tmp_path)
        succeeded(saidwhen("delete", "call", "--db", copy))
        assert exported(saidwhen, "--db", copy) == {"memo": sound(2)}

    @pytest.mark.parametrize("first", ["the copy", "the original"])
    def test_neither_removes_what_an_earlier_release_stored(self, saidwhen, remove, copy, db, tmp_path, first):
        [owner] = tmp_path.glob("data/*/owner")
        owner.unlink()
        [file] = tmp_path.glob("data/*/media/*")
        file.rename(file.with_name(unmarked := file.name[-32:]))
        for each in (db, copy):
            with closing(sqlite3.connect(each, isolation_level=None)) as connection:
                connection.execute("UPDATE media SET file = ?", [unmarked])
        one, other = (copy, db) if first == "the copy" else (db, copy)
        assert f"{unmarked} stays" in saidwhen("delete", "call", "--db", one).err
        assert exported(saidwhen, "--db", other) == {"call": sound(1)}

    def test_it_takes_over_the_blocks_once_the_original_is_gone(self, saidwhen, copy, db, tmp_path):
        succeeded(saidwhen("search", "harbor"))
        assert list(tmp_path.glob("data/*/blocks/*.block"))
        Path(db).unlink()
        succeeded(saidwhen("delete", "call", "--db", copy))
        assert list(tmp_path.glob("data/*/blocks*/*.block")) == []
