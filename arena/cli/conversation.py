"""The two ways in which `arena chat` holds a conversation."""

import re
import sys

import click

from arena.cli.teaching import Lesson
from arena.cli.terminal import Terminal, piped_lines
from bots import Bot, BotError, Reply
from bots.eliza.console import editor_for, farewell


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
    editor = editor_for(bot)
    lesson = Lesson(editor, terminal) if editor else None
    if terminal.interactive:
        teaching = " Type + to teach it." if lesson else ""
        click.secho(f"Ctrl-C ends the chat.{teaching}", dim=True, err=True)
    if bot.greeting:
        click.secho(bot.greeting, bold=True)
    try:
        _take_turns(bot, terminal, lesson, trace)
    except EOFError:
        click.echo(nl=terminal.interactive, err=True)
    finally:
        if lesson:
            lesson.keep_edits()


def _take_turns(bot: Bot, terminal: Terminal, lesson: Lesson | None, trace: bool) -> None:
    while True:
        line = terminal.ask("> ")
        if lesson and lesson.takes(line):
            continue
        if lesson and lesson.unsaved and not line.strip():
            lesson.ask_to_save()
            return
        if last_words := farewell(bot, line):
            click.secho(last_words, bold=True)
            return
        try:
            reply = bot.reply(line)
        except BotError as error:
            if not terminal.interactive:
                raise
            # A busy endpoint should not cost a person their conversation.
            click.echo(f"No reply: {error}", err=True)
            continue
        if trace:
            _show_trace(reply, err=False)
        click.secho(reply.text, bold=True)


def _show_trace(reply: Reply, *, err: bool) -> None:
    for step in reply.trace:
        click.secho(f"  | {step.text}", dim=True, err=err)
