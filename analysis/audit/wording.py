"""The audit's findings, in plain words."""

from collections.abc import Iterator

from analysis.audit.channels import FEWEST_OF_A_KIND, FEWEST_PEOPLE, Trial
from analysis.audit.results import Finding
from analysis.audit.stopping import ALLOWANCE

SHARED_WAIT = "The wait cannot tell: the judge waits once, for both witnesses."

_SUBJECTS = {
    "wait": "the wait for a game",
    "delays": "the timing of replies",
    "replies": "the number of replies",
    "silence": "silence",
    "typography": "typography",
}


def sentence(channel: str, trial: Trial, finding: Finding) -> str:
    subject = _SUBJECTS[channel]
    if trial.estimate is None:
        return f"Too few games to test {subject}: {_shortage(trial)}."
    auc, (low, high), _ = trial.estimate
    if finding == "leak":
        return (
            f"{subject.capitalize()} gives the machine away: shown a person and a machine, "
            f"it alone picks the machine {auc:.0%} of the time, where guessing gives 50%."
        )
    if low == high:
        return f"No leak found in {subject}: it is the same for people and machines."
    return (
        f"No leak found in {subject}: it picks the machine {auc:.0%} of the time, "
        f"and these games rule out anything above {max(high, 0.5):.0%}."
    )


def _shortage(trial: Trial) -> str:
    if min(trial.n_human, trial.n_machine) < FEWEST_OF_A_KIND:
        return (
            f"it takes {FEWEST_OF_A_KIND} chats of each kind, and there are "
            f"{trial.n_human} with people and {trial.n_machine} with machines"
        )
    return (
        f"it takes {FEWEST_OF_A_KIND} chats of each kind that can be compared within a room, "
        f"and {FEWEST_PEOPLE} different people as witnesses"
    )


def notes(games: int, audited: int, stopped_alike: bool) -> Iterator[str]:
    if audited < games:
        yield f"The audit read a fixed sample of {audited:,} of the {games:,} games."
    if not stopped_alike:
        yield (
            "Chats were ended early in different ways for people and machines, which the words "
            "may explain. Delays, replies and silence are corrected for that, and count as leaks "
            f"only above an AUC of {0.5 + ALLOWANCE:.2f}."
        )
