"""Turns rows into a DataFrame's columns, without holding all the rows at once."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import chain, islice

import numpy as np
import pandas as pd

from analysis.errors import AnalysisError
from analysis.schema import Row

_MAPPINGS = (dict, Mapping)  # a dict is recognised much sooner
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
    """An index named judge_id is that column, and would otherwise be passed over in silence."""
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
