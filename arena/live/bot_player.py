"""A bot is a player: it reads its seat's view, and submits what a browser would."""

import json
from collections.abc import Sequence
from random import Random

import bots
from arena.game.commands import Refusal, Say
from arena.game.pacing import reply_delay_ms
from arena.game.standing import Standing
from arena.game.text import fit
from arena.game.views import Conversation, Message, Situation, View, view
from arena.live.bot_bench import BotBench
from arena.live.services import log
from arena.live.table import Table
from arena.store import changes
from arena.store.tables import MessageRow, SeatRow

BOT_FAILED = "bot_failed"


class BotPlayer:
    def __init__(
        self, table: Table, seat: SeatRow, bench: BotBench, messages: Sequence[MessageRow]
    ) -> None:
        """`messages` are those of the game so far, if it began before a restart."""
        self._table = table
        self._seat = seat
        self._bench = bench
        self._bot: bots.Bot | None = None
        self._past_replies = [_restore_reply(each) for each in messages if each.seat == seat.seat]
        self._last_view: View | None = None
        self._heard: list[Message] = []

    def look(self) -> None:
        game = self._table.game
        seen = view(Situation(Standing(game.id), game, self._seat.seat), self._last_view)
        self._last_view = seen
        conversation = seen.conversations[0]
        self._heard += [message for message in conversation.fresh if not message.mine]
        if conversation.my_turn and conversation.fresh and not self._seat.fault:
            self._table.services.later(0, lambda: self._think(conversation))

    def _think(self, conversation: Conversation) -> None:
        study, heard = self._table.game.study, self._heard[-1]
        try:
            reply = self._resumed_bot().reply(heard.text)
            text, trace = fit(reply.text, study.message_chars), _storable_trace(reply)
        except Exception as error:
            self._fail(error)
            return
        say = Say(self._seat.seat, f"m{conversation.length}", conversation.label, text)
        # Seeded, so that a reply is due at the same moment after a restart. Thinking counts.
        rng = Random(f"{self._seat.bot_seed} {conversation.length}")
        due_ms = heard.at_ms + reply_delay_ms(study.pacing, heard.text, text, rng)
        self._table.services.later(due_ms - self._table.clock.now(), lambda: self._send(say, trace))

    def _resumed_bot(self) -> bots.Bot:
        if self._bot is None:
            partner = self._table.game.format.sides[self._seat.seat]["A"].partner
            self._bot = self._bench.make(self._seat, self._table.cast[partner].player)
            for heard, reply in zip(self._heard, self._past_replies, strict=False):
                self._bot.replay(heard.text, reply)
        return self._bot

    def _send(self, say: Say, trace: changes.Trace) -> None:
        try:
            self._table.submit(say, trace)
        except Refusal as refusal:
            if refusal.code != "chat_over":
                self._fail(refusal)

    def _fail(self, error: Exception) -> None:
        """To the interrogator, this is a person who has stopped answering."""
        seat, services = self._seat, self._table.services
        # Any other exception's text might quote the chat, which is never logged.
        cause = error if isinstance(error, bots.BotError | Refusal) else type(error).__name__
        log.warning("The witness %s fell silent in game %s: %s", seat.name, seat.game_id, cause)
        fault = changes.set_fault(seat.game_id, seat.seat, BOT_FAILED)
        services.later(0, lambda: services.lane.commit([fault]))


def _storable_trace(reply: bots.Reply) -> changes.Trace:
    steps = [
        {"kind": each.kind, "text": each.text, "data": dict(each.data)} for each in reply.trace
    ]
    trace: changes.Trace = json.loads(json.dumps(steps, default=str, allow_nan=False))
    return trace


def _restore_reply(message: MessageRow) -> bots.Reply:
    return bots.Reply(message.text, [bots.Step(**step) for step in message.trace or ()])
