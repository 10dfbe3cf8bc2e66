"""Files in a language's own Windows code page give what their UTF-8 twins give."""

import pytest

from saidwhen.indexer import formats
from saidwhen.indexer.files.text import decode
from tests.evaluation.files import split
from tests.formats import samples
from tests.making import document, untimed

SPEECH = {
    "pl": ("cp1250", "Wczoraj byliśmy w Łodzi i kupiliśmy świeże pączki"),
    "cs": ("cp1250", "Včera jsme byli v Třeboni a koupili čerstvé koláče"),
    "ru": ("cp1251", "Вчера мы были в Ярославле и купили свежие пирожки"),
    "el": ("cp1253", "Χθες ήμασταν στην Αθήνα και αγοράσαμε φρέσκο ψωμί"),
    "tr": ("cp1254", "Dün İzmir şehrinde sıcak poğaça aldık"),
}


def written(language, found="srt"):
    return samples.files([(word, at, at + 1) for at, word in enumerate(SPEECH[language][1].split())])[found][0]


def saved(path, text, language):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(text.encode(SPEECH[language][0]))
    return path


def said(client, recording="talk"):
    outputs = client.get(f"/transcripts/{recording}").json()["outputs"]
    return [" ".join(token["text"] for token in output["tokens"]) for output in outputs]


@pytest.mark.parametrize("found", ["srt", "ctm", "whisper", "textgrid", "text"])
@pytest.mark.parametrize("language", SPEECH)
def test_a_transcript_in_its_languages_code_page(language, found):
    text = written(language, found)
    assert formats.read(text.encode(SPEECH[language][0]), "a", {}, [language]) == formats.read(text.encode(), "a")


@pytest.mark.parametrize("language", ["pl", "ru"])
def test_the_language_comes_from_the_option_the_name_or_the_recording(saidwhen, client, tmp_path, language):
    text = written(language)
    saidwhen("index", saved(tmp_path / "a" / "talk.srt", text, language), "--language", language)
    saidwhen("index", saved(tmp_path / "b" / "talk.srt", text, language))
    saidwhen("index", saved(tmp_path / "c" / f"tagged.{language}.srt", text, language))
    upload = {"d": ("a.srt", text.encode(SPEECH[language][0]))}
    client.post("/index", data={"recording": "talk"}, files=upload)
    client.post("/index", data={"recording": "sent", "language": language}, files=upload)
    assert said(client) + said(client, "tagged") + said(client, "sent") == [SPEECH[language][1]] * 5


@pytest.mark.parametrize("language", ["pl", "ru"])
def test_terms_are_read_in_the_databases_languages(saidwhen, tmp_path, language):
    saidwhen("index", saved(tmp_path / "a" / "call.srt", written(language), language), "--language", language)
    term = " ".join(SPEECH[language][1].split()[-2:])
    ran = saidwhen("search", "--terms", saved(tmp_path / "terms.txt", f"{term}\n", language), "--format", "tsv")
    assert ran.out.splitlines()[1].startswith(f"{term}\tcall\t")
    saved(split(tmp_path) / "terms.tsv", f"term\n{term}\n", language)
    saved(tmp_path / "occurrences.tsv", f"term\trecording\tstart\tend\n{term}\tcall\t6\t8\n", language)
    assert f'"term": "{term}"' in saidwhen("evaluate", tmp_path, "--format", "json").out


@pytest.mark.parametrize("found", ["srt", "ctm"])
def test_another_script_with_no_language_is_refused(saidwhen, tmp_path, found):
    ran = saidwhen("index", saved(tmp_path / "a" / f"talk.{found}", written("ru", found), "ru"))
    assert ran.status == 1 and "Name the recording's language" in ran.err


@pytest.mark.parametrize("language", ["pl", "cs", "ru", "tr", "lt", "el", "ar", "he"])
@pytest.mark.parametrize("text", ["Genève", "café", "España", "Besançon\nNîmes", "Tromsø\nBodø", "très bien après"])
def test_windows_1252_stays_readable_beside_a_language_with_another_code_page(language, text):
    assert decode(text.encode("cp1252"), "terms", ["fr", language]) == text


@pytest.mark.parametrize(("language", "text"), [("pl", "Genève"), ("cs", "España"), ("ru", "café"), ("el", "café")])
def test_a_code_page_is_not_used_for_letters_that_its_language_lacks(language, text):
    assert decode(text.encode("cp1252"), "terms", [language]) == text


@pytest.mark.parametrize("language", ["pl", "ru", "el"])
def test_a_code_page_is_read_beside_english_where_windows_1252_makes_no_sense(language):
    page, text = SPEECH[language]
    assert decode(text.encode(page), "terms", ["en", language]) == text


@pytest.mark.parametrize(("language", "text"), [("pl", "Gdańsk"), ("cs", "Čaj"), ("tr", "İzmir"), ("ru", "Москва")])
def test_one_word_is_read_in_the_only_languages_code_page(language, text):
    assert decode(text.encode(SPEECH[language][0]), "terms", [language]) == text


def test_an_upload_in_another_script_with_no_language_is_refused(client):
    reply = client.post("/index", data={"recording": "talk"}, files={"a": ("a.srt", written("ru").encode("cp1251"))})
    assert reply.is_client_error and "Name the recording's language" in reply.text


@pytest.mark.parametrize(("text", "encoding"), [("Þú", "utf-8"), ("Þú þú", "cp1252"), ("Þúúú", "utf-8")])
def test_words_of_accented_letters_alone_are_indexed(saidwhen, client, tmp_path, text, encoding):
    (tmp_path / "talk.txt").write_text(text, encoding)
    assert saidwhen("index", tmp_path / "talk.txt", "--language", "is").status == 0
    client.post("/index?language=is", json=document("sent", untimed(text))).raise_for_status()
    assert said(client) == said(client, "sent") == [text]
