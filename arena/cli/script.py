"""`arena script`: list, fetch and check ELIZA's scripts."""

import click

from bots import Access, BotError
from bots.eliza import archive
from bots.eliza.classic.parser import ClassicScript
from bots.eliza.library import SHIPPED, load
from bots.eliza.lint import warnings_for


@click.group("script")
def command() -> None:
    """List, fetch and check ELIZA's scripts."""


@command.command("list")
def list_scripts() -> None:
    """Show the scripts that can be used by name."""
    rows = [(name, "shipped", about) for name, about in SHIPPED.items()]
    for name, script in archive.HISTORICAL.items():
        rows.append((name, "fetched" if archive.stored(name) else "not fetched", script.about))
    for name, state, about in rows:
        click.echo(f"{name:<17}{state:<13}{about}")


@command.command()
@click.argument("name")
def get(name: str) -> None:
    """Fetch a historical script, check its SHA-256, and print where it is kept."""
    if name in SHIPPED:
        click.echo(f"{name} is shipped, so there is nothing to fetch.", err=True)
        return
    if name not in archive.HISTORICAL:
        choices = ", ".join(archive.HISTORICAL)
        raise click.ClickException(f"There is no script called '{name}'. Choose from: {choices}.")
    try:
        if not archive.stored(name):
            archive.fetch(name)
    except BotError as error:
        raise click.ClickException(str(error)) from error
    click.echo(f"{archive.HISTORICAL[name].about}.", err=True)
    click.echo(f"Try it: arena chat eliza --script {name}", err=True)
    click.echo(archive.path_of(name))


@command.command()
@click.argument("file")
def check(file: str) -> None:
    """Say where a script is wrong, and warn of rules that can never fire."""
    try:
        script = load(file, Access()).script
    except BotError as error:
        raise click.ClickException(str(error)) from error
    warnings = warnings_for(script)
    for warning in warnings:
        click.echo(f"Warning: {file}, {warning}")
    kind = "1966" if isinstance(script, ClassicScript) else "keyed"
    click.echo(
        f"{file} is a valid script in the {kind} format, with "
        f"{_count(len(script.keywords), 'keyword')} and {_count(len(warnings), 'warning')}."
    )


def _count(number: int, noun: str) -> str:
    return f"{number or 'no'} {noun}{'' if number == 1 else 's'}"
