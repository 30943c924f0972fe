"""The report as one HTML file, which asks for nothing else."""

from base64 import b64encode
from collections.abc import Iterator
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from analysis.audit import blocks as blinding
from analysis.report.blocks import Lesson, Note, Section
from analysis.report.figures import render
from analysis.report.methods import UNTITLED
from analysis.report.sections import Part, outline, parts
from analysis.report.wording import (
    count,
    only_rows,
    percent,
    rooms,
    span,
    visible,
)
from analysis.summary import Results, Summary

_MOST_ROOMS_NAMED = 4
_MOST_IN_HEADLINE = 9
_DESCRIPTIONS = {
    "rates": "Bars of how often each witness was judged human, with intervals and a line at 50%",
    "published": "Bars of this study's rates above Jones and Bergen's",
    "conditions": "Bars of how often each witness was judged human in each condition",
    "factors": "Bars of how often the witnesses of each level were judged human",
    "confidence": "Mean confidence for each witness and verdict",
    "calibration": "Accuracy against confidence, beside the line of perfect calibration",
    "chips": "Bars of accuracy by what the judges went by",
    "strategies": "Bars of accuracy by tagged strategy",
    "reasons": "Bars of accuracy by tagged reason",
    "ratings": "Bars of the ratings before and after seeing the rules",
}


class _Part(NamedTuple):
    heading: str
    results: Results
    sample: str
    headline: list[tuple[str, str, str, str]]
    sections: list[Section]
    leaks: str


def page(summary: Summary, lesson: Lesson | None = None) -> str:
    environment = Environment(
        loader=PackageLoader("analysis.report", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"visible": visible, "kind": lambda block: type(block).__name__}
    formats = summary["formats"].values()
    studies = [study for results in formats for study in results["studies"]]
    titles = {study["title"] for study in studies} - set(UNTITLED)
    return environment.get_template("page.html").render(
        title=titles.pop() if len(titles) == 1 else "Turing test results",
        rooms=_rooms(sorted({room for results in formats for room in results["rooms"]})),
        simulated=any("simulated" in results["modes"] for results in formats),
        only=only_rows(summary.get("where", {}).items()),
        parts=[_part(summary, each) for each in parts(summary)],
        lesson=lesson,
        image=_image,
        descriptions=_DESCRIPTIONS,
    )


def _part(summary: Summary, part: Part) -> _Part:
    heading, format, group, results = part
    sections, leaks = outline(results), ""
    if group is None and "audit" in summary and (audit := summary["audit"]["formats"].get(format)):
        legend = [Note(" ".join(blinding.LEGEND))] if blinding.is_tested(audit) else []
        blocks = [*blinding.blocks(audit), *legend]
        sections.append(Section("Could anything but the words tell?", blocks))
        leaks = blinding.leaks(audit)
    sections.append(Section("Methods", [results["methods"]]))
    headline = list(_headline(results))[:_MOST_IN_HEADLINE]
    return _Part(heading, results, _sample(results), headline, sections, leaks)


def _sample(results: Results) -> str:
    flow = results["flow"]
    judges = f" from {count(flow['judges'], 'judge')}" if flow["judges"] else ""
    return f"Judged human, in {count(flow['analysed'], 'verdict')}{judges}:"


def _headline(results: Results) -> Iterator[tuple[str, str, str, str]]:
    """Each witness's rate. A rate over all of them would depend on their mix."""
    for name, each in results["witnesses"].items():
        if each["n"]:
            interval = f"95% interval {span(each['interval'])}"
            yield name, each["kind"] or "", percent(each["rate"]), interval


def _rooms(codes: list[str]) -> str:
    return count(len(codes), "room") if len(codes) > _MOST_ROOMS_NAMED else rooms(codes)


def _image(results: Results, chart: str) -> str | None:
    svg = render(results, chart, "svg")
    return f"data:image/svg+xml;base64,{b64encode(svg).decode()}" if svg else None
