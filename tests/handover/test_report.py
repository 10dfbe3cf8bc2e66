import re
from html import escape

import pytest

from tests.transcripts import timed, untimed

MARKUP = '<img src=x onerror="alert(1)">'


@pytest.fixture(autouse=True)
def talks(archive):
    archive.index(
        timed("the <b>old</b> harbor had a garden", start=3724),
        recording="a<i>&",
        metadata={"title": MARKUP, "date": "2020-11-05"},
    )
    archive.index(untimed("one more harbor"), recording="notes")


def test_the_report_is_whole_and_users_text_stays_text(saidwhen):
    report = saidwhen("search", "harbor", "--format", "html", "--where", "title!=<u>").out
    assert report.startswith("<!doctype html>") and report.endswith("</html>\n")
    assert not re.search(r"<(script|img|link|i|u)\b|<b>old|url\(|@import", report)
    for part in (escape(MARKUP), "2020-11-05", ">1:02:05.0</a>", "<mark>harbor</mark>", "title!=&lt;u&gt;"):
        assert part in report
    assert re.findall("<dt>(.*?)</dt>", report) == ["Only where"]


def test_several_queries_with_neighbours_estimated_times_and_no_hits(saidwhen):
    report = saidwhen("search", "harbor NEAR garden", "more", "zebra", "--format", "html").out
    assert report.count("<h2>") == 3 and "<mark>garden</mark>" in report and ">~0:00:" in report and "0 hits" in report


def test_it_is_a_download_and_may_hold_counts(client):
    reply = client.get("/search", params={"q": "harbor", "format": "html", "forms": False, "min_score": 0, "limit": 1})
    assert reply.headers["content-disposition"] == 'attachment; filename="report.html"'
    assert re.findall("<dt>(.*?)</dt>", reply.text) == ["Word forms", "Lowest score"]
    assert reply.text.count("<mark>") == 1 and 'href="http://localhost/?view=recording&amp;id=' in reply.text
    counts = client.get("/search", params={"q": "harbor", "format": "html", "count_by": "year"}).text
    assert "2020" in counts and "<i>none</i>" in counts and "<mark>" not in counts
