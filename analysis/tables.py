"""Turns the rows or DataFrames that a caller gives into the DataFrames that the measures read."""

import json
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from analysis.errors import AnalysisError
from analysis.formats import DEFAULT_FORMAT
from analysis.schema import Row

_MAPPINGS = (dict, Mapping)  # dict comes first, as isinstance is much faster for it
_ROWS_AT_ONCE = 200  # few enough to stay in the processor's cache while each column is taken


def mappings(rows: Iterable[Row]) -> Iterator[Row]:
    """Refuses what a notebook easily passes in place of rows: a path, or a whole dataset."""
    if isinstance(rows, str | Mapping) or not isinstance(rows, Iterable):
        raise _not_rows(rows)
    for row in rows:
        if not isinstance(row, _MAPPINGS):
            raise _not_rows(row)
        yield row


def _not_rows(found: object) -> AnalysisError:
    return AnalysisError(
        f"Give a DataFrame, or rows that map columns to values; found {type(found).__name__}. "
        "For a file use read_verdicts(path), and for an export summarize(**read_dataset(folder))."
    )


def with_index(table: pd.DataFrame) -> pd.DataFrame:
    """Turns each named index into a column, so that an index such as judge_id is not ignored."""
    names = [name for name in table.index.names if isinstance(name, str) and name not in table]
    return table.assign(**{x: table.index.get_level_values(x) for x in names}) if names else table


def as_frame(rows: Iterable[Row], only: Collection[str] = ()) -> pd.DataFrame:
    """A column of objects for each key that some row has, with None where a row lacks it."""
    columns: dict[str, list[object]] = {}
    rest, count = mappings(rows), 0
    while batch := list(islice(rest, _ROWS_AT_ONCE)):
        for name in only or dict.fromkeys(chain.from_iterable(batch)):
            if name not in columns and any(name in row for row in batch):
                columns[name] = [None] * count
        for name, values in columns.items():
            values += [row.get(name) for row in batch]
        count += len(batch)
    arrays = {name: np.fromiter(values, object, count) for name, values in columns.items()}
    return pd.DataFrame(arrays, index=range(count), dtype=object)


Rows = pd.DataFrame | Iterable[Mapping[str, object]]
Settings = Mapping[str, Any]


class Context(NamedTuple):
    """The tables other than verdicts and messages. A table that was not given is empty."""

    games: pd.DataFrame
    players: pd.DataFrame
    answers: pd.DataFrame
    rooms: pd.DataFrame
    tags: pd.DataFrame


# For each table, its required columns and its optional ones.
_COLUMNS = {
    "games": (
        ("game_id", "witness"),
        (
            *("room", "mode", "format", "ending", "witness_fault", "ratings_excluded"),
            *("bot_version", "bot_hash", "counted_anyway"),
        ),
    ),
    "players": (("player_id", "room"), ("exit", "stage", "condition")),
    "answers": (("player_id", "form", "question", "answer"), ("game_id",)),
    "rooms": (("room", "settings"), ("mode", "study_hash")),
    "tags": (("game_id", "kind", "tag"), ("judge_id", "coder")),
}


def frame(rows: Rows, needed: Collection[str] = ()) -> pd.DataFrame:
    return with_index(rows) if isinstance(rows, pd.DataFrame) else as_frame(rows, needed)


def context(format: str | None = None, **tables: Rows | None) -> Context:
    """`format` is that of games and rooms that state none."""
    defaults = {"mode": "live", "format": format or DEFAULT_FORMAT.name}
    return Context(**{name: _texts(name, tables.get(name), defaults) for name in _COLUMNS})


def text(rows: pd.DataFrame, column: str, default: str = "") -> "pd.Series[Any]":
    """A column that may be absent or have gaps."""
    return pd.Series(_filled(rows, column, default), index=rows.index, dtype=object)


def _filled(rows: pd.DataFrame, column: str, default: str) -> np.ndarray:
    if column not in rows:
        return np.full(len(rows), default, object)
    values = rows[column].to_numpy(object, copy=True)
    if pd.api.types.infer_dtype(values, skipna=False) != "string":  # much quicker than `isna`
        values[pd.isna(values)] = default
    if default:
        values[values == ""] = default
    return values


def _texts(name: str, given: Rows | None, defaults: Mapping[str, str]) -> pd.DataFrame:
    required, optional = _COLUMNS[name]
    rows = frame(() if given is None else given, (*required, *optional))
    if len(rows) and (absent := [column for column in required if column not in rows]):
        raise AnalysisError(f"The {name} table has no column named {absent[0]}.")
    columns = {each: _filled(rows, each, defaults.get(each, "")) for each in (*required, *optional)}
    if name == "rooms":
        columns["settings"] = np.fromiter(map(_settings, columns["settings"]), object)
        formats = (each.get("format", defaults["format"]) for each in columns["settings"])
        columns["format"] = np.fromiter(formats, object)
    return pd.DataFrame(columns, dtype=object)


def _settings(value: object) -> Settings:
    """An object, or its JSON text as CSV holds it."""
    try:
        settings = json.loads(value or "{}") if isinstance(value, str) else value
    except ValueError:
        settings = None
    if not isinstance(settings, Mapping):
        raise AnalysisError(f"The rooms table has {str(value)[:40]!r} as settings, not JSON.")
    return settings
