import csv
import io
import json

import pytest

from tests.transcripts import garbled, speech, timed

TEXT = f"{speech(40)} submarine {speech(40, seed=5)}"


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"outputs": [{"tokens": [token._asdict() for token in timed(text).tokens]}]}))
    return path


@pytest.fixture
def heard(tmp_path):
    for recording, text in [("one", TEXT), ("two", speech(50, seed=2))]:
        write(tmp_path / "heard" / "good" / f"{recording}.json", text)
        write(tmp_path / "heard" / "poor" / f"{recording}.json", garbled(text, 0.3))
    return tmp_path / "heard"


def rows(ran, delimiter="\t"):
    return list(csv.DictReader(io.StringIO(ran.out), delimiter=delimiter))


def test_folders_are_recognizers_and_stems_are_recordings(saidwhen, heard):
    ran = saidwhen("index", heard / "good", heard / "poor")
    assert (ran.status, ran.out.splitlines()[0]) == (0, "one: created, from good (native), poor (native)")
    assert saidwhen("index", heard).out.count("unchanged") == 2
    found = saidwhen("search", "Submarine", "--format", "tsv")
    assert found.out.startswith("term\trecording\tstart\tend\tscore\taccepted\tdistance\t")
    assert [(row["term"], row["recording"], row["start"], row["accepted"]) for row in rows(found)] == [
        ("Submarine", "one", "20.0", "true")
    ]


def test_every_format_shows_the_hit(saidwhen, heard):
    saidwhen("index", heard)
    assert "[submarine]" in saidwhen("search", "submarine").out
    assert json.loads(saidwhen("search", "submarine", "--format", "json").out)[0]["hits"][0]["start"] == 20
    assert 'file="one"' in saidwhen("search", "submarine", "--format", "kwslist").out
    assert rows(saidwhen("search", "=submarine", "--all", "--format", "csv"), ",")[0]["term"] == "'=submarine"


def test_the_limit_is_per_term_and_a_bad_term_does_not_stop_the_rest(saidwhen, heard, tmp_path):
    saidwhen("index", heard)
    (tmp_path / "terms.txt").write_text("the\n音楽\nsubmarine\n", encoding="utf-8")
    ran = saidwhen("search", "--terms", tmp_path / "terms.txt", "--limit", 1, "--all", "--format", "tsv")
    assert (ran.status, [row["term"] for row in rows(ran)]) == (1, ["the", "submarine"])
    assert "terms.txt" in ran.err and "音楽" in ran.err


def test_an_empty_result_says_how_the_query_was_pronounced(saidwhen, heard):
    saidwhen("index", heard)
    ran = saidwhen("search", "xylophone")
    assert (ran.status, ran.out) == (0, "")
    assert "/Z AY L AH F OW N/" in ran.err


def test_one_bad_file_does_not_stop_the_others(saidwhen, heard):
    (heard / "poor" / "two.json").write_text('{"outputs":\n[')
    ran = saidwhen("index", heard)
    assert ran.status == 1 and "two.json, line 2" in ran.err
    assert ran.out.splitlines()[1] == "two: created, from good (native)"


def test_an_output_of_other_speech_is_left_out(saidwhen, heard):
    write(heard / "third" / "one.json", speech(80, seed=7))
    ran = saidwhen("index", heard)
    assert ran.status == 1 and "third is not the same speech" in ran.err
    assert ran.out.splitlines()[0] == "one: created, from good (native), poor (native)"


def test_a_namesake_never_replaces_a_recording_unasked(saidwhen, tmp_path):
    older = write(tmp_path / "calls" / "2023" / "whisper" / "call.json", TEXT)
    newer = write(tmp_path / "calls" / "2024" / "whisper" / "call.json", speech(80, seed=7))
    for arguments in [(tmp_path / "calls", "--replace"), (newer,)]:
        ran = saidwhen("index", *arguments)
        assert ran.status == 1 and str(newer) in ran.err and str(older) not in ran.err
        assert saidwhen("search", "submarine").out
    assert saidwhen("index", newer, "--replace").status == 0
    assert not saidwhen("search", "submarine").out


def test_kinds_come_from_the_option_or_the_name(saidwhen, tmp_path, client):
    write(tmp_path / "heard" / "syllable" / "a.json", "R_AA K_AH_T")
    write(tmp_path / "heard" / "loop" / "a.json", "R AA K IH T")
    assert saidwhen("index", tmp_path / "heard", "--kind", "loop=phoneme").status == 0
    assert [output["kind"] for output in client.get("/recordings/a").json()["outputs"]] == ["phoneme", "syllable"]


def test_a_running_service_sees_what_the_command_line_does(saidwhen, heard, client):
    assert client.get("/search?q=submarine").json()["total"] == 0
    saidwhen("index", heard / "good" / "one.json")
    assert client.get("/search?q=submarine").json()["total"] == 1
    assert json.loads(saidwhen("stats", "--format", "json").out) == client.get("/admin/index-size").json()
    assert saidwhen("delete", "one").status == 0
    assert client.get("/search?q=submarine").json()["total"] == 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["search", "rocket"], "no database"),
        (["stats"], "no database"),
        (["search"], "Give a term"),
        (["index", "nowhere"], "nowhere"),
        (["index", ".", "--language", "klingonish"], "klingonish"),
        (["index", ".", "--kind", "a=letters"], "NAME=KIND"),
        (["search", "rocket", "--db", "nosuch://x"], "URL"),
        (["search", "rocket", "--db", __file__], "not a database"),
    ],
)
def test_mistakes_get_a_message(saidwhen, tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    ran = saidwhen(*arguments)
    assert ran.status == 1 and cause in ran.err
    assert not list(tmp_path.iterdir())


def test_the_demo_finds_the_name_that_no_transcript_spells(saidwhen):
    ran = saidwhen("demo")
    assert "finds it in 0 of them" in ran.out
    assert "Tuktoyaktuk: 2 hits" in ran.out


def test_results_are_utf_8_whatever_the_locale(saidwhen, tmp_path, monkeypatch):
    out = io.TextIOWrapper(io.BytesIO(), encoding="ascii", write_through=True)
    monkeypatch.setattr("sys.stdout", out)
    assert saidwhen("index", write(tmp_path / "w" / "Zoë.json", "we met Nestlé")).status == 0
    assert saidwhen("search", "Nestlé", "--format", "tsv").status == 0
    assert "Nestlé\tZoë\t" in out.buffer.getvalue().decode()
