import csv
import io
import json
from xml.etree import ElementTree

from benchmarks.trials.watching import wait_until
from tests.transcripts import document, timed
from tests.watchlists.arriving import TERM, arrive, saying

ATOM = {"": "http://www.w3.org/2005/Atom"}


def test_the_command_prints_each_hit_once(saidwhen, archive, tmp_path):
    (terms := tmp_path / "terms.txt").write_text("embargo\n")
    assert saidwhen("watch", "add", "trade", TERM, "--no-forms").status == 0
    assert "2 queries" in saidwhen("watch", "add", "trade", "--terms", terms).err
    assert saidwhen("watch", "show", "trade").out.split() == ["query", TERM, "term", "embargo", "forms", "no"]
    arrive(archive, "call", f"{TERM} embargo")

    def peek(format):
        return saidwhen("watch", "new", "trade", "--peek", "--format", format).out

    assert [it["term"] for it in csv.DictReader(io.StringIO(peek("csv")))] == [TERM, "embargo"]
    assert len(peek("tsv").splitlines()) == 3 and f"<mark>{TERM}</mark>" in peek("html")
    assert [(it["cursor"], it["start"]) for it in json.loads(peek("json"))] == [(1, 10), (2, 10.5)]
    assert f"[{TERM}]" in saidwhen("watch", "new", "trade").out
    assert saidwhen("watch", "new", "trade")[:2] == (0, "")
    [listed] = json.loads(saidwhen("watch", "list", "--format", "json").out)
    assert (listed["hits"], listed["unprinted"], listed["unread"]) == (2, 0, 2)
    assert "1 query." in saidwhen("watch", "add", "trade", "embargo", "--replace", "--existing").err
    assert saidwhen("watch", "add", "trade", "a", "OR", "b").status != 0
    assert saidwhen("watch", "remove", "trade").status == 0
    assert "no watchlist" in saidwhen("watch", "new", "trade").err


def test_the_routes_page_by_cursor_and_mark_as_read(client, archive):
    assert client.put("/watchlists/trade", json={"queries": [TERM]}).json()["warnings"] == []
    assert client.put("/watchlists/trade", json={"queries": [TERM], "webhook_url": "x"}).status_code == 422
    for recording in "abc":
        client.post("/index", json=document(recording, timed(saying()))).raise_for_status()
    assert wait_until(lambda: client.get("/watchlists/trade").json()["hits"] == 3, 60)
    generation = archive.database.generation()

    def page(**asked):
        reply = client.get("/watchlists/trade/hits", params=asked).json()
        return [it["recording"] for it in reply["hits"]], reply["cursor"], reply["has_more"]

    assert page(limit=2) == (["a", "b"], 2, True)
    assert page(after=2) == (["c"], 3, False) and page(after=3) == ([], 3, False)
    assert page(reverse=True, before=3) == (["b", "a"], 1, False)
    assert client.get("/watchlists/trade/feed").is_success and archive.database.generation() == generation
    assert client.put("/watchlists/trade/read", json={"cursor": 2}).status_code == 204
    assert client.get("/watchlists").json() == {"watchlists": [{"name": "trade", "size": 1, "hits": 3, "unread": 1}]}
    assert client.delete("/watchlists/trade").status_code == 204
    assert client.get("/watchlists/trade/hits").status_code == 404


def test_the_feed_is_xml_whatever_was_said(client, archive):
    archive.watchlists.add("<R&D> ?", TERM)
    arrive(archive, "call", f"<b>&amp; {TERM} ]]> a\uffffb")
    archive.metadata.set("call", {"title": "<script>\ufffe"})

    def entries():
        reply = client.get("/watchlists/%3CR%26D%3E%20%3F/feed")
        assert reply.headers["content-type"] == "application/atom+xml"
        return ElementTree.fromstring(reply.content).findall("entry", ATOM)

    [entry] = entries()
    assert "<script>" in entry.findtext("title", "", ATOM) and f"[{TERM}]" in entry.findtext("content", "", ATOM)
    arrive(archive, "next")
    assert [it.findtext("id", "", ATOM) == entry.findtext("id", "", ATOM) for it in entries()] == [False, True]
