"""A bot's trace as players and the projector may see it: short, filtered, and naming nobody."""

import re
import time
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from itertools import pairwise
from typing import Any

from arena.store.changes import Trace
from arena.study.model import Study
from arena.text import MASK
from arena.text.filters import is_worrying, mask

Step = dict[str, Any]

HALF_STEPS, HALF_CHARS = 12, 4000
"""Of a longer trace, about this much of the beginning and of the end is kept."""
TEXT_CHARS = 600
LIST_ITEMS = 200

# Not `author`, nor whatever else a plug-in may note.
_FACTS = re.compile(
    "actions?|before|bound|count|element|end|for|groups|index|keywords?|limit|line|matched|model|"
    "number|own|parts?|pattern|patterns_tried|pieces|question|rank|result|similarity|slot|start|"
    "substitute|swaps|template|text|turn|waiting|words?"
)
_ID = re.compile(r"\b[pg]_[a-z0-9]{8,}\b")
_WORD = re.compile(r"\w+")
_CARE: Step = {
    "kind": "care",
    "text": "The message was worrying, so it got a set answer.",
    "data": {},
}


def shortened(trace: Sequence[Step]) -> Trace:
    """A script that runs in circles leaves a trace that nobody would read."""
    head = _fitting(trace)
    tail = _fitting(trace[len(head) :][::-1])[::-1]
    gap = trace[len(head) : len(trace) - len(tail)]
    if not gap:
        return head + tail
    count = sum(_steps_in(step) for step in gap)
    text = f"{count:,} more steps are left out here."
    return [*head, {"kind": "omitted", "text": text, "data": {"count": count}}, *tail]


def public(trace: Sequence[Step], study: Study, meant: str, shown: str) -> Trace:
    """`meant` is the message as the bot sent it, and `shown` what the filters let through."""
    # A failed call may name the model's address, and says nothing about the reply.
    steps = [_facts_only(step) for step in shortened(trace) if step["kind"] != "retry"]
    if not study.filters:
        return steps
    if _is_care(steps):
        return [_CARE]  # Its own steps name the worry, so the filters would hide them.
    lost = _words(meant) - _words(shown) if MASK in shown else set()
    return [_Filter(study.language, lost).step(step) for step in steps]


def _is_care(steps: Trace) -> bool:
    """ELIZA's scripts give their set answers from the rule XSAFEGUARD."""
    return any(step["kind"] == "care" for step in steps) or any(
        (step["data"].get("keyword"), after["kind"]) == ("XSAFEGUARD", "template")
        for step, after in pairwise(steps)
    )


def _fitting(trace: Sequence[Step]) -> Trace:
    kept: Trace = []
    chars = 0
    for step in trace[:HALF_STEPS]:
        if chars > HALF_CHARS or step["kind"] == "omitted":
            break
        kept.append(_clipped(step))
        chars += len(str(kept[-1]))
    return kept


def _steps_in(step: Step) -> int:
    count = step["data"].get("count") if step["kind"] == "omitted" else None
    return count if isinstance(count, int) else 1


def _clipped(value: Any) -> Any:
    match value:
        case str() if len(value) > TEXT_CHARS:
            return value[: TEXT_CHARS - 1] + "…"
        case list() | tuple():
            return [_clipped(each) for each in value[:LIST_ITEMS]]
        case Mapping():
            return {key: _clipped(each) for key, each in value.items()}
    return value


def _facts_only(step: Step) -> Step:
    # This `line` is the id of somebody's message; elsewhere it is a line of the script.
    data = {} if step["kind"] == "room" else _anonymous(step["data"])
    return {"kind": step["kind"], "text": _anonymous(step["text"]), "data": data}


def _anonymous(value: Any) -> Any:
    match value:
        case str():
            return _ID.sub("…", value)
        case list():
            return [_anonymous(each) for each in value]
        case dict():
            return {key: _anonymous(x) for key, x in value.items() if _FACTS.fullmatch(key)}
    return value


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text.casefold()))


class _Filter:
    def __init__(self, language: str, lost: set[str]) -> None:
        self._language = language
        self._lost = lost
        """Words masked in the message. A trace may split them up so that the filters miss them."""

    def step(self, step: Step) -> Step:
        time.sleep(0)  # Lets the games go on while a whole class's traces are filtered.
        # A step can hold a remark that the bot saved for later, which no filter has seen.
        wordings = (step["text"], step["data"].get("text"))
        if any(isinstance(each, str) and is_worrying(each, self._language) for each in wordings):
            return {"kind": "hidden", "text": "The filters hid this step.", "data": {}}
        return step | {"text": self._masked(step["text"]), "data": self._masked(step["data"])}

    def _masked(self, value: Any) -> Any:
        match value:
            case str():
                text = mask(value, self._language)
                return _WORD.sub(self._unless_lost, text) if self._lost else text
            case list() if all(isinstance(each, str) for each in value):
                return self._run(value)
            case list() if all(
                isinstance(x, dict) and isinstance(x.get("text"), str) for x in value
            ):
                texts = self._run([each["text"] for each in value])
                rests = (self._masked(each | {"text": None}) for each in value)
                return [rest | {"text": text} for rest, text in zip(rests, texts, strict=True)]
            case list():
                return [self._masked(each) for each in value]
            case dict():
                return {key: self._masked(each) for key, each in value.items()}
        return value

    def _unless_lost(self, word: re.Match[str]) -> str:
        return MASK if word[0].casefold() in self._lost else word[0]

    def _run(self, texts: list[str]) -> list[str]:
        """The pieces of one sentence are read together, since a phone number may span several."""
        whole = " ".join(texts)
        if (masked := self._masked(whole)) == whole:
            return texts
        blocks = SequenceMatcher(None, whole.split(), masked.split()).get_matching_blocks()
        kept = {at for start, _, size in blocks for at in range(start, start + size)}
        words = (word if at in kept else MASK for at, word in enumerate(whole.split()))
        return [" ".join([next(words) for _ in text.split()]) for text in texts]
