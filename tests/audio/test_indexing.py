import json

import pytest

from saidwhen import open as open_archive
from tests.audio.conftest import said
from tests.recognizers.sounds import babble, save
from tests.transcripts import document, garbled, timed


def audio(path, seconds=20):
    return save(path, babble(seconds))


def transcript(path, seconds=20):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"1\n00:00:00,000 --> 00:00:{seconds},000\n{garbled(said(seconds), 0.05)}\n")
    return path


def playing(archive, id):
    return archive.media.locate(id)[0].read_bytes()


def test_audio_is_transcribed_attached_and_not_heard_twice(saidwhen, archive, studio, tmp_path):
    talk, broken = audio(tmp_path / "in" / "talk.wav"), tmp_path / "in" / "broken.mp3"
    broken.touch()
    ran = saidwhen("index", talk.parent)
    assert (ran.status, ran.out) == (1, "talk: created, from whisper (audio in en), ctc (audio in en)\n")
    assert f"{broken}: not audio" in ran.err and playing(archive, "talk") == talk.read_bytes()
    assert saidwhen("index", talk).out == "talk: unchanged, holding ctc, whisper\n"
    assert studio.heard == ["whisper", "ctc"] and not archive.database.home.folder("heard").exists()


def test_only_the_recognizers_that_would_hear_something_new_run(saidwhen, studio, tmp_path):
    talk = audio(tmp_path / "talk.wav")
    for options, heard in [
        (["--recognizers", "whisper"], ["whisper"]),
        ([], ["ctc"]),
        (["--whisper-model", "larger"], ["whisper"]),
        (["--whisper-model", "larger", "--language", "en"], []),
        (["--whisper-model", "larger", "--language", "de"], ["whisper"]),
    ]:
        studio.heard.clear()
        assert (saidwhen("index", talk, *options).status, studio.heard) == (0, heard)


def test_another_language_is_stored_as_such_without_ctc(saidwhen, archive, studio, tmp_path):
    studio.language, talk = "es", audio(tmp_path / "talk.wav")
    assert "it is in Spanish, so ctc is left out" in saidwhen("index", talk).err
    assert saidwhen("index", talk).status == 0 and studio.heard == ["whisper"]
    assert archive.recordings.get("talk").language == "es"


def test_other_speech_waits_for_replace_and_is_not_heard_again(saidwhen, archive, studio, tmp_path):
    first, second = audio(tmp_path / "a" / "talk.wav"), audio(tmp_path / "b" / "talk.wav", 25)
    assert "has the same name" in saidwhen("index", first, second, "--replace").err
    assert f"{second}: The recording 'talk' is unchanged" in saidwhen("index", second).err
    assert playing(archive, "talk") == first.read_bytes()
    assert saidwhen("index", second, "--replace").out.startswith("talk: replaced")
    assert len(studio.heard) == 4 and playing(archive, "talk") == second.read_bytes()


def test_an_output_from_elsewhere_is_not_overwritten_unasked(saidwhen, archive, studio, tmp_path):
    own, talk = timed(garbled(said(20), 0.05), "whisper"), audio(tmp_path / "talk.wav")
    archive.index(own, recording="talk")
    before = archive.recordings.transcripts("talk")
    refused = saidwhen("index", talk, "--recognizers", "whisper")
    assert refused.status == 1 and "from elsewhere" in refused.err
    assert saidwhen("index", talk).out == "talk: updated, from ctc (audio in en), beside whisper\n"
    assert archive.recordings.transcripts("talk")[1:] == before
    assert saidwhen("index", talk, "--replace").status == 0 and archive.recordings.transcripts("talk")[1:] != before


@pytest.mark.parametrize("folders", [("in", "in"), ("in/text", "in/sound"), ("text", "sound")])
def test_audio_beside_a_transcript_is_attached_and_heard_only_when_asked(saidwhen, archive, studio, tmp_path, folders):
    transcript(tmp_path / folders[0] / "talk.en.srt")
    talk, paths = audio(tmp_path / folders[1] / "talk.wav"), {tmp_path / it.partition("/")[0] for it in folders}
    assert f"Attached {talk} to talk" in saidwhen("index", *paths).err
    assert (playing(archive, "talk"), studio.heard) == (talk.read_bytes(), [])
    for _ in range(2):
        ran = saidwhen("index", *paths, "--recognizers", "ctc")
        assert (ran.status, "Attached" in ran.err, studio.heard) == (0, False, ["ctc"])
    assert len(archive.recordings.get("talk").recognizers) == 2


def test_audio_among_transcripts_of_other_names_is_heard_only_when_asked(saidwhen, archive, studio, tmp_path):
    folder = transcript(tmp_path / "in" / "talk.srt").parent
    audio(folder / "other.wav", 25)
    assert "none of its name" in saidwhen("index", folder).err and list(archive.recordings) == ["talk"]
    assert saidwhen("index", folder, "--recognizers", "whisper").status == 0 and "other" in archive.recordings


def test_the_wrong_audio_never_replaces_a_transcript_or_its_media(saidwhen, archive, studio, tmp_path):
    text, right = transcript(tmp_path / "in" / "talk.srt"), audio(tmp_path / "in" / "talk.wav")
    saidwhen("index", text, wrong := audio(tmp_path / "old" / "talk.wav", 25), right)
    assert "has other media" in saidwhen("index", text, wrong).err and playing(archive, "talk") == right.read_bytes()
    assert "other speech" in saidwhen("index", text, wrong, "--recognizers", "ctc", "--replace").err
    assert archive.recordings.get("talk").recognizers == ["in"]


def test_an_untagged_transcript_does_not_make_its_audio_english(saidwhen, archive, studio, tmp_path):
    studio.language, files = "es", [transcript(tmp_path / "in" / "talk.srt"), audio(tmp_path / "in" / "talk.wav")]
    assert "does not sound like English" in saidwhen("index", *files, "--recognizers", "ctc").err
    assert archive.recordings.get("talk").recognizers == ["in"]


def test_correcting_the_language_removes_what_ctc_made_of_it(saidwhen, archive, studio, tmp_path):
    saidwhen("index", talk := audio(tmp_path / "talk.wav"))
    assert saidwhen("index", talk, "--language", "es").status == 0
    assert (archive.recordings.get("talk").language, archive.recordings.get("talk").recognizers) == ("es", ["whisper"])


@pytest.mark.parametrize(("seconds", "recognizers"), [(20, ["ctc", "in"]), (25, ["in"])])
def test_audio_on_the_right_side_alone_is_checked_against_a_mono_transcript(
    saidwhen, archive, studio, tmp_path, seconds, recognizers
):
    text, talk = (
        transcript(tmp_path / "in" / "talk.srt"),
        save(tmp_path / "talk.wav", 0 * babble(seconds), babble(seconds)),
    )
    saidwhen("index", text, talk, "--recognizers", "ctc")
    assert [(it.recognizer, it.channel) for it in archive.recordings.get("talk").outputs] == [
        (it, "1") for it in recognizers
    ]


def test_transcribing_keeps_other_media_and_a_delete_takes_what_waits(saidwhen, archive, studio, tmp_path):
    saidwhen("index", transcript(tmp_path / "in" / "talk.srt"), first := audio(tmp_path / "in" / "talk.flac"))
    assert "has other media" in saidwhen("index", audio(tmp_path / "talk.wav"), "--recognizers", "ctc").err
    assert playing(archive, "talk") == first.read_bytes()
    assert saidwhen("index", audio(tmp_path / "other" / "talk.wav", 25)).status == 1
    heard = archive.database.home.folder("heard")
    assert list(heard.rglob("*.json")) and saidwhen("delete", "talk").status == 0 and not list(heard.rglob("*"))


def test_a_linked_file_is_played_and_backed_up_but_never_touched(saidwhen, archive, client, studio, tmp_path):
    talk = audio(tmp_path / "talk.wav")
    content, stamp = talk.read_bytes(), talk.stat().st_mtime_ns
    assert saidwhen("index", talk, "--link-media").status == 0 and not archive.media.folder.exists()
    assert client.get("/media/talk").content == content and str(tmp_path) not in client.get("/recordings/talk").text
    archive.backups.export(tmp_path / "backup.zip")
    with open_archive(tmp_path / "restored.db", create=True) as restored:
        restored.backups.restore(tmp_path / "backup.zip")
        assert playing(restored, "talk") == content and not restored.media.locate("talk")[1].is_link
        assert [it.status for it in restored.index(talk).recordings] == ["unchanged"]
    for undo in ("media", "detach", "talk"), ("media", "attach", "talk", talk), ("delete", "talk"):
        archive.media.attach("talk", talk, link_media=True)
        assert saidwhen(*undo).status == 0
        assert (talk.read_bytes(), talk.stat().st_mtime_ns) == (content, stamp)


def test_a_link_serves_nothing_but_media_and_no_request_makes_one(archive, client, tmp_path):
    archive.index(timed("the silver rocket fell"), recording="talk")
    archive.media.attach("talk", talk := audio(tmp_path / "talk.wav", 1), link_media=True)
    talk.write_text("a password")
    assert client.get("/media/talk").status_code == 404
    body = document("talk", timed("the silver rocket fell"))
    assert client.post("/index", content=json.dumps(body | {"link_media": True})).status_code == 422
    assert client.post("/audio/talk?link_media=true", content=b"x").status_code == 422


def test_python_names_the_recording_and_reports_the_media(archive, studio, tmp_path):
    report = archive.index(talk := audio(tmp_path / "0001.wav"), recording="interview", recognizers=["whisper"])
    assert ([it.recording for it in report.recordings], report.attached) == (["interview"], {"interview": str(talk)})
