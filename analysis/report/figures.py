"""Turns a report's charts into files."""

import logging
import warnings
from collections.abc import Iterator
from io import BytesIO
from typing import Any

from matplotlib import style

from analysis.report.blocks import Chart
from analysis.report.charts import CHARTS
from analysis.report.drawing import STYLE
from analysis.report.lettering import Lettering
from analysis.report.outline import outline
from analysis.summary import Format, Summary

log = logging.getLogger(__name__)

# Without a date, the same numbers give the same bytes.
_KINDS: dict[str, dict[str, Any]] = {
    "svg": {"Date": None},
    "png": {},
    "pdf": {"CreationDate": None},
}


def render(results: Format, chart: str, kind: str) -> bytes | None:
    tags = results["tags"]
    names = [*results["witnesses"], *results.get("ratings", ()), *tags["strategy"], *tags["reason"]]
    letter = Lettering(names, any_character=kind == "svg")
    if letter.lacking:
        log.warning("No font here has some letters of a name, so PNG and PDF show their codes.")
    fonts = {"font.family": [*letter.families, "sans-serif"]}
    # "default" keeps out the user's own matplotlibrc, which might hand names to LaTeX.
    with style.context(["default", STYLE, fonts]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        if (figure := CHARTS[chart](results, letter)) is None:
            return None
        if "simulated" in results["modes"]:
            figure.text(0.005, 0.01, "Simulated", fontsize="small", fontstyle="italic")
        file = BytesIO()
        figure.savefig(file, format=kind, metadata=_KINDS[kind])
    return file.getvalue()


def figure_files(summary: Summary) -> Iterator[tuple[str, bytes]]:
    """Each figure of the report in each kind of file, by its file's name."""
    for format, results in summary["formats"].items():
        blocks = (block for section in outline(results) for block in section.blocks)
        for chart in (block.name for block in blocks if isinstance(block, Chart)):
            for kind in _KINDS:
                if content := render(results, chart, kind):
                    yield f"{format}-{chart}.{kind}", content
