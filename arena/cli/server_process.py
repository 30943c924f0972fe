"""The server's life: take the port and the database, serve, and stop with nothing lost."""

import errno
import logging
import socket
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import click
from filelock import FileLock, Timeout

from arena import runtime
from arena.cli.banner import addresses, print_banner
from arena.live.host_key import generated_key
from arena.live.permissions import Permissions
from arena.live.rooms import Rooms
from arena.live.services import Services
from arena.store.database import database_path, open_for_writing
from arena.store.errors import StoreError
from arena.store.lane import Lane
from arena.web.app import create_app
from arena.web.site import Site


def run(
    host: str,
    port: int,
    db: str,
    host_key: str | None,
    permissions: Permissions,
    behind_proxy: bool,
) -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", datefmt="%H:%M:%S")
    green = runtime.GreenRuntime()
    listener = _listen(host, port)
    try:
        path = database_path(db)
        with _sole_owner(path), closing(Lane(open_for_writing(path), green.offload)) as lane:
            rooms = Rooms(lane, Services(lane, green, permissions=permissions))
            rooms.start()
            urls = addresses(host, listener.getsockname()[1])
            site = Site(rooms, host_key or generated_key(lane), path, urls.for_phones)
            app = create_app(site, runtime.ASYNC_MODE, behind_proxy=behind_proxy)
            print_banner(urls, site.host_key, path)
            runtime.serve(listener, app)
            rooms.stop()
    except StoreError as error:
        raise click.ClickException(str(error)) from error
    click.echo("Stopped. Everything is saved, and open games go on at the next start.", err=True)


def _listen(host: str, port: int) -> socket.socket:
    try:
        return runtime.listen(host, port)
    except (OSError, UnicodeError, TypeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise click.ClickException(
                f"Port {port} is already in use, perhaps by another Turing Arena. "
                f"Stop that program, or choose another port, such as --port {port % 65535 + 1}."
            ) from error
        cause = getattr(error, "strerror", None) or error
        raise click.ClickException(
            f"Cannot listen on {host}, port {port}: {cause}. Check --host and --port."
        ) from error


@contextmanager
def _sole_owner(path: Path) -> Iterator[None]:
    """Two servers on one file would each run the same games."""
    if not path.parent.is_dir():
        raise StoreError(f"The folder {path.parent} does not exist. Create it, or change --db.")
    lock = FileLock(f"{path.resolve()}.lock", blocking=False)
    try:
        lock.acquire()
    except Timeout as error:
        raise StoreError(f"Another server is using {path}. Stop it, or change --db.") from error
    except OSError as error:
        raise StoreError(f"Cannot write to {path.parent}: {error.strerror}.") from error
    try:
        yield
    finally:
        lock.release()
