"""Keeps a database's tables at this version's revision."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, inspect

from arena.store.errors import StoreError

# Not Alembic's usual name, so that another program's database is never taken for ours.
VERSION_TABLE = "arena_version"


def alembic_config(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "arena.store:migrations")
    return config


def is_current(connection: Connection, path: Path) -> bool:
    """False if the file is empty or older. Raises if it is newer, or another program's."""
    tables = inspect(connection).get_table_names()
    if not tables:
        return False
    if VERSION_TABLE not in tables:
        raise StoreError(f"{path} is not a Turing Arena database. Give another file with --db.")
    context = MigrationContext.configure(connection, opts={"version_table": VERSION_TABLE})
    revision = context.get_current_revision()
    scripts = ScriptDirectory.from_config(alembic_config(connection))
    if revision not in {script.revision for script in scripts.walk_revisions()}:
        raise StoreError(f"{path} comes from a newer Turing Arena. Upgrade to open it.")
    return revision == scripts.get_current_head()


def upgrade(connection: Connection) -> None:
    command.upgrade(alembic_config(connection), "head")
    if connection.exec_driver_sql("PRAGMA foreign_key_check").first():
        raise StoreError("The upgrade would have broken links between rows, so it was undone.")
