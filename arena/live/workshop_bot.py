"""A pupil's script as a bot, the same on the workbench and in a game."""

import re
from dataclasses import replace

import bots
from arena.live import traces
from arena.study.model import Study
from bots.base import stock_opening
from bots.care import caring_reply, is_worrying
from bots.eliza import Eliza

_CLOSING_MARKS = re.compile(r"[?!]+")
_OPENING_MARKS = re.compile(r"[¿¡]")


class _OneScript(bots.Access):
    def __init__(self, text: str) -> None:
        self._text = text

    def read_file(self, name: str) -> bytes:
        return self._text.encode()


class WorkshopBot(Eliza):
    version = f"{Eliza.version}-workshop"

    def __init__(self, text: str, study: Study, seed: int | None) -> None:
        context = bots.Context(seed=seed, in_game=True, max_chars=study.message_chars)
        super().__init__(replace(context, access=_OneScript(text)), script="The script")
        self._speaks = study.language
        self._worries = 0

    def reply(self, text: str) -> bots.Reply:
        # Unlike the shipped scripts, a pupil's has no rule for this.
        if is_worrying(text, self._speaks):
            self._worries += 1
            return caring_reply(text, self._worries, self.context, self._speaks)
        # The keyed format would not find the key "football" in "do you like football?".
        reply = super().reply(_CLOSING_MARKS.sub(".", _OPENING_MARKS.sub("", text)))
        steps = traces.shortened([plain_step(step) for step in reply.trace])
        return bots.Reply(reply.text, [bots.Step(**step) for step in steps])

    def opening(self) -> bots.Reply:
        return stock_opening(self._speaks, self.context)


def plain_step(step: bots.Step) -> traces.Step:
    return {"kind": step.kind, "text": step.text, "data": step.data}
