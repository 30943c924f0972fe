"""The studies under which the games were played."""

import json
from collections import defaultdict
from typing import TypedDict

import pandas as pd

from analysis.tables import Context, Settings


class StudyUsed(TypedDict):
    title: str
    study_hash: str | None
    rooms: list[str]


def studies_used(verdicts: pd.DataFrame, context: Context) -> list[tuple[StudyUsed, Settings]]:
    """Rooms with the same settings ran one study. A room without games ran none."""
    played = {*verdicts["room"].unique(), *context.games["room"].unique()}
    rooms = context.rooms[context.rooms["room"].isin(played)].sort_values("room")
    alike = defaultdict(list)
    for room in rooms.to_dict("records"):
        alike[room["study_hash"], json.dumps(room["settings"], sort_keys=True)].append(room)
    return [
        (
            {
                "title": str(same[0]["settings"].get("title", "")),
                "study_hash": study_hash or None,
                "rooms": [room["room"] for room in same],
            },
            same[0]["settings"],
        )
        for (study_hash, _), same in alike.items()
    ]
