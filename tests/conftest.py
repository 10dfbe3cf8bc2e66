import os
import sys
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

import pytest
from fastapi.testclient import TestClient
from hypothesis import HealthCheck, settings
from sqlalchemy import NullPool, create_engine

from saidwhen.app.archive.archive import open as open_archive
from saidwhen.app.cli import main
from saidwhen.app.server.app import create_app
from saidwhen.app.settings import Settings
from saidwhen.app.store.engines import to_url

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
settings.load_profile("seeded")

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    """The public sample data, which is kept beside the checkout."""
    if not SHARED.is_dir():
        pytest.skip("the sample data in ../shared is absent")
    return SHARED


@pytest.fixture(autouse=True)
def no_settings_from_outside(monkeypatch):
    for name in [name for name in os.environ if name.startswith("SAIDWHEN_")]:
        monkeypatch.delenv(name)
    # A worker process for each test would take seconds. tests/service has the tests that use them.
    monkeypatch.setenv("SAIDWHEN_INDEX_WORKERS", "0")


@pytest.fixture
def db(tmp_path):
    return str(tmp_path / "index.db")


@pytest.fixture
def postgres(tmp_path, monkeypatch):
    """The URL of a new, empty database on the server that TEST_POSTGRES_URL names."""
    if not (server := os.environ.get("TEST_POSTGRES_URL")):
        pytest.skip("TEST_POSTGRES_URL names no PostgreSQL server (.ci/run starts one)")
    monkeypatch.setenv("SAIDWHEN_DATA", str(tmp_path / "data"))
    url, name = to_url(server), f"saidwhen_test_{uuid4().hex}"
    with create_engine(url, isolation_level="AUTOCOMMIT", poolclass=NullPool).connect() as connection:
        connection.exec_driver_sql(f"CREATE DATABASE {name}")
        yield url.set(drivername="postgresql", database=name).render_as_string(hide_password=False)
        connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture(params=["sqlite", "postgres"])
def either_db(request, tmp_path):
    """A test or `db` fixture that takes this runs on both kinds of database."""
    return request.getfixturevalue("postgres") if request.param == "postgres" else str(tmp_path / "index.db")


@pytest.fixture
def archive(db):
    with open_archive(db, create=True, data=os.environ.get("SAIDWHEN_DATA")) as opened:
        yield opened


@pytest.fixture
def client(db):
    with TestClient(create_app(Settings(db=db)), base_url="http://localhost") as client:
        yield client


class Ran(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def saidwhen(db, monkeypatch, capsys):
    """Runs a command in this process, on the `db` fixture. A traceback fails the test."""
    monkeypatch.setenv("SAIDWHEN_DB", db)
    # Workers would start slowly and miss what a test patches. tests/safety runs the commands as processes.
    monkeypatch.setattr("saidwhen.indexer.parallel.cores", lambda: 1)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["saidwhen", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        return Ran(ended.value.code, *capsys.readouterr())

    return run
