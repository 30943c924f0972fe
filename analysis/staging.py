"""Replaces files in a folder all together, or not at all."""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path


@contextmanager
def staged(folder: Path) -> Iterator[Path]:
    """An empty folder, whose files move into `folder` if the block succeeds."""
    # Inside `folder`, because a rename is atomic only within one file system.
    scratch = folder / f".partial-{secrets.token_hex(4)}"
    new, old = scratch / "new", scratch / "old"
    try:
        new.mkdir(parents=True)
        old.mkdir()
        yield new
        _swap(new, folder, old)
    finally:
        shutil.rmtree(new, ignore_errors=True)
        # Earlier files that could not be put back are the only copies, so they stay.
        if not any(old.glob("*")):
            shutil.rmtree(scratch, ignore_errors=True)


def _swap(new: Path, folder: Path, old: Path) -> None:
    # Windows refuses to move a file that a spreadsheet has open, so any step may fail.
    with ExitStack() as undo:
        for file in sorted(new.iterdir()):
            target = folder / file.name
            if target.is_file():
                undo.callback(target.replace(old / file.name).replace, target)
            undo.callback(file.replace(target).unlink)
        undo.pop_all()
    shutil.rmtree(old, ignore_errors=True)
