"""Worrying messages from the workshop whose authors have no game to store an alert with."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from hashlib import sha256

MOST_PER_PLAYER = 10


@dataclass(frozen=True, slots=True)
class EarlyAlert:
    id: str
    player: str
    name: str
    text: str


class EarlyAlerts:
    """In memory only, until the host has seen them."""

    def __init__(self) -> None:
        self._unseen: dict[str, EarlyAlert] = {}

    def __len__(self) -> int:
        return len(self._unseen)

    def __iter__(self) -> Iterator[EarlyAlert]:
        return iter(self._unseen.values())

    def add(self, player: str, name: str, text: str) -> None:
        alert_id = f"a_{sha256(f'{player} {text}'.encode()).hexdigest()[:20]}"
        if sum(each.player == player for each in self) < MOST_PER_PLAYER:
            self._unseen[alert_id] = EarlyAlert(alert_id, player, name, text)

    def settle(self, alert_id: str) -> bool:
        """Whether it was one of these."""
        return self._unseen.pop(alert_id, None) is not None

    def erase(self, player: str) -> None:
        """As in the store, the alert stays without its text."""
        self._unseen |= {x.id: replace(x, text="") for x in self if x.player == player}
