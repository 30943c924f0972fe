"""`arena study`."""

from contextlib import chdir
from pathlib import Path

import click

from arena.cli import pace, power


@click.group("study")
def command() -> None:
    """Write and check study files."""


command.add_command(pace.command)
command.add_command(power.command)


@command.command()
@click.argument("preset")
def new(preset: str) -> None:
    """Print PRESET's study file, to save and edit."""
    from arena.study import presets
    from arena.study.reader import StudyError

    try:
        click.echo(presets.preset(preset), nl=False)
    except StudyError as error:
        raise click.ClickException(str(error)) from error


@command.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def check(file: Path) -> None:
    """Say what is wrong with a study FILE, or else list its settings."""
    from arena.live.witnesses import try_bots
    from arena.study.reader import StudyError, read_study
    from bots import Access
    from bots.text_files import decode

    try:
        study = read_study(decode(file.read_bytes()))
        with chdir(file.parent):
            try_bots(study, Access())
    except UnicodeDecodeError as error:
        raise click.ClickException(f"{file} is not a text file. Save it as UTF-8.") from error
    except (StudyError, OSError) as error:
        raise click.ClickException(f"{file}: {error}") from error
    settings = study.model_dump(exclude={"witnesses", "pace"})
    for key, value in (settings | {"approve_lines": study.lines_need_approval}).items():
        click.echo(f"{key:<20} {value:g}" if type(value) is float else f"{key:<20} {value}")
    weights = study.weights
    for name, weight in weights.items():
        click.echo(f"{'witness':<20} {name}: {weight / sum(weights.values()):.0%} of the verdicts")
    click.echo(f"{file} is a valid study.", err=True)
