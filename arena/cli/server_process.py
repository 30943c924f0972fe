"""The server's life: take the port and the database, serve, and stop with nothing lost."""

import errno
import socket
import time
from contextlib import AbstractContextManager, closing, nullcontext
from pathlib import Path

import click

from arena import languages
from arena.cli.banner import addresses, greet
from arena.cli.options import without_password
from arena.features.wiring import BLUEPRINTS, HOOKS
from arena.rooms.registry import Rooms
from arena.rooms.services import Services
from arena.rooms.upkeep import Checkpointer
from arena.server import runtime
from arena.server.app import create_app
from arena.server.logs import log_start, start_logging
from arena.server.site import Site, generated_key
from arena.store.connections import stored_revision
from arena.store.database import database_path, open_for_server
from arena.store.erasure import ids
from arena.store.errors import StoreError
from arena.store.location import DEFAULT_FILE, Location, moved_to, note_in_use
from arena.store.sqlite import sole_server
from arena.text import filters
from arena.witnesses.permissions import Permissions
from arena.witnesses.plugins import Plugins
from bots.text_files import decode

LAST_ANSWERS_SECONDS = 0.2


def run(
    green: runtime.Runtime,
    host: str,
    port: int,
    db: str | None,
    host_key: str | None,
    permissions: Permissions,
    behind_proxy: bool,
) -> None:
    start_logging()
    listener = _listen(host, port)
    try:
        path = _database(db)
        with (
            _sole_server(path),
            closing(Plugins(green.on_new_thread)) as plugins,
            closing(
                open_for_server(path, green.offload, green.on_new_thread, green.new_event)
            ) as writer,
        ):
            note_in_use(path)
            writer.transact(ids.note_own_list)
            rooms = Rooms(
                writer,
                Services(writer, green, permissions=permissions, plugins=plugins, hooks=HOOKS),
            )
            _load_what_games_need()
            rooms.start()
            if not writer.shared:
                Checkpointer(writer, rooms.services).start()
            urls = addresses(host, listener.getsockname()[1])
            site = Site(rooms, host_key or generated_key(writer), path, urls.for_phones)
            _ = site.sign_ins  # read now, so that the console opens while the database is down
            app = create_app(site, green.name, BLUEPRINTS, behind_proxy=behind_proxy)
            greet(site, urls, behind_proxy=behind_proxy)
            log_start(listener.getsockname()[1], site.host_key)
            green.serve(listener, app, rooms.count_players)
            rooms.stop()
        # A proxy would send a request that is stored, but unanswered, to the next worker.
        time.sleep(LAST_ANSWERS_SECONDS)
    except StoreError as error:
        raise click.ClickException(str(error)) from error
    click.echo("Stopped. Everything is saved, and open games go on at the next start.", err=True)


def _load_what_games_need() -> None:
    """Otherwise the first message in a language, and the first script, would stop every game."""
    for language in languages.CODES:
        filters.is_worrying(filters.mask("hello there", language), language)
    decode("é".encode())


def _database(db: str | None) -> Location:
    """Unlike other commands, it does not guess: games in the wrong one would split the data."""
    if db is None and (moved := moved_to()):
        raise StoreError(
            f"This folder's data has moved to PostgreSQL. Give --db {without_password(moved)}, "
            f"or --db {DEFAULT_FILE} to go back to the file."
        )
    return database_path(without_password(DEFAULT_FILE if db is None else db))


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


def _sole_server(location: Location) -> AbstractContextManager[None]:
    if not isinstance(location, Path):
        return nullcontext()
    stored_revision(location)  # so that no lock file is left beside a file that is not ours
    return sole_server(location)
