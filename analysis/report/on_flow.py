"""The section on who and what was lost between joining and the analysis."""

from collections import Counter
from collections.abc import Iterator

from analysis.measures.flow import Lost
from analysis.report.blocks import Block, Note, table
from analysis.report.wording import listed, whole
from analysis.summary import Format

_STAGES = {
    "joined": "Joined",
    "consented": "Consented",
    "passed_check": "Passed the check",
    "waited": "Waited for a game",
    "played": "Played",
    "surveyed": "Answered the survey",
}
_LOST = ["Witness", "Games", "Verdicts\nasked", "Excluded", "Missing", "Unsure", "Analysed"]


def flow(results: Format) -> Iterator[Block]:
    found = results["flow"]
    if found["stages"]:
        steps = [[_STAGES[stage], str(n)] for stage, n in found["stages"].items()]
        if found["judges"]:
            steps.append(["Gave a verdict that is analysed", str(found["judges"])])
        yield table(["Step", "Players"], steps)
    if exits := Counter(found["exits"]).most_common():
        if staying := found["stages"]["joined"] - sum(found["exits"].values()):
            exits.append(("closed the page or still in the room", staying))
        yield f"How players left: {listed(f'{_spaced(exit)} ({n})' for exit, n in exits)}."
    if not found["games"] and found["asked"] == found["analysed"]:
        return
    rows = [_lost(name, each) for name, each in found["witnesses"].items()]
    yield table(_LOST, [*rows, _lost("All witnesses", found)])
    if causes := list(_causes(results)):
        yield table(["Witness", "What happened", "Verdicts"], causes, names=2)
    note = "Missing: no verdict came. Excluded rows are flagged, and stay in the data."
    if any(each["faults"] for each in results["witnesses"].values()):
        note += " A fault excludes nothing unless the study says so."
    yield Note(note)


def _lost(name: str, n: Lost) -> list[str]:
    counts = n["games"], n["asked"], n["excluded"], n["missing"], n["unsure"], n["analysed"]
    return [name, *map(whole, counts)]


def _causes(results: Format) -> Iterator[list[str]]:
    for name, witness in sorted(results["witnesses"].items()):
        for reason, n in witness["exclusions"].items():
            yield [name, f"Excluded: {_spaced(reason)}", str(n)]
        if dropped := results["flow"]["witnesses"][name]["dropped_out"]:
            yield [name, "Missing: the judge dropped out", str(dropped)]
        for fault, n in witness["faults"].items():
            yield [name, f"Witness fault: {_spaced(fault)}", str(n)]


def _spaced(word: str) -> str:
    return word.replace("_", " ")
