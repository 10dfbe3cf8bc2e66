"""Keeping a folder in step."""

import os
import shutil
from pathlib import Path

import pytest

from saidwhen.app.archive import ingest
from saidwhen.app.archive.report import IncompleteError
from saidwhen.indexer.errors import InputError
from saidwhen.indexer.files.finding import File
from tests.transcripts import timed

BEES = "the bees make honey in the summer and the keeper takes it in the autumn when the hive is full"
BREAD = "knead the dough for ten minutes and leave it to rise under a damp cloth until it has doubled"
BOATS = "a submarine surfaced beside the harbour wall while fishermen were mending their nets at dawn"
WAV = b"RIFF\0\0\0\0WAVEfmt "


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(f"WEBVTT\n\n00:01.000 --> 00:09.000\n<v A>{text}\n")


def held(archive):
    return {id: archive.recordings.get(id).recognizers for id in archive.recordings}


def found(archive, term):
    return sorted({hit.recording for hit in archive.search(term).hits})


def annotate(archive, id):
    Path("sound.wav").write_bytes(WAV)
    archive.media.attach(id, "sound.wav")
    archive.metadata.set(id, {"title": "Hives"}, {"A": "Ann"})


def is_annotated(archive, id):
    hit = next(it for it in archive.search("honey").hits if it.recording == id)
    return (hit.title, hit.speaker, archive.media.locate(id)[0].read_bytes()) == ("Hives", "Ann", WAV)


@pytest.fixture
def synced(archive, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("in/w/bees.vtt", BEES)
    write("in/w/bread.vtt", BREAD)
    archive.index("in")
    return archive


def test_unchanged_files_are_not_read_unless_the_options_differ(synced, monkeypatch):
    before = synced.database.generation()
    with monkeypatch.context() as patch:
        patch.setattr(ingest, "read_files", None)
        assert synced.index("in", sync=True).unchanged == ["bees", "bread"]
    assert synced.database.generation() == before
    write("in/w/bees.vtt", BEES.replace("honey", "marmalade"))
    report = synced.index("in", sync=True)
    assert ([it.recording for it in report.recordings], report.unchanged) == (["bees"], ["bread"])
    assert found(synced, "marmalade") == ["bees"]
    assert len(synced.index("in", sync=True, unit="phoneme").recordings) == 2


def test_what_has_gone_is_removed_only_by_a_sync(synced):
    write("in/x/bees.vtt", BEES.replace("keeper", "sweeper"))
    synced.index("in")
    Path("in/w/bread.vtt").unlink()
    shutil.rmtree("in/x")
    synced.index("in")
    assert held(synced) == {"bees": ["w", "x"], "bread": ["w"]}
    assert synced.index("in", sync=True).removed == ["bread"]
    assert (held(synced), found(synced, "dough")) == ({"bees": ["w"]}, [])


def test_what_came_from_elsewhere_stays(synced):
    write("in2/w/boats.vtt", BOATS)
    synced.index("in2")
    synced.index(timed(BREAD.replace("damp", "lamp"), "typed", 1), recording="bread")
    synced.index(File("bees.txt", BEES.replace("honey", "marmalade").encode(), "w"), replace=True)
    Path("in/w/bread.vtt").unlink()
    assert "from elsewhere" in synced.index("in", sync=True).skipped[0].reason
    assert held(synced) == {"bees": ["w"], "bread": ["typed"], "boats": ["w"]}
    assert found(synced, "marmalade") == ["bees"]


def test_a_copy_of_another_folders_file_never_takes_its_output_away(synced):
    shutil.copytree("in", "copy")
    synced.index("copy", sync=True)
    Path("copy/w/bees.vtt").unlink()
    synced.index("copy", sync=True)
    assert held(synced).keys() == {"bees", "bread"}


@pytest.mark.parametrize("left", [None, "", "README.txt", "saidwhen.db"])
def test_a_missing_or_empty_folder_is_refused(synced, left):
    shutil.rmtree("in")
    if left is not None:
        Path("in/w").mkdir(parents=True)
    if left:
        Path("in", left).write_text("The drive is mounted here.")
    with pytest.raises(InputError, match="Nothing was synced or removed"):
        synced.index("in", sync=True)
    assert len(held(synced)) == 2


def test_a_folder_of_documents_is_not_empty(synced):
    Path("minutes").mkdir()
    Path("minutes/monday.md").write_text(f"[00:00:01] {BOATS}\n\n[00:00:09] {BREAD}\n")
    assert [it.recording for it in synced.index("minutes", sync=True).recordings] == ["monday"]


def test_excluded_broken_and_unreadable_files_have_not_gone(synced, monkeypatch):
    write("in/x/boats.vtt", BOATS)
    synced.index("in")
    Path("in/w/bees.vtt").write_text("")
    with pytest.raises(IncompleteError):
        synced.index("in", sync=True, exclude=["x"])
    scandir = os.scandir

    def closed(path):
        if Path(path).name == "w":
            raise PermissionError
        return scandir(path)

    monkeypatch.setattr(os, "scandir", closed)
    synced.index("in", sync=True, exclude=["w"])
    assert len(held(synced)) == 3


def test_a_deleted_recording_of_an_unchanged_file_comes_back(synced):
    Path("in/w/all.ctm").write_text("one A 1.0 1 hello\ntwo A 1.0 1 goodbye\n")
    synced.index("in", sync=True)
    assert len(synced.index("in", sync=True).unchanged) == 4
    synced.delete("two")
    Path("in/w/bees.vtt").rename("in/w/hives.vtt")
    synced.index("in", sync=True)
    Path("in/w/all.ctm").rename("in/w/both.ctm")
    assert synced.index("in", sync=True).removed == []
    assert held(synced).keys() == {"hives", "bread", "one", "two"}


@pytest.mark.parametrize(
    ("old", "new", "id", "recognizer"),
    [
        ("in/w/bees.vtt", "in/w/hives.vtt", "hives", "w"),
        ("in/w", "in/v", "bees", "v"),
        ("in/w/bees.vtt", "in/hives/whisper.vtt", "hives", "whisper"),
    ],
)
def test_a_rename_is_followed(synced, old, new, id, recognizer):
    annotate(synced, "bees")
    assert found(synced, "honey") == ["bees"]
    os.renames(old, new)
    assert synced.index("in", sync=True).removed == []
    assert (held(synced)[id], found(synced, "honey"), len(held(synced))) == ([recognizer], [id], 2)
    assert is_annotated(synced, id)
    assert synced.index("in", sync=True).recordings == []


def test_two_files_may_swap_their_names(synced):
    annotate(synced, "bees")
    for old, new in ("bees", "spare"), ("bread", "bees"), ("spare", "bread"):
        Path(f"in/w/{old}.vtt").rename(f"in/w/{new}.vtt")
    assert synced.index("in", sync=True).renamed == {"bees": "bread", "bread": "bees"}
    assert is_annotated(synced, "bread") and found(synced, "dough") == ["bees"]


def test_a_recordings_files_may_be_renamed_one_by_one(synced):
    write("in/x/bees.vtt", BEES.replace("keeper", "sweeper"))
    synced.index("in", sync=True)
    annotate(synced, "bees")
    for folder in "xw":
        Path(f"in/{folder}/bees.vtt").rename(f"in/{folder}/hives.vtt")
        synced.index("in", sync=True)
    assert held(synced) == {"hives": ["w", "x"], "bread": ["w"]}
    assert is_annotated(synced, "hives")


def test_a_rename_onto_other_speech_loses_neither(synced):
    write("in/w/bread.vtt", f"{BREAD} {BOATS}")  # a short one would count as edited
    synced.index("in", sync=True)
    Path("in/w/bees.vtt").replace("in/w/bread.vtt")
    with pytest.raises(IncompleteError, match="other speech"):
        synced.index("in", sync=True)
    assert (found(synced, "honey"), found(synced, "dough")) == (["bees"], ["bread"])
    synced.index("in", sync=True, replace=True)
    assert (held(synced), found(synced, "honey")) == ({"bread": ["w"]}, ["bread"])


@pytest.mark.parametrize(("text", "status"), [(BEES, "updated"), (BOATS, "replaced")])
def test_another_file_takes_the_place_of_one_that_has_gone(synced, text, status):
    annotate(synced, "bees")
    Path("in/w/bees.vtt").unlink()
    Path("in/w/bees.srt").write_text(f"1\n00:00:01,000 --> 00:00:09,000\n{text}\n")
    assert [it.status for it in synced.index("in", sync=True).recordings] == [status]
    assert (synced.media.is_copy("bees", Path("sound.wav")) is None) == (status == "replaced")


def test_other_naming_options_rename_what_is_stored(synced):
    synced.index("in", sync=True, as_="whisper")
    assert held(synced) == {"bees": ["whisper"], "bread": ["whisper"]}


def test_audio_is_attached_once_and_a_link_follows_its_folder(synced, monkeypatch):
    write("in/monday/whisper.vtt", BOATS)
    Path("in/monday/audio.wav").write_bytes(WAV)
    assert list(synced.index("in", sync=True, link_media=True).attached) == ["monday"]
    Path("in/monday").rename("in/tuesday")
    synced.index("in", sync=True, link_media=True)
    assert synced.media.locate("tuesday")[0] == Path("in/tuesday/audio.wav").resolve()
    monkeypatch.setattr(synced.media, "is_copy", None)
    assert len(synced.index("in", sync=True, link_media=True).unchanged) == 3


def test_a_dry_run_tells_what_a_sync_then_does(synced):
    Path("in/w/bees.vtt").rename("in/w/hives.vtt")
    Path("in/w/bread.vtt").unlink()
    write("in/w/boats.vtt", BOATS)
    before = synced.database.generation()
    tried = synced.index("in", sync=True, dry_run=True)
    assert (tried.renamed, tried.removed, synced.database.generation()) == ({"bees": "hives"}, ["bread"], before)
    assert tried == synced.index("in", sync=True)


def test_a_recording_stays_while_the_file_in_its_place_is_malformed(synced):
    annotate(synced, "bees")
    Path("in/w/bees.vtt").unlink()
    Path("in/w/bees.json").write_text('{"segments": [')
    with pytest.raises(IncompleteError):
        synced.index("in", sync=True)
    assert is_annotated(synced, "bees")


def test_a_recording_stays_when_its_file_is_renamed_and_then_skipped(archive, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in").mkdir()
    Path("in/bees.txt").write_text(BEES)
    archive.index("in")
    write("in/bread.vtt", BREAD)
    Path("in/bees.txt").rename("in/hives.txt")
    assert not archive.index("in", sync=True).removed and found(archive, "honey") == ["bees"]


def test_an_episodes_audio_may_have_any_name(archive, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("in/ep1/transcript.vtt", BEES)
    archive.index("in")
    Path("in/ep1/Bees.wav").write_bytes(WAV)
    assert archive.index("in", sync=True).attached == {"ep1": "in/ep1/Bees.wav"}
    assert held(archive) == {"ep1": ["transcript"]}
