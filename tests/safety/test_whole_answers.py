"""An answer is to all that was asked, or it is an error."""

import csv
import io

import pytest

from tests.safety.calls import PHRASE, found_by_command, output, send, sound, speech, succeeded

IDS = ["a", "b", "c,d", "e", "f", "g"]
HITS_EACH = 200
SEARCH = {"q": PHRASE, "ranking": "distance"}
LABELS = dict(zip(IDS, ["ships"] * 3 + ["fruit"] * 3, strict=True))


def fill(client, hits_each):
    for id in IDS:
        text = " ".join(f"{PHRASE} {speech(3, f'{id} {number}')} {LABELS[id]}" for number in range(hits_each))
        send(client, id, output(text)).raise_for_status()


def rows(reply):
    assert reply.status_code == 200, reply.text
    return list(csv.DictReader(io.StringIO(reply.content.decode("utf-8-sig"))))


class TestATable:
    @pytest.fixture(autouse=True)
    def filled(self, client):
        fill(client, HITS_EACH)

    @pytest.mark.parametrize("ranking", ["model", "distance"])
    def test_with_no_limit_it_streams_every_hit(self, saidwhen, client, ranking, monkeypatch):
        monkeypatch.setenv("SAIDWHEN_PAGE_URL", "http://localhost/")
        reply = client.get("/search", params={"q": PHRASE, "ranking": ranking, "format": "csv"})
        assert len(rows(reply)) == len(IDS) * HITS_EACH
        assert "content-length" not in reply.headers
        printed = succeeded(saidwhen("search", PHRASE, "--ranking", ranking, "--format", "csv")).out
        assert rows(reply) == list(csv.DictReader(io.StringIO(printed)))

    def test_an_offset_alone_gives_all_the_rest(self, client):
        reply = client.get("/search", params=SEARCH | {"format": "csv", "offset": 1000})
        assert len(rows(reply)) == len(IDS) * HITS_EACH - 1000

    def test_a_limit_holds_and_json_is_still_paged(self, client):
        assert len(rows(client.get("/search", params=SEARCH | {"format": "csv", "limit": 20}))) == 20
        page = client.get("/search", params=SEARCH).json()
        assert (len(page["hits"]), page["total"]) == (20, len(IDS) * HITS_EACH)


@pytest.fixture
def filled(client):
    fill(client, 2)
    client.put("/media/a", content=sound(0)).raise_for_status()
    client.put("/lexicon/Siobhan", json={"pronunciations": ["SH AH V AO N"]}).raise_for_status()
    client.put("/topics/cargo", json={"labels": LABELS}).raise_for_status()


def contents(client):
    return [client.get(path).content for path in ("/recordings", "/media/a", "/lexicon", "/topics")]


@pytest.mark.usefixtures("filled")
class TestAnUnknownParameter:
    def test_every_route_refuses_it_and_does_nothing(self, client):
        requests = [
            ("GET", "/search?q=yellow&limt=1", {}),
            ("GET", "/search?q=yellow&format=csv&recordings=a", {}),
            ("POST", "/search?limt=1", {"json": {"terms": [PHRASE]}}),
            ("POST", "/search?limit=1", {"json": {"terms": [PHRASE]}}),  # it belongs in the body
            ("GET", "/explain?q=yellow&recording=a&start=0&end=0.5&chanel=2", {}),
            ("GET", "/recordings?ofset=1", {}),
            ("GET", "/recordings/a?recognizer=alder", {}),
            ("GET", "/transcripts/a?strat=1", {}),
            ("GET", "/media/a?start=1", {}),
            ("GET", "/lexicon?langauge=en", {}),
            ("GET", "/topics?name=cargo", {}),
            ("GET", "/topics/cargo?topics=ships", {}),
            ("GET", "/topics/cargo/spot?topics=ships", {}),
            ("GET", "/admin/index-size?recording=a", {}),
            ("POST", "/index?langauge=de", {"json": {"recording": "new", "outputs": [output(speech(30))]}}),
            ("PUT", "/media/a?replase=false", {"content": sound(1)}),
            ("PUT", "/lexicon/Niamh?langauge=de", {"json": {"pronunciations": ["N IY V"]}}),
            ("PUT", "/topics/other?metod=svm", {"json": {"labels": LABELS}}),
            ("DELETE", "/lexicon/Siobhan?langauge=de", {}),
            ("DELETE", "/topics/cargo?topic=ships", {}),
            ("DELETE", "/media/a?channel=2", {}),
            ("DELETE", "/recordings/b?recogniser=alder", {}),
        ]
        before, accepted = contents(client), []
        for method, url, arguments in requests:
            reply, name = client.request(method, url, **arguments), url.replace("?", "&").split("&")[-1].split("=")[0]
            if reply.status_code != 422 or name not in reply.json()["detail"]:
                accepted.append(f"{method} {url}: {reply.status_code}")
        assert accepted == []
        assert contents(client) == before

    @pytest.mark.parametrize(
        ("method", "path", "name", "arguments"),
        [
            ("POST", "/search", "limt", {"json": {"terms": [PHRASE], "limt": 1}}),
            pytest.param(
                *("PUT", "/lexicon/Niamh", "langauge", {"json": {"pronunciations": ["N IY V"], "langauge": "de"}}),
            ),
            ("PUT", "/topics/other", "metod", {"json": {"labels": LABELS, "metod": "svm"}}),
            ("POST", "/index", "langauge", {"data": {"langauge": "de"}, "files": {"alder": ("new.txt", b"hallo")}}),
        ],
        ids=["search", "lexicon", "topics", "index"],
    )
    def test_in_a_body_too(self, client, method, path, name, arguments):
        before, reply = contents(client), client.request(method, path, **arguments)
        assert reply.status_code == 422 and name in reply.json()["detail"]
        assert contents(client) == before

    @pytest.mark.parametrize(
        ("query", "name"), [("q=ships&q=fruit", "q"), ("q=ships&topic=ships&topic=fruit", "topic")]
    )
    def test_so_is_a_second_value_where_only_one_is_used(self, client, query, name):
        reply = client.get(f"/search?{query}")
        assert reply.status_code == 422 and name in reply.json()["detail"]


@pytest.mark.usefixtures("filled")
class TestSeveralRecordings:
    CHOSEN = ("a", "c,d", "a")
    FOUND = ("a", "a", "c,d", "c,d")

    @pytest.mark.parametrize("ranking", ["model", "distance"])
    def test_a_search_is_of_any_of_them(self, client, ranking):
        asked = {"q": PHRASE, "ranking": ranking}
        every = client.get("/search", params=asked).json()["hits"]
        page = client.get("/search", params=asked | {"recording": self.CHOSEN}).json()
        assert page["hits"] == [hit for hit in every if hit["recording"] in self.CHOSEN]
        assert page["total"] == len(self.FOUND)

    def test_so_is_a_table(self, client):
        reply = client.get("/search", params=SEARCH | {"recording": self.CHOSEN, "format": "csv"})
        assert sorted(row["recording"] for row in rows(reply)) == list(self.FOUND)

    def test_so_is_a_batch(self, client):
        reply = client.post("/search", json={"terms": [PHRASE], "recording": self.CHOSEN}).raise_for_status()
        assert sorted(hit["recording"] for hit in reply.json()["results"][0]["hits"]) == list(self.FOUND)

    def test_a_batch_may_still_name_one(self, client):
        reply = client.post("/search", json={"terms": [PHRASE], "recording": "c,d"}).raise_for_status()
        assert [hit["recording"] for hit in reply.json()["results"][0]["hits"]] == ["c,d", "c,d"]

    def test_so_is_the_command(self, saidwhen):
        assert found_by_command(saidwhen, PHRASE, *(f"--recording={id}" for id in self.CHOSEN)) == list(self.FOUND)

    def test_a_topic_narrows_them(self, client):
        page = client.get("/search", params=SEARCH | {"recording": ["a", "e"], "topic": "ships"}).json()
        assert [hit["recording"] for hit in page["hits"]] == ["a", "a"]

    def test_topics_are_spotted_in_any_of_them(self, client):
        reply = client.get("/topics/cargo/spot", params={"recording": self.CHOSEN, "all": True}).raise_for_status()
        (spots,) = (value for value in reply.json().values() if isinstance(value, list))
        assert {spot["recording"] for spot in spots} == set(self.CHOSEN)

    def test_one_that_is_unknown_is_an_error(self, saidwhen, client):
        reply = client.get("/search", params=SEARCH | {"recording": ["missing", "a"]})
        assert reply.status_code == 404 and "missing" in reply.json()["detail"]
        ran = saidwhen("search", PHRASE, "--recording", "missing", "--recording", "a")
        assert ran.status == 1 and "missing" in ran.err
