"""One turn of the 1966 interpreter."""

import re
from collections import deque
from collections.abc import Sequence
from functools import partial

from bots.base import Step
from bots.eliza import explain
from bots.eliza.classic.parser import ClassicScript
from bots.eliza.classic.scan import scan
from bots.eliza.classic.slots import slip_hash
from bots.eliza.engine import Engine
from bots.eliza.folding import fold, split
from bots.eliza.patterns import Parts
from bots.eliza.rules import Action, Link, NewKey, Rule, Sentence, Template
from bots.eliza.turn import Turn

SAFEGUARD = "XSAFEGUARD"
"""Our one addition to the format: a rule of this name is tried first, on the whole message.

ELIZA reads a single clause, so no rank could keep it from cheering "Yes. I want to die".
"""

_BARE_WORD = re.compile(r"\w+(?:'\w+)*|[,.]")
_BUILT_IN = [
    Sentence.built_in(text) for text in ("PLEASE CONTINUE", "HMMM", "GO ON , PLEASE", "I SEE")
]
_WHY_RECALL = "The count stands at 4, so the oldest stored remark"


class ClassicEngine(Engine):
    def __init__(self, script: ClassicScript) -> None:
        super().__init__()
        self.script = script
        self.count = 1

    def advance(self) -> None:
        self.count = self.count % 4 + 1

    def _answer(self, text: str, turn: Turn) -> Sentence:
        self.advance()
        if SAFEGUARD in self.script.keywords and (reply := self._safeguard(text, turn)):
            return reply
        stack, words = scan(self.script, split(text), turn)
        if not stack and self.count == 4 and self.remarks:
            remark = self.remarks.popleft()
            turn.notes.append(partial(explain.recall, remark, _WHY_RECALL, len(self.remarks)))
            return remark
        return self._apply(stack, words, turn)

    def _apply(self, stack: deque[Rule], words: Sequence[str], turn: Turn) -> Sentence:
        while stack:
            rule = stack.popleft()
            turn.step(rule.keyword)
            if rule.keyword == self.script.memory.keyword:
                self._remember(words, turn)
            action, parts = self._transform(rule, words, turn)
            if action is None and rule.transformations:
                turn.notes.append(partial(explain.no_match, rule, words))
            match action or rule.fallback:
                case Template() as template:
                    return _say(template, parts, turn)
                case Link() as link:
                    words = _rewritten(link, parts, words, turn)
                    turn.notes.append(partial(explain.link, link))
                    stack.appendleft(self.script.keywords[link.keyword])
                case NewKey() as new_key:
                    turn.notes.append(partial(_explain_new_key, new_key, rule))
                case None:
                    turn.notes.append(partial(explain.built_in, _BUILT_IN[self.count - 1]))
                    return _BUILT_IN[self.count - 1]
        return self._none(words, turn)

    def _none(self, words: Sequence[str], turn: Turn) -> Sentence:
        turn.notes.append(partial(explain.none, self.script.none))
        action, parts = self._transform(self.script.none, words, turn)
        if isinstance(action, Template):
            return _say(action, parts, turn)
        if isinstance(action, Link):
            words = _rewritten(action, parts, words, turn)
        itself = Sentence(Template((1,), (1,)), [words], words)
        turn.notes.append(partial(explain.built_in, itself))
        return itself

    def _safeguard(self, text: str, turn: Turn) -> Sentence | None:
        words = _BARE_WORD.findall(fold(text))
        rule, kept = self.script.keywords[SAFEGUARD], words
        action, parts = self._transform(rule, words, turn)
        while isinstance(action, Link) and action.keyword == SAFEGUARD:
            turn.step(SAFEGUARD)
            kept = list(_rewritten(action, parts, kept, turn))
            action, parts = self._transform(rule, kept, turn)
        if not isinstance(action, Template):
            return None
        turn.notes.insert(0, partial(explain.read, words, 0, len(words)))
        return _say(action, parts, turn)

    def _transform(
        self, rule: Rule, words: Sequence[str], turn: Turn
    ) -> tuple[Action | None, Parts]:
        for index, transformation in enumerate(rule.transformations):
            if cuts := transformation.pattern.match(words, turn):
                action = self._next_action(rule, index, words, cuts, turn)
                return action, transformation.pattern.parts(words, cuts)
        return None, ()

    def _remember(self, words: Sequence[str], turn: Turn) -> None:
        last = words[-1] if words else ""
        turn.spend(60 + len(last) // 16)
        chosen = slip_hash(last, bits=2)
        entry = self.script.memory.transformations[chosen]
        cuts = entry.pattern.match(words, turn)
        turn.notes.append(partial(_explain_slot, self.script.memory, last, chosen, bool(cuts)))
        if cuts and isinstance(template := entry.actions[0], Template):
            self._store(template.fill(entry.pattern.parts(words, cuts), turn), turn)


def _say(template: Template, parts: Parts, turn: Turn) -> Sentence:
    sentence = template.fill(parts, turn)
    turn.notes.append(partial(explain.template, sentence))
    return sentence


def _rewritten(link: Link, parts: Parts, words: Sequence[str], turn: Turn) -> Sequence[str]:
    if link.rewrite is None:
        return words
    sentence = link.rewrite.fill(parts, turn)
    turn.notes.append(partial(_explain_rewrite, sentence))
    return sentence.words


def _explain_rewrite(sentence: Sentence) -> Step:
    text = f"PRE rewrites the text as {explain.quote(sentence.words)}"
    return explain.step("rewrite", text, sentence.template.place, **explain.filling(sentence))


def _explain_new_key(action: NewKey, rule: Rule) -> Step:
    text = f"NEWKEY gives up on {rule.keyword}"
    return explain.step("newkey", text, action.place, keyword=rule.keyword)


def _explain_slot(memory: Rule, last: str, chosen: int, matched: bool) -> Step:
    entry = memory.transformations[chosen]
    return explain.step(
        "slot",
        f"{memory.keyword} is the memory keyword. The last word, {explain.quote([last])}, picks "
        f"slot {chosen}, whose pattern {'matches' if matched else 'does not match'}",
        entry.place,
        word=last,
        slot=chosen,
        pattern=str(entry.pattern),
        matched=matched,
    )
