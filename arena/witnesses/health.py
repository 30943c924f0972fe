"""Which of a room's language models and plug-ins are failing, and whether they answer again."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from math import inf

from arena.languages import Translatable
from arena.refusal import Refusal
from arena.rooms.services import Services, log
from bots import BotError

FIRST_PAUSE_MS = 1000
LONGEST_PAUSE_MS = 30_000


def cause_of(error: Exception) -> str:
    """Any other exception's text might quote the chat, which is never logged."""
    return str(error) if isinstance(error, BotError | Refusal) else type(error).__name__


class BotHealth:
    def __init__(
        self, limits: Mapping[str, int], greet: Callable[[str], object], services: Services
    ) -> None:
        """`limits` are the failures in a row after which each witness is not dealt.

        `greet` asks the named witness for a reply outside any game.
        """
        self._limits, self._greet, self._services = limits, greet, services
        self._failures = Counter[str]()
        self.failing: dict[str, str] = {}
        """The cause, for each witness that is not to be dealt."""
        self.awaited = 0
        """Replies that bots have been asked for. Each may yet fail, and so mark its game."""
        self._pauses_ms: dict[str, int] = {}
        self._next_try_ms: dict[str, float] = {}

    @property
    def problem(self) -> str | None:
        if not self.failing:
            return None
        return Translatable(
            "Not answering: {witnesses}. No games go to a bot until it answers again. {cause}",
            witnesses=", ".join(self.failing),
            cause=next(iter(self.failing.values())),
        )

    @contextmanager
    def awaiting(self, name: str) -> Iterator[None]:
        """Around a reply in a game. A bot that answers greetings alone keeps its long pauses."""
        self.awaited += 1
        try:
            yield
            self._pauses_ms.pop(name, None)
            del self._failures[name]
        finally:
            self.awaited -= 1

    def note_failure(self, name: str, cause: str) -> None:
        self._failures[name] += 1
        if self._failures[name] >= self._limits.get(name, inf) and name not in self.failing:
            log.warning("The witness %s gets no games until it answers again.", name)
            self._pause(name, cause)

    def try_again(self) -> None:
        """In the background. It is called when somebody needs to know, so an idle room is free."""
        for name in list(self.failing):
            if self._next_try_ms[name] <= self._services.clock.now_ms():
                self._next_try_ms[name] = inf
                self._services.later(0, partial(self._try, name))

    def _try(self, name: str) -> None:
        try:
            self._greet(name)
        except Exception as error:
            self._pause(name, cause_of(error))
        else:
            del self.failing[name]
            log.info("The witness %s answers again.", name)

    def _pause(self, name: str, cause: str) -> None:
        pause_ms = self._pauses_ms.get(name, FIRST_PAUSE_MS)
        self._pauses_ms[name] = min(2 * pause_ms, LONGEST_PAUSE_MS)
        self._next_try_ms[name] = self._services.clock.now_ms() + pause_ms
        self.failing[name] = cause
