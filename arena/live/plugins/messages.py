"""What passes between the server and a plug-in's process. Both ends are ours, so it is pickled."""

import pickle
from dataclasses import dataclass
from typing import IO, Any

import bots
from arena.study.model import Study

_LENGTH_BYTES = 4


@dataclass(frozen=True)
class Question:
    """All that it takes to make the bot afresh, since its process may be a new one."""

    conversation: str
    study: Study
    witness: str
    context: bots.Context
    past_replies: list[bots.Reply]
    heard: list[str | None]
    seconds: float


@dataclass(frozen=True)
class Answer:
    conversation: str
    reply: bots.Reply | None
    fault: str | None
    tokens: int


def send(pipe: IO[bytes], message: Question | Answer) -> None:
    data = pickle.dumps(message)
    pipe.write(len(data).to_bytes(_LENGTH_BYTES) + data)
    pipe.flush()


def receive(pipe: IO[bytes]) -> Any:
    """None once the other end has gone."""
    length = int.from_bytes(pipe.read(_LENGTH_BYTES))
    data = pipe.read(length)
    return pickle.loads(data) if length and len(data) == length else None
