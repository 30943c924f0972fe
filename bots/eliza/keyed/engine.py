"""One turn of the keyed format's interpreter."""

import re
from collections.abc import Sequence
from functools import partial
from itertools import takewhile
from random import Random

from bots.base import Step
from bots.eliza import explain
from bots.eliza.engine import SHRUG, Engine
from bots.eliza.keyed.parser import NONE, KeyedScript, Swaps
from bots.eliza.patterns import Parts
from bots.eliza.rules import Link, Rule, Sentence, Template
from bots.eliza.turn import Turn

_RUN = re.compile(r"([.,;])\1*")
_STOPS = frozenset(".,;")
_WHY_RECALL = "No keyword has given a reply, so a stored remark, picked at random,"


def split(text: str) -> list[str]:
    return [word for word in _RUN.sub(r" \1 ", text).split(" ") if word]


class KeyedEngine(Engine):
    def __init__(self, script: KeyedScript, seed: int | None) -> None:
        super().__init__()
        self.script = script
        self.recalled_before: str | None = None
        """While a turn is replayed: the remark that chance picked when it was first played."""
        self._random = Random(seed)
        self.greeting = self._random.choice(script.greetings) if script.greetings else None

    def farewell(self, text: str) -> Sentence | None:
        """The script's last words, if this is a quit word."""
        if self.script.farewells and text.strip().lower() in self.script.quits:
            return self._random.choice(self.script.farewells)
        return None

    def _answer(self, text: str, turn: Turn) -> Sentence:
        typed = split(text)
        turn.notes.append(partial(explain.read, typed, 0, len(typed)))
        words = _swap(typed, self.script.pre, "Before keywords are looked for", turn)
        lower = [word.lower() for word in words]
        keywords = self.script.keywords
        stack = [(index, keywords[word]) for index, word in enumerate(lower) if word in keywords]
        stack.sort(key=lambda entry: -entry[1].rank)
        turn.notes.append(partial(explain.keywords, words, stack))
        for _, rule in stack:
            if reply := self._follow(rule, words, lower, turn):
                return reply
        if self.remarks:
            return self._recall(turn)
        turn.notes.append(partial(explain.none, keywords[NONE]))
        if reply := self._follow(keywords[NONE], words, lower, turn):
            return reply
        turn.notes.append(partial(explain.built_in, SHRUG))
        return SHRUG

    def _follow(
        self, rule: Rule, words: Sequence[str], lower: Sequence[str], turn: Turn
    ) -> Sentence | None:
        while isinstance(result := self._try(rule, words, lower, turn), Link):
            turn.notes.append(partial(explain.link, result))
            rule = self.script.keywords[result.keyword]
        return result if result and result.words else None

    def _try(
        self, rule: Rule, words: Sequence[str], lower: Sequence[str], turn: Turn
    ) -> Sentence | Link | None:
        turn.step(rule.keyword)
        for index, transformation in enumerate(rule.transformations):
            if not (cuts := transformation.pattern.match(lower, turn)):
                continue
            action = self._next_action(rule, index, words, cuts, turn)
            if isinstance(action, Link):
                return action
            assert isinstance(action, Template)
            sentence = self._fill(action, transformation.pattern.parts(words, cuts), turn)
            if not transformation.stores:
                turn.notes.append(partial(explain.template, sentence))
                return sentence
            self._store(sentence, turn)
        turn.notes.append(partial(explain.no_match, rule, words))
        return None

    def _fill(self, template: Template, parts: Parts, turn: Turn) -> Sentence:
        turn.spend(len(template.items))
        echoed: list[Sequence[str]] = [()] * len(parts)
        for number in sorted({item for item in template.items if isinstance(item, int)}):
            swapped = _swap(parts[number - 1], self.script.post, f"In part {number}", turn)
            echoed[number - 1] = list(takewhile(lambda word: word not in _STOPS, swapped))
        return template.fill(echoed, turn)

    def _recall(self, turn: Turn) -> Sentence:
        index = self._random.randrange(len(self.remarks))
        if self.recalled_before not in (None, self.remarks[index].text):
            same = (at for at, each in enumerate(self.remarks) if each.text == self.recalled_before)
            index = next(same, index)
        remark = self.remarks[index]
        del self.remarks[index]
        turn.notes.append(partial(explain.recall, remark, _WHY_RECALL, len(self.remarks)))
        return remark


def _swap(words: Sequence[str], table: Swaps, where: str, turn: Turn) -> list[str]:
    turn.spend(30 + 6 * len(words))
    result: list[str] = []
    swaps = []
    for word in words:
        new = table.get(word.lower())
        if new is None:
            result.append(word)
        else:
            turn.spend(4 * len(new))
            result += new
            swaps.append((word, new))
    turn.admit(result)
    if swaps:
        turn.notes.append(partial(_explain_swaps, swaps, result, where))
    return result


def _explain_swaps(
    swaps: Sequence[tuple[str, Sequence[str]]], words: Sequence[str], where: str
) -> Step:
    return explain.substitutions([(old, " ".join(new)) for old, new in swaps], words, where)
