"""What simulated people write and answer. None of it depends on what they are told."""

from random import Random
from typing import Any

from arena.game.forms import YES, Form, FormId
from arena.game.rules.verdict import CHIPS
from arena.game.style import Style, restyle
from arena.study.questions import Question

_PHRASES = """ok|hi|no|yeah|haha|hmm|maybe|same here|not really|good question|i'm not sure
what about you?|how's your day?|what did you have for lunch?|do you have any pets?|are you a bot?
what's the weather like there?|what are you doing after this?|what's your favourite film?
i had toast this morning|it's been raining all day|my cat woke me up at six|i missed the bus again
we have a test next week|i mostly listen to old songs|that's a strange thing to ask
i would rather be outside right now|my sister keeps borrowing my things|it's a bit cold in here"""
PHRASES = _PHRASES.replace("\n", "|").split("|")
_REASONS = {
    "human": ("Sounded natural", "They seemed bored, like me"),
    "machine": ("It kept changing the subject", "Too polite"),
}
_PICKING_REASONS = ("Sounded more natural", "The other one kept changing the subject")


def message(chars: int, style: Style, rng: Random) -> str:
    """Small talk of about this length, and never longer."""
    parts: list[str] = []
    while fitting := [x for x in PHRASES if len(" ".join([*parts, x])) <= chars and x not in parts]:
        parts.append(max(rng.choices(fitting, k=2), key=len))
    return restyle(" ".join(parts) or "k", style)[:chars]


def verdict(choices: tuple[str, ...], rng: Random) -> tuple[str, int, str, tuple[str, ...]]:
    """A toss of a coin."""
    chips = tuple(rng.sample(CHIPS, rng.randrange(3)))
    choice = rng.choice(choices)
    reasons = ("", "", *_REASONS.get(choice, _PICKING_REASONS), "Just a hunch")
    return choice, rng.randrange(101), rng.choice(reasons), chips


def answers(form: Form, rng: Random) -> dict[str, Any]:
    if form.id is FormId.CONSENT:
        return {question.id: YES for question in form.questions}
    return {question.id: _answer(question, rng) for question in form.questions}


def _answer(question: Question, rng: Random) -> object:
    if question.correct is not None:
        return question.correct
    if question.type in ("choice", "text"):
        return rng.choice(question.choices or PHRASES)
    low = min(0, question.max or 0) if question.min is None else question.min
    high = low + 100 if question.max is None else question.max
    return min(high, low + rng.randrange(int(high - low) + 1))
