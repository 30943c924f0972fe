"""The page's section on the audit."""

from collections.abc import Iterator

from analysis.audit.results import FormatAudit
from analysis.report.blocks import Block, Finding, Note, table
from analysis.report.wording import decimal, p_value, span

_LABELS = {"leak": "leak", "no_leak_found": "none found", "too_few_games": "untested"}


def blinding(audit: FormatAudit) -> Iterator[Block]:
    channels = audit["channels"]
    if channels["replies"]["auc"] is None:  # every other channel has these chats or fewer
        yield f"Too few games to audit: {channels['replies']['sentence'].partition(': ')[2]}"
        return
    rows = (
        [
            name.capitalize(),
            str(each["n_human"]),
            str(each["n_machine"]),
            decimal(each["auc"]),
            span(each["interval"], scale=1, places=2),
            p_value(each["p_holm"]),
        ]
        for name, each in channels.items()
    )
    yield table(["Channel", "People", "Machines", "AUC", "95% interval", "Holm p"], rows)
    for each in channels.values():
        yield Finding(_LABELS[each["finding"]], each["sentence"])
    auc = "AUC: how often a channel alone picks the machine out of a pair; 0.50 is blind."
    yield Note(" ".join([auc, *audit["notes"]]))
