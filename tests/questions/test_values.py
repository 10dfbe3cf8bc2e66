import pytest

from saidwhen.indexer.errors import InputError
from saidwhen.indexer.files.values import decimal_mark, is_day_first, read_date, read_number
from saidwhen.search.results.links import linker


@pytest.mark.parametrize(
    "text",
    [
        *("2021-03-04", "2021/3/4", "2021.03.04", "20210304", "4 March 2021", "March 4, 2021", "4th Mar 2021"),
        *("Thursday, March 4, 2021", "04-Mar-21", "4-MAR-2021", "04.03.2021", "4. 3. 2021", "2021年3月4日"),
        *("２０２１－０３－０４", "2021-03-04 00:00:00", "Mar. 4, 2021", "2021-Mar-04"),
    ],
)
def test_a_date_is_read_in_its_usual_spellings(text):
    assert read_date(text) == "2021-03-04"


@pytest.mark.parametrize(
    ("text", "date"),
    [
        *[(it, "2021-03") for it in ("2021-03", "March 2021", "03/2021", "2021年3月")],
        *[(it, "2021-12-25") for it in ("25/12/2021", "12/25/2021", "12/25/21", "25-12-2021")],
        ("1968", "1968"),
        ("25 Dec 68", "1968-12-25"),
        ("5/5/2021", "2021-05-05"),
        ("2021-03-04T14:30:00Z", "2021-03-04T14:30:00+00:00"),
        ("Thu, 04 Mar 2021 14:30:00 -0500", "2021-03-04T14:30:00-05:00"),
        ("3/14/2021 2:30 PM", "2021-03-14T14:30:00"),
        *[(it, None) for it in ("Q3 2020", "March 4", "44259", "2021-02-30", "31/31/2021", "2021-13-01", "14:30", "")],
        *[
            (it, None)
            for it in (
                "spring 2021",
                "March 3-4, 2021",
                "3-4 March 2021",
                "2021-03-04/2021-03-05",
                "1968-1970",
                "0000",
                "9" * 50,
            )
        ],
    ],
)
def test_a_date_is_as_exact_as_it_is_given(text, date):
    assert read_date(text) == date


@pytest.mark.parametrize("text", ["03/04/2021", "3/4/21", "03/04/2021 10:00"])
def test_an_ambiguous_date_is_refused_unless_its_column_settles_it(text):
    with pytest.raises(InputError, match=r"ambiguous: it may be 2021-04-03.* or 2021-03-04"):
        read_date(text, is_day_first([text, "13/01/2021", "01/13/2021"]))
    assert read_date(text, is_day_first([text, "13/01/2021"]))[:10] == "2021-04-03"
    assert read_date(text, is_day_first([text, "1/13/2021", "2021-01-14"]))[:10] == "2021-03-04"


def test_a_short_year_between_hyphens_may_be_first():
    with pytest.raises(InputError, match="first or last"):
        read_date("21-03-04", True)


def read_numbers(texts):
    return [read_number(text, decimal_mark(texts)) for text in texts]


def test_numbers_are_read_with_their_columns_decimal_mark():
    assert read_numbers(["1.250.000", "2.500", "900"]) == [1_250_000, 2500, 900]
    assert read_numbers(["1,200", "3.5", "$40", "-7%", "n/a", "", "nan"]) == [1200, 3.5, 40, -7, None, None, None]
    assert read_numbers(["1.200", "3,5", "1 000,25 €"]) == [1200, 3.5, 1000.25]


@pytest.mark.parametrize(
    ("url", "link"),
    [
        ("https://www.youtube.com/watch?v=x&t=9s&list=y", "https://www.youtube.com/watch?v=x&list=y&t=62s"),
        ("https://youtu.be/x", "https://youtu.be/x?t=62s"),
        ("https://www.youtube.com/embed/x", "https://www.youtube.com/embed/x?start=62"),
        ("https://vimeo.com/1", "https://vimeo.com/1#t=62s"),
        ("https://example.org/a b.mp3?k=1#t=5", "https://example.org/a%20b.mp3?k=1#t=62"),
        ("https://example.org/#/play/7", "https://example.org/#/play/7"),
        *[
            (it, "http://page/?view=recording&id=a%26b&channel=2&t=62.7&end=63.0")
            for it in (None, "javascript:alert(1)", "https://[x", "tape 7", "https://a/\nb")
        ],
    ],
)
def test_a_link_opens_the_moment(url, link):
    assert linker("a&b", "2", url, "http://page/")(62.7, 63.0) == link
