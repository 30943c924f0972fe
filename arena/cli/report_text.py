"""Draws a report in the terminal."""

import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

if TYPE_CHECKING:
    from analysis.measures.contrasts import Contrast
    from analysis.measures.witnesses import Witness
    from analysis.summary import Format, Summary

Columns = Mapping[str, Sequence[str]]

ABSENT = "-"
GAP = 2
NARROWEST_NAME = 10


def print_report(summary: "Summary") -> None:
    console = Console(markup=False, emoji=False, highlight=False)
    if not summary["formats"]:
        console.print("No verdicts to report yet.")
        return
    for name, results in summary["formats"].items():
        for title, names, numbers in _tables(name, results):
            console.print(title, style="bold")
            console.print(_table(names, numbers, console.width), crop=False)
            console.print()
    for note in _legend(summary):
        console.print(note)


def _tables(name: str, results: "Format") -> Iterator[tuple[str, Columns, Columns]]:
    witnesses = results["witnesses"]
    yield f"{name.capitalize()} games", {"Witness": list(witnesses)}, _rates(witnesses)
    if apart := {key: w for key, w in witnesses.items() if _left_out(w)}:
        counts = {
            "Unsure": [str(w["unsure"]) for w in apart.values()],
            "Missing": [str(w["missing"]) for w in apart.values()],
            "Excluded": [str(w["excluded"]) for w in apart.values()],
        }
        yield "Left out of the rates", {"Witness": list(apart)}, counts
    if contrasts := _tested(results):
        pairs = {"Witness": [c["a"] for c in contrasts], "Against": [c["b"] for c in contrasts]}
        tests = {
            "z": [_z(c["z"]) for c in contrasts],
            "p": [_p(c["p"]) for c in contrasts],
            "Holm p": [_p(c["p_holm"]) for c in contrasts],
        }
        yield "Differences between witnesses", pairs, tests


def _rates(witnesses: Mapping[str, "Witness"]) -> Columns:
    rows = witnesses.values()
    columns = {
        "Judged\nhuman": [f"{w['judged_human']}/{w['n']}" for w in rows],
        "Rate": [ABSENT if w["rate"] is None else f"{w['rate']:.1%}" for w in rows],
        "Wilson\n95%": [_interval(w["wilson"]) for w in rows],
    }
    if any(w["clustered"] for w in rows):
        columns["Clustered\n95%"] = [_interval(w["clustered"]) for w in rows]
    return {**columns, "z": [_z(w["z"]) for w in rows], "p": [_p(w["p"]) for w in rows]}


def _table(names: Columns, numbers: Columns, room: int) -> Table:
    """Names wrap to fit `room`. Numbers never do: if need be, the table is wider."""
    shown = {header: [_visible(name) for name in cells] for header, cells in names.items()}
    widths = {header: _width(header, cells) for header, cells in numbers.items()}
    gaps = GAP * (len(names) + len(numbers) - 1)
    for_a_name = max(NARROWEST_NAME, (room - gaps - sum(widths.values())) // len(names))
    widths |= {header: min(for_a_name, _width(header, cells)) for header, cells in shown.items()}
    table = Table(
        box=box.SIMPLE_HEAD,
        show_edge=False,
        pad_edge=False,
        padding=(0, 1, 0, 0),
        width=gaps + sum(widths.values()),
    )
    for header in shown:
        table.add_column(header, width=widths[header], overflow="fold")
    for header in numbers:
        table.add_column(header, width=widths[header], justify="right", no_wrap=True)
    for row in zip(*shown.values(), *numbers.values(), strict=True):
        table.add_row(*map(Text, row))
    return table


def _legend(summary: "Summary") -> Iterator[str]:
    rows = [w for results in summary["formats"].values() for w in results["witnesses"].values()]
    yield "Rate: the share of verdicts that said human; its 95% interval is in percent."
    yield "A witness's z and p test its rate against 50%, which is what guessing gives."
    if any(map(_tested, summary["formats"].values())):
        yield "A Holm p under 0.05 shows a difference, allowing for the number of comparisons."
    if any(w["clustered"] for w in rows):
        yield "Judges gave several verdicts; only the clustered interval allows for that."
    if any(w["z"] is None for w in rows):
        yield f"{ABSENT} means no estimate: a witness needs a verdict each way for any z or p."
    if any(map(_left_out, rows)):
        yield "Missing: no verdict came. Excluded: flagged, as when the witness never spoke."


def _tested(results: "Format") -> list["Contrast"]:
    return [contrast for contrast in results["contrasts"] if contrast["z"] is not None]


def _left_out(witness: "Witness") -> int:
    return witness["unsure"] + witness["missing"] + witness["excluded"]


def _width(header: str, cells: Sequence[str]) -> int:
    return max(map(cell_len, [*header.split("\n"), *cells]))


def _visible(name: str) -> str:
    """A terminal would obey control characters, so they are spelled out."""
    return "".join(ascii(c)[1:-1] if unicodedata.category(c) in ("Cc", "Cs") else c for c in name)


def _interval(bounds: Sequence[float] | None) -> str:
    return ABSENT if bounds is None else f"{100 * bounds[0]:.1f} to {100 * bounds[1]:.1f}"


def _z(z: float | None) -> str:
    return ABSENT if z is None else f"{z:z.3f}"


def _p(p: float | None) -> str:
    if p is None:
        return ABSENT
    return "<0.001" if p < 0.001 else f"{p:.3f}"
