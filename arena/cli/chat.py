"""`arena chat`: talk to a bot at the terminal."""

import tomllib

import click

import bots
from arena.cli.conversation import converse, pipe


def _parse_options(
    _context: click.Context, _parameter: click.Parameter, pairs: tuple[str, ...]
) -> dict[str, object]:
    options: dict[str, object] = {}
    for pair in pairs:
        key, equals, value = pair.partition("=")
        if not equals or not key.strip():
            raise click.BadParameter(f"write '{pair}' as KEY=VALUE, as in language=fr.")
        try:
            options[key.strip()] = tomllib.loads(f"value = {value}")["value"]
        except tomllib.TOMLDecodeError:
            options[key.strip()] = value
    return options


@click.command("chat")
@click.argument("name", metavar="BOT")
@click.option("--script", metavar="NAME_OR_FILE", help="The bot's script: see `arena script list`.")
@click.option("--seed", type=int, metavar="N", help="Make random choices repeatable.")
@click.option("--trace", is_flag=True, help="Show how each reply came about.")
@click.option(
    "--raw",
    is_flag=True,
    help="Read one input a line and print the engine's own reply to each, and nothing else.",
)
@click.option(
    "--option",
    "options",
    metavar="KEY=VALUE",
    multiple=True,
    callback=_parse_options,
    help="Another option of the bot. The value is read as TOML, or else as text. Repeatable.",
)
def command(
    name: str,
    script: str | None,
    seed: int | None,
    trace: bool,
    raw: bool,
    options: dict[str, object],
) -> None:
    """Talk to a bot, which answers as it would in a game.

    BOT is eliza, cascade, echo, tiny, recall, llm or an installed plug-in.
    """
    if script is not None:
        options["script"] = script
    try:
        bot = bots.create(name, bots.Context(seed=seed, in_game=not raw), **options)
        (pipe if raw else converse)(bot, trace)
    except bots.BotError as error:
        raise click.ClickException(str(error)) from error
    except KeyboardInterrupt:
        click.echo(err=True)
        raise SystemExit(130) from None
