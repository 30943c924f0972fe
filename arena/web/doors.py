"""Where visitors show a room code, a token or a key. Guessing is slow, and a school gets in."""

import time
from collections import OrderedDict

from arena.game.commands import Refusal
from arena.game.labels import tidy_code
from arena.live import admission
from arena.live.player import Player
from arena.live.room import Room
from arena.live.rooms import Rooms
from arena.web.allowance import Allowance, remember

WRONG_TRIES = 100
PRACTICE_PLAYERS = 5000
TURN_MS = 20
LONGEST_LINE_MS = 10_000


class Doors:
    def __init__(self, rooms: Rooms) -> None:
        self._rooms = rooms
        self._clock = clock = rooms.services.clock
        self._codes = Allowance(clock, WRONG_TRIES, "wrong room codes")
        self.tokens = Allowance(clock, WRONG_TRIES, "wrong tokens")
        self.keys = Allowance(clock, WRONG_TRIES, "wrong keys")
        self.practice = Allowance(clock, PRACTICE_PLAYERS, "practice players")
        self._known: OrderedDict[tuple[bytes, str], None] = OrderedDict()
        self._line_ends_ms: OrderedDict[bytes, int] = OrderedDict()

    def vouch(self, who: bytes, code: str) -> None:
        """Somebody at this address has the code, so it is no guess when their neighbours use it."""
        remember(self._known, (who, tidy_code(code)), None)

    def room(self, who: bytes, code: str) -> Room:
        if not self._knows(who, code):
            self._codes.check(who)
        return self._weigh(who, code, self._look_up(code))

    def seat(self, who: bytes, code: str, token: str) -> tuple[Room, Player]:
        """The right token always opens it."""
        room = self._look_up(code)
        if isinstance(room, Room) and (player := admission.find_player(room, token)):
            self.vouch(who, code)
            return room, player
        self._weigh(who, code, room)
        self.tokens.spend(who)
        raise Refusal("unknown_token", "This room does not know you. Join it again.")

    def wait_to_try_key(self, who: bytes) -> None:
        """The right key waits too: a guesser would otherwise not stay for a slow answer."""
        if self.keys.is_spent(who):
            now = self._clock.now_ms()
            ends_ms = max(now, self._line_ends_ms.get(who, now)) + TURN_MS
            if ends_ms - now > LONGEST_LINE_MS:
                raise self.keys.refusal()
            remember(self._line_ends_ms, who, ends_ms)
            time.sleep((ends_ms - now) / 1000)

    def _knows(self, who: bytes, code: str) -> bool:
        return (who, tidy_code(code)) in self._known

    def _look_up(self, code: str) -> Room | Refusal:
        try:
            return self._rooms.get(code)
        except Refusal as refusal:
            if refusal.code != "unknown_room":
                raise
            return refusal

    def _weigh(self, who: bytes, code: str, found: Room | Refusal) -> Room:
        """After the look-up, since guesses sent at once all pass a check that comes before it."""
        is_guess = not self._knows(who, code)
        if isinstance(found, Refusal):
            if is_guess:
                self._codes.spend(who)
            raise found
        if is_guess:
            # Were a right guess let through, refusing the wrong ones would slow nobody.
            self._codes.check(who)
        self.vouch(who, code)
        return found
