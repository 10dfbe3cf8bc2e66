"""Files in a legacy code page give what their UTF-8 twins give."""

import pytest

from saidwhen.indexer.errors import InputError
from saidwhen.indexer.files.finding import File
from saidwhen.indexer.files.tables import read_terms
from saidwhen.indexer.files.text import check_encoding, decode
from saidwhen.indexer.reading import read_files
from tests.formats import samples
from tests.formats.reading import said

RECOGNISED = {
    "cp1252": "Hier nous étions à Genève et après nous irons en España",
    "cp1251": "Вчера мы были в Ярославле и купили свежие пирожки",
    "cp1253": "Χθες ήμασταν στην Αθήνα και αγοράσαμε φρέσκο ψωμί",
    "cp1256": "كنا أمس في القاهرة واشترينا الخبز من السوق",
    "cp932": "昨日 は 京都 で 新しい パン を 買い まし た",
    "euc_jp": "昨日 は 京都 で 新しい パン を 買い まし た",
    "gbk": "昨天 我们 在 北京 买 了 新鲜 的 面包",
}
SPEECH = RECOGNISED | {
    "cp1250": "Wczoraj byliśmy w Łodzi a včera v Třeboni",
    "cp1254": "Dün İzmir şehrinde sıcak poğaça aldık",
    "cp1255": "אתמול היינו בירושלים וקנינו לחם טרי בשוק",
    "koi8-r": RECOGNISED["cp1251"],
    "big5": "昨天 我們 在 台北 買 了 新鮮 的 麵包",
}


def read_back(page, found, saved_as, encoding=None):
    text = samples.files([(word, at, at + 1) for at, word in enumerate(SPEECH[page].split())])[found][0]
    ((output,),) = read_files([File("talk", text.encode(saved_as))], encoding=encoding).recordings.values()
    return said(output.transcript.tokens)


@pytest.mark.parametrize("found", ["srt", "ctm", "whisper", "textgrid", "text"])
@pytest.mark.parametrize("page", RECOGNISED)
def test_a_common_code_page_is_recognised(page, found):
    assert read_back(page, found, page) == SPEECH[page]


@pytest.mark.parametrize("page", SPEECH)
def test_a_named_encoding_is_used_but_never_for_unicode(page):
    for saved_as in page, "utf-8", "utf-8-sig", "utf-16":
        assert read_back(page, "srt", saved_as, check_encoding(page)) == SPEECH[page]


@pytest.mark.parametrize(
    ("page", "term"), [("cp1250", "Čaj"), ("cp1254", "İzmir"), ("cp932", "京"), ("cp1252", "café")]
)
def test_one_term_in_a_named_encoding(tmp_path, page, term):
    (tmp_path / "terms.txt").write_text(term, page)
    assert read_terms(tmp_path / "terms.txt", page) == [term]


@pytest.mark.parametrize("text", ["Genève", "España", "Besançon\nNîmes", "Tromsø\nBodø", "très bien après"])
def test_short_lists_in_windows_1252(text):
    assert decode(text.encode("cp1252"), "terms") == text


@pytest.mark.parametrize("text", ["é", "Þú", "京", "BMW\nŠkoda", '<?xml version="1.0" encoding="cp1251"?><a>é</a>'])
def test_utf_8_is_never_misread(text):
    assert decode(text.encode(), "a") == text


def test_a_guess_is_never_silent(caplog):
    data = SPEECH["cp1250"].encode("cp1250")
    decode(data, "a.txt", "cp1250"), decode("Łódź".encode(), "a.txt"), decode(b"plain", "a.txt")
    assert caplog.messages == []
    decode(data, "a.txt")
    assert caplog.messages == ["'a.txt' is not UTF-8, and was read as cp1252. If that is wrong, give its --encoding."]


@pytest.mark.parametrize("name", ["polish", "base64", "", "a\0"])
def test_an_unknown_encoding_is_refused(name):
    with pytest.raises(InputError, match="not a known encoding"):
        check_encoding(name)


def test_one_short_word_may_be_guessed_wrongly_and_the_warning_has_the_cure(caplog):
    data = "café\n".encode("cp1252")
    decode(data, "terms.txt")
    assert "give its --encoding" in caplog.text
    assert decode(data, "terms.txt", "cp1252") == "café\n"


@pytest.mark.parametrize("encoding", ["utf-8", "shift_jis"])
def test_bytes_that_the_named_encoding_lacks_are_refused(encoding):
    with pytest.raises(InputError, match=r"^a\.txt, line 2: this is not"):
        decode("tea\ncafé au lait\n".encode("cp1252"), "a.txt", encoding)


def test_utf_16_whose_bytes_look_like_a_colour_code():
    assert decode("甄嬛活着\n".encode("utf-16"), "a") == "甄嬛活着\n"
