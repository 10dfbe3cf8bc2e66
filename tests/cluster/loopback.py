"""A Ray cluster on this machine's loopback, for the tests and the benchmark.

Its nodes belong to a process that runs this file, takes orders on standard input, and ends them when that closes.
"""

import json
import os
import secrets
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

# Blocks only pass through it.
OBJECT_STORE_BYTES = 400_000_000


@dataclass
class Loopback:
    process: subprocess.Popen
    address: str = ""

    def add_node(self, cores: int = 1) -> str:
        """Its id."""
        return self._order("add", cores)

    def kill_node(self, id: str) -> None:
        self._order("kill", id)

    def nodes(self) -> list[str]:
        """Without the head, which takes no work."""
        return self._order("nodes")

    def actors(self) -> list[int]:
        """The processes that hold shares."""
        return self._order("actors")

    def _order(self, *words: object):
        print(json.dumps(words), file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())


@contextmanager
def loopback_cluster(*cores: int) -> Iterator[Loopback]:
    """With a node for each number of cores. Enter it before `ray` is imported, which reads the environment."""
    # Ray then binds to loopback, and does not ask any cloud's metadata service where it is running.
    private = {
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
        "RAY_USAGE_STATS_ENABLED": "0",
        "RAY_ENABLE_AUTO_CONNECT": "0",
        "RAY_AUTH_MODE": "token",
        "RAY_AUTH_TOKEN": secrets.token_hex(),
    }
    # Socket paths are short, so pytest's own folder won't do.
    with TemporaryDirectory(ignore_cleanup_errors=True) as home, patch.dict(os.environ, private):
        Path(home, "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
        command, environment = [sys.executable, __file__], os.environ | {"HOME": home, "RAY_TMPDIR": home}
        with subprocess.Popen(command, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as it:
            cluster = Loopback(it)
            cluster.address = cluster._order("address")
            for count in cores:
                cluster.add_node(count)
            yield cluster


def _take_orders() -> None:
    from ray.cluster_utils import Cluster

    # isort: split
    import psutil  # Ray brings it

    def actors() -> Iterator[int]:
        for process in psutil.Process().children(recursive=True):
            with suppress(psutil.Error):
                if "".join(process.cmdline()).startswith("ray::Share"):
                    yield process.pid

    common = {"include_dashboard": False, "object_store_memory": OBJECT_STORE_BYTES}
    cluster = Cluster(initialize_head=True, head_node_args={"num_cpus": 0, **common})
    orders = {
        "address": lambda: cluster.address,
        "add": lambda cores: cluster.add_node(num_cpus=cores, **common).node_id,
        "kill": lambda id: cluster.remove_node(next(it for it in cluster.worker_nodes if it.node_id == id), False),
        "nodes": lambda: sorted(it.node_id for it in cluster.worker_nodes),
        "actors": lambda: sorted(actors()),
    }
    for order, *arguments in map(json.loads, sys.stdin):
        print(json.dumps(orders[order](*arguments)), flush=True)


if __name__ == "__main__":
    _take_orders()
