"""Audio in a folder that is kept in step."""

import shutil

from tests.audio.test_indexing import audio, playing, transcript


def test_audio_is_heard_once_through_renames_and_goes_with_its_file(archive, studio, tmp_path, monkeypatch):
    folder = tmp_path / "in"
    talk, _ = audio(folder / "talk.wav"), audio(folder / "monday" / "audio.wav", 12)
    archive.index(folder)
    archive.metadata.set("talk", {"title": "A talk"})
    studio.heard.clear()
    talk = talk.rename(folder / "lecture.wav")
    (folder / "monday").rename(folder / "tuesday")
    assert archive.index(folder, sync=True).renamed == {"talk": "lecture", "monday": "tuesday"}
    assert (studio.heard, playing(archive, "lecture")) == ([], talk.read_bytes())
    with monkeypatch.context() as patch:
        patch.setattr(archive, "index_audio", None)
        assert sorted(archive.index(folder, sync=True).unchanged) == ["lecture", "tuesday"]
    shutil.rmtree(folder / "tuesday")
    assert archive.index(folder, sync=True).removed == ["tuesday"]
    audio(talk, 21)
    archive.index(folder, sync=True, replace=True)
    assert studio.heard == ["whisper", "ctc"]


def test_what_was_heard_stays_when_the_transcript_beside_it_goes(archive, studio, tmp_path):
    folder = tmp_path / "in"
    audio(folder / "monday" / "audio.wav")
    captions = transcript(folder / "monday" / "captions.srt")
    archive.index(folder, sync=True, recognizers="whisper")
    assert archive.recordings.get("monday").recognizers == ["transcript", "whisper"]
    captions.unlink()
    archive.index(folder, sync=True, recognizers="whisper")
    assert (archive.recordings.get("monday").recognizers, studio.heard) == (["whisper"], ["whisper"])


def test_uploaded_audio_is_not_the_folders_though_the_database_lies_in_it(archive, studio, tmp_path):
    waiting = audio(archive.database.home.folder("queue") / "memo.wav")
    archive.index(waiting)
    waiting.unlink()
    transcript(tmp_path / "w" / "talk.srt", 12)
    archive.index(tmp_path, sync=True)
    assert sorted(archive.recordings) == ["memo", "talk"]
