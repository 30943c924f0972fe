"""How often each witness was judged human, and whether witnesses differ."""

from collections.abc import Collection, Iterable, Mapping
from itertools import combinations
from typing import TypedDict

import pandas as pd

from analysis import inference
from analysis.inference import Share
from analysis.reading.records import from_records
from analysis.reading.tidy import tidy
from analysis.schema import FORMATS
from analysis.selection import in_modes, in_room


class Witness(TypedDict):
    n: int
    judged_human: int
    rate: float | None
    wilson: list[float] | None
    clustered: list[float] | None
    z: float | None
    p: float | None
    unsure: int
    missing: int
    excluded: int


class Contrast(TypedDict):
    a: str
    b: str
    z: float | None
    p: float | None
    p_holm: float | None


class Format(TypedDict):
    witnesses: dict[str, Witness]
    contrasts: list[Contrast]


class Summary(TypedDict):
    formats: dict[str, Format]


def summarize(
    verdicts: pd.DataFrame | Iterable[Mapping[str, object]],
    *,
    include: Collection[str] = (),
    room: str | None = None,
) -> Summary:
    """Rates, intervals and contrasts for each format, as `arena report --json` prints them.

    `verdicts` needs `witness`, and either `judged_human` or `verdict`. Live games count, with the
    modes in `include`; or, given a `room`, that room's games whatever their mode. What is left out
    goes to the `analysis` logger. Raises `AnalysisError` for a value that is wrong or ambiguous.
    """
    if not isinstance(verdicts, pd.DataFrame):
        verdicts = from_records(enumerate(verdicts, start=1))
    rows = tidy(verdicts)
    modes = [include] if isinstance(include, str) else include
    rows = in_modes(rows, modes) if room is None else in_room(rows, room)
    by_format = {name: rows[rows["format"] == name] for name in FORMATS}
    return {"formats": {name: _format(part) for name, part in by_format.items() if len(part)}}


def _format(rows: pd.DataFrame) -> Format:
    found = {str(name): _witness(part) for name, part in rows.groupby("witness")}
    witnesses = dict(sorted(found.items(), key=_highest_rate_first))
    return {"witnesses": witnesses, "contrasts": _contrasts(witnesses)}


def _highest_rate_first(item: tuple[str, Witness]) -> tuple[bool, float, str]:
    name, witness = item
    return witness["rate"] is None, -(witness["rate"] or 0), name


def _witness(rows: pd.DataFrame) -> Witness:
    kept = rows[~rows["excluded"]]
    decided = kept[kept["verdict"].isin(["human", "machine"])]
    judged_human = decided["verdict"] == "human"
    share = Share(int(judged_human.sum()), len(decided))
    z, p = inference.against_chance(share)
    return {
        "n": share.n,
        "judged_human": share.judged_human,
        "rate": share.judged_human / share.n if share.n else None,
        "wilson": inference.wilson(share),
        "clustered": inference.clustered(judged_human, decided["judge_id"]),
        "z": z,
        "p": p,
        "unsure": int((kept["verdict"] == "unsure").sum()),
        "missing": int((kept["verdict"] == "missing").sum()),
        "excluded": len(rows) - len(kept),
    }


def _contrasts(witnesses: Mapping[str, Witness]) -> list[Contrast]:
    shares = {name: Share(w["judged_human"], w["n"]) for name, w in witnesses.items() if w["n"]}
    tests = {(a, b): inference.difference(shares[a], shares[b]) for a, b in combinations(shares, 2)}
    adjusted = inference.holm([test.p for test in tests.values()])
    return [
        {"a": a, "b": b, "z": test.z, "p": test.p, "p_holm": p_holm}
        for ((a, b), test), p_holm in zip(tests.items(), adjusted, strict=True)
    ]
