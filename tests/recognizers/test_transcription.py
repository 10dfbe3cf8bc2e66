"""Files, resuming and failures, with a recognizer that only reports each passage."""

import pickle
from collections import deque
from dataclasses import dataclass

import orjson
import pytest
from filelock import FileLock

from saidwhen.indexer.errors import InputError
from saidwhen.indexer.formats.native import from_json
from saidwhen.indexer.model.transcript import Kind, Token
from saidwhen.indexer.recognizers.transcription import Transcribed, transcribe
from tests.recognizers.sounds import babble, save, save_tracks


@dataclass(frozen=True)
class Reporter:
    name: str = "word"
    kind: Kind = Kind.WORD
    model: str = "one"
    names_languages: bool = False
    hears: str = "en"

    def fingerprint(self):
        return self.model

    def knows(self, language):
        return self.names_languages or language == "en"

    def identify(self, passage):
        return {self.hears: 1.0}

    def recognize(self, passage, paths, language):
        span = passage.time_of(0), passage.time_of(passage.seconds * 100)
        return [[Token(f"{self.model}{rank}", *span)] if self.model else [] for rank in range(paths)]


class Remote:
    """Like a cluster, it passes nothing but pickles, and takes tasks ahead of their results."""

    def __init__(self, interrupt_at=None, ahead=3):
        self.tasks = 0
        self.interrupt_at = interrupt_at
        self.ahead = ahead

    def __call__(self, function, items):
        results = deque()
        for item in items:
            self.tasks += 1
            if self.tasks == self.interrupt_at:
                raise KeyboardInterrupt
            results.append(copied(copied(function)(copied(item))))
            if len(results) > self.ahead:
                yield results.popleft()
        yield from results


def copied(value):
    return pickle.loads(pickle.dumps(value))


@pytest.fixture
def out(tmp_path):
    return tmp_path / "heard"


def run(audio, out, *recognizers, **options):
    remote = options.setdefault("map_passages", Remote())
    results = transcribe(audio, out, recognizers or [Reporter()], **{"language": "en"} | options)
    return [result.failure for result in results if result.failure], remote.tasks


def read(path):
    return from_json(orjson.loads(path.read_bytes()), str(path))


def test_each_recognizer_gets_a_folder_with_every_channel_and_rank(tmp_path, out):
    call = save(tmp_path / "call.2.wav", babble(50), babble(50, seed=1))
    assert run([call], out, Reporter(), Reporter("fragment", Kind.FRAGMENT), paths=2) == ([], 4)
    transcripts = read(out / "fragment" / "call.2.json")
    assert [(t.channel, t.rank) for t in transcripts] == [("1", 1), ("1", 2), ("2", 1), ("2", 2)]
    for transcript in transcripts:
        assert (transcript.recording, transcript.recognizer, transcript.kind) == ("call.2", "fragment", Kind.FRAGMENT)
        first, second = transcript.tokens
        assert (first.text, first.start, first.end, second.end) == (f"one{transcript.rank - 1}", 0, second.start, 50)
    assert str(tmp_path) not in (out / "word" / "call.2.json").read_text()


def test_an_interrupted_file_goes_on_from_its_last_passage(tmp_path, out):
    talk = save(tmp_path / "talk.wav", babble(200))
    _, all_tasks = run([talk], tmp_path / "whole")
    with pytest.raises(KeyboardInterrupt):
        run([talk], out, map_passages=Remote(interrupt_at=7))
    assert not (out / "word" / "talk.json").exists()
    assert run([talk], out) == ([], all_tasks - 3)
    assert read(out / "word" / "talk.json") == read(tmp_path / "whole" / "word" / "talk.json")
    assert not (out / ".unfinished").exists()


def test_work_is_repeated_only_when_the_audio_the_model_or_the_paths_change(tmp_path, out):
    talk = save(tmp_path / "talk.wav", babble(2))
    assert [run([talk], out)[1], run([talk], out)[1]] == [1, 0]
    assert run([save(tmp_path / "moved" / "talk.wav", babble(2))], out) == ([], 0)
    assert run([talk], out, paths=2) == ([], 1)
    assert run([talk], out, Reporter(model="two"), paths=2) == ([], 1)
    assert run([save(talk, babble(3))], out, Reporter(model="two"), paths=2) == ([], 1)
    assert read(out / "word" / "talk.json")[0].tokens == (Token("two0", 0, 3),)


def test_passages_of_changed_audio_are_not_reused(tmp_path, out):
    talk = save(tmp_path / "talk.wav", babble(200))
    with pytest.raises(KeyboardInterrupt):
        run([talk], out, map_passages=Remote(interrupt_at=7))
    assert run([save(talk, babble(2))], out) == ([], 1)
    assert read(out / "word" / "talk.json")[0].tokens == (Token("one0", 0, 2),)


@pytest.mark.parametrize("name", ["b/talk.wav", "a/talk.flac", "b/TALK.wav"])
def test_two_files_with_one_stem_are_refused_in_one_run(tmp_path, out, name):
    first, second = save(tmp_path / "a" / "talk.wav", babble(2)), save(tmp_path / name, babble(3))
    (failure,), _ = run([first, second, first], out)
    assert str(first) in failure
    assert str(second) in failure
    assert read(out / "word" / "talk.json")[0].tokens[0].end == 2


@pytest.mark.parametrize("recognizer", ["word", "other"])
def test_a_later_file_with_the_same_stem_is_refused(tmp_path, out, recognizer):
    run([save(tmp_path / "a" / "talk.wav", babble(2))], out)
    (failure,), tasks = run([save(tmp_path / "b" / "talk.wav", babble(3))], out, Reporter(recognizer))
    assert ("another file" in failure, tasks) == (True, 0)


def test_changed_audio_is_not_left_beside_an_output_of_the_old(tmp_path, out):
    talk = save(tmp_path / "talk.wav", babble(2))
    run([talk], out, Reporter(), Reporter("other"))
    (failure,), _ = run([save(talk, babble(3))], out)
    assert str(out / "other" / "talk.json") in failure


def test_a_file_that_something_else_wrote_is_kept(tmp_path, out):
    (out / "word").mkdir(parents=True)
    (out / "word" / "talk.json").write_text('{"text": "mine"}')
    (failure,), _ = run([save(tmp_path / "talk.wav", babble(2))], out)
    assert "would overwrite" in failure
    assert (out / "word" / "talk.json").read_text() == '{"text": "mine"}'


def test_bad_files_are_named_and_the_others_finished(tmp_path, out):
    (tmp_path / "page.mp3").write_text("<html></html>")
    short = save(tmp_path / "short.wav", babble(4))
    short.write_bytes(short.read_bytes()[:64_044])
    bad = [tmp_path / "page.mp3", tmp_path / "absent.wav", tmp_path, save(tmp_path / "mute.wav", babble(2) * 0), short]
    failures, _ = run([*bad, save(tmp_path / "good.wav", babble(2))], out)
    assert [failure.partition(": ")[0] for failure in failures] == list(map(str, bad))
    assert sorted(path.name for path in (out / "word").iterdir()) == ["good.json", "short.json"]


def test_a_cut_off_file_has_its_outputs_and_its_failure_on_every_run(tmp_path, out):
    cut = save(tmp_path / "cut.wav", babble(4))
    cut.write_bytes(cut.read_bytes()[:64_044])
    outputs = [out / "word" / "cut.json", out / "other" / "cut.json"]
    expected = [Transcribed(cut, outputs, f"{cut}: cut short. Only the first 2.0 s could be transcribed")]
    for tasks in (1, 0):
        remote = Remote()
        assert transcribe([cut], out, [Reporter(), Reporter("other")], language="en", map_passages=remote) == expected
        assert remote.tasks == tasks
    assert read(outputs[0])[0].tokens == (Token("one0", 0, pytest.approx(2, abs=0.011)),)


@pytest.mark.parametrize("map_passages", [map, Remote(ahead=1), Remote(ahead=100)])
def test_results_and_progress_do_not_depend_on_how_far_the_map_reads_ahead(tmp_path, out, map_passages):
    long, short = save(tmp_path / "long.wav", babble(50)), save(tmp_path / "short.wav", babble(2))
    steps = []
    audio = [long, tmp_path / "absent.wav", short]
    results = transcribe(audio, out, [Reporter()], language="en", map_passages=map_passages, on_progress=steps.append)
    assert [result.outputs for result in results] == [[out / "word" / "long.json"], [], [out / "word" / "short.json"]]
    assert [read(results[number].outputs[0])[0].tokens[-1].end for number in (0, 2)] == [50, 2]
    assert steps[1:] == [(long, 0, 50, 50), (short, 2, 2, 2)]


def test_a_file_in_which_nothing_is_heard_is_named(tmp_path, out):
    hum = save(tmp_path / "hum.wav", babble(2))
    assert run([hum], out, Reporter(model=""))[0] == [f"{hum}: no speech was heard"]


def test_the_language_is_detected_once_and_only_those_that_know_it_run(tmp_path, out):
    talk, recognizers = (
        save(tmp_path / "talk.wav", babble(2)),
        [Reporter("ctc"), Reporter(names_languages=True, hears="es")],
    )
    run([talk], out, *recognizers)
    for tasks in (2, 0):
        (result,) = transcribe([talk], out, recognizers, map_passages=(remote := Remote()))
        assert (result.outputs, result.failure, remote.tasks) == ([out / "word" / "talk.json"], None, tasks)
        assert result.left_out == ("it is in Spanish, so ctc is left out",)
    assert read(out / "word" / "talk.json")[0].language == "es" and not (out / "ctc" / "talk.json").exists()


@pytest.mark.parametrize(("language", "cause"), [(None, "does not sound like English"), ("fr", "it is in French")])
def test_an_english_recognizer_refuses_another_language(tmp_path, out, language, cause):
    talk = save(tmp_path / "talk.wav", babble(2))
    (failure,), _ = run([talk], out, Reporter(hears=""), language=language)
    assert failure.startswith(f"{talk}: ") and cause in failure and not list(out.rglob("*.json"))
    assert run([talk], out, Reporter(hears=""), language="en")[0] == []


def test_a_track_can_be_chosen_and_the_others_are_mentioned(tmp_path, out):
    film = save_tracks(tmp_path / "film.mkv", babble(2), babble(5))
    for track, seconds, notes in [(None, 2, 1), (2, 5, 0)]:
        (result,) = transcribe([film], out, [Reporter()], track=track)
        assert (round(read(result.outputs[0])[0].tokens[0].end), len(result.left_out)) == (seconds, notes)
    assert run([film], out, track=3)[0] == [f"{film}: has no audio track 3. It has 2"]


def test_a_playlist_is_not_followed(tmp_path, out):
    save(tmp_path / "secret.wav", babble(2))
    (tmp_path / "list.mp3").write_text("ffconcat version 1.0\nfile secret.wav\n")
    (failure,), tasks = run([tmp_path / "list.mp3"], out)
    assert ("not audio" in failure, tasks) == (True, 0)


def test_a_folder_in_use_or_a_file_is_refused_as_the_output(tmp_path, out):
    talk = save(tmp_path / "talk.wav", babble(2))
    with FileLock(out / ".lock"), pytest.raises(InputError, match="another transcription"):
        run([talk], out)
    with pytest.raises(InputError, match="can't be written"):
        run([talk], talk)


def test_a_name_that_is_not_utf8_is_refused(tmp_path, out):
    (failure,), _ = run([tmp_path / "caf\udce9.wav"], out)
    assert "not UTF-8" in failure
