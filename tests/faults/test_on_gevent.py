"""The socket tests once more, on the other runtime."""

import pytest

from tests.faults.test_clients_and_clocks import (  # noqa: F401
    test_a_polling_client_that_never_polls_is_dropped,
    test_a_socket_that_never_reads_is_dropped_and_others_play_on,
)
from tests.guards.test_connections import (  # noqa: F401
    test_a_message_past_the_limit_closes_only_its_own_socket,
)
from tests.server.test_classroom import *  # noqa: F403
from tests.server.test_restart import *  # noqa: F403
from tests.server.test_sockets import *  # noqa: F403
from tests.support.chatter import Chatter
from tests.support.server import Server

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("gevent"), "--runtime", "gevent") as started:
        yield started


@pytest.fixture
def own_server(tmp_path):
    with Server(tmp_path, ARENA_RUNTIME="gevent") as started:
        yield started


def test_gevent_runs_without_eventlet_and_on_postgresql(tmp_path, postgres):
    (tmp_path / "eventlet.py").write_text("raise RuntimeError('eventlet was imported')")
    db = postgres.new_database()
    with Server(tmp_path, "--runtime", "gevent", ARENA_DB=db, PYTHONPATH=str(tmp_path)) as server:
        Chatter(server, db).carry_on()
