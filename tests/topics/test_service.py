"""The routes, the store and the cache."""

import threading

import pytest
from sqlalchemy import select, update

from saidwhen import open as open_archive
from saidwhen.app.store import topics as store
from saidwhen.indexer.errors import NotFoundError
from saidwhen.search.topics import model as models
from saidwhen.search.topics.options import Method
from tests.topics.talks import KEYWORDS, post, talk, talks, topic_of

EXAMPLES, OTHERS = talks(["cooking", "space"], range(4)), talks(["cooking", "space", "none"], [8])
LABELS = {recording: topic_of(recording) for recording in EXAMPLES}


@pytest.fixture
def db(either_db):
    return either_db


@pytest.fixture
def trained(client):
    post(client, EXAMPLES | OTHERS)
    reply = client.put("/topics/m", json={"labels": LABELS})
    assert reply.status_code == 200, reply.text
    return reply.json()


@pytest.fixture
def spotted(monkeypatch):
    """The recordings that have been scored."""
    seen, scores = [], models.TopicModel.scores

    def spy(self, speeches, *rest):
        seen.extend(speech.recording for speech in speeches)
        return scores(self, speeches, *rest)

    monkeypatch.setattr(models.TopicModel, "scores", spy)
    return seen


def spots(client, **params):
    return [(it["recording"], it["topic"]) for it in client.get("/topics/m/spot", params=params).json()["spots"]]


def test_train_inspect_spot_and_delete(client, trained):
    assert client.get("/topics/m").json() == trained
    for topic in trained["topics"]:
        assert topic["examples"] == [f"{topic['name']}{number}" for number in range(4)]
        assert {reason["words"] for reason in topic["reasons"][:4]} <= set(KEYWORDS[topic["name"]].split())
    (listed,) = client.get("/topics").json()["models"]
    assert (listed["name"], listed["topics"], listed["labelled"]) == ("m", ["cooking", "space"], 8)
    assert spots(client) == sorted((it, topic_of(it)) for it in EXAMPLES | OTHERS if it != "none8")
    assert len(spots(client, all=True)) == 22
    assert spots(client, recording="space8", all=True) == [("space8", "space"), ("space8", "cooking")]
    assert spots(client, topic="Space", all=True, offset=4, limit=1) == [("space8", "space")]
    assert client.get("/topics/m/spot?recording=nope").status_code == 404
    assert client.delete("/topics/m").status_code == 204
    assert [client.get(f"/topics/{it}").status_code for it in ("m", "m/spot", "%00")] == [404] * 3

    as_list = [{"recording": it.upper(), "topic": None if own == "space" else own} for it, own in LABELS.items()]
    reply = client.put("/topics/m", json={"labels": as_list, "method": "enwn", "longest": 3}).json()
    assert (reply["options"]["longest"], len(reply["topics"]), len(reply["background"])) == (3, 1, 4)


def test_a_failed_training_says_what_to_do_and_leaves_the_model(client, trained):
    for body, advice in [
        ({"labels": LABELS | {"space8_": "space"}}, "no recording 'space8_' (the nearest is 'space8'). Index it"),
        ({"labels": dict.fromkeys(LABELS, "space")}, "no background"),
        ({"labels": LABELS | {"none8": "law"}}, "'law' has 1. Label at least 3"),
        ({"labels": {}}, "No recording is labelled"),
        ({"labels": LABELS | {"space0": ["space", "None"]}}, "both a topic and `none`"),
        ({"labels": LABELS | {"space0": "a\0"}}, "no control character"),
        ({"labels": LABELS, "longest": 3}, "`longest` is not for auto"),
        ({"labels": LABELS, "method": "tree", "least_count": 10**6}, "Lower `least_count`"),
    ]:
        reply = client.put("/topics/m", json=body)
        assert (reply.status_code, advice in reply.json()["detail"]) == (422, True), reply.text
    assert client.get("/topics/m").json() == trained


def test_a_deleted_recording_leaves_every_model_which_goes_on_working(client, archive):
    post(client, EXAMPLES | OTHERS | {"secret": talk("space", 9) + " zanzibar window zanzibar river zanzibar" * 3})
    for method in Method:
        client.put(f"/topics/{method}", json={"labels": LABELS | {"secret": "space"}, "method": method})

    def traces():
        with archive.database.read() as connection:
            quoted = " ".join(connection.scalars(select(store.topic_quotations.c.phonemes)))
        replies = "".join(client.get(f"/topics/{it}{rest}").text for it in Method for rest in ("", "/spot?all=true"))
        return "N Z" in quoted, "secret" in replies, "zanzibar" in replies

    assert all(traces())
    assert client.delete("/recordings/secret").status_code == 204
    assert not any(traces())
    post(client, {"space20": talk("space", 20, words=200)})
    for method in Method:
        assert client.get(f"/topics/{method}/spot?recording=space20&all=true").json()["spots"][0]["topic"] == "space"
    for recording in EXAMPLES:
        client.delete(f"/recordings/{recording}")
    for method in Method:
        assert [topic["reasons"] for topic in client.get(f"/topics/{method}").json()["topics"]] == [[], []]
        assert client.get(f"/topics/{method}/spot").status_code == 200


def test_only_new_and_changed_recordings_are_spotted_again(client, trained, db, spotted):
    def about(topic):
        with open_archive(db) as other:  # as another process would
            return other.topics.recordings_about(topic)

    assert about("m/space") == {"space0", "space1", "space2", "space3", "space8"}
    spotted.clear()
    assert "cooking8" in about("Cooking")
    assert spotted == []
    post(client, {"new": talk("space", 30), "cooking8": talk("space", 31)})
    client.delete("/recordings/space8")
    assert about("space") == {"space0", "space1", "space2", "space3", "new", "cooking8"}
    assert spotted == ["cooking8", "new"]

    swapped = {recording: "space" if topic == "cooking" else "cooking" for recording, topic in LABELS.items()}
    client.put("/topics/m", json={"labels": swapped})
    assert "new" in about("cooking")
    client.put("/topics/other", json={"labels": LABELS})
    for topic, advice in [("space", "Name one of 'm/space', 'other/space'"), ("m/law", "The topics are 'm/cooking'")]:
        with pytest.raises(NotFoundError, match=advice):
            about(topic)


def test_a_damaged_score_file_is_made_again(client, trained, archive):
    before = spots(client)
    (file,) = archive.database.home.folder("topics").iterdir()
    for damaged in (b"", b"junk", file.read_bytes()[:200]):
        file.write_bytes(damaged)
        assert spots(client) == before
    client.delete("/topics/m")
    assert not file.exists()


def test_searches_and_writes_go_on_during_training(client, trained, monkeypatch):
    started, finish, replies, train = threading.Event(), threading.Event(), [], models.train

    def slow(*arguments):
        arguments[-1](1, 4)
        started.set()
        finish.wait(60)
        return train(*arguments)

    monkeypatch.setattr(models, "train", slow)
    thread = threading.Thread(target=lambda: replies.append(client.put("/topics/m", json={"labels": LABELS})))
    thread.start()
    try:
        assert started.wait(60)
        assert client.get("/topics").json()["training"] == [{"name": "m", "progress": 0.25}]
        assert client.get("/search?q=nebula").json()["hits"]
        assert client.put("/topics/m", json={"labels": LABELS}).status_code == 409
        assert client.delete("/recordings/space0").status_code == 204
    finally:
        finish.set()
        thread.join()
    assert "'space0' was deleted during training" in replies[0].json()["detail"]
    assert ("space8", "space") in spots(client)


def test_a_model_from_a_later_release_is_refused(client, trained, archive):
    with archive.database.write() as connection:
        connection.execute(update(store.topic_models).values(format=models.FORMAT + 1))
    assert "newer saidwhen" in client.get("/topics/m").json()["detail"]
    assert client.delete("/topics/m").status_code == 204
