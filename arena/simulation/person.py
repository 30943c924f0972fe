"""A simulated person: sees the frames that a browser would, and sends its commands.

What they write and answer never depends on what they are told.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from random import Random
from typing import Any

from arena.game.forms import YES, Form, FormId
from arena.game.participant import Phase
from arena.game.rules import CHIPS, Judge, Say
from arena.refusal import Refusal
from arena.rooms import admission, lobby
from arena.rooms.room import Room
from arena.simulation.typists import Typist
from arena.study.model import milliseconds
from arena.study.sections import Question
from arena.text.style import Style, draw_style, restyle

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

LONGEST_PAUSE_SECONDS = 8


def small_talk(chars: int, style: Style, rng: Random) -> str:
    """Small talk of about this length, and never longer."""
    parts: list[str] = []
    while fitting := [x for x in PHRASES if len(" ".join([*parts, x])) <= chars and x not in parts]:
        parts.append(max(rng.choices(fitting, k=2), key=len))
    return restyle(" ".join(parts) or "k", style)[:chars]


def random_verdict(choices: tuple[str, ...], rng: Random) -> tuple[str, int, str, tuple[str, ...]]:
    """A toss of a coin."""
    chips = tuple(rng.sample(CHIPS, rng.randrange(3)))
    choice = rng.choice(choices)
    reasons = ("", "", *_REASONS.get(choice, _PICKING_REASONS), "Just a hunch")
    return choice, rng.randrange(101), rng.choice(reasons), chips


def random_answers(form: Form, rng: Random) -> dict[str, Any]:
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


class SimulatedPerson:
    def __init__(self, room: Room, typist: Typist, rng: Random) -> None:
        self._room, self._typist, self._rng = room, typist, rng
        self._style = draw_style(rng)
        self._half = rng.choice(["left", "right"])
        self._planned: set[object] = set()

    def arrive(self) -> None:
        with suppress(Refusal):
            self._player, _ = admission.join(self._room)
            lobby.connect(self._room, self._player, self)

    def close(self) -> None:
        """The room has gone, and its timers with it."""

    def send(self, frame: dict[str, Any]) -> None:
        room, player, game = self._room, self._player, frame["game"]
        if frame["form"] and (form := room.situation(player).form):
            self._once((form.id, form.game, form.attempts_left), partial(self._answer, form))
        elif frame["phase"] == Phase.CHAT:
            for conversation in frame["conversations"]:
                self._take_turn(game, conversation)
        elif frame["phase"] == Phase.VERDICT and frame["role"] == "interrogator":
            labels = tuple(each["label"] for each in frame["conversations"])
            choices = labels if len(labels) > 1 else ("human", "machine")
            self._once(("verdict", game), partial(self._judge, game, choices))
        elif frame["phase"] in (Phase.IDLE, Phase.HELD, Phase.REVEAL):
            self._once(("ready", frame["seq"]), partial(lobby.ready, room, player, self._half))

    def _take_turn(self, game: str, conversation: dict[str, Any]) -> None:
        fresh = conversation["messages"]
        step = f"{conversation['label']}{conversation['offset'] + len(fresh)}"
        if conversation["my_turn"] and (game, step) not in self._planned:
            seconds, chars = self._typist.next_message(len(fresh[-1]["text"]) if fresh else 0)
            text = small_talk(min(chars, self._room.study.message_chars), self._style, self._rng)
            say = partial(Say, id=step, conversation=conversation["label"], text=text)
            self._once((game, step), partial(self._room.submit, self._player, game, say), seconds)

    def _judge(self, game: str, choices: tuple[str, ...]) -> None:
        verdict = random_verdict(choices, self._rng)
        self._room.submit(self._player, game, lambda seat: Judge(seat, "verdict", *verdict))

    def _answer(self, form: Form) -> None:
        command_id = f"{form.id} {form.game} {form.attempts_left}"
        lobby.answer(self._room, self._player, command_id, form.id, random_answers(form, self._rng))

    def _once(
        self, step: object, action: Callable[[], object], seconds: float | None = None
    ) -> None:
        def act() -> None:
            # The game may have moved on meanwhile, as it can for anybody.
            with suppress(Refusal):
                action()

        if step not in self._planned:
            self._planned.add(step)
            if seconds is None:
                longest = min(LONGEST_PAUSE_SECONDS, self._room.study.verdict_seconds / 2)
                seconds = self._rng.uniform(longest / 4, longest)
            self._room.clock.call_at(self._room.clock.now() + milliseconds(seconds), act)
