"""Notices talk of self-harm or abuse, which a bot must not repeat, approve of or ask about.

It is a list of patterns, so it misses things. The bots' all-purpose replies are neutral for that
reason.
"""

import unicodedata
from functools import cache
from random import Random

import regex

from bots import stock
from bots.base import Reply, Step
from bots.context import Context
from bots.stock import Language
from bots.wording import gist, straighten

_DROPPED = regex.compile(r"['\p{M}\p{Cf}]+")
_BETWEEN_WORDS = regex.compile(r"[\W_]+")


def is_worrying(text: str, language: Language = "en") -> bool:
    letters = _DROPPED.sub("", unicodedata.normalize("NFKD", straighten(text)).casefold())
    return _pattern(language).search(_BETWEEN_WORDS.sub(" ", letters).strip()) is not None


def caring_reply(text: str, turn: int, context: Context, language: Language = "en") -> Reply:
    """One of the set answers, in rotation. `turn` counts those that were given before."""
    answers = stock.fitting(stock.load(language).care, context)
    Random(context.seed or 0).shuffle(answers)
    answers = [answer for answer in answers if gist(answer) != gist(text)] or answers
    step = Step("care", "The message may be about self-harm or abuse, so it got a set answer.")
    return Reply(answers[turn % len(answers)], (step,))


@cache
def _pattern(language: Language) -> regex.Pattern[str]:
    # Pupils drop into English whatever the language of the game.
    patterns = dict.fromkeys(stock.load(language).worrying + stock.load("en").worrying)
    return regex.compile(rf"\b(?:{'|'.join(patterns)})\b")
