"""Prometheus metrics."""

import os
from collections.abc import Iterator
from typing import TYPE_CHECKING

from prometheus_client import Counter, Histogram, ProcessCollector, disable_created_metrics, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector, CollectorRegistry

from saidwhen.app.archive.recordings import Recordings
from saidwhen.indexer.errors import StorageError

if TYPE_CHECKING:
    from saidwhen.app.jobs.shares import Shares

BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 120)
TOTALS = {
    "recordings": "Recordings in the archive.",
    "speech_seconds": "Their length.",
    "words": "Words in their pivots' paths.",
    "arcs": "Arcs in their networks.",
}
CLUSTER_COUNTS = {
    "workers_lost": "Workers that were lost.",
    "blocks_sent": "Blocks sent to workers.",
    "blocks_searched": "Times that a block was searched.",
    "blocks_searched_here": "Of those, by the server itself.",
    "calls": "Times that a search turned to its blocks.",
    "call_seconds": "The time that those took.",
    "worker_seconds": "All workers' time in them.",
    "slowest_worker_seconds": "The slowest worker's time in each.",
    "sent_bytes": "The size of their questions.",
    "received_bytes": "The size of their answers.",
}


class Metrics:
    def __init__(self) -> None:
        disable_created_metrics()
        self._requests = Counter("saidwhen_requests", "Requests.", ["method", "route", "status"], registry=None)
        self._seconds = Histogram(
            "saidwhen_request_seconds", "Time to the reply's end.", ["method", "route"], registry=None, buckets=BUCKETS
        )

    def count(self, method: str, route: str, status: int, seconds: float) -> None:
        self._requests.labels(method, route, status).inc()
        self._seconds.labels(method, route).observe(seconds)

    def report(self, recordings: Recordings, shares: "Shares | None") -> bytes:
        registry = CollectorRegistry()
        if "PROMETHEUS_MULTIPROC_DIR" in os.environ:  # `serve --workers` sets it, so that the workers' counts add up
            MultiProcessCollector(registry)
        else:
            registry.register(self._requests)
            registry.register(self._seconds)
            ProcessCollector(registry=registry)
        registry.register(_Holdings(recordings))
        if shares:
            registry.register(_Sharing(shares))
        return generate_latest(registry)


class _Holdings(Collector):
    def __init__(self, recordings: Recordings) -> None:
        self._recordings = recordings

    def collect(self) -> Iterator[GaugeMetricFamily]:
        try:
            values = [*self._recordings.totals()]
        except StorageError:
            values = []
        yield GaugeMetricFamily("saidwhen_database_up", "1 if the database answers.", int(bool(values)))
        for (name, meaning), value in zip(TOTALS.items(), values, strict=False):
            yield GaugeMetricFamily(f"saidwhen_{name}", meaning, value)


class _Sharing(Collector):
    """Each server has workers of its own, and reports only those."""

    def __init__(self, shares: "Shares") -> None:
        self._shares = shares

    def collect(self) -> Iterator[Metric]:
        report, server = self._shares.report(), str(os.getpid())

        def one(kind: type[GaugeMetricFamily | CounterMetricFamily], name: str, meaning: str, value: float) -> Metric:
            family = kind(f"saidwhen_cluster_{name}", meaning, labels=["server"])
            family.add_metric([server], value)
            return family

        yield one(GaugeMetricFamily, "workers", "Workers that are ready.", len(report.held))
        yield one(GaugeMetricFamily, "unshared_bytes", "Blocks that no worker holds.", report.unshared)
        for name, meaning in CLUSTER_COUNTS.items():
            yield one(CounterMetricFamily, name, meaning, report.counts.get(name, 0))
        held = GaugeMetricFamily(
            "saidwhen_cluster_share_bytes", "Blocks that a worker holds.", labels=["server", "node"]
        )
        for node, size in report.held.items():
            held.add_metric([server, node], size)
        yield held
