"""Shows on standard error how far a long job has come."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

import click
from rich.console import Console
from rich.progress import Progress, TaskID

ROWS_PER_LINE = 50_000


@contextmanager
def table_progress(totals: Mapping[str, int]) -> Iterator[Callable[[str, str, int], None]]:
    """Bars on a terminal. A log file gets a line now and then."""
    console = Console(stderr=True)
    if not console.is_terminal:
        yield _line
        return
    tasks: dict[str, TaskID] = {}
    with Progress(console=console, transient=True, redirect_stdout=False) as bars:

        def show(step: str, table: str, rows: int) -> None:
            label = f"{step} {table}"
            if label not in tasks:
                for earlier in tasks.values():
                    bars.update(earlier, visible=False)
                tasks[label] = bars.add_task(label, total=totals.get(table))
            bars.update(tasks[label], completed=rows)

        yield show


def _line(step: str, table: str, rows: int) -> None:
    if rows and rows % ROWS_PER_LINE == 0:
        click.echo(f"{step} {table}: {rows:,} rows", err=True)
