import json
from contextlib import suppress

import pytest

from saidwhen.indexer.errors import InputError
from saidwhen.indexer.languages import identifying, language_code
from saidwhen.indexer.languages.codes import CODES
from saidwhen.indexer.languages.identifying import identify

ENGLISH = "The harbour board met on Tuesday and agreed to repair the old pier before the winter storms arrive."
FRENCH = "Le conseil du port s'est réuni mardi et a décidé de réparer la vieille jetée avant les tempêtes."
RUSSIAN = "Вчера мы приехали в Красноярск и долго гуляли по набережной."
CHINESE = "我们昨天到了哈尔滨，在江边走了很久。"
JAPANESE = "昨日は函館に着いて、港を長く歩きました。"


@pytest.mark.parametrize(
    ("text", "suggested", "chosen"),
    [
        (FRENCH, "en", "fr"),
        (FRENCH.upper(), "en", "fr"),
        (ENGLISH, "hr", "en"),
        (RUSSIAN, "en", "ru"),
        (CHINESE, "en", "zh"),
        (JAPANESE, "en", "ja"),
        (JAPANESE, "zh", "ja"),
        (CHINESE * 3, "yue", "yue"),
        ("मैं कल दिल्ली गया था और वहाँ meeting attend की फिर हम जयपुर गए और project discuss किया", "en", "hi"),
        (f"{ENGLISH} {RUSSIAN * 3}", "en", "en"),
        ("it costs π euros", "en", "en"),
        ("Bonjour madame", "en", "en"),
        (f"{ENGLISH} {RUSSIAN}", "en", "en"),
        ("K_AE_T S_AE_T AA_N DH_AH M_AE_T " * 9, "en", "en"),
        ("", "de", "de"),
    ],
)
def test_plain_text_overrules_a_suggestion(text, suggested, chosen):
    assert identify([text], suggested) == chosen


def whisper(path, *sentences, **more):
    segments = [{"start": 10 * at, "end": 10 * at + 6, "text": text} for at, text in enumerate(sentences)]
    path.write_text(json.dumps({"segments": segments, **more}))
    return path


def test_the_choice_is_reported(archive, tmp_path):
    (indexed,) = archive.index(whisper(tmp_path / "a.json", FRENCH, language="en")).recordings
    assert indexed.language == "fr"
    assert indexed.notes[0].startswith("Read as French, by its text, and not the English that the file says.")


def test_a_language_that_was_asked_for_wins_and_stays(archive, tmp_path):
    assert archive.index(whisper(tmp_path / "a.json", FRENCH), language="it").recordings[0].language == "it"
    (indexed,) = archive.index(whisper(tmp_path / "a.json", FRENCH, "Merci.")).recordings
    assert (indexed.status, indexed.language, indexed.notes) == ("updated", "it", [])


def test_speech_in_another_script_is_searched_in_its_own_language(archive, tmp_path):
    (indexed,) = archive.index(whisper(tmp_path / "a.json", ENGLISH, RUSSIAN, ENGLISH, CHINESE)).recordings
    assert indexed.language == "en" and len(indexed.notes) == 2
    (hit,) = archive.search("Красноярск", explain=True).hits
    assert (hit.recording, hit.channel) == ("a", "1") and 10 < hit.start < 16 and hit.explanation
    assert [30 < hit.start < 36 for hit in archive.search("哈尔滨").hits] == [True]
    assert archive.search("harbour").total == 2
    assert archive.search("pier AND Красноярск").total == 3


def test_a_number_in_foreign_speech_is_read_in_that_language_alone(archive, tmp_path):
    archive.index(whisper(tmp_path / "a.json", ENGLISH, "В прошлом году мы продали 25 тонн мёда.", ENGLISH))
    assert [archive.search(it).total for it in ("продали 25 тонн", "25", "twenty five")] == [1, 1, 0]


def test_foreign_speech_survives_merging_and_leaves_with_its_recording(archive, tmp_path):
    archive.index(*(whisper(tmp_path / f"{name}.json", ENGLISH, RUSSIAN) for name in "abcde"))
    archive.delete("c")
    assert sorted(hit.recording for hit in archive.search("Красноярск").hits) == list("abde")


def test_the_model_says_the_same_when_it_is_read_without_its_package(monkeypatch):
    assert identifying._model()
    guesses = identifying._guesses(FRENCH)
    monkeypatch.setattr(identifying, "_model", lambda: None)
    assert identifying._guesses(FRENCH) == guesses


def test_each_of_the_models_labels_is_read_as_any_other_code_is():
    labels, _ = identifying._model().predict(FRENCH, k=-1, threshold=-1)
    others = {}
    for label in {it.removeprefix("__label__") for it in labels} - CODES.keys():
        with suppress(InputError):
            others[label] = language_code(label)
    assert others == identifying._OTHER_LABELS
