"""SIGKILL at random moments while two clients index: python -m benchmarks.trials.kills"""

import multiprocessing
import random
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import httpx
import uvicorn

from benchmarks.trials.ledger import Ledger, outputs
from benchmarks.trials.servers import client_for, each_database
from saidwhen.app import deleting
from saidwhen.app.indexing import storing
from saidwhen.app.indexing.preparing import IndexOptions
from saidwhen.app.service import create_app
from saidwhen.app.serving import listen
from saidwhen.app.settings import Settings
from saidwhen.app.store.database import Database
from saidwhen.app.store.shelf import Shelf

KILLS = 50
CLIENTS = 2
MOST_RECORDINGS_PER_KILL = 100


def trial(db: str, kills: int) -> str:
    """The servers are forks of this warm process, and have no workers, so that the kill hits the writer itself."""
    settings, ledger, chance = Settings(db=db, index_workers=0), Ledger(), random.Random(0)
    with closing(Database(db, create=True)) as database:
        storing.index(database, {"warm": outputs("warm", 300)}, IndexOptions())
        Shelf(database).engine()
        deleting.delete(database, "warm")
    config = uvicorn.Config(create_app(settings), log_config=None, ws="none")
    config.load()
    for _ in range(kills):
        _kill_once(config, listen("127.0.0.1", 0, settings), ledger, chance)
    stored, acknowledged = ledger.check(db), len(ledger.acknowledged)
    return f"{kills} kills; {acknowledged} recordings acknowledged and {stored} stored, all whole"


def _kill_once(config: uvicorn.Config, listener: socket.socket, ledger: Ledger, chance: random.Random) -> None:
    with listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        server = multiprocessing.get_context("fork").Process(target=uvicorn.Server(config).run, args=([listener],))
        server.start()

    def keep_indexing() -> None:
        with suppress(httpx.TransportError):
            for _ in range(MOST_RECORDINGS_PER_KILL):
                for reply in ledger.send(client):
                    reply.raise_for_status()

    with client_for(url) as client, ThreadPoolExecutor(CLIENTS) as threads:
        try:
            before = len(ledger.acknowledged)
            clients = [threads.submit(keep_indexing) for _ in range(CLIENTS)]
            while len(ledger.acknowledged) == before and not any(it.done() for it in clients):
                time.sleep(0.005)
            time.sleep(chance.uniform(0, 0.3))
        finally:
            server.kill()
            server.join()
        for it in clients:
            it.result()


if __name__ == "__main__":
    for name, location in each_database():
        print(f"{name}: {trial(location, KILLS)}", flush=True)
