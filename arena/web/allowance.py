"""Counts what each visitor does, in bounded memory and without keeping an address."""

import secrets
from collections import OrderedDict
from collections.abc import Mapping
from contextlib import suppress
from hashlib import blake2b
from ipaddress import IPv6Address
from typing import Any, TypeVar

from arena.game.commands import Refusal
from arena.live.services import Clock, log

REFILL_MS = 1000
REMEMBERED = 20_000

K = TypeVar("K")
V = TypeVar("V")

_SALT = secrets.token_bytes(16)


def visitor(environ: Mapping[str, Any]) -> bytes:
    """The same for everyone behind one address, and meaningless outside this process."""
    address = str(environ.get("REMOTE_ADDR", ""))
    with suppress(ValueError):
        # One household has a whole /64 to choose from.
        long = IPv6Address(address)
        address = str(long.ipv4_mapped or long.packed[:8].hex())
    return blake2b(address.encode(errors="replace"), key=_SALT, digest_size=8).digest()


def remember(recent: OrderedDict[K, V], key: K, value: V) -> None:
    recent[key] = value
    recent.move_to_end(key)
    if len(recent) > REMEMBERED:
        recent.popitem(last=False)


class Allowance:
    """A burst, then one a second. A refusal costs nothing, so no wait is longer than that."""

    def __init__(self, clock: Clock, burst: int, what: str) -> None:
        self._clock, self._burst, self._what = clock, burst, what
        self._full_at_ms: OrderedDict[bytes, int] = OrderedDict()

    def is_spent(self, who: bytes) -> bool:
        now = self._clock.now_ms()
        return self._full_at_ms.get(who, now) - now > (self._burst - 1) * REFILL_MS

    def check(self, who: bytes) -> None:
        if self.is_spent(who):
            raise self.refusal()

    def spend(self, who: bytes) -> None:
        self.check(who)
        now = self._clock.now_ms()
        remember(self._full_at_ms, who, max(now, self._full_at_ms.get(who, now)) + REFILL_MS)

    def refusal(self) -> Refusal:
        log.warning("Throttling an address that sent too many %s.", self._what)
        return Refusal(
            "too_fast", f"Too many {self._what} have come from your network. Try again in a moment."
        )
