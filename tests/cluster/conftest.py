from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from tests.cluster.nginx import Nginx
from tests.support.programs import eventually, program
from tests.support.server import Server


@pytest.fixture(scope="session")
def db(postgres):
    return postgres.new_database()


@pytest.fixture(scope="session")
def cluster(tmp_path_factory, db):
    """Two workers, started at the same moment on an empty database."""
    program("nginx")
    folders = [tmp_path_factory.mktemp("worker") for _ in range(2)]
    with ExitStack() as stack:
        with ThreadPoolExecutor() as pool:
            starts = [pool.submit(Server, x, "--behind-proxy", ARENA_DB=db) for x in folders]
        workers = [
            stack.enter_context(x.result())
            for x in sorted(starts, key=lambda x: bool(x.exception()))
        ]
        yield stack.enter_context(Nginx(tmp_path_factory.mktemp("nginx"), workers))


@pytest.fixture
def front(cluster):
    for worker in cluster.workers:
        if worker.process.poll() is not None:
            worker.start()
        eventually(lambda worker=worker: worker.get("/healthz").ok)
    return cluster
