import os

import pytest
from hypothesis import settings

from arena.store.location import database_path
from tests.support.postgres import Postgres
from tests.support.server import Server
from tests.support.world import World

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as started:
        yield started


@pytest.fixture
def location(request, tmp_path):
    """A new database: PostgreSQL where a test's parameter or ARENA_TEST_DB asks for it."""
    if getattr(request, "param", os.environ.get("ARENA_TEST_DB")) == "postgresql":
        return database_path(request.getfixturevalue("postgres").new_database())
    return tmp_path / "arena.db"


@pytest.fixture
def world(location):
    made = World(location)
    yield made
    made.lane.close()


@pytest.fixture
def own_server(tmp_path):
    with Server(tmp_path) as started:
        yield started


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """For tests that keep to their own rooms."""
    with Server(tmp_path_factory.mktemp("server")) as started:
        yield started
