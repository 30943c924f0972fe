"""`arena report`: how often each witness was judged human."""

import json
import os
import sys
from collections.abc import Collection, Iterable
from importlib.util import LazyLoader, find_spec, module_from_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from analysis.formats import FORMATS
from analysis.report.wording import count
from arena.cli.options import db_option, include_option, room_option, share
from arena.cli.stored import notes_on_stderr, stored_tables

if TYPE_CHECKING:
    from analysis.summary import Summary


@click.command("report")
@click.argument("table", required=False, type=click.Path(path_type=Path))
@db_option
@room_option
@include_option
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of tables.")
@click.option(
    "--html",
    type=click.Path(dir_okay=False, allow_dash=True, path_type=Path),
    help="Write one printable page instead, with figures and methods.",
)
@click.option(
    "--figures",
    metavar="FOLDER",
    type=click.Path(file_okay=False, path_type=Path),
    help="Also save each figure here, as SVG, PNG and PDF.",
)
@click.option(
    "--tags",
    metavar="FILE",
    type=click.Path(path_type=Path),
    help="A table of game_id, kind and tag: your coding of strategies and reasons.",
)
@click.option(
    "--judged",
    multiple=True,
    metavar="FILE",
    type=click.Path(path_type=Path),
    help="A model's verdicts from `arena judge`, to compare with these. May be repeated.",
)
@click.option(
    "--encoding",
    metavar="NAME",
    help="The encoding of TABLE and --tags, such as cp1250 or shift_jis, if it is guessed wrongly.",
)
@click.option(
    "--column",
    multiple=True,
    metavar="OURS=THEIRS",
    help="Read a column of TABLE as one of ours, as in witness=ai_model. May be repeated.",
)
@click.option(
    "--format",
    type=click.Choice([x.name for x in FORMATS.values() if x.has_verdicts], case_sensitive=False),
    help="The format of the rows of TABLE that state none.",
)
@click.option(
    "--where",
    multiple=True,
    metavar="COLUMN=VALUE",
    help="Only the rows with this value in a column, or as a survey answer. May be repeated.",
)
@click.option("--by", metavar="COLUMN", help="The whole report again for each value of COLUMN.")
@click.option(
    "--regress",
    metavar="TERMS",
    help='A logistic regression of judged_human, such as "witness + confidence".',
)
@click.option(
    "--at-least",
    metavar="RATE",
    type=share(0.01, 0.99),
    help="Test whether each rate lies above this one, such as 35%.",
)
def command(
    table: Path | None,
    db: str,
    rooms: tuple[str, ...],
    as_json: bool,
    html: Path | None,
    figures: Path | None,
    tags: Path | None,
    encoding: str | None,
    column: tuple[str, ...],
    **choices: Any,
) -> None:
    """Show how often each witness was judged human.

    Reads the database, or TABLE: an export folder, or a CSV, TSV, JSONL or xlsx file with the
    columns witness and one of verdict, judged_human and correct.
    """
    from analysis import AnalysisError

    db_source = click.get_current_context().get_parameter_source("db")
    if table is not None and db_source is ParameterSource.COMMANDLINE:
        raise click.UsageError("A report reads either TABLE or --db. Leave one of them out.")
    if encoding and not (table or tags):
        raise click.UsageError("--encoding is for TABLE or --tags, and a database needs none.")
    if (column or choices["format"]) and not table:
        raise click.UsageError("--column and --format are for TABLE, and a database needs neither.")
    if as_json and html:
        raise click.UsageError("A report is either --json or --html. Leave one of them out.")
    for target in (html, figures):
        if target and str(target) != "-":
            _keep_out_of_a_release(target, table)
    _load_less()
    try:
        with notes_on_stderr():
            summary = _summarize(table, db, rooms, tags, encoding, column, **choices)
            _present(summary, as_json, html, figures)
    except AnalysisError as error:
        raise click.ClickException(str(error)) from error


def _load_less() -> None:
    """Most of a small report's time goes into starting its libraries."""
    # The matrices are small, and the threads of NumPy's BLAS would only spin as they wait.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # To find plug-ins, pydantic would read the metadata of every installed package.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    import numpy

    # SciPy imports all of NumPy, even its Fortran tools. These parts now load when they are used.
    for part in ("f2py", "testing", "polynomial", "ctypeslib"):
        name = f"numpy.{part}"
        if name not in sys.modules and (spec := find_spec(name)) and spec.loader:
            spec.loader = LazyLoader(spec.loader)
            module = sys.modules[name] = module_from_spec(spec)
            spec.loader.exec_module(module)
            setattr(numpy, part, module)


def _keep_out_of_a_release(target: Path, table: Path | None) -> None:
    """A report on other data has room codes, and survey answers that may not be published."""
    from analysis.writing.privacy import release_around

    if (release := release_around(target)) and not (table and release_around(table) == release):
        raise click.ClickException(
            f"{release} holds a release, and this report is on other data. "
            "Write it elsewhere, or give the release as TABLE."
        )


def _summarize(
    table: Path | None,
    db: str,
    rooms: tuple[str, ...],
    tags: Path | None,
    encoding: str | None,
    column: tuple[str, ...],
    judged: tuple[Path, ...],
    **choices: Any,
) -> "Summary":
    import analysis
    from arena.game.names import tidy_code

    tagged = analysis.read_tags(tags, encoding=encoding) if tags else None
    models = [analysis.read_verdicts(file) for file in dict.fromkeys(judged)]

    def summarize(room: Collection[str], **tables: Any) -> "Summary":
        """Loads the statistics only now, so that a wrong file is refused without that wait."""
        if tagged is not None:
            import pandas as pd

            tables["tags"] = pd.concat([pd.DataFrame(tables.get("tags")), tagged])
        if models:
            import pandas as pd

            tables["judged"] = pd.concat(models, ignore_index=True)
        return analysis.summarize(**tables, **choices, room=room)

    if table is None:
        with stored_tables(db, rooms, with_sources=True) as stored:
            tables = stored.for_report()
            if choices["where"] or choices["by"] or choices["regress"]:
                tables["verdicts"] = stored["verdicts"]  # they may name any column
            return summarize(**tables, room=[tidy_code(each) for each in rooms])
    reading: dict[str, Any] = {"encoding": encoding, "column": column, "format": choices["format"]}
    if not table.is_dir():
        verdicts = analysis.read_verdicts(table, **reading)
        return summarize(verdicts=verdicts, **_tables_beside(table), room=rooms)
    export = analysis.read_dataset(table, **reading)
    # Only the audit reads messages, and only those of its sample.
    others = {name: export[name] for name in export if name != "messages"}
    return summarize(**others, messages=export.transcripts, room=rooms)


def _tables_beside(file: Path) -> dict[str, Any]:
    """In an export, the games and the rooms say which witnesses of one name differ."""
    import analysis

    folder = file.parent
    if file.stem not in ("verdicts", "dataset") or not (folder / "datapackage.json").is_file():
        return {}
    export = analysis.read_dataset(folder)
    return {name: export[name] for name in ("games", "rooms")}


def _present(summary: "Summary", as_json: bool, html: Path | None, figures: Path | None) -> None:
    if html:
        _save_page(summary, html)
    if figures:
        _save_figures(summary, figures)
    if as_json:
        click.echo(json.dumps(summary, indent=2, allow_nan=False))
    elif not html:
        from arena.cli.printing import print_report

        print_report(summary)


# The first version put no checksum into its pages, and they are known by this line.
_OUR_POLICY = b"""content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">"""


def _save_page(summary: "Summary", file: Path) -> None:
    from analysis import saving
    from analysis.report.page import page  # which loads matplotlib
    from arena.cli.class_report import lesson

    html = page(summary, lesson(summary)).encode()
    if str(file) == "-":
        click.echo(saving.with_checksum(html))
        return
    _save(file.parent, [(file.name, html)], file)
    click.echo(f"Wrote {file}.", err=True)


def _save_figures(summary: "Summary", folder: Path) -> None:
    from analysis.report.figures import figure_files  # which loads matplotlib

    if not (files := list(figure_files(summary))):
        click.echo("There is nothing to draw yet.", err=True)
        return
    _save(folder, files, folder)
    figures = count(len({Path(name).stem for name, _ in files}), "figure")
    click.echo(f"Wrote {figures} to {folder}, as SVG, PNG and PDF.", err=True)


def _save(folder: Path, files: Iterable[tuple[str, bytes]], target: Path) -> None:
    from analysis import saving

    try:
        with saving.staged(folder) as draft:
            for name, content in files:
                if (earlier := folder / name).is_file() and not _is_ours(earlier, content):
                    raise saving.not_ours(earlier)
                (draft / name).write_bytes(saving.with_checksum(content))
    except OSError as error:
        raise click.ClickException(
            f"Cannot write {target}: {error.strerror}. Close it if it is open, or choose another."
        ) from error


def _is_ours(file: Path, new: bytes) -> bool:
    from analysis import saving

    content = file.read_bytes()
    if saving.CHECKSUM_LABEL in content:
        return saving.is_unchanged(content)
    return content in (b"", new) or _OUR_POLICY in content[:400]
