"""Reads the tags that a researcher gave to interrogators' strategies and reasons."""

from os import PathLike
from pathlib import Path

import pandas as pd

from analysis.reading import words
from analysis.reading.cells import known_cells, meanings, refuse
from analysis.reading.files import blamed_on, read_cells
from analysis.reading.layouts import TAGS
from analysis.reading.names import unify


def read_tags(path: str | PathLike[str]) -> pd.DataFrame:
    """Read a table of game_id, kind (strategy or reason), tag and optionally judge_id.

    The result has those four columns, with "" for no judge, and each tag of a verdict once.
    Raises `AnalysisError`, naming the row and value, for anything wrong or ambiguous.
    """
    with blamed_on(Path(path)):
        cells = known_cells(read_cells(Path(path), TAGS), TAGS)
        cells = cells[cells["tag"] != ""]  # a game that has not been tagged yet
        refuse(cells, cells["game_id"] == "", "game_id", "Name the game in every row")
        kinds = meanings(cells, "kind", words.TAG_KINDS, "Write strategy or reason")
    tags = unify(cells["tag"], typed=True, noun="tag")
    return cells.assign(kind=kinds, tag=tags).drop_duplicates()
