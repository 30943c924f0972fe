"""Runs a message down the rules, within bounds on time and growth."""

import time
from collections import Counter
from functools import cache
from importlib.resources import files
from random import Random

from bots import stock
from bots.base import Bot, Reply, Step
from bots.care import caring_reply, is_worrying
from bots.cascade.reader import read
from bots.cascade.rules import Overgrown, Rule
from bots.context import Context
from bots.errors import BotError
from bots.wording import fit, mentions, straighten, tidy

SHIPPED = ("smalltalk",)
READ_CHARS = 1000
PATTERN_SECONDS = 0.025
REPLY_SECONDS = 0.1
MAX_STEPS = 50


class Cascade(Bot):
    def __init__(self, context: Context | None = None, *, script: str = "smalltalk") -> None:
        super().__init__(context)
        loaded = read(self._read(script), script)
        self.fingerprint = loaded.fingerprint
        self._rules = loaded.rules
        self._seed = Random(self.context.seed).getrandbits(64)
        self._uses: Counter[int | str] = Counter()

    def reply(self, text: str) -> Reply:
        if is_worrying(text):
            reply = caring_reply(text, self._uses["care"], self.context)
        else:
            reply = self._run(straighten(tidy(text[:READ_CHARS])).lower())
        self._count(reply.trace[-1])
        return reply

    def replay(self, text: str, reply: Reply) -> None:
        # Whether a pattern runs out of time depends on the machine, so the trace is the authority.
        if reply.trace:
            self._count(reply.trace[-1])
        else:
            self.reply(text)

    def _count(self, last: Step) -> None:
        self._uses[last.data["first_line"] if last.kind == "reply" else last.kind] += 1

    def _run(self, text: str) -> Reply:
        trace: list[Step] = []
        deadline = time.thread_time() + REPLY_SECONDS
        for rule in self._rules:
            if time.thread_time() > deadline or len(trace) >= MAX_STEPS:
                trace.append(_limit(rule, "was not reached: the rules above took too much work"))
                break
            try:
                if not rule.rewrites:
                    if reply := self._answer(rule, text):
                        return Reply(reply.text, (*trace, *reply.trace))
                elif (rewritten := rule.rewrite(text, PATTERN_SECONDS)) != text:
                    text = rewritten
                    trace.append(self._rewrite_step(rule, text))
            except (TimeoutError, MemoryError):
                trace.append(_limit(rule, "was skipped: its pattern took too long"))
            except Overgrown:
                trace.append(_limit(rule, "was skipped: it made the text too long"))
        return self._stock_reply(trace)

    def _answer(self, rule: Rule, text: str) -> Reply | None:
        if not (match := rule.search(text, PATTERN_SECONDS)):
            return None
        first_line = rule.templates[0].line
        # In a game the turns start anywhere, or every game would open with the same words.
        start = Random(self._seed + first_line).getrandbits(16) if self.context.in_game else 0
        template = rule.templates[(start + self._uses[first_line]) % len(rule.templates)]
        answer = fit(template.answer(match), self.context)
        if not answer or (self.context.in_game and mentions(answer, "cascade")):
            return None
        data = {
            "line": template.line,
            "first_line": first_line,
            "pattern": rule.source,
            "template": template.source,
            "groups": list(match.groups("")),
            "author": self.context.partner,
        }
        sentence = f"Line {template.line} answered: s/{rule.source}/{template.source}/"
        return Reply(answer, (Step("reply", sentence, data),))

    def _rewrite_step(self, rule: Rule, text: str) -> Step:
        line, template = rule.templates[0].line, rule.templates[0].source
        data = {"line": line, "pattern": rule.source, "template": template, "result": text}
        sentence = f'Line {line}, s/{rule.source}/{template}/, made the message "{text}".'
        return Step("rewrite", sentence, data | {"author": self.context.partner})

    def _stock_reply(self, trace: list[Step]) -> Reply:
        phrases = stock.fitting(stock.load("en").phrases, self.context)
        Random(self._seed).shuffle(phrases)
        step = Step("stock", "No rule answered, so this is a model-written stock phrase.")
        return Reply(phrases[self._uses["stock"] % len(phrases)], (*trace, step))

    def _read(self, name: str) -> bytes:
        if name in SHIPPED:
            return self.context.access.read_installed(f"cascade/{name}", lambda: _shipped(name))
        try:
            return self.context.access.read_file(name)
        except BotError as error:
            raise BotError(f"{error} The shipped script is '{SHIPPED[0]}'.") from error


@cache
def _shipped(name: str) -> bytes:
    return (files("bots.cascade") / "scripts" / f"{name}.txt").read_bytes()


def _limit(rule: Rule, what: str) -> Step:
    line = rule.templates[0].line
    return Step("limit", f"Line {line} {what}.", {"line": line})
