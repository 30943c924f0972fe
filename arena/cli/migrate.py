"""`arena migrate`."""

import click

from arena.cli.options import db_option
from arena.store.errors import StoreError
from arena.store.location import database_path


@click.command("migrate")
@db_option
def command(db: str) -> None:
    """Bring the database up to this version, after backing it up. Stop the server first."""
    from arena.store.connections import stored_revision
    from arena.store.database import migrate

    try:
        location = database_path(db)
        was_empty = stored_revision(location) is None
        backup = migrate(location)
    except StoreError as error:
        raise click.ClickException(str(error)) from error
    if backup:
        click.echo(f"Upgraded {location}. The database as it was is in {backup}.")
    else:
        click.echo(f"Made the tables in {location}." if was_empty else f"{location} is up to date.")
