"""Every version opens whole what a release stored: its database, backup and model file."""

import json
from pathlib import Path

import pytest

from tests.released import answers
from tests.released.fixtures import RELEASES, answered, copy_of
from tests.released.speech import spoken, write_call
from tests.safety.processes import BOUND_BY_PERMISSIONS, program

EARLIER_NAMES = {"pivot": "reference"}


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def release(request):
    return request.param


def restricted(found, expected):
    """`found` without the fields that came later, and with the others named as they were."""
    if isinstance(found, dict) and isinstance(expected, dict):
        found = {key if key in expected else EARLIER_NAMES.get(key): value for key, value in found.items()}
        return {key: restricted(value, expected[key]) for key, value in found.items() if key in expected}
    if isinstance(found, list) and isinstance(expected, list) and len(found) == len(expected):
        return list(map(restricted, found, expected))
    return pytest.approx(found, abs=1e-4) if isinstance(found, float) else found


def assert_same_contents(client, release):
    found, expected = answers.contents(client), answered(release)["contents"]
    assert found["recordings"].keys() == expected["recordings"].keys()
    assert found["media"].keys() == expected["media"].keys()
    for part in expected:
        assert restricted(found[part], expected[part]) == expected[part], part


def sure_places(hits, least):
    rows = (dict(zip(answers.HIT_COLUMNS.split(), hit.split("|"), strict=True)) for hit in hits)
    return {(it["term"], it["recording"], it["channel"], it["start"]) for it in rows if float(it["score"]) >= least}


def assert_same_hits(saidwhen, release):
    expected = answered(release)["hits"]
    # Scores change with the features. What a release was sure of must still be found.
    for name, options in [("shipped", []), ("model", ["--model", release / "model.json"])]:
        assert set() < sure_places(expected[name], 0.8) <= sure_places(answers.hits(saidwhen, *options), 0), name
    assert answers.hits(saidwhen, "--ranking", "distance") == expected["distance"]
    assert answers.hits(saidwhen, "--ranking", "distance", "--topic", "retail") == expected["topic"]


def assert_own_classifier_is_kept(saidwhen, client, release):
    """Networks that are built again are the same only if the stored classifier is used."""
    expected = answered(release)["contents"]["recordings"]["energy1"]["oov_regions"]
    assert saidwhen("reindex").status == 0
    assert_same_contents(client, release)
    assert saidwhen("reindex", "energy1", "--reset").status == 0
    assert restricted(client.get("/recordings/energy1").json()["oov_regions"], expected) != expected


def assert_writing_goes_on(saidwhen, client, release, folder):
    before = answered(release)["contents"]
    write_call(folder, "later", [[*spoken("later", "retail", 8, answers.SPOKEN_NAMES), ("submarine", 60)]])
    assert saidwhen("index", folder).status == 0
    third = before["transcripts"]["energy4"]["outputs"][0]
    tokens = [*third["tokens"][:-1], third["tokens"][-1] | {"text": "submarine"}]
    sent = {"recording": "energy4", "outputs": [third | {"recognizer": "cedar", "tokens": tokens}]}
    assert client.post("/index", json=sent).json()["status"] == "updated"
    assert client.put("/media/later", content=client.get("/media/stereo").content).is_success
    assert saidwhen("lexicon", "add", "Qzx", "S AH B M ER IY N", "--language", "en").status == 0
    assert saidwhen("delete", "retail1").status == 0

    after = answers.contents(client)
    assert after["recordings"].keys() == before["recordings"].keys() - {"retail1"} | {"later"}
    assert after["recordings"]["energy4"]["recognizers"] == ["alder", "birch", "cedar"]
    assert after["media"] == {"stereo": before["media"]["stereo"], "later": before["media"]["stereo"]}
    found = client.get("/search", params={"q": "Qzx", "ranking": "distance"}).json()["hits"]
    assert ("later", 60) in {(hit["recording"], hit["start"]) for hit in found}
    assert client.get("/topics/sectors/spot?recording=later&topic=retail").json()["total"] == 1


class TestTheDatabase:
    @pytest.fixture(params=[True, False], ids=["with-blocks", "without-blocks"])
    def db(self, request, release, tmp_path):
        return copy_of(release, tmp_path / "copy", derived=request.param)

    def test_it_holds_and_answers_the_same(self, saidwhen, client, release):
        assert_same_contents(client, release)
        assert_same_hits(saidwhen, release)

    def test_it_keeps_its_classifier(self, saidwhen, client, release):
        assert_own_classifier_is_kept(saidwhen, client, release)

    def test_it_can_be_written_to(self, saidwhen, client, release, db, tmp_path):
        assert_writing_goes_on(saidwhen, client, release, tmp_path / "new")
        kept = {path.read_bytes() for path in Path(f"{db}.media").iterdir() if path.stat().st_size}
        assert kept == {client.get("/media/stereo").content}

    @pytest.mark.slow
    def test_it_is_searched_and_exported_in_a_read_only_folder(self, release, db, tmp_path):
        paths = [Path(db).parent, *Path(db).parent.rglob("*")]
        for path in paths:
            path.chmod(0o555 if path.is_dir() else 0o444)
        saidwhen = program(db, launcher=BOUND_BY_PERMISSIONS)
        try:
            assert_same_hits(saidwhen, release)
            assert saidwhen("export", tmp_path / "backup.zip").status == 0
            refused = saidwhen("delete", "stereo")
            assert refused.status == 1 and "read-only" in refused.err
            assert {Path(db).parent, *Path(db).parent.rglob("*")} == set(paths)
        finally:
            for path in paths:
                path.chmod(0o700)


class TestTheBackup:
    @pytest.fixture
    def db(self, either_db):
        return either_db

    @pytest.fixture(autouse=True)
    def imported(self, no_settings_from_outside, saidwhen, release):
        ran = saidwhen("import", release / "backup.zip")
        assert ran.status == 0, ran.err

    def test_it_holds_and_answers_the_same(self, saidwhen, client, release):
        assert_same_contents(client, release)
        assert_same_hits(saidwhen, release)

    def test_it_keeps_its_classifier(self, saidwhen, client, release):
        assert_own_classifier_is_kept(saidwhen, client, release)

    def test_it_can_be_written_to(self, saidwhen, client, release, tmp_path):
        assert_writing_goes_on(saidwhen, client, release, tmp_path / "new")


def test_the_model_files_classifier_builds_the_same_networks(saidwhen, client, release, tmp_path):
    contents = answered(release)["contents"]
    (tmp_path / "stereo.json").write_text(json.dumps(contents["transcripts"]["stereo"]))
    assert saidwhen("index", tmp_path / "stereo.json", "--model", release / "model.json").status == 0
    expected = contents["recordings"]["stereo"]
    assert restricted(client.get("/recordings/stereo").json(), expected) == expected
