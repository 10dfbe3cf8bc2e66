"""What saidwhen creates is for its owner alone, whatever the umask."""

import os
import stat
from pathlib import Path

import pytest

from tests.safety.calls import (
    PHRASE,
    found,
    found_by_command,
    output,
    send,
    sound,
    speech,
    succeeded,
    write,
    write_voicemails,
)


@pytest.fixture(autouse=True, params=[0o022, 0], ids=oct)
def umask(request):
    earlier = os.umask(request.param)
    yield
    os.umask(earlier)


@pytest.fixture
def home(tmp_path):
    (tmp_path / "home").mkdir()
    return tmp_path / "home"


@pytest.fixture(params=["beside the file", "data folder", "postgres"])
def db(request, umask, home, monkeypatch):
    location = request.getfixturevalue("postgres") if request.param == "postgres" else str(home / "index.db")
    if request.param != "beside the file":
        monkeypatch.setenv("SAIDWHEN_DATA", str(home / "new" / "data"))
    return location


def assert_private(home):
    modes = {path: stat.S_IMODE(path.stat().st_mode) for path in home.rglob("*")}
    assert any(path.suffix == ".block" for path in modes) and any(path.parent.name.endswith("media") for path in modes)
    exposed = {path: mode for path, mode in modes.items() if mode != (0o700 if path.is_dir() else 0o600)}
    assert {str(path.relative_to(home)): oct(mode) for path, mode in exposed.items()} == {}


def test_what_commands_create(saidwhen, home, tmp_path):
    ids = write_voicemails(tmp_path / "phone", 6)
    labels = "recording,topic\n" + "".join(f"{id},{topic}\n" for id, topic in zip(ids, "aaabbb", strict=True))
    succeeded(saidwhen("index", tmp_path / "phone"))
    succeeded(saidwhen("media", "attach", ids[0], write(tmp_path / "sound.wav", sound(0))))
    succeeded(saidwhen("topics", "train", "letters", "--labels", write(tmp_path / "labels.csv", labels)))
    succeeded(saidwhen("topics", "spot", "letters"))
    assert found_by_command(saidwhen, PHRASE) == ids
    succeeded(saidwhen("export", home / "backup.zip"))
    succeeded(saidwhen("import", home / "backup.zip", "--db", home / "imported.db"))
    assert_private(home)


def test_what_a_running_server_has(client, home):
    send(client, "call", output(f"{PHRASE} {speech(30)}")).raise_for_status()
    client.put("/media/call", content=sound(0)).raise_for_status()
    assert found(client, PHRASE) == ["call"]
    assert_private(home)


@pytest.mark.parametrize("db", ["beside the file"], indirect=True)
def test_what_the_owner_has_shared_stays_shared(saidwhen, db, home, tmp_path):
    first, second = write_voicemails(tmp_path / "phone", 2)
    succeeded(saidwhen("index", tmp_path / "phone" / f"{first}.ctm"))
    succeeded(saidwhen("media", "attach", first, write(tmp_path / "sound.wav", sound(0))))
    shared = {home: 0o755, Path(db): 0o640, Path(f"{db}.media"): 0o750}
    for path, mode in shared.items():
        path.chmod(mode)
    succeeded(saidwhen("index", tmp_path / "phone"))
    succeeded(saidwhen("media", "attach", second, tmp_path / "sound.wav"))
    assert {path: stat.S_IMODE(path.stat().st_mode) for path in shared} == shared
