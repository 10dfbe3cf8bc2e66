import pickle
from pathlib import Path

import pytest

from saidwhen.indexer.files import names
from saidwhen.indexer.files.finding import find, place
from saidwhen.indexer.reading import read_files
from tests.formats import samples

TEXTS = {found: text for found, (text, _) in samples.files().items()}
OTHER = {found: text for found, (text, _) in samples.files([("could", 1, 1.5), *samples.WORDS[1:]]).items()}


@pytest.fixture
def read(tmp_path, monkeypatch):
    """Write files, then find and read paths: each recording with its recognizers, what was skipped, and failures."""
    monkeypatch.chdir(tmp_path)

    def run(files, *paths, exclude=(), **naming):
        for name, text in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(text, encoding="utf-8")
        found = find([Path(path) for path in paths or ["in"]], exclude, **naming)
        parts = [read_files(pickle.loads(pickle.dumps(group))) for group in found.groups]
        recordings = [item for part in parts for item in part.recordings.items()]
        run.media = [path.as_posix() for path in found.media]
        run.outputs = [output for _, outputs in recordings for output in outputs]
        run.skipped = {Path(name).name: reason for part in (found, *parts) for name, reason in part.skipped}
        run.failures = [str(failure) for part in (found, *parts) for failure in part.failures]
        return [(recording, [it.transcript.recognizer for it in outputs]) for recording, outputs in recordings]

    return run


@pytest.mark.parametrize(
    ("file_name", "expected"),
    [
        ("talk.en.vtt", ("talk", "", "en")),
        ("talk.pt-BR.srt.gz", ("talk", "", "pt-BR")),
        ("talk.it.srt", ("talk", "", "it")),
        ("let.it.be.srt", ("let.it.be", "", "")),
        ("talk.mp3.json", ("talk", "", "")),
        ("call.whisper.json", ("call", "whisper", "")),
        ("2024.03.01.json", ("2024.03.01", "", "")),
        ("2024.03.01", ("2024.03.01", "", "")),
        ("ep.1.srt", ("ep.1", "", "")),
        ("whisper.json", ("whisper", "", "")),
    ],
)
def test_names(file_name, expected):
    assert names.parse(file_name) == expected


def test_sibling_folders_are_recognizers_of_one_recording(read):
    files = {"in/aws/talk.json": TEXTS["aws"], "in/kaldi/talk.ctm": TEXTS["ctm"], "in/yt/talk.en.vtt": TEXTS["vtt"]}
    assert read(files) == read({}, "in/aws", "in/kaldi", "in/yt", "in") == [("talk", ["aws", "kaldi", "yt"])]
    assert read.failures == []
    assert [one.transcript.language for one in read.outputs] == ["", "", "en"]
    assert read.outputs[0][1:4] == (str(Path("in/aws/talk.json")), "aws", str(Path("in/aws/talk.json").resolve()))


def test_a_folder_for_each_recording(read):
    files = {"in/monday/whisper.json": TEXTS["whisper"], "in/monday/aws.json": TEXTS["aws"], "in/monday/audio.mp3": ""}
    files |= {"in/monday/typed.ctm": "audio A 1.0 1 hi\n", "in/bees/captions.en.srt": TEXTS["srt"]}
    monday = ("monday", ["aws", "typed", "whisper"])
    assert read(files) == [("bees", ["transcript"]), monday]
    assert read({}, "in/monday") == [monday]
    assert (
        read({}, "in/monday/typed.ctm") == read({}, "in/monday", exclude=["*.json", "*.mp3"]) == [("monday", ["typed"])]
    )
    assert list(find([Path("in/monday/audio.mp3")]).media_ids.values()) == ["monday"]
    assert [it.recording for it in place(list(files))] == [*["monday"] * 4, "bees"]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (["in/whisper/audio.srt"], [("audio", ["whisper"])]),
        (["in/talks/google.srt", "in/talks/intel.srt"], [("google", ["talks"]), ("intel", ["talks"])]),
        (["in/bees/Transcript.whisper.srt", "in/bees/a.pdf"], [("bees", ["whisper"])]),
    ],
)
def test_most_of_a_folders_files_decide(read, files, expected):
    assert read(dict.fromkeys(files, TEXTS["srt"])) == expected


def test_an_output_of_many_recordings_keeps_their_ids(read):
    assert read({"in/mine/output.ctm": "b A 1.0 1 hi\nc A 1.0 1 hi\n"}) == [("b", ["mine"]), ("c", ["mine"])]


def test_the_user_may_say_where_ids_and_recognizers_come_from(read):
    files = {"in/a/captions.srt": TEXTS["srt"], "in/b/mine.json": TEXTS["whisper"], "in/b/mine.srt": TEXTS["srt"]}
    assert read(files, id_from="folder") == [("a", ["transcript"]), ("b", ["mine"])]
    assert read({}, id_from="file") == [("captions", ["a"]), ("mine", ["b"])]
    assert (read({}, recognizer="x"), read.failures) == ([("a", ["x"]), ("mine", ["x"])], [])


def test_the_current_folder_has_a_name(read, tmp_path):
    assert read({"a.srt": TEXTS["srt"]}, ".") == read({}, "a.srt") == [("a", [tmp_path.name])]


def test_one_name_in_two_collections_is_never_merged(read):
    files = dict.fromkeys(["in/2023/w/call.json", "in/2024/w/call.json", "in/2024/aws/call.json"], TEXTS["whisper"])
    assert read(files) == [("call", ["w"]), ("call", ["aws", "w"])]
    assert read({}, "in/2023/w", "in/2024/w", "in/2024/aws") == [("call", ["w"]), ("call", ["w", "aws"])]
    assert read({}, "in/2023/w", "in/2024/aws") == [("call", ["w", "aws"])]


def test_exports_vote_once(read):
    endings = {"json": "whisper", "srt": "srt", "vtt": "vtt", "txt": "text", "tsv": "timed-text"}
    assert read({f"in/talk.{ending}": TEXTS[found] for ending, found in endings.items()}) == [("talk", ["in"])]
    assert read.skipped.keys() == {"talk.srt", "talk.vtt", "talk.txt", "talk.tsv"}
    assert all("talk.json" in reason for reason in read.skipped.values())


def test_different_recognizers_in_one_folder_are_all_kept(read):
    files = {"in/a.whisper.json": TEXTS["whisper"], "in/a.aws.json": TEXTS["aws"]}
    files |= {"in/b.json": TEXTS["deepgram"], "in/b.out": OTHER["aws"]}
    assert read(files) == [("a", ["in.aws", "in.whisper"]), ("b", ["in", "in.aws"])]


def test_translations_are_recordings_of_their_own(read):
    files = {"in/talk.en.vtt": TEXTS["vtt"], "in/talk.de.vtt": OTHER["vtt"]}
    assert read(files) == [("talk.de", ["in"]), ("talk.en", ["in"])]


def test_files_that_name_their_recordings_and_recognizers(read):
    native = '{"recording": "x.wav", "outputs": [{"recognizer": "mine", "tokens": [{"text": "hi"}]}]}'
    files = {"in/all.ctm": "b.wav A 1.0 1 hi\nc A 1.0 1 hi\n", "in/any.json": native}
    assert read(files) == [("b", ["in"]), ("c", ["in"]), ("x.wav", ["mine"])]


def test_a_kaldi_data_folder(read):
    files = {"in/text": "u1 good day\n", "in/segments": "u1 call 1 2\n", "in/utt2spk": "u1 ann\n", "in/wav.scp": "a b"}
    assert read({"in/text": files["in/text"], "in/segments": files["in/segments"]}, "in/text") == [("call", ["in"])]
    assert read(files) == [("call", ["in"])]
    assert read.skipped.keys() == {"utt2spk", "wav.scp"}
    assert read({}, "in/segments") == []
    assert "side file" in read.failures[0]
    assert (read({}, "in/segments", "in/text"), read.failures) == ([("call", ["in"])], [])
    assert read.outputs[0].transcript.tokens[0].start == 1


def test_what_lies_beside_transcripts_is_skipped_with_a_reason(read):
    prose = ["README.md", "notes.txt", "talk.txt", "Makefile", ".hidden.txt", "talk.mp3", "talk.srt~", "slides.pdf"]
    prose += ["saidwhen.db", "saidwhen.db-wal", "saidwhen.db-shm"]
    clutter = dict.fromkeys(prose, "Remember to buy milk") | {"terms.tsv": "term\tclass\nQ3\tiv\n", "empty": ""}
    clutter["playlist.info.json"] = '{"title": "A talk"}'
    files = {f"in/{name}": text for name, text in clutter.items()} | {"in/talk.srt": TEXTS["srt"]}
    files |= {"in/__MACOSX/a.srt": "x", "in/saidwhen.db.blocks/a.json": "x"}
    assert read(files) == [("talk", ["in"])]
    assert read.skipped.keys() == {*clutter, "__MACOSX", "saidwhen.db.blocks"} - {"talk.mp3"}
    assert (read.failures, read.media) == ([], [])


def test_a_file_named_directly_is_read_or_fails(read):
    assert read({"in/notes.txt": "good day", "in/a.pdf": "%PDF"}, "in/notes.txt", "in/a.pdf", "gone") == [
        ("notes", ["in"])
    ]
    assert [failure.partition(":")[0] for failure in read.failures] == ["gone", str(Path("in/a.pdf"))]


@pytest.mark.parametrize(("name", "text"), [("talk.json", '{"segments": ['), ("talk.ctm", ""), ("talk.srt", "x")])
def test_a_bad_file_fails_alone(read, name, text):
    assert read({"in/good/talk.vtt": TEXTS["vtt"], f"in/bad/{name}": text}) == [("talk", ["good"])]
    (failure,) = read.failures
    assert name in failure


def test_media_are_audio_named_directly_or_without_transcripts(read):
    files = {"audio/a.wav": "", "audio/notes.txt": "buy milk", "in/b.mp3": "", "in/c.mp3": "", "in/b.srt": TEXTS["srt"]}
    read(files, "audio", "in", "in/c.mp3")
    assert (read.media, read.failures) == (["audio/a.wav", "in/c.mp3"], [])


def test_a_folder_with_nothing_to_read_fails(read):
    assert read({"in/README.md": "hello"}) == []
    assert "notes, by its name" in read.skipped["README.md"]
    assert read({"slides/talk.pdf": "%PDF"}, "slides") == []
    assert "no transcripts" in read.failures[0]


def test_links_that_loop(read):
    read({"in/w/a.srt": TEXTS["srt"]})
    Path("in/w/up").symlink_to("..")
    Path("in/self").symlink_to("self")
    assert read({}) == [("a", ["w"])]
    assert read.skipped.keys() == {"up", "self"}


IDEAS = "Ask the caller about the new pricing\n"
DIARY = "2024-01-05 ring the caller back\n2024-01-06 ask about the pricing\n"


@pytest.mark.parametrize("text", [IDEAS, IDEAS * 1000, DIARY, ""], ids=["short", "long", "diary", "empty"])
@pytest.mark.parametrize("note", ["in/w/ideas.txt", "in/w/call1.txt", "in/w/call2.txt", "in/call1.txt", "in/w/ideas"])
@pytest.mark.parametrize(("ending", "found"), [("json", "whisper"), ("srt", "srt"), ("tsv", "timed-text")])
def test_a_note_beside_or_above_a_transcript_is_never_indexed(read, ending, found, note, text):
    files = {f"in/w/call1.{ending}": TEXTS[found], note: text}
    assert read(files, "in/w", "in") == read({}) == [("call1", ["w"])]
    assert (read.failures, list(read.skipped)) == ([], [Path(note).name])
    assert not text or f"also holds call1.{ending}" in read.skipped[Path(note).name]
    assert [bool(it.doubt) for it in place(list(files))] == [False, True]


def test_text_is_read_where_it_is_named_timed_or_alone(read):
    files = {"in/w/a.srt": TEXTS["srt"], "in/w/b.txt": IDEAS, "in/w/c.txt": TEXTS["timed-text"]}
    files |= {"in/typed/a.txt": IDEAS, "in/typed/README": IDEAS, "in/typed/cover.png": ""}
    assert read(files) == [("a", ["typed", "w"]), ("c", ["w"])]
    assert (
        read({}, "in", "in/w/b.txt")
        == read({}, "in/w/b.txt", "in")
        == [("a", ["typed", "w"]), ("b", ["w"]), ("c", ["w"])]
    )


def test_a_note_beside_audio_is_skipped_and_the_audio_is_transcribed(read):
    assert read({"in/a.wav": "", "in/a.txt": IDEAS, "in/ideas.txt": IDEAS}) == []
    assert (read.media, read.skipped.keys()) == (["in/a.wav"], {"a.txt", "ideas.txt"})


@pytest.mark.parametrize("glob", ["drafts", "drafts/", "in/drafts", "./in/drafts/*", "b.*", "**/b.srt"])
@pytest.mark.parametrize("paths", [["in"], ["in/w/a.srt", "in/drafts/b.srt"]])
def test_exclude(read, glob, paths):
    files = {"in/w/a.srt": TEXTS["srt"], "in/drafts/b.srt": TEXTS["srt"]}
    assert read(files, *paths, exclude=[glob]) == [("a", ["w"])]
    assert (list(read.skipped.values()), read.failures) == ([f"excluded by {glob}"], [])


def test_a_sausage_comes_with_its_own_times_only(read):
    read({f"in/{number}.{ending}": "" for number in range(3) for ending in ("sau", "times")} | {"in/words.txt": ""})
    assert [Path(file.name).name for file in find([Path("in")]).groups[1]] == ["1.sau", "words.txt", "1.times"]
