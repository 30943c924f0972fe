"""What the researcher sees of a queue: how far people got, and never how they judged."""

from collections import Counter
from functools import partial
from itertools import accumulate
from typing import Any

from sqlmodel import col

from arena.game.commands import Refusal
from arena.game.standing import Exit
from arena.live import targets
from arena.live.room import Room
from arena.store import funnel
from arena.store.tables import PlayerRow


def overview(room: Room) -> dict[str, Any]:
    """One query at a time, so that games can store their messages in between."""
    code, study, read = room.code, room.study, room.services.lane.read
    steps = {
        step: read(partial(funnel.count_players, room=code, where=where))
        for step, where in funnel.steps(study).items()
    }
    exits = read(lambda db: funnel.exits(db, code, study))
    tally = targets.tally(room)
    total = sum(study.weights.values())
    return {
        "withdrawn": steps.pop("withdrew"),
        "funnel": [{"step": step, "players": count} for step, count in steps.items()],
        "exits": {reason: exits[reason] for reason in Exit},
        "no_exit": exits[None],
        "waits": _spread(read(lambda db: funnel.waits(db, code))),
        "witnesses": [
            {
                "name": name,
                "share": weight / total,
                "verdicts": tally[name],
                "target": study.targets.get(name),
            }
            for name, weight in study.weights.items()
        ],
    }


def find(room: Room, external_id: str) -> dict[str, Any]:
    known = col(PlayerRow.external_id) == external_id
    found = room.services.lane.read(
        lambda db: funnel.participants(db, room.code, room.study, known, limit=1)
    )
    if not found:
        raise Refusal("unknown_player", "Nobody has joined this room with that id.")
    (row,) = found
    return {
        "player": row.id,
        "name": row.name,
        "exit": row.exit,
        "games": row.games,
        "withdrawn": row.erased,
    }


def _spread(waits: Counter[int]) -> dict[str, int] | None:
    if not waits:
        return None
    seconds = sorted(waits)
    reached = list(zip(seconds, accumulate(waits[each] for each in seconds), strict=True))

    def within(share: float) -> int:
        return next(length for length, count in reached if count >= share * waits.total())

    return {"n": waits.total(), "median_s": within(0.5), "p90_s": within(0.9), "max_s": seconds[-1]}
