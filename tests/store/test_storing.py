import pkgutil
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from importlib import import_module

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import select

from saidwhen.app import catalogue, deleting, store
from saidwhen.app.indexing import storing
from saidwhen.app.indexing.preparing import IndexOptions
from saidwhen.app.store import recordings, schema
from saidwhen.app.store.database import Database, generation
from saidwhen.app.store.merging import tidy
from saidwhen.app.store.shelf import Shelf
from saidwhen.indexer import build
from saidwhen.indexer.errors import ConflictError, InputError, NotFoundError, StorageError
from saidwhen.indexer.model.recipe import Selection
from tests.making import garbled, hits_of, speech, timed, untimed

TEXT = speech(60)


def index(database, recording, *transcripts, **options):
    return storing.index(database, {recording: transcripts}, IndexOptions(**options))[0].status


def found_in(shelf, term):
    return [hit.recording for hit in hits_of(shelf.engine(), term)]


def block_files(database):
    return set(database.folder("blocks").glob("*.block"))


def test_the_migrations_give_the_schema(database):
    for module in pkgutil.iter_modules(store.__path__):
        import_module(f"saidwhen.app.store.{module.name}")
    with database.read() as connection:
        assert compare_metadata(MigrationContext.configure(connection), schema.metadata) == []


def test_sending_the_same_thing_twice_changes_nothing(database):
    assert index(database, "talk", timed(TEXT)) == "created"
    assert index(database, "talk", timed(TEXT)) == "unchanged"
    with database.read() as connection:
        assert generation(connection) == 1


def test_recognizers_added_one_by_one_give_the_network_of_all_at_once(database):
    outputs = [timed(garbled(TEXT, 0.2, seed), name) for seed, name in enumerate("abc")]
    index(database, "together", *outputs)
    for output in reversed(outputs):
        index(database, "apart", output)
    with database.read() as connection:
        together, apart = connection.execute(select(schema.networks.c.arcs, schema.networks.c.times)).all()
    assert together == apart


def test_adding_a_recognizer_keeps_the_language_and_selection(database):
    index(database, "charla", timed("el tren sale temprano"), language="es", selection=Selection.NONE)
    assert index(database, "charla", timed("el tren sale temprana", "b")) == "updated"
    described = catalogue.describe(database, "charla")
    assert (described.language, described.selection, described.recognizers) == ("es", "none", ["a", "b"])


def test_other_speech_is_refused_unless_it_may_replace(database):
    index(database, "call", timed(TEXT), timed(TEXT, "b"))
    other = timed(speech(60, seed=1))
    with pytest.raises(ConflictError, match="other speech"):
        index(database, "call", other)
    assert storing.read_stored(database, "call").transcripts == [timed(TEXT), timed(TEXT, "b")]
    assert index(database, "call", other, replace=True) == "replaced"
    assert storing.read_stored(database, "call").transcripts == [other]


def test_a_write_that_fails_midway_leaves_nothing(database):
    prepared = storing.prepare("talk", [timed(TEXT)], None, IndexOptions())
    prepared.rows.networks[0]["arcs"] = None
    with pytest.raises(StorageError):
        storing.commit(database, [prepared])
    assert catalogue.list_recordings(database, 0, 10).total == 0
    assert Shelf(database).engine().scopes == []


def test_recognizers_that_are_added_at_once_all_end_up_in_the_recording(database):
    names = list("abcdef")
    with ThreadPoolExecutor(len(names)) as threads:
        list(threads.map(lambda name: index(database, "talk", timed(TEXT, name)), names))
    assert catalogue.describe(database, "talk").recognizers == names


def test_transcripts_are_read_by_time_span(database):
    text = speech(3000)
    index(database, "talk", timed(text), untimed(text, "b"))
    with database.read() as connection:
        one, other = recordings.read_transcripts(
            connection, recordings.require(connection, "talk")["key"], 600.1, 601.9
        )
    assert [token.text for token in one.tokens] == text.split()[1200:1204]
    assert [token.text for token in other.tokens] == text.split()[1024:2048]


def test_networks_are_rebuilt_when_the_builder_changes(database, monkeypatch):
    index(database, "talk", timed(TEXT))
    assert not storing.rebuild_outdated(database)
    monkeypatch.setattr(build, "VERSION", build.VERSION + 1)
    assert storing.rebuild_outdated(database)
    stored = storing.read_stored(database, "talk")
    assert (stored.builder, stored.transcripts) == (build.builder_version("en"), [timed(TEXT)])


def test_a_reader_sees_another_writers_changes(database, db):
    shelf = Shelf(Database(db))
    assert shelf.engine().scopes == []
    index(database, "one", timed("a submarine surfaced"))
    assert found_in(shelf, "submarine") == ["one"]
    index(database, "two", timed("the submarine dived"))
    deleting.delete(database, "one")
    assert found_in(shelf, "submarine") == ["two"]


@pytest.fixture
def merged(database):
    for name in "abcde":
        index(database, name, timed(f"the submarine {speech(10, ord(name))}"))
    tidy(database)
    return Shelf(database)


def test_small_blocks_merge_and_a_new_recording_leaves_them_alone(database, merged):
    (file,) = block_files(database)
    index(database, "f", timed("submarine"))
    tidy(database)
    assert found_in(merged, "submarine") == list("abcdef")
    assert file in block_files(database) and len(block_files(database)) == 2


def test_a_replaced_recording_is_masked_until_its_block_is_rewritten(database, merged):
    assert found_in(merged, "submarine") == list("abcde")
    index(database, "c", timed("something else entirely"), replace=True)
    assert found_in(merged, "submarine") == found_in(Shelf(database), "submarine") == list("abde")
    tidy(database)
    assert found_in(merged, "submarine") == list("abde")


def test_a_deleted_recording_leaves_the_block_files(database, merged):
    index(database, "secret", timed("the password is swordfish"))
    assert found_in(merged, "swordfish") == ["secret"]
    deleting.delete(database, "secret")
    assert not any(b"swordfish" in file.read_bytes() for file in block_files(database))


@pytest.mark.parametrize("harm", ["delete", "damage", "block the folder"])
def test_lost_block_files_are_rebuilt(database, merged, harm):
    (file,) = block_files(database)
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
