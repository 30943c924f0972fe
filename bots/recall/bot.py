"""Chooses between the answers that the starter set, the room and this game offer."""

from collections import defaultdict
from collections.abc import Iterator
from enum import Enum

import regex

from bots.base import Reply, Step
from bots.context import Context
from bots.recall.index import Index, Query, Terms
from bots.recall.pairs import RoomPairs, starter
from bots.recall.words import split
from bots.repeater import Memory, Repeater, Saying
from bots.stock import fitting
from bots.wording import fit, gist, mentions

READ_CHARS = 1000
CLAUSES = 4
NEAR = 0.12
"""Once the best answers are used up, a worse match serves only if it is this near."""

_CLAUSE = regex.compile(r"[^.!?,;\n]+[.!?,;]*")
_ASKING = regex.compile(
    r"(?:(?:so|ok|and|but|well|hi|lol) )*"
    r"(?:(?P<open>what|which|who|where|when|why|how|tell|name|describe|explain|say|write)"
    r"|(?P<closed>do|does|did|are|is|can|could|have|has|would|will|were|should))\b"
)


class Source(Enum):
    """Where a pair is from, and what that adds to its similarity."""

    ROOM = 0.05  # A witness's own words beat ours.
    STARTER = 0.0
    GAME = -0.1  # Partners tend to recognise their own answers.


Matches = dict[tuple[float, Source], list[int]]
"""The places of the similar pairs, by similarity and source."""


class Recall(Repeater):
    name = "recall"

    def __init__(self, context: Context | None = None, *, memory: Memory = "game") -> None:
        super().__init__(context, memory)
        self._starter = starter()
        self.fingerprint = self._starter.fingerprint
        self._room_pairs = RoomPairs(self._room)
        self._game_pairs: list[tuple[Terms, Saying]] = []
        self._last_said: dict[str, int] = {}
        self._asked: Terms | None = None

    def _answer(self, text: str) -> Reply:
        message = text[:READ_CHARS]
        matches = self._matches(message)
        reply = self._recalled(matches, gist(text)) or self._fallback(message, bool(matches))
        if self._asked and "?" not in text and (heard := self._from_partner(text)):
            self._game_pairs.append((self._asked, heard))
        self._asked = self._starter.speller.terms(reply.text) if "?" in reply.text else None
        self._last_said[gist(reply.text)] = self._turn
        return reply

    def _note_opening(self, text: str) -> None:
        self._last_said[gist(text)] = self._turn

    def _matches(self, message: str) -> Matches:
        searched = {
            Source.ROOM: self._room_pairs.search,
            Source.STARTER: self._starter.index.search,
            Source.GAME: Index(terms for terms, _ in self._game_pairs).search,
        }
        matches: Matches = defaultdict(list)
        for terms, share in self._readings(message).items():
            query = Query(terms)
            for source, search in searched.items():
                for similarity, places in search(query):
                    matches[round(similarity * share, 2), source] += places
        return matches

    def _readings(self, message: str) -> dict[Terms, float]:
        """The whole message and its last questions, each with the share that a match keeps."""
        terms = self._starter.speller.terms
        questions = [c for c in _CLAUSE.findall(message)[-CLAUSES:] if _question_kind(c)]
        earlier = {terms(question): 0.85 for question in questions[:-1]}
        last = {terms(question): 0.95 for question in questions[-1:]}
        return earlier | last | {terms(message): 1.0}

    def _recalled(self, matches: Matches, heard: str) -> Reply | None:
        best = max((similarity for similarity, _ in matches), default=0.0)
        for similarity, source in sorted(matches, key=lambda m: (-m[0] - m[1].value, -m[0])):
            if similarity < best - NEAR:
                continue
            for saying in self._sayings(source, matches[similarity, source]):
                if (said := gist(saying.text)) != heard and said not in self._last_said:
                    sentence = f"A remembered message is {similarity:.0%} like this one."
                    step = Step("match", sentence, {"similarity": similarity})
                    return Reply(saying.text, (step, saying.source))
        return None

    def _sayings(self, source: Source, places: list[int]) -> Iterator[Saying]:
        start = self._random.randrange(len(places))
        for place in places[start:] + places[:start]:
            if source is Source.STARTER:
                yield from self._from_starter(*self._starter.pairs[place])
            elif source is Source.GAME:
                yield self._game_pairs[place][1]
            # The prompt stays out of the trace: its author is unknown, so it could not be erased.
            elif saying := self._from_room(self._room[place]):
                yield saying

    def _from_starter(self, question: str, answers: list[str]) -> Iterator[Saying]:
        sentence = f'This answers "{question}" in the starter set, which a language model wrote.'
        step = Step("starter", sentence, {"question": question})
        for answer in self._random.sample(answers, len(answers)):
            if fit(answer, self.context) == answer:
                yield Saying(answer, step)

    def _fallback(self, message: str, matched: bool) -> Reply:
        heard = gist(message)
        kind = _question_kind(message) or "statement"
        if matched and kind != "statement" and self._turn > 1:
            kind = "again"
        phrases = fitting(self._starter.fallbacks[kind], self.context)
        self._random.shuffle(phrases)
        phrase = min(phrases, key=lambda p: (gist(p) == heard, self._last_said.get(gist(p), 0)))
        why = "No similar message has an answer left" if matched else "Nothing similar is known"
        sentence = f"{why}, so this is an all-purpose line from the model-written starter set."
        return Reply(phrase, (Step("fallback", sentence, {"for": kind}),))

    def _gives_away(self, text: str) -> bool:
        """Unlike Echo, it says a remembered hello only in answer to one."""
        return mentions(text, self.name)


def _question_kind(text: str) -> str | None:
    """'open' for what, why and the like; 'closed' for any other question."""
    for clause in reversed(_CLAUSE.findall(text)):
        if asking := _ASKING.match(" ".join(split(clause))):
            return asking.lastgroup
    return "closed" if "?" in text else None
