"""A plug-in's process. It keeps each game's bot, and gives each question a thread."""

import faulthandler
import os
import threading
from collections import OrderedDict
from functools import partial
from typing import IO

import bots
from arena.live.bot_mind import BotMind, plain_trace
from arena.live.plugins.messages import Answer, Question, receive, send
from arena.live.witnesses import make_bot

KEPT_BOTS = 2000


class Desk:
    def __init__(self, answers: IO[bytes]) -> None:
        self._answers = answers
        self._minds: OrderedDict[str, tuple[BotMind, bots.Budget]] = OrderedDict()
        self._lock = threading.Lock()
        self._busy = 0
        self._nowhere = os.open(os.devnull, os.O_WRONLY)

    def take(self, question: Question) -> None:
        with self._lock:
            self._busy += 1
            # Ends this process even if the server has gone, and a bot holds the interpreter.
            faulthandler.dump_traceback_later(2 * question.seconds, exit=True, file=self._nowhere)
        threading.Thread(target=self._answer, args=[question], daemon=True).start()

    def _answer(self, question: Question) -> None:
        mind, budget = self._mind(question)
        spent = budget.spent = question.context.budget.spent
        reply = fault = None
        try:
            said = mind.answer(question.heard)
            steps = [bots.Step(**step) for step in plain_trace(said.trace)]
            reply = bots.Reply(str.__str__(said.text), steps)
        except BaseException as error:
            # Any other exception's text might quote the chat, which is never logged.
            fault = str(error) if isinstance(error, bots.BotError) else type(error).__name__
        with self._lock:
            send(self._answers, Answer(question.conversation, reply, fault, budget.spent - spent))
            self._busy -= 1
            if not self._busy:
                faulthandler.cancel_dump_traceback_later()

    def _mind(self, question: Question) -> tuple[BotMind, bots.Budget]:
        make = partial(make_bot, question.study, question.witness, question.context)
        new = BotMind(make, question.past_replies), question.context.budget
        with self._lock:
            kept = self._minds[question.conversation] = self._minds.pop(question.conversation, new)
            if len(self._minds) > KEPT_BOTS:
                self._minds.popitem(last=False)
        return kept


def main() -> None:
    # A bot that prints, or reads its input, must not get among the messages.
    questions, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    desk = Desk(answers)
    while question := receive(questions):
        desk.take(question)
    os._exit(0)


if __name__ == "__main__":
    main()
