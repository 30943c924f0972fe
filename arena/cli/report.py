"""`arena report`: how often each witness was judged human."""

import json
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click
from click.core import ParameterSource

from arena.cli.options import db_option

if TYPE_CHECKING:
    from analysis.summary import Summary

MODES = ("live", "practice", "pilot", "simulated")


@click.command("report")
@click.argument("table", required=False, type=click.Path(path_type=Path))
@db_option
@click.option("--room", metavar="CODE", help="Count only this room, whatever its mode.")
@click.option(
    "--include",
    multiple=True,
    type=click.Choice(MODES, case_sensitive=False),
    help="Count this mode as well as live games. May be repeated.",
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of tables.")
def command(
    table: Path | None, db: str, room: str | None, include: tuple[str, ...], as_json: bool
) -> None:
    """Show how often each witness was judged human.

    Reads the database, or TABLE: an export folder, or a CSV, TSV or JSONL file with the columns
    witness and either verdict or judged_human.
    """
    import analysis

    db_source = click.get_current_context().get_parameter_source("db")
    if table is not None and db_source is ParameterSource.COMMANDLINE:
        raise click.UsageError("A report reads either TABLE or --db. Leave one of them out.")
    try:
        with _notes_on_stderr():
            if table is None:
                summary = _from_database(db, room, include)
            else:
                verdicts = analysis.read_verdicts(table)
                summary = analysis.summarize(verdicts, include=include, room=room)
    except analysis.AnalysisError as error:
        raise click.ClickException(str(error)) from error

    if as_json:
        click.echo(json.dumps(summary, indent=2, allow_nan=False))
    else:
        from arena.cli.report_text import print_report

        print_report(summary)


def _from_database(db: str, room: str | None, include: tuple[str, ...]) -> "Summary":
    import analysis
    from arena.cli.stored import stored_tables

    # The store picks the room, since it also knows rooms that have no verdicts yet.
    with stored_tables(db, room) as tables:
        verdicts = list(tables["verdicts"])
    code = str(verdicts[0]["room"]) if room and verdicts else None
    return analysis.summarize(verdicts, include=include, room=code)


class _Stderr(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        click.echo(record.getMessage(), err=True)


@contextmanager
def _notes_on_stderr() -> Iterator[None]:
    logger, handler = logging.getLogger("analysis"), _Stderr()
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)
