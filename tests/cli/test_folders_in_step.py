"""A folder for each recording, dry runs and watching, through the command."""

import shutil
from pathlib import Path
from time import monotonic
from types import SimpleNamespace

import pytest

from saidwhen.app.archive import watching
from tests.store.test_syncing import BEES, BOATS, BREAD, WAV, write


@pytest.fixture(autouse=True)
def lectures(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("in/bees/captions.vtt", BEES)
    write("in/bread/captions.vtt", BREAD)


def test_a_folder_for_each_recording(saidwhen):
    Path("in/bees/audio.wav").write_bytes(WAV)
    ran = saidwhen("index", "in")
    assert ran.out == "bees: created, from transcript (vtt)\nbread: created, from transcript (vtt)\n"
    assert "audio.wav to bees" in ran.err


def test_a_dry_run_makes_no_database_and_hears_nothing(saidwhen, tmp_path):
    write("in/pain/captions.de.vtt", "die Bienen machen im Sommer Honig und der Imker holt ihn im Herbst")
    Path("monday").mkdir()
    Path("monday/audio.wav").write_bytes(WAV)
    ran = saidwhen("index", "in", "monday", "--dry-run", "--as", "youtube")
    assert (ran.status, sorted(it.name for it in tmp_path.iterdir())) == (0, ["in", "monday"])
    assert ran.out.splitlines()[1:] == [
        "bread: created, in en, from youtube (vtt)",
        "pain: created, in de, from youtube (vtt)",
        f"monday: to transcribe, from {Path('monday/audio.wav')}",
    ]


def test_a_dry_run_shows_two_files_that_claim_one_id(saidwhen):
    write("in/old/bees/captions.vtt", BOATS)
    ran = saidwhen("index", "in", "--dry-run")
    assert ran.status == 1 and "other speech" in ran.err


@pytest.mark.parametrize("path", ["absent", "in/bees/captions.vtt"])
def test_a_refused_sync_makes_no_database(saidwhen, db, path):
    ran = saidwhen("index", path, "--sync")
    assert (ran.status, Path(db).exists()) == (1, False)
    assert path in ran.err


def test_watching_outlives_bad_files_and_a_missing_folder(saidwhen, monkeypatch):
    def steps():
        for step in (
            lambda: Path("in/bees/aws.json").write_text('{"results": '),
            lambda: write("in/boats/captions.vtt", BOATS),
            lambda: Path("in").rename("unmounted"),
            lambda: Path("unmounted").rename("in"),
            lambda: Path("in/boats").rename("in/ships"),
            lambda: shutil.rmtree("in/bread"),
        ):
            step()
            yield from range(3)
        raise KeyboardInterrupt

    polls = steps()
    monkeypatch.setattr(watching, "time", SimpleNamespace(sleep=lambda _: next(polls), monotonic=monotonic))
    ran = saidwhen("index", "in", "--watch")
    assert ran.status == 0
    assert [it.partition(",")[0] for it in ran.out.splitlines()] == [
        *("bees: created", "bread: created", "boats: created", "ships: renamed", "bread: removed")
    ]
    assert ran.err.count("no such folder") == 1
    assert ran.err.count("aws.json") == 2  # once more when the folder is back
