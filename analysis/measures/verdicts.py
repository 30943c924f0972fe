"""One format's verdicts, with the columns that every measure needs."""

import logging
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from analysis.measures.roles import Roles, find_roles
from analysis.tables import Context, text

log = logging.getLogger(__name__)


class Verdicts(NamedTuple):
    format: str
    asked: pd.DataFrame
    """Every row."""
    counted: pd.DataFrame
    """The verdicts of human or machine that are not excluded."""
    scored: pd.DataFrame
    """Those of them that can be marked right or wrong."""
    roles: Roles


def prepare(format: str, tidy: pd.DataFrame, context: Context) -> Verdicts:
    rows = tidy.reset_index(drop=True)
    rows = rows.assign(
        counted=rows["verdict"].isin(["human", "machine"]) & ~rows["excluded"],
        human=rows["verdict"] == "human",
        judge=_judges(rows["judge_id"]),
        confidence=_numbers(rows, "confidence"),
        game_number=_numbers(rows, "judge_game_number"),
        exclusion_reason=text(rows, "exclusion_reason", "unstated"),
        witness_fault=text(rows, "witness_fault"),
    )
    kinds = rows.assign(kind=text(rows, "witness_kind")).drop_duplicates(["witness", "kind"])
    stated = {name: kind for name, kind in kinds[["witness", "kind"]].to_numpy() if kind}
    sizes = {str(name): int(n) for name, n in rows.groupby("witness")["counted"].sum().items()}
    roles = find_roles(sizes, stated, context.rooms["settings"], format)
    rows["kind"] = rows["witness"].map(roles.kinds)
    rows["correct"] = rows["human"] == (rows["kind"] == "human")
    if format == "three-party":
        rows = _one_for_each_game(rows)
    counted = rows[rows["counted"]]
    scorable = ["machine"] if format == "three-party" else ["machine", "human"]
    return Verdicts(format, rows, counted, counted[counted["kind"].isin(scorable)], roles)


def _judges(ids: "pd.Series[Any]") -> np.ndarray:
    """A number for each judge. A row that names none has a judge of its own."""
    return np.where(ids == "", -1 - np.arange(len(ids)), pd.factorize(ids)[0])


def _numbers(rows: pd.DataFrame, column: str) -> "pd.Series[float]":
    if column not in rows:
        return pd.Series(np.nan, index=rows.index)
    return pd.to_numeric(rows[column], errors="coerce").astype(float)


def _one_for_each_game(rows: pd.DataFrame) -> pd.DataFrame:
    """Some labs give the person a row too, which only mirrors the machine's."""
    is_person = rows["kind"] == "human"
    games = set(rows["game_id"][~is_person]) - {""}
    mirrors = is_person & rows["game_id"].isin(games)
    if mirrors.any():
        log.warning(
            "A three-party game counts once, so the person's row was left out of %d.", mirrors.sum()
        )
    return rows[~mirrors]
