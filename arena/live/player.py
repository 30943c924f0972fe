"""A player is a token, not a socket."""

import threading
from contextlib import AbstractContextManager
from dataclasses import dataclass, field

from arena.game.cast import Outcome
from arena.game.matching.candidate import Candidate
from arena.game.standing import Standing
from arena.game.throttle import Throttle
from arena.live.feed import Feed
from arena.live.services import Cancel
from arena.live.table import Table


@dataclass(eq=False)
class Player:
    id: str
    name: str
    token_hash: str
    external_id: str | None
    feed: Feed
    throttle: Throttle
    standing: Standing = field(default_factory=Standing)
    table: Table | None = None
    """The game that `standing` names."""
    outcomes: list[Outcome] = field(default_factory=list)
    """Of all finished games, whether or not the player may know them yet."""
    held: dict[str, int] = field(default_factory=dict)
    """The player's seat in each of those games that the host has not revealed."""
    lock: AbstractContextManager[object] = field(default_factory=threading.Lock)
    cancel_wait: Cancel = lambda: None

    @property
    def seat(self) -> int:
        return [each.player for each in self.table.cast].index(self.id) if self.table else 0

    def as_candidate(self, last_round_ms: int) -> Candidate:
        partners = (each.player for past in self.outcomes for each in past.partners.values())
        roles = tuple(past.role for past in self.outcomes)
        sat_out = (self.standing.waiting_since_ms or 0) <= last_round_ms
        return Candidate(self.id, roles, frozenset(filter(None, partners)), sat_out)
