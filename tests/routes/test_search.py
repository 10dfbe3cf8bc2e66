import pytest

from saidwhen.app.server.routes.search import BatchReply, SearchReply
from tests.transcripts import document, timed

UNASKED = {"hits": {"__all__": {"explanation"}}}


@pytest.fixture
def client(client):
    client.post("/index", json=document("a", timed("the rocket " * 25)))
    client.post("/index", json=document("2024/b c", timed("a pocket and a rocket")))
    return client


def search(client, **params):
    return client.get("/search", params={"ranking": "distance"} | params).json()


def test_a_reply_is_as_documented(client):
    reply = search(client, q="rocket")
    assert SearchReply(**reply).model_dump(mode="json", exclude_unset=True, exclude=UNASKED) == reply
    assert (reply["query"], reply["total"], len(reply["hits"])) == ("rocket", 26, 20)
    assert reply["pronunciations"][0] == {"language": "en", "phonemes": "R AA K AH T", "term": "rocket"}


def test_paging_reaches_every_hit_once(client):
    pages = [search(client, q="rocket", limit=10, offset=offset)["hits"] for offset in (0, 10, 20, 30)]
    assert [hit for page in pages for hit in page] == search(client, q="rocket", limit=100)["hits"]
    assert list(map(len, pages)) == [10, 10, 6, 0]


def test_weaker_candidates_and_one_recording(client):
    hits = search(client, q="rocket", all=True, recording="2024/b c")["hits"]
    assert [(hit["distance"], hit["accepted"]) for hit in hits] == [(0, True), (0.2, False)]


def test_a_batch_gives_what_its_terms_give_one_by_one(client):
    reply = client.post("/search", json={"terms": ["pocket", "zebra", "rocket"], "ranking": "distance"}).json()
    assert (
        BatchReply(**reply).model_dump(mode="json", exclude_unset=True, exclude={"results": {"__all__": UNASKED}})
        == reply
    )
    assert reply["results"] == [search(client, q=term) for term in ("pocket", "zebra", "rocket")]


@pytest.mark.parametrize(
    ("params", "status"),
    [
        ({}, 422),
        ({"q": ""}, 422),
        ({"q": "a" * 1001}, 413),
        ({"q": "a", "limit": 0}, 422),
        ({"q": "a", "recording": "z"}, 404),
    ],
)
def test_bad_searches(client, params, status):
    reply = client.get("/search", params=params)
    assert (reply.status_code, type(reply.json()["detail"])) == (status, str)


def test_a_bad_term_in_a_batch_is_named(client):
    assert client.post("/search", json={"terms": ["rocket", " "]}).json()["detail"] == "terms[1]: The query is empty."


def test_recordings_are_listed_inspected_and_deleted(client):
    assert [it["id"] for it in client.get("/recordings").json()["recordings"]] == ["2024/b c", "a"]
    recording = client.get("/recordings/2024/b c").json()
    assert (recording["words"], recording["seconds"], recording["outputs"][0]["reference"]) == (5, 2.5, True)
    assert client.delete("/recordings/a").status_code == 204
    assert client.delete("/recordings/a").status_code == client.get("/recordings/a").status_code == 404
    assert search(client, q="rocket")["total"] == 1


def test_index_size_follows_the_paper(client):
    client.post("/index?selection=none", json=document("c", timed("cats"), timed("cats", "b"), timed("bat", "c")))
    size = client.get("/admin/index-size").json()
    assert [size["by_recording"]["c"][name] for name in ("words", "arcs", "arcs_per_word")] == [1, 6, 6]
    assert size["words"] == 56
    assert size["bytes_per_word"] == sum(size["bytes_by_content"].values()) / 56


def test_health_and_the_api_reference(client):
    assert client.get("/health").json() == {"status": "ok"}
    assert "NativeJson" in client.get("/openapi.json").json()["components"]["schemas"]
