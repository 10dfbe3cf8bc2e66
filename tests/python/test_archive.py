import doctest
import threading
from dataclasses import replace
from pathlib import Path

import pytest

import saidwhen
from saidwhen import File, IncompleteError, InputError, NotFoundError
from tests.transcripts import speech, timed

CTM = b"call.wav 1 0.0 0.5 silver\ncall.wav 1 0.5 0.5 rocket\n"


def test_the_manuals_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = Path(__file__).parents[2] / "docs" / "python.md"
    failed, attempted = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert (failed, attempted > 20) == (0, True)


def test_every_public_name_can_be_imported():
    assert [getattr(saidwhen, name).__name__ for name in saidwhen.__all__] == saidwhen.__all__


def test_an_archive_reads_no_setting_and_leaves_no_thread(tmp_path, monkeypatch):
    for name in ("DB", "DATA", "MODEL", "ARC_SHARE"):
        monkeypatch.setenv(f"SAIDWHEN_{name}", str(tmp_path / "elsewhere"))
    before = set(threading.enumerate())
    with saidwhen.open(tmp_path / "own.db", create=True) as archive:
        archive.index(timed("a silver rocket", recording="talk"))
        assert archive.search("rocket").total == 1 and set(threading.enumerate()) <= before
        assert [result.total for result in archive.search_many(["rocket", "silver"])] == [1, 1]
    assert set(threading.enumerate()) <= before
    assert {path.name for path in tmp_path.iterdir()} == {"own.db", "own.db.blocks"}


def test_a_file_gets_one_id_whichever_way_it_comes(archive, client, saidwhen, tmp_path):
    (tmp_path / "alder").mkdir()
    (tmp_path / "alder" / "x.ctm").write_bytes(CTM)
    assert saidwhen("index", tmp_path / "alder").out == "call: created, from alder (ctm)\n"
    reply = client.post("/index", files={"alder": ("x.ctm", CTM)}).json()
    [indexed] = archive.index(File("x.ctm", CTM, "alder")).recordings
    assert (reply["recording"], reply["status"]) == (indexed.recording, indexed.status) == ("call", "unchanged")


def test_what_is_in_memory_is_stored_all_or_nothing(archive):
    archive.index(timed(speech(60), recording="old"))
    with pytest.raises(IncompleteError, match="other speech"):
        archive.index(timed(speech(60, 1), recording="new"), timed(speech(60, 2), recording="old"))
    assert list(archive.recordings) == ["old"]


def test_transcripts_go_from_one_archive_to_another(archive, tmp_path):
    archive.index(
        timed("el tren sale", recording="charla"), timed("sí", channel="2", recording="charla"), language="es"
    )
    with saidwhen.open(tmp_path / "other.db", create=True) as other:
        other.index(*archive.recordings.transcripts("charla"))
        assert other.recordings.get("charla") == archive.recordings.get("charla")


@pytest.mark.parametrize(
    ("sources", "choices", "cause"),
    [
        ([timed("hello")], {}, "needs a `recording`"),
        ([timed("hello", start=-5)], {"recording": "a"}, "seconds"),
        ([timed("hello")], {"recording": "a", "selection": "most"}, "selection: "),
        ([timed("hello")], {"recording": "a", "language": "Martian"}, "Martian"),
        ([File("a.txt", b"hello")], {"encoding": "morse"}, "morse"),
        (["nowhere"], {}, "nowhere"),
    ],
)
def test_bad_input_names_its_cause(archive, sources, choices, cause):
    with pytest.raises(InputError, match=cause):
        archive.index(*sources, **choices)
    assert list(archive.recordings) == []


def test_a_misspelt_choice_is_not_ignored(archive):
    with pytest.raises(TypeError, match="langauge"):
        archive.index(timed("hello", recording="a"), langauge="es")
    with pytest.raises(TypeError, match="limt"):
        archive.search("hello", limt=1)


def test_filters_narrow_a_search_together(archive):
    for name, words in {"short": 2, "long": 40, "longer": 80}.items():
        archive.index(replace(timed(f"submarine {speech(words)}"), recording=name))

    def found(**choices):
        return {hit.recording for hit in archive.search("submarine", **choices).hits}

    assert found(recording=[]) == set()
    assert found(recording="long") == {"long"}
    assert found(recording=["long", "short"]) == {"long", "short"}
    assert found(where=["seconds >= 10"]) == {"long", "longer"}
    assert found(where=["seconds>10", "recording!=long"], recording=["longer", "long"]) == {"longer"}
    for condition, cause in {"seconds": "FIELD=VALUE", "seconds<long": "numbers", "sector=x": "fields are"}.items():
        with pytest.raises(InputError, match=cause):
            found(where=[condition])
    with pytest.raises(NotFoundError):
        found(recording=["long", "lost"])


def test_many_are_deleted_all_or_none(archive):
    archive.index(*(timed(speech(10, seed), recording=name) for seed, name in enumerate("abc")))
    with pytest.raises(NotFoundError):
        archive.delete("a", "lost")
    archive.delete("b", "c", "b")
    assert list(archive.recordings) == ["a"]


def test_a_recognizer_is_removed_from_all_or_none(archive):
    archive.index(timed("a silver rocket"), timed("a silver pocket", "b"), recording="both")
    archive.index(timed("a heavy hammer"), recording="lone")
    with pytest.raises(saidwhen.ConflictError, match="only recognizer of 'lone'"):
        archive.delete("both", "lone", recognizer="a")
    assert archive.recordings.get("both").recognizers == ["a", "b"]


def test_a_short_file_may_be_edited_but_not_reused_for_long_speech(archive, tmp_path):
    (file := tmp_path / "memo.txt").write_text("please call the doctor")
    [recognizer] = archive.index(file).recordings[0].recognizers
    archive.index(File("memo.txt", file.read_bytes(), recognizer))
    file.write_text("please call the lawyer")
    assert archive.index(file).recordings[0].status == "updated"
    file.write_text(speech(60))
    with pytest.raises(IncompleteError, match="other speech"):
        archive.index(file)
