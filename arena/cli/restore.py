"""`arena restore`."""

from pathlib import Path

import click

from arena.cli.options import db_option
from arena.store.errors import StoreError
from arena.store.location import database_path


@click.command("restore")
@click.argument("file", type=click.Path(path_type=Path))
@db_option
def command(file: Path, db: str) -> None:
    """Copy the backup FILE into a new SQLite file, or an empty PostgreSQL database."""
    from arena.store.backup import restore

    try:
        target = database_path(db)
        restore(file.expanduser().absolute(), target)
    except StoreError as error:
        raise click.ClickException(str(error)) from error
    click.echo(f"Restored {file} to {target}.")
