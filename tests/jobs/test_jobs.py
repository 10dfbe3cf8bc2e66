import os
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import count, islice

import pytest

from saidwhen.app.archive import ingest
from saidwhen.app.jobs.executor import TASKS_PER_WORKER, Executor
from saidwhen.app.jobs.tracking import ENDED_JOBS_KEPT, CancelledError, Jobs
from saidwhen.indexer.errors import ConflictError, StorageError
from saidwhen.indexer.recognizers.registry import RecognizerChoices
from tests.transcripts import document, speech, timed


def test_a_job_shows_its_progress_and_how_it_ended(client):
    client.post("/index?recording=call", json=document("call", timed(speech(40))))
    client.put("/topics/sectors", json={"labels": {"lost": "energy"}})
    indexing, training = client.get("/jobs").json()["jobs"]
    assert indexing == client.get(f"/jobs/{indexing['id']}").json()
    assert [indexing[key] for key in ("kind", "name", "state", "done", "total")] == ["index", "call", "done", 1, 1]
    assert (training["kind"], training["state"]) == ("train", "failed") and "no recording 'lost'" in training["error"]
    assert client.delete(f"/jobs/{indexing['id']}").status_code == 409
    assert client.get("/jobs/nothing").status_code == client.delete("/jobs/nothing").status_code == 404


def test_a_cancelled_upload_stores_nothing(client, monkeypatch):
    began, cancelled, draft = threading.Event(), threading.Event(), ingest._draft
    monkeypatch.setattr(ingest, "_draft", lambda task: (began.set(), cancelled.wait(60), draft(task))[-1])
    with ThreadPoolExecutor(1) as thread:
        upload = thread.submit(client.post, "/index", json=document("call", timed(speech(40))))
        assert began.wait(60)
        [job] = client.get("/jobs").json()["jobs"]
        assert (job["state"], client.delete(f"/jobs/{job['id']}").status_code) == ("running", 204)
        cancelled.set()
        assert upload.result().status_code == 409
    assert client.get(f"/jobs/{job['id']}").json()["state"] == "cancelled"
    assert client.get("/recordings").json()["total"] == 0


def test_only_the_latest_ended_jobs_are_kept_and_all_that_run():
    jobs = Jobs()
    with jobs.run("train", "sectors", most=2) as running:
        for _ in range(3 * ENDED_JOBS_KEPT):
            with jobs.run("merge"):
                pass
        assert next(iter(jobs)) is running and len(list(jobs)) == ENDED_JOBS_KEPT + 2
        with pytest.raises(ConflictError, match="sectors"), jobs.run("train", "sectors", most=2):
            pass


def test_workers_keep_the_order_and_take_up_only_a_few_items_ahead():
    with closing(Executor(2)) as executor:
        numbers = count(-10)
        assert list(islice(executor.map(abs, numbers), 3)) == [10, 9, 8]
        assert next(numbers) <= -10 + 3 + 2 * TASKS_PER_WORKER


def test_a_worker_that_dies_fails_its_job_and_not_the_next():
    with closing(Executor(2)) as executor:
        with pytest.raises(StorageError, match="Try again"):
            list(executor.map(os._exit, [1, 1]))
        assert list(executor.map(abs, [-1, -2])) == [1, 2]


def test_a_cancelled_job_does_not_wait_for_its_workers():
    with closing(Executor(2)) as executor, pytest.raises(CancelledError), executor.jobs.run("index") as job:
        for _ in executor.map(time.sleep, [0, 3600, 3600], job):
            executor.jobs.cancel(job.id)


def test_a_forked_worker_never_collects_its_parents_garbage():
    script = """
import gc, os
from saidwhen.app.jobs.executor import Executor

class Native:
    def __del__(self):
        print("freed", os.getpid() == parent, flush=True)

def collect(_):
    gc.collect()

gc.disable()
parent, cycle = os.getpid(), Native()
cycle.itself = cycle
del cycle
list(Executor(2).map(collect, range(4)))
gc.collect()
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True, timeout=60) == "freed True\n"


def test_neural_recognizers_get_no_more_workers_than_fit_in_memory(monkeypatch):
    monkeypatch.setattr("saidwhen.indexer.recognizers.registry.memory", lambda: 4 * 10**9)
    assert RecognizerChoices("word").most_workers is None
    with closing(Executor(8)) as executor, executor.at_most(RecognizerChoices("ctc").most_workers) as fewer:
        assert fewer.jobs is executor.jobs and set(fewer.map(lambda _: os.getpid(), range(8))) == {os.getpid()}
