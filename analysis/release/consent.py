"""Decides whose words a release may hold, quotations included. In doubt, a text is left out."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from analysis.release.masking import wording
from analysis.schema import Row

WORDS_IN_A_ROW = 4
LETTERS_OF_A_WHOLE_MESSAGE = 12
LETTERS_OF_A_TELLING_WORD = 5

_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff"  # a character counts as a word
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+")
_APOSTROPHE = re.compile(r"(?<=\w)['’](?=\w)")
_MARKS = "\"'“”„‘’‚«»‹›「」『』"
# An apostrophe at the end of a word, as in "jokin'", opens no quotation.
_QUOTED = re.compile(f"(?!(?<=[^\\W{_UNSPACED}])['’])[{_MARKS}]([^{_MARKS}]+)[{_MARKS}]")


class Said(NamedTuple):
    author: object
    text: Any
    game: object = None
    at_ms: Any = None
    """Missing for a reason or an answer, which come after the chat."""


class Quotes:
    def __init__(self) -> None:
        self._games: dict[object, list[object]] = defaultdict(list)
        """The games of each player."""
        self._private: dict[object, list[Said]] = defaultdict(list)
        """The texts of each game that may not be published."""

    def __bool__(self) -> bool:
        return bool(self._private)

    def note_player(self, player: object, game: object) -> None:
        if game not in (games := self._games[player]):
            games.append(game)

    def note_private(self, said: Said) -> None:
        if words := _words(said.text):
            self._private[said.game].append(said._replace(text=_spaced(words)))

    def quotes(self, said: Said) -> bool:
        """Whether it repeats a private text: a run of its words, all of it, or a marked quote."""
        if not (heard := list(self._heard_before(said))):
            return False
        words = _words(said.text)
        runs = [words[n : n + WORDS_IN_A_ROW] for n in range(len(words) - WORDS_IN_A_ROW + 1)]
        marked = map(_words, _QUOTED.findall(_APOSTROPHE.sub("", str(said.text))))
        own, theirs = _spaced(words), "\n".join(heard)
        if any(_spaced(part) in theirs for part in (*runs, *marked) if part):
            return True
        whole = (each for each in heard if each in own)
        return any(len(each.replace(" ", "")) >= LETTERS_OF_A_WHOLE_MESSAGE for each in whole)

    def may_retell(self, said: Said) -> bool:
        """Whether it shares a long word or a number with a private text that its author saw."""
        theirs = {word for each in self._heard_before(said) for word in each.split()}
        shared = theirs and theirs.intersection(_words(said.text))
        return any(len(word) >= LETTERS_OF_A_TELLING_WORD or word.isdigit() for word in shared)

    def _heard_before(self, said: Said) -> Iterator[str]:
        """Private texts from all of the author's games, as their order is not always known."""
        for game in self._games.get(said.author, ()) if said.text else ():
            for other in self._private.get(game, ()):
                is_timed = game == said.game and None not in (other.at_ms, said.at_ms)
                if not is_timed or other.at_ms <= said.at_ms:
                    yield other.text


def _words(text: object) -> list[str]:
    plain = unicodedata.normalize("NFKC", str(text or "")).casefold()
    return _WORD.findall(_APOSTROPHE.sub("", plain))


def _spaced(words: list[str]) -> str:
    """With a space around each word, so that a search finds only whole words."""
    return f" {' '.join(words)} "


class Consent:
    """Says which texts may be published. Call `note` on every row before asking about any."""

    def __init__(self, withhold: Collection[str]) -> None:
        self._phrases = {x: _as_whole_words(x) for each in withhold if (x := _plain(each))}
        self.unused_phrases = set(self._phrases)
        self.agreed: set[object] = set()
        self._refusals: dict[object, str] = {}
        self.quotes = Quotes()
        self._private_games: set[object] = set()
        """Games in which a bot may have heard something that cannot be published."""
        self._private_authors: set[object] = set()
        self._private_lines: set[int] = set()
        self._rooms_lacking_consent: set[object] = set()
        self._games: dict[object, dict[object, list[object]]] = defaultdict(dict)
        """The games of the rooms that lack someone's consent, by room and then by witness."""
        self._published_rooms: set[object] = set()
        self._published_games: set[object] = set()

    def note_published(self, room: object) -> None:
        """Its games were imported from a public folder, which may not even say who wrote what."""
        self._published_rooms.add(room)

    @property
    def allows_any(self) -> bool:
        return bool(self.agreed or self._published_rooms)

    def note(self, table: str, row: Row) -> None:
        """Players must be noted first, and games before rooms."""
        is_published = row.get("room") in self._published_rooms
        if table == "games" and is_published:
            self._published_games.add(row["game_id"])
        if row.get("game_id") not in self._published_games:
            self._note(table, row, is_published=is_published)

    def _note(self, table: str, row: Row, *, is_published: bool) -> None:
        if table == "players" and (row["may_publish"] or is_published) and not row["erased"]:
            self.agreed.add(row["player_id"])
        elif table == "players":
            self._rooms_lacking_consent.add(row["room"])
            if row["erased"] or row["may_publish"] is not None:
                self._refusals[row["player_id"]] = "withdrawn" if row["erased"] else "no_consent"
        elif table == "games" and row["room"] in self._rooms_lacking_consent:
            self._games[row["room"]].setdefault(row["witness"], []).append(row["game_id"])
        elif table == "rooms":
            self._mark_workshop_games(row["settings"], self._games.pop(row["room"], {}))
        elif table == "verdicts":
            for player in {row["judge_id"], row["witness_id"]} - {None}:
                self._note_player(player, row["game_id"])
        elif table == "messages":
            self._note_message(row)

    def _note_player(self, player: object, game: object) -> None:
        if player not in self.agreed:
            self._private_games.add(game)
        elif self._rooms_lacking_consent:
            self.quotes.note_player(player, game)

    def _note_message(self, row: Row) -> None:
        if is_bots(row):
            authors: set[object] = (
                set(authors_in(row["trace"])) if self._rooms_lacking_consent else set()
            )
        else:
            authors = {row["sender_id"]}
            self._note_player(row["sender_id"], row["game_id"])
            if row["sender_id"] not in self.agreed:
                self.mark_private(row)
        if self.agreed and not authors <= self.agreed:
            self.quotes.note_private(said_in("messages", row))

    def mark_private(self, message: Row) -> None:
        """No bot's reply that could repeat this message will be published."""
        self._private_games.add(message["game_id"])
        self._private_authors.add(message["sender_id"])
        self._private_lines.add(_fingerprint(message["shown_text"]))

    def _mark_workshop_games(self, settings: Any, games: dict[object, list[object]]) -> None:
        """A workshop's bots speak players' words, and no table says whose, so all are private."""
        if settings and settings.get("workshop"):
            for witness in games.keys() - settings.get("witnesses", {}).keys():
                self._private_games.update(games[witness])

    def all_agreed_in(self, room: object) -> bool:
        return bool(self.agreed) and room not in self._rooms_lacking_consent

    def refusal_of(self, author: object, game: object = None) -> str | None:
        """Why the author's words are left out, if they are. Never being asked counts as a no."""
        if author is None and game in self._published_games:
            return None
        return None if author in self.agreed else self._refusals.get(author, "not_asked")

    def may_repeat_private(self, message: Row) -> bool:
        """Whether a bot's message could repeat words that may not be published."""
        if message["game_id"] in self._private_games:
            return True
        if message["game_id"] in self._published_games:
            return False
        if not message["trace"]:  # a bot that does not say whom it repeats
            return _fingerprint(message["shown_text"]) in self._private_lines
        authors = set(authors_in(message["trace"]))
        return not (authors <= self.agreed and authors.isdisjoint(self._private_authors))

    def is_withheld(self, *texts: object) -> bool:
        if not self._phrases:
            return False
        plain = "\n".join(map(_plain, wording(texts)))
        found = {x for x, whole in self._phrases.items() if x in plain and whole.search(plain)}
        self.unused_phrases -= found
        return bool(found)


def said_in(table: str, row: Row) -> Said:
    if table == "messages":
        text = row["text"] or row["shown_text"]
        return Said(row["sender_id"], text, row["game_id"], row["at_ms"])
    if table == "verdicts":
        return Said(row["judge_id"], row["reason"])
    return Said(row["player_id"], row["answer"])


def is_bots(row: Row) -> bool:
    return row["sender_kind"] == "machine" and row["sender_id"] is None


def authors_in(value: Any) -> Iterator[str]:
    """The people whom a trace names as the source of a reply."""
    parts = [value]
    for each in parts:
        if isinstance(each, dict):
            if each.get("author"):
                yield str(each["author"])
            parts += each.values()
        elif isinstance(each, (list, tuple)):
            parts += each


def _plain(text: str) -> str:
    return one_line(text).casefold()


def _as_whole_words(phrase: str) -> re.Pattern[str]:
    letter = rf"[^\W_{_UNSPACED}]"
    between_words = f"(?:(?<!{letter})|(?!{letter}))"
    return re.compile(between_words + re.escape(phrase) + between_words)


def one_line(text: str) -> str:
    """Without line breaks, and without the control characters that would upset a terminal."""
    if not text.isprintable():
        text = "".join(char if char.isprintable() else " " for char in text)
    return " ".join(text.split())


def _fingerprint(text: object) -> int:
    """Ignores case and punctuation, so that a line matches a bot's restyled copy of it."""
    return hash("".join(filter(str.isalnum, str(text).casefold())))
