import pytest

from arena.web.app import create_app
from arena.web.site import Site

KEY = "the-host-key"


@pytest.fixture
def make_app(world):
    def make(**options):
        return create_app(Site(world.rooms, KEY, world.path), "threading", **options)

    return make
