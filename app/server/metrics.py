"""Prometheus metrics."""

import os
from collections.abc import Iterator

from prometheus_client import Counter, Histogram, ProcessCollector, disable_created_metrics, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector, CollectorRegistry

from saidwhen.app.archive.recordings import Recordings
from saidwhen.indexer.errors import StorageError

BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 120)
TOTALS = {
    "recordings": "Recordings in the archive.",
    "speech_seconds": "Their length.",
    "words": "Words in their pivots' paths.",
    "arcs": "Arcs in their networks.",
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

    def report(self, recordings: Recordings) -> bytes:
        registry = CollectorRegistry()
        if "PROMETHEUS_MULTIPROC_DIR" in os.environ:  # `serve --workers` sets it, so that the workers' counts add up
            MultiProcessCollector(registry)
        else:
            registry.register(self._requests)
            registry.register(self._seconds)
            ProcessCollector(registry=registry)
        registry.register(_Holdings(recordings))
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
