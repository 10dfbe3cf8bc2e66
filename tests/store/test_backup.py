import pkgutil
import random
from contextlib import closing
from dataclasses import replace
from importlib import import_module
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZipFile

import orjson
import pytest
from sqlalchemy import func, select

from saidwhen.app import backup, deleting, lexicon, media, store, topics
from saidwhen.app.backup import format
from saidwhen.app.indexing import storing
from saidwhen.app.indexing.preparing import IndexOptions
from saidwhen.app.searching import Page, Searcher
from saidwhen.app.store import schema
from saidwhen.app.store.database import Database
from saidwhen.app.store.shelf import Shelf
from saidwhen.app.topics.labelling import Label
from saidwhen.indexer import formats
from saidwhen.indexer.errors import InputError
from saidwhen.indexer.model.recipe import Selection
from saidwhen.indexer.oov import shipped_classifier
from saidwhen.search.options import SearchOptions
from saidwhen.search.topics.options import Method, Options
from tests.making import garbled, speech, timed, untimed
from tests.store.test_deleting import WAV
from tests.store.test_storing import index

# Whatever a table holds is in the backup, or is built from what is.
CARRIED = {"recordings", "outputs", "passages", "lexicon", "media", "models"}
CARRIED |= {"topic_models", "topic_labels", "topic_quotations"}
DERIVED = {"state", "blocks", "networks"}
SUBJECTS = {"sea": "submarine periscope torpedo", "farm": "tractor barley harvest"}


def fill(database):
    labels = []
    for number in range(8):
        topic, words = list(SUBJECTS.items())[number % 2]
        text = " ".join(f"{words} {speech(6, 10 * number + part)}" for part in range(5))
        index(database, f"call/{number}", timed(text), untimed(garbled(text, 0.2, number), "b"))
        labels.append(Label(f"call/{number}", topic))
    own = {"selection": Selection.BOTH, "thresholds": {"arc_share": 0.3}, "classifier": shipped_classifier()}
    index(database, "own", timed("shiv on spoke"), timed("she von spoke", "b"), timed("hello", channel="2"), **own)
    index(database, "charla", timed("el tren sale temprano"), language="es")
    media.attach(database, "own", [WAV, bytes(range(256)) * 20], "own.wav")
    lexicon.store(database, [lexicon.to_entry("Siobhan", ["SH IH V AA N"], "en")])
    for method in (Method.AUTO, Method.CI_NGRAM):
        topics.train(database, Shelf(database), method.value, labels, method, Options.of(method))


def answers(database):
    shelf = Shelf(database)
    searcher = Searcher.open(database, shelf)
    terms = ["submarine", "barley harvest", "Siobhan", "tren", "hello"]
    hits = [searcher.search(searcher.pronounce(term), SearchOptions(all=True), Page()).hits for term in terms]
    assert all(hits)
    spots = [topics.spot(database, shelf, name, [], True).spots for name in ("auto", "ci-ngram")]
    path, stored = media.locate(database, "own")
    return hits, spots, path.read_bytes(), stored.type, storing.read_stored(database, "own").recipe


def row_counts(database):
    with database.read() as connection:
        return {
            name: connection.scalar(select(func.count()).select_from(schema.metadata.tables[name])) for name in CARRIED
        }


def restore(database, path):
    with closing(backup.Backup(path)) as opened:
        backup.restore(database, opened)


def media_files(database):
    return [path for path in database.folder("media").glob("*") if path.name != "lock"]


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    with closing(Database(str(tmp_path_factory.mktemp("original") / "index.db"), create=True)) as database:
        fill(database)
        yield database


@pytest.fixture(scope="module")
def exported(original):
    backup.export(original, path := original.file.with_name("backup.zip"))
    return path


@pytest.fixture
def empty(tmp_path):
    with closing(Database(str(tmp_path / "empty.db"), create=True)) as database:
        yield database


def test_every_table_is_accounted_for():
    for module in pkgutil.iter_modules(store.__path__):
        import_module(f"saidwhen.app.store.{module.name}")
    assert set(schema.metadata.tables) == CARRIED | DERIVED


def test_a_backup_gives_the_same_answers_in_either_database_and_back(original, exported, database, empty, tmp_path):
    restore(database, exported)
    backup.export(database, tmp_path / "again.zip")
    restore(empty, tmp_path / "again.zip")
    assert answers(database) == answers(empty) == answers(original)
    assert row_counts(database) == row_counts(original)


def test_the_importers_settings_change_nothing(original, exported, empty, monkeypatch):
    monkeypatch.setenv("SAIDWHEN_AUTO_UNIT_THRESHOLD", "1")
    restore(empty, exported)
    assert answers(empty) == answers(original)


def test_transcripts_from_every_public_format_come_back_as_they_were(shared, empty, tmp_path):
    with closing(Database(str(tmp_path / "public.db"), create=True)) as database:
        names = []
        for number, path in enumerate(sorted((shared / "formats").rglob("*.*"))):
            try:
                read = formats.read(path.read_bytes(), path.name).transcripts
                named = [replace(it, recognizer="a") for it in read if it.recording == read[0].recording]
                storing.index(database, {str(number): named}, IndexOptions())
                names.append(str(number))
            except InputError:
                continue  # notes, side files, and languages that must be named
        backup.export(database, tmp_path / "public.zip")
        restore(empty, tmp_path / "public.zip")
        assert len(names) > 15
        for name in names:
            assert storing.read_stored(empty, name).transcripts == storing.read_stored(database, name).transcripts


def test_writes_during_an_export_are_not_in_it(database, empty, tmp_path, monkeypatch):
    monkeypatch.setattr(deleting, "PATIENCE_SECONDS", 0)
    for name in "ab":
        index(database, name, timed("a submarine surfaced"))
    media.attach(database, "b", [WAV], "b.wav")

    def meddle(names):
        deleting.delete(database, "b")
        index(database, "a", timed("a submarine surfaced", "other"))
        index(database, "c", timed("hello"))
        return names

    assert backup.export(database, tmp_path / "backup.zip", meddle).lost_media == []
    restore(empty, tmp_path / "backup.zip")
    assert [row_counts(empty)[table] for table in ("recordings", "outputs")] == [2, 2]


def changed(exported, path, entry, change, compression=ZIP_DEFLATED):
    with ZipFile(exported) as old, ZipFile(path, "w") as new:
        for info in old.infolist():
            if info.filename != entry:
                new.writestr(info, old.read(info))
            elif isinstance(change, dict):
                new.writestr(entry, orjson.dumps(orjson.loads(old.read(info)) | change), compression)
            elif change is not None:
                new.writestr(entry, change)
    return path


@pytest.mark.parametrize(
    ("entry", "change", "cause"),
    [
        ("manifest.json", None, "not a file from"),
        ("manifest.json", {"version": 99}, "newer saidwhen"),
        ("recordings/10.json", None, "recordings/10.json is damaged"),
        ("recordings/2.json", b"{", "recordings/2.json is damaged"),
        ("recordings/2.json", {"recording": "call/0"}, "comes twice"),
        ("recordings/1.json", {"recording": "a\nb"}, "recording: String should match"),
        ("recordings/1.json", {"recipe": {"thresholds": {"arc_share": 7}}}, "thresholds"),
        ("recordings/1.json", {"recipe": {"selection": "most"}}, "most"),
        ("recordings/1.json", {"outputs": [{"recognizer": "a", "tokens": [{"text": "x", "start": -5}]}]}, "seconds"),
        ("recordings/9.json", {"media_type": "text/html"}, "not audio or video"),
        ("media/9", b"<script></script>", "not audio or video"),
        ("lexicon.json", {"entries": [{"language": "en", "term": "x", "pronunciations": ["QQ"]}]}, "QQ"),
        ("topics/2.npz", b"nonsense", "topics/2.npz is damaged"),
        ("topics/1.json", {"labels": [["nobody", "sea"]]}, "nobody"),
    ],
)
def test_a_bad_backup_is_explained_and_nothing_is_stored(exported, empty, tmp_path, entry, change, cause):
    with pytest.raises(InputError, match=cause):
        restore(empty, changed(exported, tmp_path / "bad.zip", entry, change))
    assert not any(row_counts(empty).values()) and not media_files(empty)


def test_entries_do_not_unpack_without_bound(exported, empty, tmp_path, monkeypatch):
    with pytest.raises(InputError, match="never writes"):
        restore(empty, changed(exported, tmp_path / "odd.zip", "lexicon.json", {}, ZIP_BZIP2))
    monkeypatch.setattr(format, "MAX_ENTRY_BYTES", 1000)
    with pytest.raises(InputError, match="The limit is 1,000"):
        restore(empty, exported)


def test_a_flipped_byte_is_noticed_or_harmless(empty, tmp_path):
    index(empty, "a", timed("a submarine surfaced"))
    media.attach(empty, "a", [WAV, b"sound"], "a.wav")
    backup.export(empty, path := tmp_path / "small.zip")
    whole, transcripts = path.read_bytes(), storing.read_stored(empty, "a").transcripts
    deleting.delete(empty, "a")
    for place in random.Random(0).sample(range(len(whole)), 60):
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 0x55]) + whole[place + 1 :])
        try:
            restore(empty, path)
        except InputError:
            assert not any(row_counts(empty).values())
        else:
            assert storing.read_stored(empty, "a").transcripts == transcripts
            assert media.locate(empty, "a")[0].read_bytes() == WAV + b"sound"
            deleting.delete(empty, "a")


def test_the_commands_back_up_and_never_overwrite_anything_else(saidwhen, database, tmp_path):
    index(database, "talk", timed("a submarine surfaced"))
    file, new = tmp_path / "backup.zip", tmp_path / "new.db"
    assert saidwhen("export", file).status == saidwhen("export", file).status == 0
    assert "is not empty" in saidwhen("import", file).err
    assert "recordings 1" in saidwhen("import", file, "--db", new).err
    assert "talk" in saidwhen("search", "submarine", "--db", new, "--format", "tsv").out
    assert "is not a saidwhen backup" in saidwhen("export", new).err
    assert "can't be written" in saidwhen("export", tmp_path / "nowhere" / "backup.zip").err
    assert "not a file from" in saidwhen("import", new, "--db", tmp_path / "never.db").err
    assert not (tmp_path / "never.db").exists()


def test_lost_media_is_reported_and_the_rest_is_backed_up(saidwhen, database, tmp_path):
    index(database, "talk", timed("a submarine surfaced"))
    media.attach(database, "talk", [WAV], "talk.wav")
    media_files(database)[0].unlink()
    ran = saidwhen("export", tmp_path / "backup.zip")
    assert ran.status == 1 and "The media of 'talk'" in ran.err and "recordings 1" in ran.err
