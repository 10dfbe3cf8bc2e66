import random
from dataclasses import replace
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZipFile

import orjson
import pytest
from sqlalchemy import func, select

from saidwhen import open as open_archive
from saidwhen.app.archive.backup import format
from saidwhen.app.archive.topics.labelling import Label
from saidwhen.app.jobs.tracking import Job
from saidwhen.app.store import schema
from saidwhen.indexer import formats, oov
from saidwhen.indexer.errors import InputError
from saidwhen.indexer.model.recipe import Selection
from saidwhen.indexer.model_file import write_model
from saidwhen.indexer.oov import shipped_classifier
from saidwhen.search.topics.options import Method, Options
from tests.store.test_deleting import WAV
from tests.store.test_storing import index, stored
from tests.transcripts import garbled, speech, timed, untimed

# Whatever a table holds is in the backup, or is built from what is.
CARRIED = {"recordings", "outputs", "passages", "lexicon", "media", "models"}
CARRIED |= {"topic_models", "topic_labels", "topic_quotations", "fields", "speakers"}
CARRIED |= {"marks", "watchlists", "watched", "watchlist_hits", "watch_progress"}
DERIVED = {"state", "blocks", "networks"}
# These are about one machine's files.
LOCAL = {"origins", "loose_media"}
SUBJECTS = {"sea": "submarine periscope torpedo", "farm": "tractor barley harvest"}


def fill(archive):
    labels = []
    for number in range(8):
        topic, words = list(SUBJECTS.items())[number % 2]
        text = " ".join(f"{words} {speech(6, 10 * number + part)}" for part in range(5))
        index(archive, f"call/{number}", timed(text), untimed(garbled(text, 0.2, number), "b"))
        labels.append(Label(f"call/{number}", topic))
    write_model(model := archive.database.file.with_name("model.json"), {oov.SECTION: shipped_classifier().to_json()})
    with open_archive(archive.database.file, model=model, thresholds={"arc_share": 0.3}) as own:
        outputs = timed("shiv on spoke"), timed("she von spoke", "b"), timed("hello", channel="2")
        index(own, "own", *outputs, selection=Selection.BOTH)
    index(archive, "charla", timed("el tren sale temprano"), language="es")
    archive.media.receive("own", [WAV, bytes(range(256)) * 20], "own.wav")
    archive.lexicon.add("Siobhan", "SH IH V AA N", language="en")
    archive.watchlists.add("boats", "submarine", existing=True)
    archive.watchlists.catch_up()
    for method in (Method.AUTO, Method.CI_NGRAM):
        archive.topics.train(method.value, labels, method, Options.of(method))


def answers(archive):
    terms = ["submarine", "barley harvest", "Siobhan", "tren", "hello"]
    hits = [archive.search(term, all=True).hits for term in terms]
    assert all(hits)
    spots = [archive.topics.spot(name, all=True).spots for name in ("auto", "ci-ngram")]
    path, file = archive.media.locate("own")
    return hits, spots, path.read_bytes(), file.type, stored(archive, "own").recipe


def row_counts(archive):
    with archive.database.read() as connection:
        return {
            name: connection.scalar(select(func.count()).select_from(schema.metadata.tables[name])) for name in CARRIED
        }


def media_files(archive):
    return list(archive.database.home.folder("media").glob("*"))


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    with open_archive(tmp_path_factory.mktemp("original") / "index.db", create=True) as archive:
        fill(archive)
        yield archive


@pytest.fixture(scope="module")
def exported(original):
    original.backups.export(path := original.database.file.with_name("backup.zip"))
    return path


@pytest.fixture
def empty(tmp_path):
    with open_archive(tmp_path / "empty.db", create=True) as archive:
        yield archive


def test_every_table_is_accounted_for():
    assert set(schema.metadata.tables) == CARRIED | DERIVED | LOCAL


def test_a_backup_gives_the_same_answers_in_either_database_and_back(original, exported, archive, empty, tmp_path):
    archive.backups.restore(exported)
    archive.backups.export(tmp_path / "again.zip")
    empty.backups.restore(tmp_path / "again.zip")
    assert answers(archive) == answers(empty) == answers(original)
    assert row_counts(archive) == row_counts(original)


def test_the_importers_settings_change_nothing(original, exported, empty, saidwhen, monkeypatch):
    monkeypatch.setenv("SAIDWHEN_AUTO_UNIT_THRESHOLD", "1")
    monkeypatch.delenv("SAIDWHEN_DATA", raising=False)
    saidwhen("import", exported, "--db", empty.database.file)
    assert answers(empty) == answers(original)


def test_transcripts_from_every_public_format_come_back_as_they_were(shared, empty, tmp_path):
    with open_archive(tmp_path / "public.db", create=True) as archive:
        names = []
        for number, path in enumerate(sorted((shared / "formats").rglob("*.*"))):
            try:
                read = formats.read(path.read_bytes(), path.name).transcripts
                named = [replace(it, recognizer="a") for it in read if it.recording == read[0].recording]
                archive.index(*named, recording=str(number))
                names.append(str(number))
            except InputError:
                continue  # notes, side files, and languages that must be named
        archive.backups.export(tmp_path / "public.zip")
        empty.backups.restore(tmp_path / "public.zip")
        assert len(names) > 15
        for name in names:
            assert stored(empty, name).transcripts == stored(archive, name).transcripts


def test_writes_during_an_export_are_not_in_it(archive, empty, tmp_path, monkeypatch):
    monkeypatch.setattr("saidwhen.app.archive.archive.PATIENCE_SECONDS", 0)
    for name in "ab":
        index(archive, name, timed("a submarine surfaced"))
    archive.media.receive("b", [WAV], "b.wav")

    def meddle(job, names):
        patch.undo()
        archive.delete("b")
        index(archive, "a", timed("a submarine surfaced", "other"))
        index(archive, "c", timed("hello"))
        return names

    with monkeypatch.context() as patch:
        patch.setattr(Job, "tracked", meddle)
        assert archive.backups.export(tmp_path / "backup.zip").lost_media == []
    empty.backups.restore(tmp_path / "backup.zip")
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
        ("media/9", b"<script></script>", "not audio or video"),
        ("lexicon.json", {"entries": [{"language": "en", "term": "x", "pronunciations": ["QQ"]}]}, "QQ"),
        ("topics/2.npz", b"nonsense", "topics/2.npz is damaged"),
        ("topics/1.json", {"labels": [["nobody", "sea"]]}, "nobody"),
    ],
)
def test_a_bad_backup_is_explained_and_nothing_is_stored(exported, empty, tmp_path, entry, change, cause):
    with pytest.raises(InputError, match=cause):
        empty.backups.restore(changed(exported, tmp_path / "bad.zip", entry, change))
    assert not any(row_counts(empty).values()) and not media_files(empty)


def test_entries_do_not_unpack_without_bound(exported, empty, tmp_path, monkeypatch):
    with pytest.raises(InputError, match="never writes"):
        empty.backups.restore(changed(exported, tmp_path / "odd.zip", "lexicon.json", {}, ZIP_BZIP2))
    monkeypatch.setattr(format, "MAX_ENTRY_BYTES", 1000)
    with pytest.raises(InputError, match="The limit is 1,000"):
        empty.backups.restore(exported)


def test_a_flipped_byte_is_noticed_or_harmless(empty, tmp_path):
    index(empty, "a", timed("a submarine surfaced"))
    empty.media.receive("a", [WAV, b"sound"], "a.wav")
    empty.backups.export(path := tmp_path / "small.zip")
    whole, transcripts = path.read_bytes(), stored(empty, "a").transcripts
    empty.delete("a")
    for place in random.Random(0).sample(range(len(whole)), 60):
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 0x55]) + whole[place + 1 :])
        try:
            empty.backups.restore(path)
        except InputError:
            assert not any(row_counts(empty).values())
        else:
            assert stored(empty, "a").transcripts == transcripts
            assert empty.media.locate("a")[0].read_bytes() == WAV + b"sound"
            empty.delete("a")


def test_the_commands_back_up_and_never_overwrite_anything_else(saidwhen, archive, tmp_path):
    index(archive, "talk", timed("a submarine surfaced"))
    file, new = tmp_path / "backup.zip", tmp_path / "new.db"
    assert saidwhen("export", file).status == saidwhen("export", file).status == 0
    assert "is not empty" in saidwhen("import", file).err
    assert "recordings 1" in saidwhen("import", file, "--db", new).err
    assert "talk" in saidwhen("search", "submarine", "--db", new, "--format", "tsv").out
    assert "is not a saidwhen backup" in saidwhen("export", new).err
    assert "can't be written" in saidwhen("export", tmp_path / "nowhere" / "backup.zip").err
    assert "not a file from" in saidwhen("import", new, "--db", tmp_path / "never.db").err
    assert not (tmp_path / "never.db").exists()


def test_lost_media_is_reported_and_the_rest_is_backed_up(saidwhen, archive, tmp_path):
    index(archive, "talk", timed("a submarine surfaced"))
    archive.media.receive("talk", [WAV], "talk.wav")
    media_files(archive)[0].unlink()
    ran = saidwhen("export", tmp_path / "backup.zip")
    assert ran.status == 1 and "The media of 'talk'" in ran.err and "recordings 1" in ran.err
