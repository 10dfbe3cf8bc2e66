"""Prometheus metrics."""

import os
from collections.abc import Iterator

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Histogram,
    ProcessCollector,
    disable_created_metrics,
    generate_latest,
)
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector
from sqlalchemy import func, select

from saidwhen.app.store import schema
from saidwhen.app.store.database import Database
from saidwhen.indexer.errors import StorageError

BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 120)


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

    def report(self, database: Database) -> bytes:
        registry = CollectorRegistry()
        if "PROMETHEUS_MULTIPROC_DIR" in os.environ:  # `serve --workers` sets it, so that the workers' counts add up
            MultiProcessCollector(registry)
        else:
            registry.register(self._requests)
            registry.register(self._seconds)
            ProcessCollector(registry=registry)
        registry.register(_Holdings(database))
        return generate_latest(registry)


class _Holdings(Collector):
    def __init__(self, database: Database) -> None:
        self._database = database

    def collect(self) -> Iterator[GaugeMetricFamily]:
        table = schema.recordings
        figures = {
            ("recordings", "Recordings in the archive."): func.count(),
            ("speech_seconds", "Their length."): func.sum(table.c.seconds),
            ("words", "Words in their reference paths."): func.sum(table.c.words),
            ("arcs", "Arcs in their networks."): func.sum(table.c.arcs),
        }
        try:
            with self._database.read() as connection:
                values = tuple(connection.execute(select(*figures.values()).select_from(table)).one())
        except StorageError:
            values = ()
        yield GaugeMetricFamily("saidwhen_database_up", "1 if the database answers.", int(bool(values)))
        for (name, meaning), value in zip(figures, values, strict=False):
            yield GaugeMetricFamily(f"saidwhen_{name}", meaning, float(value or 0))
