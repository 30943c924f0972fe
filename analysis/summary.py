"""Gathers the measures into a report's numbers, for each format apart."""

import logging
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple, NotRequired, TypedDict

import pandas as pd

from analysis.audit.blinding import Audit, audit_blinding
from analysis.audit.tables import Transcripts
from analysis.errors import AnalysisError
from analysis.formats import FORMATS, TRANSCRIPT, UNSTATED, Format
from analysis.measures import judges
from analysis.measures.agreement import Agreement, agreement
from analysis.measures.designs import Conditions, Factor, by_condition, by_factor
from analysis.measures.flow import Flow, counted_anyway, flow
from analysis.measures.judged_again import Comparison, Panel, comparisons, panels, with_models
from analysis.measures.judges import (
    Accuracy,
    ByVerdict,
    Calibration,
    Overall,
    by_game_number,
    by_survey,
    by_verdict,
    calibration,
    overall,
)
from analysis.measures.passing import ElizaCheck
from analysis.measures.rates import Contrast
from analysis.measures.ratings import Rating, ratings
from analysis.measures.regression import Model, Regression, read_model, regression
from analysis.measures.setups import StudyUsed, name_setups, studies_used
from analysis.measures.verdicts import prepare
from analysis.measures.witnesses import Witness, tally, witnesses
from analysis.reading.layouts import VERDICTS
from analysis.reading.records import from_records
from analysis.reading.tidy import ASSUMED, format_named, tidy
from analysis.reading.words import Pairs, pairs
from analysis.report.methods import methods
from analysis.scoring import could_be_paired, in_format, room_codes, select
from analysis.tables import Context, Rows, context, frame, mappings, with_index
from analysis.variables import Filter, Variables, filters, groups

log = logging.getLogger(__name__)


class Published(TypedDict):
    source: str
    witness: str
    rate: float


class Results(TypedDict):
    format_known: bool
    judge_kind: str
    witnesses: dict[str, Witness]
    contrasts: list[Contrast]
    eliza_check: ElizaCheck
    overall: Overall
    confidence: ByVerdict
    calibration: Calibration
    by_game_number: dict[str, Accuracy]
    by_survey: dict[str, dict[str, Accuracy]]
    chips: dict[str, Accuracy]
    tags: dict[str, dict[str, Accuracy]]
    flow: Flow
    counted_anyway: int
    published: list[Published]
    modes: list[str]
    rooms: list[str]
    witness_rooms: dict[str, list[str]]
    studies: list[StudyUsed]
    methods: str
    agreement: NotRequired[list[Agreement]]
    comparisons: NotRequired[list[Comparison]]
    ratings: NotRequired[dict[str, Rating]]
    rating_exclusions: NotRequired[dict[str, int]]
    conditions: NotRequired[Conditions]
    factors: NotRequired[dict[str, Factor]]
    regression: NotRequired[Regression]


class Group(TypedDict):
    formats: dict[str, Results]


class By(TypedDict):
    column: str
    groups: dict[str, Group]


class Summary(Group):
    where: NotRequired[dict[str, list[str]]]
    by: NotRequired[By]
    audit: NotRequired[Audit]


class _Part(NamedTuple):
    """One format's tables, with a name for each setup."""

    format: Format
    verdicts: pd.DataFrame
    context: Context
    bots: dict[str, str]
    others: Sequence[Panel] = ()
    """Who else may have judged these chats."""


class _Asked(NamedTuple):
    look_up: Variables
    kept: list[Filter]
    model: Model | None
    at_least: float | None


def summarize(
    verdicts: Rows,
    *,
    include: Collection[str] = (),
    room: str | Collection[str] | None = None,
    messages: Rows | Transcripts | None = None,
    games: Rows | None = None,
    players: Rows | None = None,
    answers: Rows | None = None,
    rooms: Rows | None = None,
    tags: Rows | None = None,
    judged: Rows | None = None,
    column: Pairs | None = None,
    format: str | None = None,
    where: Pairs | None = None,
    by: str | None = None,
    regress: str | None = None,
    at_least: float | None = None,
) -> Summary:
    """Every number of a report, as `arena report --json` prints them.

    `verdicts` needs `witness`, and `judged_human`, `verdict` or `correct`. The other tables are an
    export's, and each is optional; `messages` adds the audit. Live games count,
    with the modes in `include`; or, given one `room` or several, their games whatever their mode.
    `judged` is a table from `arena judge`, whose verdicts are compared with these.

    The last six are the command's options: `column={"witness": "ai_model"}`,
    `format="three-party"`, `where={"population": "sona"}`, `by="condition"`,
    `regress="witness + confidence"` and `at_least=0.35`.

    What is left out goes to the `analysis` logger.
    Raises `AnalysisError` for a value that is wrong or ambiguous.
    """
    if at_least is not None and not (isinstance(at_least, float) and 0 < at_least < 1):
        raise AnalysisError(f"at_least is a rate between 0 and 1, such as 0.35, not {at_least!r}.")
    format = format_named(format) if format else None
    games = None if games is None else frame(games)
    given = context(format, games=games, players=players, answers=answers, rooms=rooms, tags=tags)
    all_rows = _tidy(verdicts, column, format)
    rows, chosen = select(all_rows, given, include, room)
    judges.warn_of_unmatched_tags(chosen.tags, rows)
    is_unstated = ASSUMED in rows and rows[ASSUMED].all() and chosen.rooms.empty
    is_unstated = is_unstated and could_be_paired(rows)
    if judged is not None:
        rows = with_models(rows, _read_again(judged), all_rows)

    look_up = Variables(rows, chosen)
    model = None if regress is None else read_model(regress, look_up)
    asked = _Asked(look_up, filters(pairs(where, "--where COLUMN=VALUE"), look_up), model, at_least)
    stated = {x for table in (rows, chosen.games, chosen.rooms) for x in table["format"].unique()}
    # The witnesses are named before any filter, so that a name means the same in every group.
    parts = [
        _Part(UNSTATED if is_unstated and len(tables[0]) else each, *name_setups(*tables))
        for name, each in FORMATS.items()
        if name in stated and each is not TRANSCRIPT
        if _has_any(*(tables := in_format(rows, chosen, name)))
    ]
    if TRANSCRIPT.name in stated:
        parts += _judged_again(*in_format(rows, chosen, TRANSCRIPT.name), all_rows)
    summary: Summary = {"formats": _formats(parts, asked)}
    for each in asked.kept:
        summary.setdefault("where", {})[each.variable.name] = each.values
        rows, chosen = each.apply(rows, chosen)
    if by is not None:
        variable = Variables(rows, chosen)(by)
        found = {
            value: _formats(parts, asked._replace(kept=[*asked.kept, group]))
            for value, group in groups(variable)
        }
        summary["by"] = {
            "column": variable.name,
            "groups": {value: {"formats": each} for value, each in found.items() if each},
        }
    if is_unstated:
        log.warning("The table could be two-party or three-party. Say which with --format.")
    rows = rows[rows["format"] != TRANSCRIPT.name]
    if messages is not None and (rows["game_id"] != "").any():
        judged_in = set(rows["room"]) if room_codes(room) else None
        summary["audit"] = audit_blinding(
            rows, messages, games, include=include, room=judged_in, rooms=given.rooms
        )
    return summary


def _tidy(verdicts: Rows, column: Pairs | None, format: str | None) -> pd.DataFrame:
    layout = VERDICTS.renaming(column)
    if isinstance(verdicts, pd.DataFrame):
        return tidy(with_index(verdicts), layout, format).reset_index(drop=True)
    table = from_records(enumerate(mappings(verdicts), start=1), layout)
    return tidy(table, format=format).reset_index(drop=True)


def _read_again(judged: Rows) -> pd.DataFrame:
    rows = _tidy(judged, None, None)
    if (rows["format"] != TRANSCRIPT.name).any():
        raise AnalysisError("--judged takes a table from `arena judge`, whose judge_kind is model.")
    return rows


def _judged_again(rows: pd.DataFrame, chosen: Context, all_rows: pd.DataFrame) -> Iterator[_Part]:
    """The interrogators are found in any room and mode, since the chats were chosen from theirs."""
    if rows.empty:
        if _has_any(rows, chosen):
            yield _Part(TRANSCRIPT, *name_setups(rows, chosen))
        return
    earlier = [Panel("interrogators", all_rows[all_rows["format"] != TRANSCRIPT.name])]
    for format, panel, others in panels(rows, chosen):
        yield _Part(format, *name_setups(panel.rows, others), tuple(earlier))
        earlier.append(panel)


def _has_any(verdicts: pd.DataFrame, others: Context) -> bool:
    return bool(len(verdicts) or len(others.games) or len(others.players))


def _formats(parts: Iterable[_Part], asked: _Asked) -> dict[str, Results]:
    found = {}
    for part in parts:
        rows, others = part.verdicts, part.context
        for each in asked.kept:
            rows, others = each.apply(rows, others)
        if _has_any(rows, others):
            found[part.format.name] = _results(part._replace(verdicts=rows, context=others), asked)
    return found


def _results(part: _Part, asked: _Asked) -> Results:
    format, rows, others, bots, other_judges = part
    verdicts = prepare(format, rows, bots)
    found, check, contrasts = witnesses(verdicts, asked.at_least)
    studies = studies_used(rows, others)
    rooms_of = rows["room"].groupby(rows["witness"].to_numpy())
    modes = {*rows["mode"].unique(), *others.games["mode"].unique()}
    results: Results = {
        "witnesses": found,
        "contrasts": contrasts,
        "eliza_check": check,
        "format_known": format.is_known,
        "judge_kind": format.judge_kind,
        "overall": overall(verdicts),
        "confidence": by_verdict(verdicts.counted),
        "calibration": calibration(verdicts.scored),
        "by_game_number": by_game_number(verdicts.scored),
        "by_survey": by_survey(verdicts.scored, others),
        "chips": judges.chips(verdicts.scored),
        "tags": judges.tags(verdicts.scored, others.tags),
        "flow": flow(verdicts, others),
        "counted_anyway": counted_anyway(others.games),
        "published": [
            {"source": paper.source, "witness": witness, "rate": rate}
            for paper in format.papers
            for witness, rate in paper.rates.items()
        ],
        "modes": sorted(modes or set(others.rooms["mode"])),
        "rooms": sorted({*rows["room"].unique(), *others.games["room"].unique()} - {""}),
        "witness_rooms": {str(witness): list(tally(codes)) for witness, codes in rooms_of},
        "studies": [used for used, _ in studies],
        "methods": "",
    }
    if agreed := agreement(rows, others.tags):
        results["agreement"] = agreed
    if other_judges:
        results["comparisons"] = comparisons(rows, other_judges)
    if conditions := by_condition(verdicts.counted, asked.look_up):
        results["conditions"] = conditions
    if factors := by_factor(verdicts.counted, asked.look_up):
        results["factors"] = factors
    if not format.has_verdicts:
        results["ratings"] = ratings(others.games, others.answers)
        results["rating_exclusions"] = tally(others.games["ratings_excluded"])
    elif asked.model:
        results["regression"] = regression(asked.model, verdicts.counted)
    only = [(each.variable.name, each.values) for each in asked.kept]
    results["methods"] = methods(format, results, studies, only)
    return results
