"""Draws a report in the terminal."""

from typing import TYPE_CHECKING

from rich import box, table
from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from analysis.report.blocks import Block, Finding, Note, Table
from analysis.report.wording import visible
from arena.cli.audit_text import print_audit

if TYPE_CHECKING:
    from analysis.summary import Summary

GAP = 2
NARROWEST_NAME = 10


def plain_console() -> Console:
    """Names are users' text, so nothing in them is markup."""
    return Console(markup=False, emoji=False, highlight=False)


def print_report(summary: "Summary") -> None:
    from analysis.report.outline import heading, outline

    console = plain_console()
    if not summary["formats"]:
        console.print("No verdicts to report yet.")
    for name, results in summary["formats"].items():
        console.print(heading(name, results), style="bold underline", end="\n\n")
        for title, blocks in outline(results):
            console.print(title, style="bold")
            for block in blocks:
                print_block(console, block)
            console.print()
    if "audit" in summary:
        print_audit(summary["audit"])


def print_block(console: Console, block: Block) -> None:
    match block:
        case Table():
            console.print(_table(block, console.width), crop=False)
        case Note(text):
            console.print(visible(text), style="dim")
        case Finding(_, text):
            console.print(f"- {visible(text)}")
        case str():
            console.print(visible(block))


def _table(given: Table, room: int) -> table.Table:
    """Names wrap to fit `room`. Numbers never do: if need be, the table is wider."""
    headers, names = given.headers, given.names
    rows = [[visible(cell) for cell in row] for row in given.rows]
    widths = [
        max(map(cell_len, [*header.split("\n"), *cells]))
        for header, *cells in zip(headers, *rows, strict=True)
    ]
    gaps = GAP * (len(headers) - 1)
    for_a_name = max(NARROWEST_NAME, (room - gaps - sum(widths[names:])) // names)
    widths[:names] = [min(for_a_name, width) for width in widths[:names]]
    drawn = table.Table(
        box=box.SIMPLE_HEAD,
        show_edge=False,
        pad_edge=False,
        padding=(0, 1, 0, 0),
        width=gaps + sum(widths),
    )
    for header, width in zip(headers[:names], widths, strict=False):
        drawn.add_column(header, width=width, overflow="fold")
    for header, width in zip(headers[names:], widths[names:], strict=True):
        drawn.add_column(header, width=width, justify="right", no_wrap=True)
    for row in rows:
        drawn.add_row(*map(Text, row))
    return drawn
