import re
from pathlib import Path

import pytest

from tests.media.sounds import silence
from tests.transcripts import document, speech, timed, untimed

WEB = Path(__file__).parents[2] / "app" / "web"


def test_the_page_and_its_files_are_served(client):
    assert client.get("/").headers["content-type"].startswith("text/html")
    script = client.get("/static/main.js")
    assert script.headers["content-type"].startswith("text/javascript")
    assert client.get("/static/main.js", headers={"if-none-match": script.headers["etag"]}).status_code == 304
    assert client.get("/static/nothing.js").status_code == 404


def test_no_script_turns_text_into_markup():
    sinks = re.compile(r"innerHTML|outerHTML|insertAdjacentHTML|document\.write|DOMParser|\beval\(")
    scripts = {path: path.read_text(encoding="utf-8") for path in WEB.rglob("*.js")}
    assert WEB / "dom.js" in scripts
    assert [path.name for path, text in scripts.items() if sinks.search(text)] == []


def test_recordings_are_listed_by_name_with_their_media(client):
    for name in ("News 100%", "news 1001", "talk"):
        client.post("/index", json=document(name, timed("the harbor", "b"), timed("a harbor", "a")))
    client.put("/media/talk", content=silence(1))

    def listed(**asked):
        return [(it["id"], it["media"]) for it in client.get("/page/recordings", params=asked).json()["recordings"]]

    assert sorted(listed(containing="NEWS")) == [("News 100%", None), ("news 1001", None)]
    assert listed(containing="0%") == [("News 100%", None)]
    assert listed(id=["talk", "gone", "\0"]) == [("talk", "audio/wav")]
    last = client.get("/page/recordings", params={"offset": 2}).json()
    assert (last["total"], last["seconds"], [it["recognizers"] for it in last["recordings"]]) == (3, 3, [["a", "b"]])


def test_pages_of_words_cover_the_transcript_and_are_found_by_time(client):
    text = speech(3100)
    client.post("/index", json=document("talk", timed(text)))
    pages = [client.get("/page/words/talk", params={"page": page}).json() for page in (1, 2, 3)]
    assert [word for page in pages for word in page["words"]] == [[*token[:3], ""] for token in timed(text).tokens]
    found = [client.get("/page/words/talk", params={"at": at}).json()["page"] for at in (0, 749.9, 750, 9999)]
    assert found == [1, 1, 2, 3]


def test_untimed_words_take_the_times_of_the_others(client):
    client.post("/index", json=document("talk", timed("sales in q three rose"), untimed("Sales in Q3 rose.", "b")))
    words = client.get("/page/words/talk", params={"recognizer": "b"}).json()["words"]
    assert words == [["Sales", 0, 0.5, ""], ["in", 0.5, 1, ""], ["Q3", 1, 2, ""], ["rose.", 2, 2.5, ""]]
    assert client.get("/page/words/talk", params={"recognizer": "c"}).status_code == 404


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("calls/aws/q1.json", ("transcript", "q1", "aws", "")),
        ("q1.mp3.whisper.de.srt", ("transcript", "q1", "whisper", "de")),
        ("q1.ctm", ("transcript", "q1", "", "")),
        ("tapes/q1.MP3", ("media", "q1", "", "")),
        ("kaldi/segments", ("side", "", "", "")),
        ("calls/.git/config", ("skipped", "", "", "")),
        ("calls/cover.png", ("skipped", "", "", "")),
    ],
)
def test_a_dropped_file_is_placed_by_its_path(client, path, expected):
    [placed] = client.post("/page/drops", json={"paths": [path]}).json()
    assert (placed["role"], placed["recording"], placed["recognizer"], placed["language"]) == expected


def test_exports_and_notes_are_doubted(client):
    paths = ["w/a.json", "w/a.srt", "w/a.txt", "w/b.srt", "x/a.txt", "w/README.txt"]
    placed = client.post("/page/drops", json={"paths": paths}).json()
    assert [path for path, it in zip(paths, placed, strict=True) if not it["doubt"]] == [
        "w/a.json",
        "w/b.srt",
        "x/a.txt",
    ]


@pytest.mark.parametrize(("folder", "is_stray"), [("w/", True), ("", False)])
def test_stray_text_among_a_recognizers_files_is_doubted(client, folder, is_stray):
    placed = client.post("/page/drops", json={"paths": [folder + "a.json", folder + "ideas.txt"]}).json()
    assert [bool(it["doubt"]) for it in placed] == [False, is_stray]


def test_a_document_is_doubted_only_in_a_folder_or_as_notes(client):
    placed = client.post("/page/drops", json={"paths": ["a.docx", "b.md", "c.ttml", "README.md", "w/a.docx"]}).json()
    assert [bool(it["doubt"]) for it in placed] == [False, False, False, True, True]
