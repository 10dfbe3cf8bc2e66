import csv
import io
import json

import pytest

import saidwhen as package
from saidwhen import File, InputError
from tests.questions.calls import CALLS, METADATA, add_calls, dialogue
from tests.transcripts import document, speech, timed

VTT = "WEBVTT\n\n00:01:02.000 --> 00:01:06.000\nThe harbor is open.\n"


def metadata_of(archive, id):
    return archive.recordings.get(id).metadata


@pytest.mark.parametrize(
    ("where", "ids"),
    [
        (["Sector = UTILITIES"], "north south"),
        (["sector!=retail", "date<2021"], "north"),
        (["staff>1000"], "south"),
        (["staff=900.0"], "north"),
        (["staff!=900"], "south west"),
        (["title="], "west"),
        (["title!="], "north south"),
        (["date=2020-11"], "north west"),
        (["date<=2020"], "north west"),
        (["date>5 Nov 2020"], "south west"),
        (["year=2021"], "south"),
        (["month>=Dec 2020"], "south"),
        (["recording>north", "language=en", "seconds<60"], "south west"),
        (["title=North, Q3"], "north"),
        (["sector=x' OR 1=1 --"], ""),
    ],
)
def test_conditions_compare_texts_numbers_and_dates(archive, where, ids):
    assert [it.id for it in add_calls(archive).recordings.page(where=where).recordings] == ids.split()
    assert sorted({hit.recording for hit in archive.search("the", where=where).hits}) == ids.split()


def test_a_wrong_condition_order_or_count_names_the_cause(archive, client):
    add_calls(archive)
    for choice, value, cause in [
        *[(it, "region" + "=x" * (it == "where"), "'sector', 'staff'") for it in ("where", "sort", "count_by")],
        ("where", "sector", "FIELD=VALUE"),
        ("where", "date>03/04/2021", "ambiguous"),
        ("where", "date>soon", "not a date"),
        ("where", "staff>many", "holds numbers"),
    ]:
        for reply in (
            client.get("/search", params={"q": "zzyzx", choice: value}),
            client.post("/search", json={"terms": ["zzyzx"] * 200, choice: value}),
        ):
            assert (reply.status_code, cause in reply.json()["detail"]) == (422, True)


def test_dates_in_any_field_compare_as_dates_and_stay_as_typed(archive):
    for id, filed in zip(CALLS, ["13/02/2021", "01/03/2021", "02/01/2021"], strict=True):
        archive.index(dialogue(id, *CALLS[id]), metadata={"filed": filed})
    listed = archive.recordings.page(where="filed>=2021-02-01", sort="-filed").recordings
    assert [it.metadata["filed"] for it in listed] == ["01/03/2021", "13/02/2021"]
    archive.metadata.set("north", {"filed": None})
    with pytest.raises(InputError, match="ambiguous"):
        archive.recordings.page(where="filed>=2021-02-01")


def test_hits_are_sorted_and_counted(archive, client, saidwhen):
    add_calls(archive)

    def order(sort):
        return [(hit.recording, hit.start) for hit in archive.search("tariff OR dividend", sort=sort).hits]

    north, south, west = [("north", 0.5), ("north", 5.5)], [("south", 0.5), ("south", 3.0)], [("west", 3.0)]
    assert order("time") == order("staff") == north + south + west
    assert order("-date") == south + west + north
    assert order("-staff") == south + north + west
    for field, rows in {
        "sector": ["Utilities\t4\t2", "Retail\t1\t1"],
        "month": ["2020-11\t3\t2", "2021-02\t2\t1"],
        "speaker": ["1\t2\t2", "2\t2\t2", "B\t1\t1"],
        "title": ["North, Q3\t2\t1", "South\t2\t1", "\t1\t1"],
    }.items():
        ran = saidwhen("search", "tariff OR dividend", "--count-by", field, "--format", "tsv")
        assert ran.out.splitlines() == ["value\thits\trecordings", *rows]
    reply = client.get("/search", params={"q": "tariff", "count_by": "year", "limit": 1}).json()
    assert reply["counts"] == [
        {"value": "2020", "hits": 2, "recordings": 1},
        {"value": "2021", "hits": 1, "recordings": 1},
    ]
    assert "term,value" in saidwhen("search", "tariff", "layoff", "--count-by", "year", "--format", "csv").out


def test_counts_and_timelines_are_whole_though_a_page_would_stop_early(archive, monkeypatch):
    for name in ("LEAST_PROMISE", "WAVE_CANDIDATES"):
        monkeypatch.setattr(f"saidwhen.search.ranking.waves.{name}", 5)
    archive.index(*(timed(speech(300, seed), recording=f"r{seed:02}") for seed in range(12)))
    whole, page = archive.search("the"), archive.search("the", limit=2)
    with pytest.raises(InputError, match="count_by"):
        page.count_by("recording")
    counted = archive.search("the", limit=2, count_by="recording", timeline=True)
    assert counted.counts == whole.count_by("recording") and counted.hits == page.hits
    assert sum(it.hits for it in counted.timeline) == sum(it.hits for it in counted.counts) == whole.total


def test_a_hit_has_its_title_date_and_link_and_they_stay_text(archive, client, saidwhen, monkeypatch):
    add_calls(archive).metadata.set("west", {"title": "=1+1\t\n<b>", "url": "https://youtu.be/x"}, {"A": "@boss"})
    for format, separator in [("csv", ","), ("tsv", "\t")]:
        out = saidwhen("search", "kitchen", "--format", format).out
        [row] = csv.DictReader(io.StringIO(out), delimiter=separator)
        assert list(row.values())[-6:-2] == ["'@boss", "'=1+1  <b>", "2020-11-30", "https://youtu.be/x?t=2s"]
    assert "'=1+1" in saidwhen("list", "--format", "csv").out
    assert "'=1+1" in client.get("/search?q=kitchen&count_by=title&format=csv").text
    place = "?view=recording&id=north&t=2.0&end=2.5"
    assert client.get("/search?q=harbor").json()["hits"][0]["link"] == f"http://localhost/{place}"
    monkeypatch.setenv("SAIDWHEN_PAGE_URL", "https://calls.example/said/")
    assert f"https://calls.example/said/{place}" in saidwhen("search", "harbor", "--format", "tsv").out


def test_fields_are_set_changed_and_removed_all_or_nothing(archive, client, saidwhen):
    add_calls(archive)
    assert saidwhen("meta", "set", "west", "Title=a=b", "date=Dec 1, 2020", "sector=").status == 0
    assert metadata_of(archive, "west") == {"title": "a=b", "date": "2020-12-01"}
    reply = client.patch("/recordings/west", json={"metadata": {"staff": 5, "title": None}, "speakers": {"A": "Ann"}})
    assert (reply.json()["metadata"], reply.json()["speakers"]) == ({"date": "2020-12-01", "staff": "5"}, {"A": "Ann"})
    for wrong in [{"date": "1/2/2020"}, {"a<b": "c"}, {"recording": "x"}, {"x": [1]}, {"x": "\0"}, {"x": "y" * 40_000}]:
        assert client.patch("/recordings/west", json={"metadata": {"ok": "1"} | wrong}).status_code in (413, 422)
    assert client.patch("/recordings/west", json={"metadata": {"ok": "1"}, "speakers": {"Z": "x"}}).status_code == 422
    assert client.patch("/recordings/west", json={"metadata": {f"f{it}": "1" for it in range(999)}}).status_code == 413
    assert client.patch("/recordings/east", json={}).status_code == 404
    assert metadata_of(archive, "west") == {"date": "2020-12-01", "staff": "5"}
    assert [it["id"] for it in client.get("/recordings?where=staff<1000&sort=staff").json()["recordings"]] == [
        "west",
        "north",
    ]
    assert saidwhen("list", "--where", "staff>1000", "--format", "tsv").out.splitlines()[1].startswith("south\tSouth")


@pytest.mark.parametrize(
    "table",
    [
        b"recording,date,Host\nnorth,2021-02-13,Zo\xc3\xab\nsouth,2021-03-01,\n",
        "Our calls\r\n\r\nRecording;DATE;host\r\nNORTH;13/02/2021;Zoë\r\n;;\r\nsouth.mp3;01/03/2021;\r\n".encode(
            "cp1252"
        ),
        "date\trecording\thost\n2/13/21\tnorth\tZoë\n3/1/21\tsouth\n".encode("utf-16"),
    ],
)
def test_a_table_is_read_as_spreadsheets_save_it(archive, client, table):
    add_calls(archive).metadata.set("south", {"host": "kept"})
    assert client.post("/metadata", content=table).json() == {
        "recordings": 2,
        "fields": ["date", "host"],
        "unknown": [],
    }
    assert metadata_of(archive, "north") == METADATA["north"] | {"date": "2021-02-13", "host": "Zoë"}
    assert metadata_of(archive, "south") == METADATA["south"] | {"date": "2021-03-01", "host": "kept"}


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("recording,date\nnorth,2001\nsouth,01/02/2021", "line 3: The date '01/02/2021' is ambiguous"),
        ("recording,date\nnorth,2001\nsouth,44259", "line 3: '44259' is not a date with a year. It looks like"),
        ("recording,date\nnorth,2001\nsoutth,2002", "line 3: there is no recording 'soutth' (the nearest is 'south')"),
        ("recording,date\nnorth,2001\nnorth,2002", "line 3: 'north' has another date"),
        ("recording,date\nnorth,2001\n,2002", "line 3: the recording is empty"),
        ("recording,date,Date\nnorth,2001,2002", "line 1: two columns are named date"),
        ("id,date\nnorth,2001", "no header row with the columns recording"),
    ],
)
def test_a_wrong_table_names_its_line_and_stores_nothing(archive, saidwhen, tmp_path, rows, cause):
    add_calls(archive)
    (table := tmp_path / "calls.csv").write_text(rows)
    ran = saidwhen("meta", "load", table)
    assert ran.status == 1 and "calls.csv" in ran.err and cause in ran.err
    assert metadata_of(archive, "north") == METADATA["north"]


def test_rows_of_other_recordings_can_be_skipped(archive):
    loaded = add_calls(archive).metadata.load(File("t", b"recording,x\nnorth,'-5\neast,2"), skip_unknown=True)
    assert (loaded.unknown, metadata_of(archive, "north")["x"]) == (["east"], "-5")


def test_metadata_comes_with_a_request_or_in_the_native_json(archive, client, tmp_path):
    body = document("one", timed(speech(40))) | {"metadata": {"Title": "One", "date": "4 March 2021"}}
    assert [client.post("/index", json=body).json()["status"] for _ in "12"] == ["created", "unchanged"]
    assert client.post("/index", json=body | {"metadata": {"x": 1}}).json()["status"] == "updated"
    assert client.get("/transcripts/one").json()["metadata"] == {"title": "One", "date": "2021-03-04", "x": "1"}
    form = {"recording": "two", "metadata": '{"title": "Two"}'}
    client.post("/index", data=form, files={"a": ("a.vtt", VTT)}).raise_for_status()
    assert metadata_of(archive, "two") == {"title": "Two"}
    assert client.post("/index", json=body | {"recording": "bad", "metadata": {"date": "1/2/03"}}).status_code == 422
    (file := tmp_path / "three.json").write_text(json.dumps(body | {"recording": "three"}))
    archive.index(file)
    assert (metadata_of(archive, "three")["title"], "bad" in archive.recordings) == ("One", False)


def test_yt_dlps_file_fills_in_what_the_user_has_not_set(archive, tmp_path):
    (folder := tmp_path / "videos").mkdir()
    (folder / "Talk v1.2 [x].en.vtt").write_text(VTT)
    info, file = (
        {"title": "Talk", "upload_date": "20210304", "webpage_url": "https://youtu.be/x"},
        folder / "Talk v1.2 [x].info.json",
    )
    file.write_text(json.dumps(info))
    assert archive.index(folder).skipped == []
    [hit] = archive.search("harbor").hits
    assert (hit.title, hit.date, hit.link) == ("Talk", "2021-03-04", "https://youtu.be/x?t=62s")
    archive.metadata.set(hit.recording, {"title": "Mine", "url": ""})
    file.write_text(json.dumps(info | {"title": "New", "upload_date": "20220101"}))
    archive.index(folder / "Talk v1.2 [x].en.vtt")
    assert metadata_of(archive, hit.recording) == {"title": "Mine", "date": "2022-01-01"}
    file.write_text("{")
    assert "not valid JSON" in archive.index(folder).skipped[0].reason


def test_it_survives_reindexing_and_a_backup_and_leaves_with_its_recording(archive, tmp_path):
    add_calls(archive).metadata.set("north", speakers={"2": "CFO"})
    archive.reindex(selection="none")
    archive.index(dialogue("north", *CALLS["north"], recognizer="b", start=0.1))
    archive.backups.export(tmp_path / "b.zip")
    with package.open(tmp_path / "new.db", create=True) as restored:
        restored.backups.restore(tmp_path / "b.zip")
        assert restored.recordings.page() == archive.recordings.page()
        [hit] = restored.search("layoff", speaker="cfo").hits
    assert (hit.title, hit.speaker) == ("North, Q3", "CFO")
    archive.delete("north")
    archive.index(dialogue("north", *CALLS["north"]))
    assert (metadata_of(archive, "north"), archive.search("layoff", speaker="CFO").total) == ({}, 0)


@pytest.mark.parametrize(
    ("values", "met"),
    [
        (["1.000", "2.500", "3,5"], {"=2.500": "south", ">1.000": "south", "<4": "west"}),
        (["1.1", "1.10", "007"], {"=1.1": "north", "=1.10": "south", "=7": "west"}),
        (["03/04/2021", "25/04/2021", "2020"], {">=2021": "north south", "=03/04/2021": "north", "=2020": "west"}),
        (["01-02-03", "01-02-04", "a"], {"=01-02-03": "north", ">01-02-03": "south west"}),
    ],
)
def test_a_condition_is_read_as_its_column_is(archive, values, met):
    for id, value in zip(CALLS, values, strict=True):
        archive.index(dialogue(id, *CALLS[id]), metadata={"x": value})
    for condition, ids in met.items():
        assert (
            sorted(it.id for it in archive.recordings.page(where=f"x{condition}", sort="x").recordings) == ids.split()
        )
    with pytest.raises(InputError, match="A condition is"):
        archive.recordings.page(where="x<>1")


def test_a_saved_list_loads_back_without_freezing_what_the_speech_gives(archive, saidwhen):
    add_calls(archive)
    table = File("list.csv", saidwhen("list", "--format", "csv").out.encode())
    assert archive.metadata.load(table).fields == ["date", "sector", "staff", "title"]
