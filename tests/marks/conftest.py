import pytest


@pytest.fixture
def db(either_db):
    return either_db
