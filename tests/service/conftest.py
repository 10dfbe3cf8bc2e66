from contextlib import ExitStack

import pytest
from fastapi.testclient import TestClient

from saidwhen.app.server.app import create_app
from saidwhen.app.settings import Settings


@pytest.fixture
def serve(db):
    """Makes a client of an app with these settings. `peer` is only what the app is told: nothing is sent anywhere."""

    def start(peer="127.0.0.1", url="http://localhost", **settings):
        app = create_app(Settings(**{"db": db} | settings))
        return clients.enter_context(TestClient(app, url, client=(peer, 50000), raise_server_exceptions=False))

    with ExitStack() as clients:
        yield start
