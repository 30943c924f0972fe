"""Options that several commands share."""

import click

db_option = click.option(
    "--db",
    default="arena.db",
    envvar="ARENA_DB",
    metavar="PATH",
    show_default=True,
    help="The database file.",
)
