from collections.abc import Callable
from typing import TypeVar

Result = TypeVar("Result")

_LONGEST_WORD = 32
_MOST_WORDS = 30_000


class Memo(dict[str, Result]):
    """A function's result for each word seen. Chat reuses few words, so most cost one look-up."""

    def __init__(self, function: Callable[[str], Result]) -> None:
        self._function = function

    def __missing__(self, word: str) -> Result:
        result = self._function(word)
        if len(word) <= _LONGEST_WORD:
            if len(self) >= _MOST_WORDS:
                self.clear()
            self[word] = result
        return result
