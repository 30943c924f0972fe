import pytest
from hypothesis import settings

from tests.support.server import Server
from tests.support.world import World

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def world(tmp_path):
    made = World(tmp_path / "arena.db")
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
