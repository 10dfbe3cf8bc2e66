"""Each hit of a new recording is recorded once, and no old recording is taken for new."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace

import pytest

import saidwhen
from saidwhen.app.archive.watchlists.catching_up import CatchingUp
from saidwhen.indexer.errors import ConflictError, InputError, NotFoundError, StorageError, TooLargeError
from tests.transcripts import speech, timed, untimed
from tests.watchlists.arriving import TERM, arrive, places, saying


@pytest.fixture
def db(either_db):
    return either_db


def opened(db, **options):
    return saidwhen.open(db, create=True, data=os.environ.get("SAIDWHEN_DATA"), **options)


def test_only_what_arrives_later_is_reported_unless_the_rest_is_asked_for(archive):
    arrive(archive, "old")
    archive.watchlists.add("trade", TERM, f"{TERM} OR embargo")
    arrive(archive, "new", f"{TERM} embargo")
    archive.reindex(selection="none")
    archive.index(timed(saying(), "b"), recording="old")
    assert places(archive) == [("new", TERM, 10), ("new", "embargo", 10.5)]
    archive.watchlists.add("trade", existing=True)
    assert archive.watchlists.get("trade").waiting == 2
    archive.watchlists.catch_up()
    assert places(archive)[2:] == [("old", TERM, 10)]


def test_a_hit_is_what_a_search_gives(archive):
    archive.watchlists.add("trade", query := f"{TERM} NEAR embargo")
    arrive(archive, "call", f"{TERM} and embargo")
    archive.metadata.set("call", {"title": "Q3", "url": "https://example.com/a.mp3"})
    [hit], [found] = archive.watchlists.hits("trade"), archive.search(query).hits
    assert all(getattr(hit, name) == getattr(found, name) for name in found.__slots__)
    archive.marks.set(hit.id, "wrong")
    assert archive.watchlists.hits("trade")[0].mark == "wrong"


def test_a_hit_whose_time_moves_is_not_recorded_again(archive):
    archive.watchlists.add("trade", TERM)
    text = f"{saying()} {TERM} {speech(10)}"
    archive.index(untimed(text), recording="call")
    before = places(archive)
    archive.index(timed(text, "b", start=1.0), recording="call")
    archive.delete("call", recognizer="a")
    assert len(before) == 2 and places(archive) == before


def test_an_added_recognizer_brings_only_the_hits_that_it_adds(archive):
    archive.watchlists.add("trade", TERM)
    arrive(archive, "call")
    archive.index(timed(f"{saying()} {TERM}", "b", start=0.1), recording="call")
    assert [round(start) for *_, start in places(archive)] in ([10, 20], [10, 21])


def test_a_renamed_recording_keeps_its_hits(archive, tmp_path):
    (folder := tmp_path / "calls").mkdir()
    (folder / "old.txt").write_text(saying(seed=1))
    archive.index(folder, sync=True)
    archive.watchlists.add("trade", TERM)
    (folder / "new.txt").write_text(saying())
    archive.index(folder, sync=True)
    for name in "old", "new":
        (folder / f"{name}.txt").rename(folder / f"{name}er.txt")
    archive.index(folder, sync=True)
    archive.watchlists.catch_up()
    [hit] = archive.watchlists.hits("trade")
    assert (hit.recording, hit.cursor) == ("newer", 1) and archive.marks.hit(hit.id).recording == "newer"


def test_hits_leave_with_their_speech_and_cursors_only_grow(archive):
    arrive(archive, "old")
    archive.watchlists.add("trade", TERM)
    arrive(archive, "call")
    for recording in "call", "old":
        arrive(archive, recording, seed=5, replace=True)
    assert [(it.recording, it.cursor) for it in archive.watchlists.hits("trade")] == [("call", 2), ("old", 3)]
    archive.delete("call", "old")
    assert places(archive) == []
    archive.watchlists.remove("trade")
    archive.watchlists.add("trade", TERM)
    arrive(archive, "call")
    assert [it.cursor for it in archive.watchlists.hits("trade")] == [4]


def test_an_added_query_is_not_for_the_recordings_before_it(archive):
    archive.watchlists.add("trade", TERM)
    arrive(archive, "first", "embargo")
    archive.watchlists.add("trade", "embargo")
    archive.index(timed(f"{saying('embargo')} {TERM}", "b"), recording="first")
    arrive(archive, "second", "embargo")
    assert [it[:2] for it in places(archive)] == [("first", TERM), ("second", "embargo")]


def test_filters_are_met_by_metadata_and_names_that_come_later(archive):
    stored = archive.watchlists.add("trade", TERM, where="sector=Steel", speaker=["CEO", "CFO"])
    assert "sector" in archive.watchlists.warnings(stored)[0]
    said = timed(f"{saying()} {saying(seed=1)}")
    tokens = tuple(it._replace(speaker="1" if it.start < 20 else "2") for it in said.tokens)
    archive.index(replace(said, tokens=tokens), recording="call")
    steps = [({}, {"1": "CEO"}, 0), ({"sector": "Steel"}, {}, 1), ({}, {"2": "CFO"}, 2)]
    for fields, speakers, count in steps:
        archive.metadata.set("call", fields, speakers)
        archive.watchlists.catch_up()
        assert len(places(archive)) == count
    generation = archive.database.generation()
    archive.watchlists.catch_up()
    assert archive.database.generation() == generation


def test_a_query_that_cannot_be_searched_blocks_no_other(archive, caplog):
    stored = archive.watchlists.add("trade", "/QQ ZZ/", terms=[TERM, "this OR that"])
    assert len(archive.watchlists.warnings(stored)) == 1
    arrive(archive, "call")
    assert places(archive) == [("call", TERM, 10)] and "QQ ZZ" in caplog.text


@pytest.mark.parametrize("meanwhile", ["catch_up", "replace", "delete", "fail"])
def test_what_happens_during_a_search_loses_and_doubles_nothing(archive, db, monkeypatch, meanwhile):
    archive.watchlists.add("trade", TERM)
    search = CatchingUp._search

    def interrupted(*arguments):
        monkeypatch.setattr(CatchingUp, "_search", search)
        found = search(*arguments)
        with opened(db) as other:
            if meanwhile == "fail":
                raise StorageError("The disk is full.")
            if meanwhile == "replace":
                arrive(other, "call", f"window {TERM}", seed=5, replace=True)
            other.delete("call") if meanwhile == "delete" else other.watchlists.catch_up()
        return found

    monkeypatch.setattr(CatchingUp, "_search", interrupted)
    arrive(archive, "call")
    archive.watchlists.catch_up()
    assert [it[2] for it in places(archive)] == {"replace": [10.5], "delete": []}.get(meanwhile, [10])


def test_hits_stay_new_until_they_have_been_handled(archive):
    archive.watchlists.add("trade", TERM)
    arrive(archive, "call")
    with pytest.raises(BrokenPipeError), archive.watchlists.new("trade"):
        raise BrokenPipeError
    for count in 1, 0:
        with archive.watchlists.new("trade") as hits:
            assert len(hits) == count
    archive.watchlists.mark_read("trade", 1000)
    arrive(archive, "next")
    assert [(it.hits, it.unread) for it in archive.watchlists] == [(2, 1)]


def test_a_backup_keeps_hits_cursors_and_what_is_old(archive, db, tmp_path):
    with opened(tmp_path / "first.db") as first:
        arrive(first, "old")
        first.watchlists.add("trade", TERM, min_score=0.5, where="language=en")
        for recording in "call", "gone":
            arrive(first, recording)
        first.watchlists.mark_read("trade", 1)
        first.delete("gone")
        assert first.backups.export(tmp_path / "backup.zip").contents.watchlists == 1
        archive.watchlists.add("other", TERM)
        with pytest.raises(ConflictError):
            archive.backups.restore(tmp_path / "backup.zip")
        archive.watchlists.remove("other")
        archive.backups.restore(tmp_path / "backup.zip")
        archive.reindex(selection="none")
        assert archive.watchlists.get("trade") == first.watchlists.get("trade")
        assert archive.watchlists.hits("trade") == first.watchlists.hits("trade")
    arrive(archive, "next")
    assert [it.cursor for it in archive.watchlists.hits("trade")] == [1, 3]


def test_what_could_never_work_is_refused(archive):
    bad = [{}, {"queries": "a AND"}, {"terms": "\0"}, {"terms": " "}]
    bad += [{"terms": TERM} | it for it in ({"where": "sector"}, {"where": "a>"}, {"min_score": 2}, {"url": "x"})]
    for name, choices in [*(("trade", it) for it in bad), *((it, {"terms": TERM}) for it in ("a/b", "..", ""))]:
        with pytest.raises(InputError):
            archive.watchlists.put(name, **choices)
    with pytest.raises(TooLargeError):
        archive.watchlists.put("trade", terms=[f"term {it}" for it in range(10_001)])
    with pytest.raises(NotFoundError):
        archive.watchlists.hits("\0")
    assert list(archive.watchlists) == []


def test_with_no_watchlists_indexing_loads_no_search_code(tmp_path):
    code = """import sys, saidwhen
with saidwhen.open(sys.argv[1], create=True) as archive:
    archive._tidy_and_watch()
assert not {"saidwhen.search.engine", "saidwhen.app.archive.watchlists"} & sys.modules.keys()"""
    subprocess.run([sys.executable, "-c", code, tmp_path / "index.db"], check=True)


def test_a_database_that_cannot_be_upgraded_has_no_watchlists(tmp_path, monkeypatch):
    with opened(path := tmp_path / "earlier.db") as archive:
        arrive(archive, "call")
    with closing(sqlite3.connect(path)) as connection:
        drops = (f"DROP TABLE {it};" for it in ("watched", "watchlist_hits", "watch_progress", "watchlists"))
        connection.executescript("".join(drops) + "UPDATE alembic_version SET version_num = '0010';")
    with monkeypatch.context() as patches:
        patches.setattr("saidwhen.app.store.migrating.migrate", lambda *_, **__: False)
        with opened(path) as archive:
            archive.watchlists.catch_up()
            assert list(archive.watchlists) == [] and not archive.has_watchlists()
            assert archive.backups.export(tmp_path / "backup.zip").contents.recordings == 1
            with pytest.raises(NotFoundError):
                archive.watchlists.hits("trade")
    with opened(path) as archive:
        archive.watchlists.add("trade", TERM)
        arrive(archive, "next")
        assert places(archive) == [("next", TERM, 10)]
