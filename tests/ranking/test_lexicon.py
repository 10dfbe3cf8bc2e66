import pytest

from saidwhen import open as open_archive
from saidwhen.search.query import Query
from tests.transcripts import document, timed


@pytest.fixture
def client(client):
    client.post("/index", json=document("talk", timed("we asked Chum Lee Smith about it")))
    return client


def heard_as(client, term):
    return [hit["context"][slice(*hit["match"])] for hit in client.get("/search", params={"q": term}).json()["hits"]]


def test_a_stored_pronunciation_is_used_alone_and_inside_phrases(client):
    assert heard_as(client, "Cholmondeleigh") == []
    stored = client.put("/lexicon/Cholmondeleigh", json={"pronunciations": ["/ch ah1 m l iy/"]})
    assert stored.json() == {"term": "Cholmondeleigh", "language": "en", "pronunciations": ["CH AH M L IY"]}
    assert client.get("/lexicon").json() == {"entries": [stored.json()]}
    assert heard_as(client, "CHOLMONDELEIGH") == ["Chum Lee"]
    assert heard_as(client, "Cholmondeleigh Smith") == ["Chum Lee Smith"]
    assert client.delete("/lexicon/cholmondeleigh").status_code == 204
    assert heard_as(client, "Cholmondeleigh") == []
    assert client.delete("/lexicon/cholmondeleigh").status_code == 404


def test_a_file_is_loaded_whole_or_not_at_all(client, saidwhen, tmp_path):
    file = tmp_path / "names.csv"
    file.write_text("Term;Pronunciation\nCholmondeleigh;CH AH M L IY\nSiobhan;SH QQ V\n")
    ran = saidwhen("lexicon", "load", file)
    assert ran.status == 1 and "names.csv, line 3" in ran.err
    assert saidwhen("lexicon", "list").out == "term\tpronunciation\tlanguage\n"
    file.write_text("Term;Pronunciation\nCholmondeleigh;CH AH M L IY\ncholmondeleigh;CH AA M L IY\n")
    assert saidwhen("lexicon", "load", file).status == 0
    assert saidwhen("lexicon", "list").out.count("Cholmondeleigh\t") == 2
    assert heard_as(client, "Cholmondeleigh") == ["Chum Lee"]
    assert saidwhen("lexicon", "add", "Siobhan", "SH AH V AO N").status == 0
    assert saidwhen("lexicon", "remove", "Cholmondeleigh").status == 0
    assert [entry["term"] for entry in client.get("/lexicon").json()["entries"]] == ["Siobhan"]


@pytest.mark.parametrize("text", ["yes/no", "cats / dogs / birds"])
def test_slashes_between_words_are_no_pronunciation(text):
    assert all(word.spelling for word in Query.from_text(text, ["en"]).readings["en"][0])


def test_hits_are_explained_by_route_and_by_command(client, saidwhen):
    (hit,) = client.get("/search", params={"q": "smith", "explain": True}).json()["hits"]
    place = {name: hit[name] for name in ("recording", "channel", "start", "end")}
    assert client.get("/explain", params={"q": "smith"} | place).json() == hit["explanation"]
    assert "the network  S M IH TH" in saidwhen("search", "smith", "--explain").out


@pytest.mark.parametrize("text", ['"/K AE T/"', "/K AE T/?", "/ K AE T /"])
def test_punctuation_around_a_pronunciation_is_ignored(text):
    assert Query.from_text(text, ["en"]).pronunciations() == [("en", ("K", "AE", "T"))]


def test_a_stored_term_does_not_swallow_the_pronunciation_beside_it():
    query = Query.from_text("/D AA K/ Lee", ["en"], {("en", "lee"): [("L", "EY")]})
    assert [" ".join(phonemes) for _, phonemes in query.pronunciations()] == ["D AA K L EY", "D AA K L IY"]


def test_an_entry_takes_the_language_that_the_recordings_share(client):
    client.delete("/recordings/talk")
    client.post("/index?language=es", json=document("charla", timed("el tren sale")))
    assert client.put("/lexicon/Ximénez", json={"pronunciations": ["x i m e n e s"]}).json()["language"] == "es"


def test_a_load_replaces_stored_terms_and_the_next_search_has_it(either_db, tmp_path):
    file = tmp_path / "names.tsv"
    file.write_text("term\tpronunciation\nSIOBHAN\tSH IH V AA N\nDr Ng\tD AA K T ER IH NG\n")
    with open_archive(either_db, create=True, data=tmp_path) as archive:
        archive.lexicon.add("Siobhan", "S AY OW")
        assert archive.pronounce("Siobhan").pronunciations()[0] == ("en", ("S", "AY", "OW"))
        loaded = archive.lexicon.load(file)
        assert list(archive.lexicon) == sorted(loaded) == [archive.lexicon.get(it) for it in ("doctor ng", "siobhan")]
        assert archive.pronounce("Siobhan").pronunciations()[0] == ("en", ("SH", "IH", "V", "AA", "N"))
