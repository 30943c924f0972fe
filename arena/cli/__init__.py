"""The `arena` command. Each subcommand is a module that defines `command`."""

import io
import sys
from collections import Counter
from contextlib import nullcontext
from importlib import import_module

import click

from arena import collector, platforms

COMMANDS = (
    "serve",
    "study",
    "chat",
    "script",
    "simulate",
    "report",
    "audit",
    "export",
    "import",
    "judge",
    "backup",
    "restore",
    "migrate",
    "forget",
)
_MODULES = {"import": "import_folder"}  # a keyword cannot be named in an import statement


class LazyGroup(click.Group):
    """Imports only the subcommand that runs, so that `serve` can patch before anything loads."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = _MODULES.get(cmd_name, cmd_name)
        command: click.Command = import_module(f"arena.cli.{module}").command
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, rest = super().resolve_command(ctx, args)
        if command and not ctx.resilient_parsing:
            _refuse_repeats(click.Context(command, ctx, name, resilient_parsing=True), rest)
        return name, command, rest


def _refuse_repeats(ctx: click.Context, args: list[str]) -> None:
    """Click would keep the last value of a repeated option, and drop the others without a word."""
    _, rest, given = ctx.command.make_parser(ctx).parse_args(list(args))
    for option, times in Counter(given).items():
        if (
            times > 1
            and isinstance(option, click.Option)
            and not (option.multiple or option.is_flag)
        ):
            ctx.fail(f"{option.opts[0]} takes one value, but was given {times} times.")
    group = ctx.command
    if isinstance(group, click.Group) and rest and (command := group.get_command(ctx, rest[0])):
        _refuse_repeats(click.Context(command, ctx, rest[0], resilient_parsing=True), rest[1:])


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="turing-arena")
def arena() -> None:
    """Turing Arena: people and bots behind one chat window."""


def main() -> None:
    collector.collect_seldom()
    # Windows gives pipes and files a legacy code page, which cannot hold what players type.
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    is_report = sys.argv[1:2] == ["report"]
    ending = collector.leaving_memory_to_the_system() if is_report else nullcontext()
    with ending, platforms.ending_plainly_if_output_fails():
        arena(prog_name="arena")
