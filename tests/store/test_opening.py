import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from saidwhen import open as open_archive
from saidwhen.app.demo_sample import SAMPLE
from saidwhen.app.server.app import create_app
from saidwhen.app.settings import Settings
from saidwhen.app.store.database import Database
from saidwhen.indexer.errors import InputError, MissingExtraError, StorageError
from tests.store.test_storing import found_in, index
from tests.transcripts import document, timed

PASSWORD = "hunter2hunter2"
RACER = """
import sys
import alembic.command, alembic.config
from saidwhen.app.store.database import Database
print(flush=True)
for line in sys.stdin:
    with Database(line.strip(), create=True).write() as connection:
        mode = connection.dialect.name == "sqlite" and connection.exec_driver_sql("PRAGMA journal_mode").scalar()
    print(mode or "wal", flush=True)
"""


def test_processes_that_start_at_once_share_one_new_database(db):
    command, pipe = [sys.executable, "-c", RACER], subprocess.PIPE
    racers = [subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) for _ in range(3)]
    try:
        assert [racer.stdout.readline() for racer in racers] == ["\n"] * 3
        for location in [db] if "://" in db else [f"{db}{round}" for round in range(8)]:
            for racer in racers:
                print(location, file=racer.stdin, flush=True)
            assert [racer.stdout.readline() for racer in racers] == ["wal\n"] * 3
    finally:
        for racer in racers:
            racer.communicate()


def test_threads_that_start_at_once_share_one_new_database(db):
    with ThreadPoolExecutor(4) as threads:
        opened = list(threads.map(lambda _: Database(db, create=True), range(4)))
    assert len({database.home.folder("media") for database in opened}) == 1


def test_databases_that_share_a_data_folder_keep_their_files_apart(tmp_path):
    folders = set()
    for name in ("a", "b"):
        (tmp_path / name).mkdir()
        folders.add(
            Database(str(tmp_path / name / "index.db"), create=True, data=tmp_path / "data").home.folder("media")
        )
    assert len(folders) == 2 and all(folder.is_relative_to(tmp_path / "data") for folder in folders)


def test_a_servers_files_are_found_however_its_url_is_written(postgres, tmp_path):
    folder = Database(postgres, create=True, data=tmp_path / "data").home.folder("media")
    assert folder == Database(postgres.replace("postgresql:", "postgres:"), data=tmp_path / "data").home.folder("media")
    assert folder.is_relative_to(tmp_path / "data")


@pytest.mark.parametrize(
    "location",
    [
        f"postgresql://me:{PASSWORD}@/archive?host=FOLDER",
        f"postgresql://me@/archive?host=FOLDER&password={PASSWORD}",
        f"postgresql://me:at@{PASSWORD}@/archive?host=FOLDER",
        f"postgresql://me:{PASSWORD}/archive?host=FOLDER",
        f"mysql://me:{PASSWORD}@/archive",
    ],
)
def test_no_message_shows_a_password(location, tmp_path):
    with pytest.raises((InputError, StorageError)) as raised:
        Database(location.replace("FOLDER", str(tmp_path)))  # the socket of a server that isn't there
    assert PASSWORD not in str(raised.value)


def test_a_missing_driver_names_its_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    with pytest.raises(MissingExtraError, match=r"\[postgres\]"):
        Database("postgresql:///archive")


def test_a_database_in_a_read_only_folder_is_searched_and_left_as_it_is(tmp_path, monkeypatch):
    location = str(tmp_path / "an odd?name#.db")
    with open_archive(location, create=True) as writer:
        index(writer, "one", timed("a submarine surfaced"))
    with monkeypatch.context() as patch:
        # Permissions don't bind root, who runs the tests in CI.
        patch.setattr(os, "access", lambda path, mode: mode != os.W_OK)
        reader = open_archive(location)
    assert found_in(reader, "submarine") == ["one"]
    with pytest.raises(StorageError, match="read-only"):
        index(reader, "two", timed("the submarine dived"))
    assert not Path(f"{location}-wal").exists()

    writer = open_archive(location)
    index(writer, "two", timed("the submarine dived"))
    assert len(reader.recordings) == 2
    writer.close()
    assert sorted(found_in(reader, "submarine")) == ["one", "two"]


def recordings_in_a_copy(db):
    with open_archive(shutil.copy(db, f"{db}.copy")) as copy:
        return list(copy.recordings)


@pytest.mark.parametrize("either_db", ["sqlite"], indirect=True)
def test_a_command_leaves_everything_in_the_file(saidwhen, db):
    saidwhen("index", SAMPLE)
    assert not Path(f"{db}-wal").exists()
    assert recordings_in_a_copy(db) == ["bulletin"]


@pytest.mark.parametrize("either_db", ["sqlite"], indirect=True)
def test_commands_and_the_service_do_so_while_the_file_is_open_elsewhere(saidwhen, db, archive):
    saidwhen("index", SAMPLE)
    assert recordings_in_a_copy(db) == ["bulletin"]
    with TestClient(create_app(Settings(db=db)), base_url="http://localhost") as client:
        client.post("/index", json=document("call", timed("good morning")))
    assert recordings_in_a_copy(db) == ["bulletin", "call"]
