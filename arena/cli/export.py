"""`arena export`: the games as a dataset, or as a release for publication."""

import logging
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from itertools import chain, islice
from logging.handlers import BufferingHandler
from pathlib import Path
from sys import maxsize
from typing import TYPE_CHECKING, Any

import click

from analysis.progress import SAVING
from arena.cli.options import MODES, db_option, room_option
from arena.cli.stored import stored_tables

if TYPE_CHECKING:
    from analysis.release.release import Reviewed
    from arena.features.export.dataset import Dataset

MOST_TEXTS_SHOWN = 20
ROWS_PER_LINE = 10_000


@click.command("export")
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@db_option
@room_option
@click.option(
    "--include",
    multiple=True,
    type=click.Choice(MODES, case_sensitive=False),
    help="In a release: this mode as well as live rooms, or simulated rooms alone. Repeatable.",
)
@click.option(
    "--release",
    is_flag=True,
    help="For publication: new ids, no names or clock times, and text only with consent.",
)
@click.option(
    "--withhold",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    metavar="FILE",
    help="With --release: drop every text that holds one of this file's lines, as whole words.",
)
@click.option(
    "--about",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    metavar="FILE",
    help="With --release: a TOML file with its title, authors, license, doi, description, ethics.",
)
@click.option(
    "--tags",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    metavar="TABLE",
    help="Add tags made elsewhere: game_id, kind, tag, and optionally judge_id and coder.",
)
def command(
    folder: Path,
    db: str,
    rooms: tuple[str, ...],
    include: tuple[str, ...],
    release: bool,
    withhold: Path | None,
    about: Path | None,
    tags: Path | None,
) -> None:
    """Write the games to FOLDER as a dataset: CSV, JSONL, a workbook and their descriptions."""
    from analysis import AnalysisError, write_dataset
    from analysis.release.review import read_phrases, review_path

    if withhold and not release:
        raise click.UsageError("Only a release withholds text. Add --release.")
    if about and not release:
        raise click.UsageError("Only a release has a title, authors and a licence. Add --release.")
    # Notes come last, where neither a progress bar nor a long list can hide them.
    logger, notes = logging.getLogger("analysis"), BufferingHandler(maxsize)
    logger.addHandler(notes)
    try:
        phrases = read_phrases(withhold, folder) if withhold else []
        described = _read_about(about) if about else None
        more_tags = _read_tags(tags, folder) if tags else []
        modes = set(MODES) if rooms else _modes(include, release=release)
        with (
            stored_tables(db, rooms, streams=True) as stored,
            _progress((tables := stored.in_modes(modes)).sizes()) as progress,
        ):
            counts = write_dataset(
                folder,
                {**tables, "tags": chain(tables["tags"], more_tags)},
                files=tables.files(redacted=release),
                release=release,
                withhold=phrases,
                modes=modes,
                also_mask=_contact_details,
                about=described,
                reviewed=_reviewed(tables) if release else None,
                progress=progress,
            )
    except AnalysisError as error:
        raise click.ClickException(str(error)) from error
    finally:
        logger.removeHandler(notes)
    for table, rows in counts.items():
        click.echo(f"{folder / table}.csv and .jsonl: {rows:,} {'row' if rows == 1 else 'rows'}")
    click.echo(f"{folder / 'dataset.xlsx'} has them all, for spreadsheets.")
    click.echo(f"{folder / 'chats.jsonl'} has each game in one row.")
    if release:
        _show_review(review_path(folder))
    for mode, count in sorted(Counter(stored.modes()).items()):
        if mode not in modes and mode != "practice" and "simulated" not in include:
            noun = "room" if count == 1 else "rooms"
            click.echo(f"Left out {count:,} {mode} {noun}; see --include {mode}.", err=True)
    for note in map(logging.LogRecord.getMessage, notes.buffer):
        click.secho(note, err=True, bold=note.startswith("WARNING"))


def _modes(include: tuple[str, ...], *, release: bool) -> set[str]:
    if not release:
        return {"live", "pilot", "simulated", "imported", *include}
    if not include:
        return {"live"}
    from analysis.scoring import counted_modes  # which loads pandas

    return counted_modes(include)


def _read_about(file: Path) -> dict[str, Any]:
    import tomllib

    from analysis import AnalysisError
    from analysis.text_files import decode
    from analysis.writing.about import checked
    from arena.study.straighten import straighten

    try:
        text = "\n".join(decode(file.read_bytes()).splitlines())
        try:
            about = tomllib.loads(text)
        except tomllib.TOMLDecodeError:
            about = tomllib.loads(straighten(text))
        checked(about)
    except (AnalysisError, OSError) as error:
        raise click.ClickException(f"{file}: {error}") from error
    except (ValueError, RecursionError) as error:
        cure = 'Each line should read like title = "Our games".'
        raise click.ClickException(f"{file} is not valid TOML: {error}. {cure}") from error
    return about


def _read_tags(file: Path, folder: Path) -> list[Any]:
    from analysis import read_tags

    if folder.resolve() in file.resolve().parents:
        raise click.ClickException(
            f"{file} would be replaced, or go wherever the export goes. Move it out of {folder}."
        )
    return read_tags(file).to_dict("records")


def _reviewed(tables: "Dataset") -> "Reviewed":
    from functools import lru_cache

    from analysis.release.release import Reviewed
    from arena.text import personal

    languages = tables.languages()

    @lru_cache(maxsize=10_000)
    def suggests(text: str) -> bool:
        return any(personal.has_name_or_place(text, each) for each in languages)

    return Reviewed(tables.release_key(), tables.redactor(), suggests)


def _contact_details(text: str) -> list[tuple[int, int]]:
    """What the chat's filter would mask. In play it may be off, and skips reasons and answers."""
    from arena.languages import ENGLISH
    from arena.text.filters import contact_details

    return contact_details(text, ENGLISH)


def _show_review(path: Path) -> None:
    from analysis.release.review import entries

    count = sum(1 for _ in entries(path))
    click.echo(f"\nTexts that may hold personal details: {count:,}.")
    for place, text in islice(entries(path), MOST_TEXTS_SHOWN):
        click.echo(f"  {place}\n    {text[:200]}")
    if count:
        click.echo(f"Review them before you publish. The whole list is private: {path}")


@contextmanager
def _progress(totals: Mapping[str, int]) -> Iterator[Callable[[str, str, int], None]]:
    """Shows progress on standard error: as bars on a terminal, and otherwise as lines."""
    from rich.console import Console
    from rich.progress import Progress, TaskID

    console = Console(stderr=True)
    if not console.is_terminal:
        yield _line
        return
    totals = {**totals, "chats": totals["games"]}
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
    if rows >= ROWS_PER_LINE and (rows % ROWS_PER_LINE == 0 or step == SAVING):
        click.echo(f"{step} {table}: {rows:,} rows", err=True)
