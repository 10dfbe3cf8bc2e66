"""A recording that can't be built again, for lack of the `ja` extra, is searched as it is and blocks nothing."""

import json
from importlib.util import find_spec
from pathlib import Path

import pytest

from benchmarks.trials.servers import service
from tests.safety.calls import (
    PHRASE,
    exported,
    found,
    found_by_command,
    output,
    send,
    succeeded,
    write,
    write_voicemails,
)
from tests.safety.processes import program

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not find_spec("pyopenjtalk"), reason="needs the `ja` extra")]


@pytest.fixture
def without_extra(tmp_path):
    """A launcher of a Python that has every installed package but Open JTalk."""
    installed, others = Path(find_spec("pyopenjtalk").origin).parents[1], tmp_path / "packages"
    others.mkdir()
    for path in installed.iterdir():
        if not path.name.startswith("pyopenjtalk"):
            (others / path.name).symlink_to(path)
    swap = f"import sys\nsys.path[sys.path.index({str(installed)!r})] = {str(others)!r}\n"
    return ["env", f"PYTHONPATH={write(tmp_path / 'start' / 'sitecustomize.py', swap).parent}"]


@pytest.fixture
def ids(saidwhen, tmp_path):
    """Of the English recordings. The Japanese one is `kaigi`."""
    succeeded(
        saidwhen("index", write(tmp_path / "notes" / "kaigi.txt", "明日は東京で会議があります"), "--language", "ja")
    )
    ids = write_voicemails(tmp_path / "phone", 3)
    succeeded(saidwhen("index", *(tmp_path / "phone" / f"{id}.ctm" for id in ids[:2])))
    return ids


def test_commands_go_on(saidwhen, db, ids, without_extra, tmp_path):
    bare = program(db, without_extra)
    assert json.loads(succeeded(bare("stats", "--format", "json")).out)["recordings"] == 3
    succeeded(bare("index", tmp_path / "phone"))
    succeeded(bare("delete", ids[0]))
    assert found_by_command(bare, PHRASE) == ids[1:]
    assert found_by_command(bare, "とうきょう") == ["kaigi"]
    assert exported(bare).keys() == {"kaigi", *ids[1:]}
    assert found_by_command(saidwhen, "東京") == ["kaigi"]


def test_reindex_does_the_others_and_the_recording_can_be_deleted(saidwhen, client, db, ids, without_extra):
    bare = program(db, without_extra)
    ran = bare("reindex", "--selection", "none")
    assert ran.status == 1 and "kaigi" in ran.err
    selections = {it["id"]: it["selection"] for it in client.get("/recordings").json()["recordings"]}
    assert selections == {"kaigi": "auto", ids[0]: "none", ids[1]: "none"}
    succeeded(bare("delete", "kaigi"))
    assert exported(saidwhen).keys() == set(ids[:2])


def test_a_server_goes_on(db, ids, without_extra):
    with service(db, launcher=without_extra) as running:
        send(running.client, "new", output(PHRASE)).raise_for_status()
        assert found(running.client, PHRASE) == [*ids[:2], "new"]
        assert running.client.get("/admin/index-size").json()["recordings"] == 4
        assert running.client.delete("/recordings/kaigi").is_success
        assert "Traceback" not in running.log.read_text()
