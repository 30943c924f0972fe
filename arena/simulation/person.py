"""A simulated person: sees the frames that a browser would, and sends its commands."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from random import Random
from typing import Any

from arena.game.commands import Judge, Refusal, Say
from arena.game.forms import Form
from arena.game.standing import Phase
from arena.game.style import draw_style
from arena.live import admission, lobby, play
from arena.live.room import Room
from arena.simulation import talk
from arena.simulation.typists import Typist
from arena.study.model import milliseconds

LONGEST_PAUSE_SECONDS = 8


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
        elif frame["phase"] is Phase.CHAT:
            for conversation in frame["conversations"]:
                self._take_turn(game, conversation)
        elif frame["phase"] is Phase.VERDICT and frame["role"] == "interrogator":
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
            text = talk.message(min(chars, self._room.study.message_chars), self._style, self._rng)
            say = partial(Say, id=step, conversation=conversation["label"], text=text)
            self._once(
                (game, step), partial(play.submit, self._room, self._player, game, say), seconds
            )

    def _judge(self, game: str, choices: tuple[str, ...]) -> None:
        verdict = talk.verdict(choices, self._rng)
        play.submit(self._room, self._player, game, lambda seat: Judge(seat, "verdict", *verdict))

    def _answer(self, form: Form) -> None:
        command_id = f"{form.id} {form.game} {form.attempts_left}"
        lobby.answer(self._room, self._player, command_id, form.id, talk.answers(form, self._rng))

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
