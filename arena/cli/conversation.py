"""The two ways in which `arena chat` holds a conversation."""

import re
import sys

import click

from arena.cli.terminal import Terminal, piped_lines
from bots import Bot, Reply


def pipe(bot: Bot, trace: bool) -> None:
    for line in piped_lines():
        reply = bot.reply(line)
        if trace:
            _show_trace(reply, err=True)
        # Not click.echo, which would strip escape codes from the reply.
        sys.stdout.write(re.sub(r"\r\n|[\r\n]", " ", reply.text) + "\n")
        sys.stdout.flush()


def converse(bot: Bot, trace: bool) -> None:
    terminal = Terminal()
    if terminal.interactive:
        click.secho("Ctrl-C ends the chat.", dim=True, err=True)
    if bot.greeting:
        click.secho(bot.greeting, bold=True)
    try:
        while True:
            reply = bot.reply(re.sub(r"\s", " ", terminal.ask("> ")))
            if trace:
                _show_trace(reply, err=False)
            click.secho(reply.text, bold=True)
    except EOFError:
        click.echo(nl=terminal.interactive, err=True)


def _show_trace(reply: Reply, *, err: bool) -> None:
    for step in reply.trace:
        click.secho(f"  | {step.text}", dim=True, err=err)
