"""Where scripts are checked and tried. Nothing here is stored, or reaches another player."""

from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import bots
from arena.game.commands import Refusal
from arena.game.safety import is_worrying, mask
from arena.game.text import shown_message
from arena.game.throttle import Throttle
from arena.game.typography import plain
from arena.live import traces, workshop_check
from arena.live.room import Room
from arena.live.workshop import trial_chars
from arena.live.workshop_bot import WorkshopBot, plain_step
from arena.live.workshop_pace import Turnstile
from arena.study.model import Study

REQUESTS_PER_SECOND = 4
TURNS = 50
"""Then the bot starts afresh, so that its memory stays small."""
MAX_PLACES = 200


@dataclass(slots=True)
class _Place:
    throttle: Throttle = field(default_factory=lambda: Throttle(REQUESTS_PER_SECOND))
    text: str = ""
    bot: bots.Bot | None = None
    turns: int = 0


class Workbench:
    """One for all the rooms of a server. A caller is a player's id, or a room's host."""

    def __init__(self) -> None:
        self._turnstile = Turnstile()
        self._places: OrderedDict[str, _Place] = OrderedDict()

    def check(self, room: Room, caller: str, text: str) -> list[dict[str, Any]]:
        with self._at_work(room, caller):
            return workshop_check.faults(text)

    def require_valid(self, room: Room, caller: str, text: str) -> None:
        with self._at_work(room, caller):
            _new_bot(room, text)

    def is_caught(self, room: Room, caller: str, text: str) -> bool:
        """Whether the filters object to anything in the script, which the host may want to know."""
        language = room.study.language
        with self._at_work(room, caller):
            return mask(text, language) != text or is_worrying(text, language)

    def say(self, room: Room, caller: str, text: str, message: str, afresh: bool) -> dict[str, Any]:
        """The conversation goes on for as long as the script stays the same."""
        study = room.study
        with self._at_work(room, caller) as place:
            heard = shown_message(message, trial_chars(study))
            if afresh or place.bot is None or place.text != text or place.turns >= TURNS:
                place.bot, place.text, place.turns = _new_bot(room, text), text, 0
            place.turns += 1
            heard = mask(heard, study.language) if study.filters else heard
            return {"heard": heard, **_shown(place.bot.reply(heard), study)}

    @contextmanager
    def _at_work(self, room: Room, caller: str) -> Iterator[_Place]:
        place = self._places.setdefault(caller, _Place())
        self._places.move_to_end(caller)
        if len(self._places) > MAX_PLACES:
            self._places.popitem(last=False)
        if not place.throttle.allows(room.services.clock.now_ms()):
            raise Refusal("too_fast", "That was too many requests at once. Wait a moment.")
        with self._turnstile.turn(caller):
            yield place


def _new_bot(room: Room, text: str) -> bots.Bot:
    try:
        return WorkshopBot(text, room.study, seed=0)
    except bots.BotError as error:
        raise Refusal("invalid_script", str(error)) from error


def _shown(reply: bots.Reply, study: Study) -> dict[str, Any]:
    """Filtered as in a game, so that the author sees what a partner would."""
    text = meant = plain(reply.text)
    if study.filters:
        if is_worrying(meant, study.language):
            return {"text": None, "trace": None}
        text = mask(meant, study.language)
    steps = [plain_step(step) for step in reply.trace]
    return {"text": text, "trace": traces.public(steps, study, meant, text)}
