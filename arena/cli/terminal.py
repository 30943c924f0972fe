"""Reads what is typed or piped, a line at a time."""

import codecs
import io
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain

import click


def piped_lines() -> Iterator[str]:
    """Only LF ends a line. A file that Windows saved reads like any other."""
    stream = sys.stdin.buffer
    first = stream.readline()
    if first.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        lines: Iterator[str] = io.StringIO((first + stream.read()).decode("utf-16", "replace"))
    else:
        lines = map(_decode, chain([first.removeprefix(codecs.BOM_UTF8)], stream))
    return (line.removesuffix("\n").removesuffix("\r") for line in lines if line)


def _decode(line: bytes) -> str:
    try:
        return line.decode()
    except UnicodeDecodeError:
        return line.decode("cp1252", "replace")


class Terminal:
    def __init__(self) -> None:
        self.interactive = sys.stdin.isatty()
        self._lines: Iterator[str] | None = None
        if self.interactive:
            with suppress(ImportError):
                import readline  # noqa: F401 - importing it gives input() its arrow keys

    def ask(self, prompt: str) -> str:
        """The next line, with plain spaces only. Raises `EOFError` when there is none."""
        return re.sub(r"\s", " ", self._next_line(prompt))

    def _next_line(self, prompt: str) -> str:
        if self.interactive and sys.stdout.isatty():
            return input(prompt)
        if self.interactive:
            click.echo(prompt, nl=False, err=True)
        self._lines = self._lines or piped_lines()
        line = next(self._lines, None)
        if line is None:
            raise EOFError
        return line
