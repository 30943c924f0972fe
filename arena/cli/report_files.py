"""Saves a report's page and figures."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from analysis.report.figures import figure_files
from analysis.report.page import page
from analysis.report.wording import count
from analysis.staging import staged

if TYPE_CHECKING:
    from analysis.summary import Summary


def save_page(summary: "Summary", file: Path) -> None:
    html = page(summary)
    if str(file) == "-":
        click.echo(html.encode())
        return
    _save(file.parent, [(file.name, html.encode())], file)
    click.echo(f"Wrote {file}.", err=True)


def save_figures(summary: "Summary", folder: Path) -> None:
    if not (files := list(figure_files(summary))):
        click.echo("There is nothing to draw yet.", err=True)
        return
    _save(folder, files, folder)
    figures = count(len({Path(name).stem for name, _ in files}), "figure")
    click.echo(f"Wrote {figures} to {folder}, as SVG, PNG and PDF.", err=True)


def _save(folder: Path, files: Iterable[tuple[str, bytes]], target: Path) -> None:
    try:
        with staged(folder) as draft:
            for name, content in files:
                (draft / name).write_bytes(content)
    except OSError as error:
        raise click.ClickException(
            f"Cannot write {target}: {error.strerror}. Close it if it is open, or choose another."
        ) from error
