"""Gets a bot's next message, ready to send and to store."""

import json
from collections.abc import Callable, Sequence
from random import Random
from typing import TYPE_CHECKING

import bots
from arena.text.messages import fit
from arena.text.style import STYLE_STEP, Style, restyle
from bots import stock

if TYPE_CHECKING:  # A plug-in's process starts faster without the store.
    from arena.store.changes import Trace
    from arena.store.tables import MessageRow
    from arena.study.model import Study


class Hung(bots.BotError):
    """The bot has neither answered nor given up."""


class Replier:
    def __init__(self, make: Callable[[], bots.Bot], past_replies: Sequence[bots.Reply]) -> None:
        """`past_replies` are from before a restart."""
        self._make = make
        self._bot: bots.Bot | None = None
        self._past_replies = past_replies

    def answer(self, heard: Sequence[str | None]) -> bots.Reply:
        """The reply to the last of all that it has heard. None stands for the start of the game."""
        if self._bot is None:
            self._bot = self._make()
            for text, reply in zip(heard, self._past_replies, strict=False):
                if text is None:
                    self._bot.opening()
                elif text and reply.text:  # Otherwise the turn was erased.
                    self._bot.replay(text, reply)
        return self._bot.opening() if heard[-1] is None else self._bot.reply(heard[-1])


def stock_reply(study: "Study", seed: str) -> bots.Reply:
    """In place of a reply that the filters withheld."""
    steps = (
        bots.Step("hidden", "The filters withheld the bot's own reply."),
        bots.Step("stock", "This is a stock phrase, written by a language model."),
    )
    return bots.Reply(Random(seed).choice(stock.load(study.language).phrases), steps)


def type_out(
    reply: bots.Reply, style: Style | None, limit: int, *, english: bool
) -> "tuple[str, Trace]":
    text = fit(reply.text, limit)
    if style:
        text = fit(restyle(text, style, english=english), limit)
    steps = list(reply.trace)
    if text != reply.text:
        sentence = "Typed in the style that was drawn for this game." if style else "Shortened."
        steps.append(bots.Step(STYLE_STEP, sentence, {"before": reply.text, "after": text}))
    return text, plain_trace(steps)


def plain_trace(steps: Sequence[bots.Step]) -> "Trace":
    plain = [{"kind": step.kind, "text": step.text, "data": dict(step.data)} for step in steps]
    trace: Trace = json.loads(json.dumps(plain, default=str, allow_nan=False))
    return trace


def stored_reply(message: "MessageRow") -> bots.Reply:
    steps = [bots.Step(**step) for step in message.trace or ()]
    if steps and steps[-1].kind == STYLE_STEP:
        return bots.Reply(steps[-1].data.get("before", message.text), steps[:-1])
    return bots.Reply(message.text, steps)
