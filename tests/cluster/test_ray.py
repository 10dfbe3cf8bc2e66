"""On a Ray cluster of this machine alone, whose workers the tests kill."""

import gc
import os
import signal
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec

import pytest
from sqlalchemy import select

from benchmarks.serving import cluster_metrics
from benchmarks.trials.servers import service
from saidwhen import InputError
from saidwhen import open as open_archive
from saidwhen.app.archive import ingest
from saidwhen.app.store import schema
from saidwhen.search.options import Ranking
from tests.cli.test_commands import write
from tests.cluster.loopback import loopback_cluster
from tests.service.test_serving import eventually
from tests.transcripts import WORDS, document, garbled, speech, timed

pytestmark = pytest.mark.skipif(not find_spec("ray"), reason="needs the `ray` extra")

QUERIES = ("rocket", "silver pocket", "drag* OR zebra")
PATIENCE_SECONDS = 120


@pytest.fixture(scope="module")
def cluster():
    with loopback_cluster(1, 2) as running:
        yield running


@pytest.fixture
def address(cluster):
    return cluster.address


@pytest.fixture
def blocks(archive):
    """Three, since four would be merged. One has a recording to delete."""
    archive.index(timed(speech(150)), recording="0")
    archive.index(*(timed(speech(100, seed), recording=id) for seed, id in enumerate(["kept", "secret"], 1)))
    archive.index(timed(speech(150, 3)), recording="3")


@pytest.fixture
def spread(blocks, db, address, monkeypatch):
    """The archive once more, with its blocks on the workers."""
    monkeypatch.setattr("saidwhen.app.jobs.shares.LEAST_PAUSE_SECONDS", 1)
    with open_archive(db, ray=address) as opened:
        opened.search("rocket")
        assert opened.executor.shares.settle(PATIENCE_SECONDS)
        yield opened


@pytest.fixture
def heard(tmp_path):
    for number in range(3):
        write(tmp_path / "heard" / "good" / f"{number}.json", speech(200, number))
        write(tmp_path / "heard" / "poor" / f"{number}.json", garbled(speech(200, number), 0.3))
    (tmp_path / "heard" / "poor" / "empty.json").touch()
    return tmp_path / "heard"


def networks(db):
    with open_archive(db) as archive, archive.database.read() as connection:
        return connection.execute(select(schema.networks).order_by(schema.networks.c.recording)).all()


def hits(archive):
    return [archive.search(query, ranking=it, all=True).hits for query in QUERIES for it in Ranking]


def on_blocks(archive, function):
    return list(archive.executor.shares.map_blocks(function, archive.snapshots.current().engine.scopes))


def holders(archive):
    return set(on_blocks(archive, lambda scope: os.getpid()))


def count(archive, name):
    return archive.executor.shares.report().counts.get(name, 0)


def test_the_commands_give_what_they_give_on_one_machine(saidwhen, address, heard, db, tmp_path):
    for folder in ("good", "poor"):
        alone = saidwhen("index", heard / folder, "--db", tmp_path / "alone.db")
        spread = saidwhen("index", heard / folder, "--ray", address)
        assert (spread.status, spread.out) == (alone.status, alone.out)
    assert spread.status == 1 and "empty.json" in spread.err
    assert networks(db) == networks(tmp_path / "alone.db")
    search = "search", "rocket", "silver pocket", "--all", "--format", "tsv"
    assert saidwhen(*search, "--ray", address).out == saidwhen(*search).out


def test_indexing_outlives_a_worker_that_is_killed_midway(saidwhen, address, heard, db, tmp_path, monkeypatch):
    marker, prepare = tmp_path / "killed", ingest._draft

    def die_once(task):
        report = prepare(task)
        if task.recordings == ["1"] and not marker.exists():
            marker.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return report

    with monkeypatch.context() as patch:
        patch.setattr(ingest, "_draft", die_once)
        saidwhen("index", heard, "--ray", address)
    saidwhen("index", heard, "--db", tmp_path / "alone.db")
    assert marker.exists() and networks(db) == networks(tmp_path / "alone.db")


def test_audio_is_transcribed_as_on_one_machine(saidwhen, address, tmp_path):
    sounds = pytest.importorskip("tests.recognizers.sounds", reason="needs the `audio` extra")
    audio = sounds.save(tmp_path / "walk.wav", sounds.speak("We walked by the river."), rate=sounds.VOICE_RATE)
    for name, more in [("alone", ("--workers", 1)), ("spread", ("--ray", address))]:
        assert saidwhen("transcribe", audio, "--out", tmp_path / name, "--recognizers", "syllable", *more).status == 0
    alone, spread = ((tmp_path / name / "syllable" / "walk.json").read_text() for name in ("alone", "spread"))
    assert "R_IH" in alone and spread == alone


def test_blocks_travel_once_and_give_the_same_hits(spread, archive, cluster):
    searched_here = count(spread, "blocks_searched_here")
    with ThreadPoolExecutor(3) as threads:
        assert list(threads.map(hits, [spread] * 3)) == [hits(archive)] * 3
    assert [it.hits for it in spread.search_many(WORDS)] == [it.hits for it in archive.search_many(WORDS)]
    assert (count(spread, "blocks_sent"), count(spread, "blocks_searched_here")) == (3, searched_here)
    assert len(holders(spread)) == 2 and holders(spread) <= set(cluster.actors())

    def as_it_came(scope):
        return any(it.flags.writeable for it in scope.block.arrays.values()), scope.wanted.copy()

    assert [(block, result.flags.writeable) for block, result in on_blocks(spread, as_it_came)] == [(False, True)] * 3

    def refuse(scope):
        raise InputError("Too much.")

    with pytest.raises(InputError, match=r"^Too much\.$"):
        on_blocks(spread, refuse)
    assert count(spread, "workers_lost") == 0


def test_deleted_speech_leaves_the_workers_and_an_older_search_goes_on(spread, archive):
    def in_memory(scope):
        return {member.recording for it in gc.get_objects() if type(it) is type(scope.block) for member in it.members}

    before, older = [it.hits for it in archive.search_many(WORDS)], spread.search_many(WORDS)
    assert "secret" in set().union(*on_blocks(spread, in_memory))
    spread.delete("secret")
    assert spread.executor.shares.settle(PATIENCE_SECONDS) and count(spread, "blocks_sent") > 3
    assert set().union(*on_blocks(spread, in_memory)) == {"0", "kept", "3"}
    assert [it.hits for it in older] == before and hits(spread) == hits(archive)


@pytest.mark.parametrize(
    "blow", [signal.SIGKILL, pytest.param(signal.SIGSTOP, marks=pytest.mark.slow)], ids=["killed", "hung"]
)
def test_a_worker_that_is_lost_in_mid_search_is_replaced(spread, archive, cluster, blow, capsys):
    victim = min(holders(spread) & set(cluster.actors()))

    def recordings(scope):
        if os.getpid() == victim:
            os.kill(victim, blow)
        return [it.recording for it in scope.block.members]

    assert sorted(on_blocks(spread, recordings)) == [["0"], ["3"], ["kept", "secret"]]
    assert count(spread, "workers_lost") == 1 and hits(spread) == hits(archive)
    eventually(lambda: len(holders(spread) - {os.getpid()}) == 2 and victim not in cluster.actors())
    assert hits(spread) == hits(archive) and not capsys.readouterr().out


@pytest.mark.slow
def test_a_service_follows_writes_outlives_its_nodes_and_ends_its_workers(blocks, saidwhen, client, cluster, db, heard):
    """It comes last, since Ray goes on listing the nodes that it kills for a while."""

    def metric(name):
        return cluster_metrics(running.client)[name]

    def is_shared_by(workers):
        return metric("workers") == workers and (metric("unshared_bytes") == 0) == bool(workers)

    def answers(asked):
        found = (asked.get("/search", params={"q": it}).raise_for_status().json()["hits"] for it in QUERIES)
        return [[hit | {"link": ""} for hit in own] for own in found]

    with service(db, ray=cluster.address) as running:
        assert is_shared_by(2) and answers(running.client) == answers(client)
        assert (metric("blocks_searched_here_total"), metric("blocks_sent_total")) == (0, 3)

        assert saidwhen("index", heard / "good" / "1.json", "--ray", cluster.address).status == 0  # it has the CPUs
        eventually(lambda: metric("blocks_sent_total") > 3)  # with no search to prompt it
        for left, node in zip([1, 0], cluster.nodes(), strict=True):
            cluster.kill_node(node)
            assert answers(running.client) == answers(client)
            eventually(lambda left=left: is_shared_by(left))
        running.client.post("/index", json=document("late", timed(speech(100, 4)))).raise_for_status()
        assert running.client.get("/health").is_success and answers(running.client) == answers(client)

        node = cluster.add_node()
        eventually(lambda: is_shared_by(1))
        assert metric(f"share_bytes {node}") and answers(running.client) == answers(client)
        running.process.terminate()
        assert running.process.wait(60) == 0 and "Traceback" not in running.log.read_text()
    eventually(lambda: not cluster.actors())
