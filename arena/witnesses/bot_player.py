"""A bot is a player: it reads its seat's view, and submits what a browser would."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, replace

import bots
from arena.formats import Role
from arena.game.participant import Phase
from arena.game.rules import Say, Waive
from arena.game.state import Alerted, Game
from arena.game.views import View, situation_in_game, view
from arena.refusal import Refusal
from arena.rooms.live_game import LiveGame
from arena.rooms.services import RETRY_MS, log
from arena.store import changes
from arena.store.errors import Unavailable
from arena.store.tables import MessageRow, SeatRow
from arena.text.style import Style
from arena.witnesses.health import cause_of
from arena.witnesses.making import MODELS
from arena.witnesses.plugins import is_plugin
from arena.witnesses.replies import Hung, stock_reply, stored_reply, type_out
from arena.witnesses.room_bots import RoomBots

BOT_FAILED = "bot_failed"
THINK_AFTER_MS = 20
"""A bot waits this long before thinking, so that it does not delay the judge's acknowledgement."""
HUNG_SHARE = 0.5
SECOND_TRY = " again"


class BotPlayer:
    def __init__(
        self,
        live: LiveGame,
        seat: SeatRow,
        room_bots: RoomBots,
        messages: Sequence[MessageRow],
        on_failure: Callable[[int, bool], None],
    ) -> None:
        """`messages` are those of the game so far, if it began before a restart."""
        self._live, self._seat = live, seat
        self._health, self._on_failure = room_bots.health, on_failure
        self._study, self._erasures = live.game.study, live.erasures
        self._witness = self._study.witnesses[seat.name]
        side = live.game.format.sides[seat.seat]["A"]
        speaks_first = live.game.format.conversations[side.conversation][0] == seat.seat
        said = [stored_reply(message) for message in messages if message.seat == seat.seat]
        self._replier = room_bots.replier(seat, live.cast[side.partner].player, said)
        self._thinking_since_ms: int | None = None
        self._has_failed = False
        self._stored_style = Style(**seat.bot_style) if seat.bot_style else None
        self._last_view: View | None = None
        self._heard: list[str | None] = [None] if speaks_first else []
        self._timer = room_bots.timers.timer(live, seat)
        self._answering = 0

    def look(self, _before: Game) -> None:
        game, seat = self._live.game, self._seat.seat
        self._notice_hang(game)
        if game.is_over_for(seat) or self._erasures != self._live.erasures:
            return
        seen = view(situation_in_game(game, seat), self._last_view)
        self._last_view = seen
        (conversation,) = seen.conversations
        self._heard += [message.text for message in conversation.fresh if not message.mine]
        if conversation.my_turn and self._answering < len(self._heard) and not self._seat.fault:
            self._answering = len(self._heard)
            self._later(0 if self._study.pacing == "none" else THINK_AFTER_MS, self._think)
        if seen.phase is Phase.VERDICT and seen.role is Role.INTERROGATOR:
            self._later(0, lambda: self._live.submit(Waive(seat)))

    def _notice_hang(self, game: Game) -> None:
        """Marks a bot that is still thinking when the chat ends, before its own time limit."""
        since_ms, limit_ms = self._thinking_since_ms, HUNG_SHARE * 1000 * self._study.chat_seconds
        if game.chat_end and since_ms is not None and game.chat_end.at_ms - since_ms >= limit_ms:
            self._fail_to_think(Hung("it was still thinking when the chat ended"), in_chat=True)

    def _later(self, delay_ms: int, action: Callable[[], object]) -> None:
        self._live.clock.call_at(self._live.clock.now() + delay_ms, action)

    def _typed(self, reply: bots.Reply) -> tuple[str, changes.Trace]:
        english = self._witness.options.get("language", self._study.language) == "en"
        style = (
            (self._stored_style or self._timer.imitation.style)
            if self._study.restyle_bots
            else None
        )
        return type_out(reply, style, self._study.message_chars, english=english)

    def _store_style(self) -> None:
        """Drawing it again after a restart or an erasure could change it in mid-chat."""
        if self._stored_style is None and self._erasures == self._live.erasures:
            seat, style = self._seat, self._timer.imitation.style
            change = changes.edit(SeatRow, seat.game_id, seat.seat, bot_style=asdict(style))
            self._live.services.store.commit([change])
            self._stored_style = style

    def _think(self) -> None:
        self._thinking_since_ms, in_chat = self._live.clock.now(), not self._live.game.chat_end
        try:
            with self._health.awaiting(self._seat.name):
                text, trace = self._typed(self._replier.answer(self._heard))
        except Exception as error:
            self._fail_to_think(error, in_chat=in_chat)
            return
        finally:
            self._thinking_since_ms = None
        self._send_when_due(Say(self._seat.seat, f"m{len(self._heard)}", "A", text), trace)

    def _send_when_due(self, say: Say, trace: changes.Trace) -> None:
        if self._erasures == self._live.erasures:
            self._timer.when_due(len(say.text), lambda: self._send(say, trace))

    def _send(self, say: Say, trace: changes.Trace) -> None:
        try:
            self._store_style()
            events = self._live.submit(say, trace, self._erasures)
            if any(isinstance(each, Alerted) for each in events):
                self._write_something_else(say)
        except Unavailable:
            # Retries only the sending. Thinking again would move the bot on by a turn.
            retry_ms = 0 if self._live.clock.stands_still else RETRY_MS
            self._later(retry_ms, lambda: self._send_when_due(say, trace))
        except Refusal as refusal:
            if refusal.code == "paused":
                self._later(0, lambda: self._send_when_due(say, trace))
            elif refusal.code != "chat_over":
                self._fail(refusal)

    def _write_something_else(self, withheld: Say) -> None:
        """Sends a stock phrase. A model or a plug-in fails instead: our words are not its own."""
        bot = self._witness.bot or self._seat.name
        if bot in MODELS or is_plugin(bot) or withheld.id.endswith(SECOND_TRY):
            self._fail(bots.BotError("the filters withheld its message"))
            return
        text, trace = self._typed(stock_reply(self._study, f"{self._seat.bot_seed} {withheld.id}"))
        self._send_when_due(replace(withheld, id=withheld.id + SECOND_TRY, text=text), trace)

    def _fail_to_think(self, error: Exception, *, in_chat: bool) -> None:
        if not self._has_failed:
            self._health.note_failure(self._seat.name, cause_of(error))
        self._fail(error, began_in_chat=in_chat)

    def _fail(self, error: Exception, *, began_in_chat: bool = False) -> None:
        """To the interrogator, this is a person who has stopped answering."""
        if self._has_failed:
            return
        seat, cause, self._has_failed = self._seat, cause_of(error), True
        log.warning("The witness %s fell silent in game %s: %s", seat.name, seat.game_id, cause)
        self._later(0, lambda: self._on_failure(seat.seat, began_in_chat))
