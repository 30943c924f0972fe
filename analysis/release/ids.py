"""Makes new ids, and takes old ids, codes and recruiters' ids out of any text that holds them."""

import hmac
import re
import secrets
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from analysis.release.masking import wording

REMOVED = "[removed]"
_LETTERS = "bcdfghjkmnpqrstvwxz"
_PREFIXES = {"games": "g", "players": "p", "rooms": "r"}
_WORD = re.compile(r"[^\W_]+(?:_[^\W_]+)?")  # an id is one word, even where more is joined to it


class Replacer:
    """Replaces whole words and phrases, as fast with a million of them as with one."""

    def __init__(self, replacements: Mapping[str, str] | None = None) -> None:
        self._by_word: dict[str, dict[str, str]] = defaultdict(dict)
        for old, new in (replacements or {}).items():
            self.add(old, new)

    def add(self, old: str, new: str) -> None:
        if words := _WORD.findall(old):
            self._by_word[max(words, key=len)][old] = new

    def apply(self, value: Any) -> Any:
        """Replaces in a text, or in all the texts within a JSON value."""
        if isinstance(value, str):
            return self._in_text(value)
        # One search of the whole is quicker than one of each text, and most traces hold no id.
        if self._by_word.keys().isdisjoint(_WORD.findall("\n".join(wording(value, but=())))):
            return value
        if isinstance(value, dict):
            return {key: self.apply(each) for key, each in value.items()}
        return [self.apply(each) for each in value]

    def _in_text(self, text: str) -> str:
        words = self._by_word.keys() & _WORD.findall(text)
        if not words:
            return text
        found = [pair for word in words for pair in self._by_word[word].items() if pair[0] in text]
        for old, new in sorted(found, key=lambda pair: -len(pair[0])):
            text = _replace_whole(text, old, new)
        return text


def _replace_whole(text: str, old: str, new: str) -> str:
    first, *rest = text.split(old)
    for part in rest:
        is_within_a_word = first[-1:].isalnum() or part[:1].isalnum()
        first += (old if is_within_a_word else new) + part
    return first


class NewIds:
    SHORTEST_SECRET = 5
    """A shorter id or code, such as 1 or OK, cannot be told from ordinary text."""

    def __init__(self, key: bytes | None = None) -> None:
        """Without a `key`, no two releases can be joined on their ids."""
        self._key = key or secrets.token_bytes(32)
        self._old: dict[str, str] = {}
        self._ids: dict[str, dict[str, str]] = {table: {} for table in _PREFIXES}
        self.text = Replacer()

    def new_id(self, table: str, old: str) -> str:
        """Only someone who has the key can tell which old id it stands for."""
        known = self._ids[table]
        if old not in known:
            digest = hmac.digest(self._key, f"{table} {old}".encode(errors="replace"), "sha256")
            number, letters = int.from_bytes(digest), []
            for _ in range(14):
                number, digit = divmod(number, len(_LETTERS))
                letters.append(_LETTERS[digit])
            known[old] = f"{_PREFIXES[table]}_{''.join(letters)}"
            self._old[known[old]] = old
            if table == "rooms":
                self.hide(old, old.lower(), old.capitalize())
            elif "_" in old or len(old) >= self.SHORTEST_SECRET:
                self.text.add(old, known[old])
        return known[old]

    def old_id(self, given: str) -> str:
        return self._old.get(given, given)

    def hide(self, *hidden: str) -> None:
        for secret in hidden:
            if len(secret) >= self.SHORTEST_SECRET:
                self.text.add(secret, REMOVED)
