"""`arena export`."""

from pathlib import Path

import click

from arena.cli.options import db_option
from arena.cli.stored import stored_tables


@click.command("export")
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@db_option
@click.option("--room", metavar="CODE", help="Only this room.")
def command(folder: Path, db: str, room: str | None) -> None:
    """Write verdicts, messages, games and players to FOLDER, as CSV and JSONL."""
    from analysis import AnalysisError, write_dataset

    with stored_tables(db, room) as tables:
        try:
            counts = write_dataset(folder, tables)
        except AnalysisError as error:
            raise click.ClickException(str(error)) from error
    for table, rows in counts.items():
        click.echo(f"{folder / table}.csv and .jsonl: {rows:,} {'row' if rows == 1 else 'rows'}")
