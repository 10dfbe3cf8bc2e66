import os
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import select, update

from saidwhen import Archive, IncompleteError
from saidwhen.app.jobs.executor import Executor
from saidwhen.app.store import recordings, schema
from saidwhen.app.store.database import Database, generation
from saidwhen.app.store.rows import Origin
from saidwhen.indexer import build
from saidwhen.indexer.errors import ConflictError, InputError, NotFoundError, StorageError
from saidwhen.indexer.model.recipe import Selection
from tests.released.fixtures import RELEASES, copy_of
from tests.transcripts import garbled, speech, timed, untimed

TEXT = speech(60)


def index(archive, recording, *transcripts, **choices):
    try:
        return archive.index(*transcripts, recording=recording, **choices).recordings[0].status
    except IncompleteError as error:
        raise error.report.failures[0] from None


def stored(archive, recording):
    with archive.database.read() as connection:
        return recordings.read(connection, recording)


def found_in(archive, term):
    return [hit.recording for hit in archive.search(term, ranking="distance").hits]


def block_files(archive):
    return set(archive.database.home.folder("blocks").glob("*.block"))


def differences_from_the_schema(db):
    with closing(Database(db)) as database, database.read() as connection:
        return compare_metadata(MigrationContext.configure(connection), schema.metadata)


@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
def test_a_released_database_is_migrated_to_the_schema(release, tmp_path):
    assert differences_from_the_schema(copy_of(release, tmp_path / "copy")) == []


def test_the_migrations_run_on_either_database(archive, db):
    index(archive, "talk", timed("a submarine surfaced"))
    with archive.database.write() as connection:
        later = ["origins", "loose_media", "fields", "speakers", "marks"]
        later += [name for name in schema.metadata.tables if name.startswith("watch")]
        schema.metadata.drop_all(connection, [schema.metadata.tables[name] for name in later])
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '0005'")
    assert differences_from_the_schema(db) == []
    assert found_in(archive, "submarine") == ["talk"]


def test_sending_the_same_thing_twice_changes_nothing(archive):
    assert index(archive, "talk", timed(TEXT)) == "created"
    assert index(archive, "talk", timed(TEXT)) == "unchanged"
    with archive.database.read() as connection:
        assert generation(connection) == 1


def test_recognizers_added_one_by_one_give_the_network_of_all_at_once(archive):
    outputs = [timed(garbled(TEXT, 0.2, seed), name) for seed, name in enumerate("abc")]
    index(archive, "together", *outputs)
    for output in reversed(outputs):
        index(archive, "apart", output)
    with archive.database.read() as connection:
        together, apart = connection.execute(select(schema.networks.c.arcs, schema.networks.c.times)).all()
    assert together == apart


def test_adding_a_recognizer_keeps_the_language_and_selection(archive):
    index(archive, "charla", timed("el tren sale temprano"), language="es", selection=Selection.NONE)
    assert index(archive, "charla", timed("el tren sale temprana", "b")) == "updated"
    described = archive.recordings.get("charla")
    assert (described.language, described.selection, described.recognizers) == ("es", "none", ["a", "b"])


def test_other_speech_is_refused_unless_it_may_replace(archive):
    held = [timed(TEXT), timed(garbled(TEXT, 0.1), "b")]
    index(archive, "call", *held)
    other = timed(speech(60, seed=1))
    with pytest.raises(ConflictError, match="other speech"):
        index(archive, "call", other)
    assert stored(archive, "call").transcripts == held
    assert index(archive, "call", other, replace=True) == "replaced"
    assert stored(archive, "call").transcripts == [other]


def test_a_write_that_fails_midway_leaves_nothing(archive, monkeypatch):
    write = recordings.write_origins
    monkeypatch.setattr(
        recordings, "write_origins", lambda connection, key, _: write(connection, key, {("a", "1"): Origin(None)})
    )
    with pytest.raises(StorageError):
        index(archive, "talk", timed(TEXT))
    assert len(archive.recordings) == 0
    assert archive.snapshots.current().engine.scopes == []


def test_recognizers_that_are_added_at_once_all_end_up_in_the_recording(archive):
    names = list("abcdef")
    with ThreadPoolExecutor(len(names)) as threads:
        list(threads.map(lambda name: index(archive, "talk", timed(garbled(TEXT, 0.1, ord(name)), name)), names))
    assert archive.recordings.get("talk").recognizers == names


def test_transcripts_are_read_by_time_span(archive):
    text = speech(3000)
    index(archive, "talk", timed(text), untimed(text, "b"))
    one, other = archive.recordings.transcripts("talk", 600.1, 601.9)
    assert [token.text for token in one.tokens] == text.split()[1200:1204]
    assert [token.text for token in other.tokens] == text.split()[1024:2048]


def test_networks_are_rebuilt_on_opening_when_the_builder_changes(archive, db, monkeypatch):
    index(archive, "talk", timed(TEXT))
    monkeypatch.setattr(build, "VERSION", build.VERSION + 1)
    Archive(db, Executor(), data=os.environ.get("SAIDWHEN_DATA")).close()
    rows = stored(archive, "talk")
    assert (rows.recording["builder"], rows.transcripts) == (build.builder_version("en"), [timed(TEXT)])


def test_a_recording_that_cannot_be_rebuilt_is_searched_as_it_is_and_tried_once(archive, db, monkeypatch, caplog):
    for name in ("damaged", "sound"):
        index(archive, name, timed(f"a {name} submarine"))
    with archive.database.write() as connection:
        key = recordings.require(connection, "damaged")["key"]
        connection.execute(update(schema.passages).where(schema.passages.c.recording == key).values(tokens=b"?"))
    monkeypatch.setattr(build, "VERSION", build.VERSION + 1)
    for _ in range(2):
        Archive(db, Executor(), data=os.environ.get("SAIDWHEN_DATA")).close()
    assert ["damaged" in message for message in caplog.messages] == [True]
    assert stored(archive, "sound").recording["builder"] == build.builder_version("en")
    assert found_in(archive, "submarine") == ["damaged", "sound"]
    archive.delete("damaged")
    assert list(archive.recordings) == ["sound"]


def test_a_reader_sees_another_writers_changes(archive, reader):
    assert found_in(reader, "submarine") == []
    index(archive, "one", timed("a submarine surfaced"))
    assert found_in(reader, "submarine") == ["one"]
    index(archive, "two", timed("the submarine dived"))
    archive.delete("one")
    assert found_in(reader, "submarine") == ["two"]


@pytest.fixture
def reader(archive, db):
    """A second user of the same database, who leaves the tidying to others."""
    with Archive(db, Executor(), data=os.environ.get("SAIDWHEN_DATA"), after_indexing=lambda: None) as opened:
        yield opened


@pytest.fixture
def merged(archive, reader):
    for name in "abcde":
        index(reader, name, timed(f"the submarine {speech(10, ord(name))}"))
    archive.tidy()
    return reader


def test_small_blocks_merge_and_a_new_recording_leaves_them_alone(archive, merged):
    (file,) = block_files(archive)
    index(archive, "f", timed("submarine"))
    archive.tidy()
    assert found_in(merged, "submarine") == list("abcdef")
    assert file in block_files(archive) and len(block_files(archive)) == 2


def test_a_replaced_recording_is_masked_until_its_block_is_rewritten(archive, merged):
    assert found_in(merged, "submarine") == list("abcde")
    index(merged, "c", timed("something else entirely"), replace=True)
    assert found_in(merged, "submarine") == found_in(archive, "submarine") == list("abde")
    archive.tidy()
    assert found_in(merged, "submarine") == list("abde")


def test_a_deleted_recording_leaves_the_block_files(archive, merged):
    index(archive, "secret", timed("the password is swordfish"))
    assert found_in(merged, "swordfish") == ["secret"]
    archive.delete("secret")
    assert not any(b"swordfish" in file.read_bytes() for file in block_files(archive))


@pytest.mark.parametrize("harm", ["delete", "damage", "block the folder"])
def test_lost_block_files_are_rebuilt(archive, merged, harm):
    (file,) = block_files(archive)
    if harm == "damage":
        file.write_bytes(file.read_bytes()[:5000] + bytes(file.stat().st_size - 5000))
    else:
        shutil.rmtree(file.parent)
    if harm == "block the folder":
        file.parent.touch()
    assert found_in(merged, "submarine") == list("abcde")


def test_a_missing_database_is_not_made_by_reading_it(tmp_path):
    with pytest.raises(NotFoundError, match="no database"):
        Database(str(tmp_path / "typo.db"))
    assert not list(tmp_path.iterdir())


def test_foreign_and_newer_databases_are_left_alone(tmp_path):
    Database(str(tmp_path / "newer.db"), create=True).close()
    changes = {"newer": "UPDATE alembic_version SET version_num = '9999'", "another": "CREATE TABLE notes (text)"}
    for name, change in changes.items():
        with closing(sqlite3.connect(tmp_path / f"{name}.db", isolation_level=None)) as connection:
            connection.execute(change)
        with pytest.raises(InputError, match=f"{name} (saidwhen|program)"):
            Database(str(tmp_path / f"{name}.db"), create=True)


def test_a_damaged_network_is_named_and_can_be_deleted(archive):
    for name in ("damaged", "sound"):
        index(archive, name, timed(f"a {name} submarine"))
    with archive.database.write() as connection:
        key = recordings.require(connection, "damaged")["key"]
        connection.execute(update(schema.networks).where(schema.networks.c.recording == key).values(arcs=b"?"))
    with pytest.raises(StorageError, match="'damaged' is damaged"):
        archive.search("submarine")
    archive.delete("damaged")
    assert found_in(archive, "submarine") == ["sound"]
