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


def _split_endpoints(
    _context: click.Context, _option: click.Parameter, values: tuple[str, ...]
) -> tuple[tuple[str, str | None], ...]:
    parts = [value.partition("=") for value in values]
    if not all(url.startswith(("http://", "https://")) for url, _, _ in parts):
        raise click.BadParameter("the address must begin with http:// or https://.")
    return tuple((url, variable or None) for url, _, variable in parts)


endpoint_option = click.option(
    "--allow-endpoint",
    multiple=True,
    metavar="URL[=KEY_VARIABLE]",
    callback=_split_endpoints,
    help="A model endpoint that studies may name, and the variable that holds its key.",
)
