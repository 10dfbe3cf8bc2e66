import gzip

import pytest

from saidwhen.indexer.errors import InputError, TooLargeError
from saidwhen.indexer.files import text
from saidwhen.indexer.files.tables import Row, as_text, read_table, read_terms


@pytest.fixture
def saved(tmp_path):
    def save(content):
        path = tmp_path / "list.csv"
        path.write_bytes(content.encode())
        return path

    return save


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "content", ["a", "Nestlé\n", "Zoë\ncafé\n", "It’s", "€5 — “ok”", "Björk", "größer", "São Paulo", "El niño comió"]
)
def test_short_files_decode(content, encoding):
    assert text.decode(content.encode(encoding), "a") == content


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_lone_accent_at_the_end_of_a_long_file(encoding):
    content = "good morning\n" * 100_000 + "café"
    assert text.decode(content.encode(encoding), "a") == content


def test_size_limits(monkeypatch, saved):
    monkeypatch.setattr(text, "MAX_FILE_BYTES", 100)
    with pytest.raises(TooLargeError):
        text.decode(gzip.compress(b"a" * 1000), "bomb.gz")
    with pytest.raises(TooLargeError):
        text.read_text(saved("a" * 101))


def test_missing_files_and_folders(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        text.read_text(tmp_path / "absent")
    with pytest.raises(InputError, match="folder"):
        text.read_text(tmp_path)


TERMS = ["Smith, Jones & Co", '"Big Blue" servers', "=SUM(1)", "Q3"]


@pytest.mark.parametrize(
    "content",
    [
        'Smith, Jones & Co\n"Big Blue" servers\n\n=SUM(1)\n Q3 \nQ3\n',
        '"Smith, Jones & Co"\r\n"""Big Blue"" servers"\r\n=SUM(1)\r\nQ3',
        '"Smith, Jones & Co",,\n"""Big Blue"" servers",,\n,,\n=SUM(1),,\nQ3,,\n',
        'Term\nSmith, Jones & Co\n"Big Blue" servers\n=SUM(1)\nQ3\n',
        'term\tclass\nSmith, Jones & Co\ta\n"Big Blue" servers\tb\n=SUM(1)\nQ3\t\n',
        'sep=;\nMy "list\n;\nid; TERM \n1;Smith, Jones & Co\n2;"""Big Blue"" servers"\n;\n3;=SUM(1)\n4;Q3\n',
    ],
)
def test_terms_are_kept_as_given(saved, content):
    assert read_terms(saved(content)) == TERMS


def test_a_list_may_hold_the_word_term(saved):
    assert read_terms(saved("loan\nrate\nterm\nyield\n")) == ["loan", "rate", "term", "yield"]
    assert read_terms(saved("My list\n\nterm\nyield\n")) == ["yield"]
    assert read_terms(saved('# Exported\nSource: a\nterm\n"high\nyield"\n')) == ["high yield"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no terms"),
        ("term\n\n", "no terms"),
        ("name\tclass\nQ3\tiv\n", "line 1: several columns"),
        ("name,class\nQ3,iv\nQ4,iv\n", "line 1: several columns"),
        ("term,class\nSmith, Jones,iv\n", "line 2: more cells"),
        ('term,class\n"Smith,iv\nQ3,iv\n', "line 2: a quote is not closed"),
        ("term,Term\na,b\n", "two columns"),
    ],
)
def test_ambiguous_lists_are_refused(saved, content, message):
    with pytest.raises(InputError, match=message):
        read_terms(saved(content))


def test_the_earnings_terms(shared):
    path = shared / "earnings21" / "dev" / "terms.tsv"
    terms = read_terms(path)
    assert len(terms) == 1781
    assert terms == [line.split("\t")[0] for line in path.read_text(encoding="utf-8").splitlines()[1:]]


@pytest.mark.parametrize("separator", ",;\t|")
def test_tables(saved, separator):
    content = 'Labels\n\nTopic,Recording,Note\nsport,007,"two\nlines"\n,,\nnews,b\n'.replace(",", separator)
    assert read_table(saved(content), ["recording", "topic"]) == [
        Row(4, {"topic": "sport", "recording": "007", "note": "two\nlines"}),
        Row(7, {"topic": "news", "recording": "b", "note": ""}),
    ]


def test_a_table_without_its_header(saved):
    with pytest.raises(InputError, match="columns recording, topic"):
        read_table(saved("a,sport\n"), ["recording", "topic"])


def test_formulas_stay_text():
    assert [as_text(cell) for cell in ["=1+1", " @a", "+1", "-a", "a=b", ""]] == [
        "'=1+1",
        "' @a",
        "'+1",
        "'-a",
        "a=b",
        "",
    ]
