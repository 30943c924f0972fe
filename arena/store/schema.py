"""Knows which revision a database's tables are at, and moves them on."""

from functools import cache

from alembic import command
from alembic.config import Config
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, inspect

from arena.store.errors import StoreError
from arena.store.location import Location

# Not Alembic's usual name, so that another program's database is never taken for ours.
VERSION_TABLE = "arena_version"
MIGRATIONS = "arena.store:migrations"


def alembic_config(connection: Connection | None = None) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", MIGRATIONS)
    return config


def head() -> str:
    return _known(MIGRATIONS)[0]


def revision(connection: Connection, location: Location) -> str | None:
    """None if the database is empty. Raises if it is newer, or another program's."""
    contents = inspect(connection)
    tables = contents.get_table_names()
    if not (tables or contents.get_view_names()):
        return None
    if VERSION_TABLE not in tables:
        raise StoreError(f"{location} is not a Turing Arena database. Give another with --db.")
    found: str = (
        connection.exec_driver_sql(f"SELECT version_num FROM {VERSION_TABLE}").scalar() or ""
    )
    if found not in _known(MIGRATIONS):
        raise StoreError(f"{location} comes from a newer Turing Arena. Upgrade to open it.")
    return found


def upgrade(connection: Connection, to: str = "head") -> None:
    command.upgrade(alembic_config(connection), to)
    if (
        connection.dialect.name == "sqlite"
        and connection.exec_driver_sql("PRAGMA foreign_key_check").first()
    ):
        raise StoreError("The upgrade would have broken links between rows, so it was undone.")


@cache
def _known(_migrations: str) -> list[str]:
    """Newest first."""
    scripts = ScriptDirectory.from_config(alembic_config())
    return [script.revision for script in scripts.walk_revisions()]
