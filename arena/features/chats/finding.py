"""Finds a room's finished chats. It reads apart from the games, so none of them waits for it."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import Annotated, Any, NamedTuple

from pydantic import ConfigDict, Field
from sqlalchemy import ColumnElement, Connection, exists, or_, select, tuple_
from sqlmodel import col

from arena.features.transcripts.chats import Chats
from arena.languages import Translatable
from arena.refusal import Refusal
from arena.rooms.room import Mode, Room
from arena.server.payloads import Id, Payload, Text
from arena.store.connections import is_shared
from arena.store.games import StoredGame, games_of
from arena.store.redactions import Redactions
from arena.store.results import (
    GAME,
    IS_VOTE,
    MESSAGE,
    SEAT,
    VERDICT,
    Source,
    games_played_by,
    parsed,
)
from arena.store.tables import GameRow, TagRow

PAGE = 50
CANDIDATES_AT_ONCE = 120
PATTERN_CHARS = 60

Condition = ColumnElement[bool]
Place = tuple[int, str]

_SEARCHED = (MESSAGE.c.shown_text, VERDICT.c.reason)
_PLACE = (GAME.c.started_ms, GAME.c.id)
_Confidence = Annotated[float, Field(ge=0, le=100)]

LISTED = ~IS_VOTE | exists().where(VERDICT.c.game_id == GAME.c.id, VERDICT.c.reason != "")
"""A pupil's vote is listed only if it has words to review."""


class Filters(Payload):
    """With two judges, those on a verdict must all hold of one judge's."""

    model_config = ConfigDict(strict=False, str_strip_whitespace=True)

    witness: Text | None = None
    judged_human: bool | None = None
    min_confidence: _Confidence | None = None
    max_confidence: _Confidence | None = None
    excluded: bool | None = None
    checked: bool | None = None
    tag: Text | None = None
    text: Text | None = None
    after: Id | None = None


class Judgement(NamedTuple):
    """What one judge made of a game. Without a verdict, what rests on it is None."""

    seat: int
    witness: str
    conversation: str
    judged_human: bool | None
    correct: bool | None
    confidence: int | None
    chips: list[str] | None
    excluded: bool
    exclusion_reason: str | None


class Chat(NamedTuple):
    stored: StoredGame
    """With its redactions applied."""
    judgements: list[Judgement]

    def verdict(self, judgement: Judgement) -> dict[str, Any]:
        reasons = (each.reason for each in self.stored.verdicts if each.seat == judgement.seat)
        return judgement._asdict() | {"reason": next(reasons, None)}

    def entry(self) -> dict[str, Any]:
        """Its line in a list."""
        row, messages = self.stored.row, self.stored.messages
        return {
            "game": row.id,
            "round": row.round,
            **self.verdict(self.judgements[0]),
            "opening": next((each.shown_text for each in messages if each.shown_text), ""),
            "messages": len(messages),
            "checked": row.checked,
            "source_game": row.source_game_id,
        }


def page(room: Room, filters: Filters) -> dict[str, Any]:
    chats = _chats(room, dict(islice(_matches(room, filters, [LISTED], False), PAGE + 1)))
    entries = [each.entry() for each in chats[:PAGE]]
    return {"chats": entries, "next": entries[-1]["game"] if chats[PAGE:] else None}


def find(
    room: Room, filters: Filters, *where: Condition, limit: int, newest_first: bool = False
) -> list[Chat]:
    """Each with the judgements that pass the filters. A class's votes are left out."""
    found = dict(islice(_matches(room, filters, [~IS_VOTE, *where], newest_first), limit))
    return _chats(room, found)


def by_id(room: Room, game_ids: Collection[str], *where: Condition) -> list[Chat]:
    """Those that are this room's and are finished."""
    return _chats(room, _of_finished(room, game_ids, *where))


def unrefused(room: Room, chats: list[Chat]) -> list[Chat]:
    """Those that may go on paper or the projector, where players had a say on publication."""
    consent = room.study.consent
    if not ((consent and consent.ask_to_publish) or room.mode is Mode.IMPORTED):
        return chats

    def read(db: Connection) -> list[Chat]:
        rules = Chats(db)
        return [each for each in chats if rules.may_be_published(each.stored.row.id)]

    return room.services.store.read_apart(read)


def require(room: Room, game_id: str) -> list[Judgement]:
    """Refuses a game that is not one of this room's finished ones."""
    if found := _of_finished(room, [game_id]).get(game_id):
        return found
    raise Refusal("unknown_game", Translatable("This room has no such finished chat."))


def one(room: Room, game_id: str) -> Chat:
    return _chats(room, {game_id: require(room, game_id)})[0]


def _of_finished(
    room: Room, game_ids: Collection[str], *where: Condition
) -> dict[str, list[Judgement]]:
    ids = [each for each in game_ids if each.isprintable()]

    def read(db: Connection) -> dict[str, list[Judgement]]:
        # The room is compared here, or SQLite would search by it and not by the ids.
        query = select(GAME.c.id, GAME.c.room).where(GAME.c.id.in_(ids), *where)
        finished = db.execute(query.where(GAME.c.closed_ms.is_not(None)))
        own = [game_id for game_id, code in finished if code == room.code]
        return _judgements(Source(db, room.code, room.study), own)

    return room.services.store.read_apart(read)


def _chats(room: Room, judgements: dict[str, list[Judgement]]) -> list[Chat]:
    def read(db: Connection) -> dict[str, StoredGame]:
        redactions = Redactions(db, room.code)
        games = games_of(db, None, col(GameRow.id).in_(judgements))
        return {each.row.id: redactions.game(each) for each in games}

    stored = room.services.store.read_apart(read)
    return [Chat(stored[id], found) for id, found in judgements.items() if found and id in stored]


def _matches(
    room: Room, filters: Filters, where: Sequence[Condition], newest_first: bool
) -> Iterator[tuple[str, list[Judgement]]]:
    read = room.services.store.read_apart
    place = read(partial(_place_of, room.code, filters.after)) if filters.after else None
    while places := read(partial(_candidates, room.code, filters, where, place, newest_first)):
        ids, place = [game_id for _, game_id in places], places[-1]
        found = read(partial(_among, room, ids, filters.text))
        for game_id in filter(found.__contains__, ids):
            if passing := [each for each in found[game_id] if _passes(each, filters)]:
                yield game_id, passing


def _place_of(code: str, game_id: str, db: Connection) -> Place:
    started_ms = db.scalar(select(GAME.c.started_ms).filter_by(id=game_id, room=code))
    if started_ms is None:
        raise Refusal("invalid_request", "'after' should be the 'next' of an earlier page.")
    return started_ms, game_id


def _candidates(
    code: str,
    filters: Filters,
    where: Sequence[Condition],
    last: Place | None,
    newest_first: bool,
    db: Connection,
) -> list[Place]:
    query = select(*_PLACE).where(GAME.c.room == code, GAME.c.closed_ms.is_not(None))
    query = query.where(*where, *_conditions(db, filters)).limit(CANDIDATES_AT_ONCE)
    if last:
        query = query.where(tuple_(*_PLACE) < last if newest_first else tuple_(*_PLACE) > last)
    order = (each.desc() if newest_first else each for each in _PLACE)
    return [(started_ms, game_id) for started_ms, game_id in db.execute(query.order_by(*order))]


def _among(
    room: Room, ids: list[str], text: str | None, db: Connection
) -> dict[str, list[Judgement]]:
    return _judgements(Source(db, room.code, room.study), _holding(db, ids, text) if text else ids)


def _conditions(db: Connection, filters: Filters) -> Iterator[Condition]:
    """What a query can rule out. `_passes` and `_holding` have the last word."""
    if text := filters.text:
        texts = ((x.table.c.game_id == GAME.c.id, _may_hold(db, x, text)) for x in _SEARCHED)
        yield or_(*(exists().where(*each) for each in texts))
    if filters.checked is not None:
        yield GAME.c.checked == filters.checked
    if filters.tag:
        yield exists().where(col(TagRow.game_id) == GAME.c.id, col(TagRow.tag) == filters.tag)
    if filters.witness:
        named = _may_hold(db, SEAT.c.name, filters.witness)
        yield exists().where(SEAT.c.game_id == GAME.c.id, named)
    if filters.min_confidence:
        sure = VERDICT.c.confidence >= filters.min_confidence
        yield exists().where(VERDICT.c.game_id == GAME.c.id, sure)


def _passes(judgement: Judgement, filters: Filters) -> bool:
    least, most, confidence = filters.min_confidence, filters.max_confidence, judgement.confidence
    return (
        (not filters.witness or _folded(filters.witness) == _folded(judgement.witness))
        and filters.judged_human in (None, judgement.judged_human)
        and filters.excluded in (None, judgement.excluded)
        and (least is None or (confidence is not None and confidence >= least))
        and (most is None or (confidence is not None and confidence <= most))
    )


def _holding(db: Connection, ids: list[str], text: str) -> set[str]:
    """The games with this text in a message or a reason."""
    wanted, found = _folded(text), set()
    for column in _SEARCHED:
        game_id = column.table.c.game_id
        query = select(game_id, column).where(game_id.in_(ids), _may_hold(db, column, text))
        found |= {game for game, whole in db.execute(query) if wanted in _folded(whole)}
    return found


def _may_hold(db: Connection, column: ColumnElement[str], text: str) -> Condition:
    """Its letters in order. Each is listed with its capital, since LIKE knows only ASCII's."""
    operator, gap = ("~", ".*") if is_shared(db) else ("GLOB", "*")
    spellings = (
        f"[{x}{x.lower()}{x.upper()}{x.upper().lower()}]" if x.isalnum() else " "
        for x in text[:PATTERN_CHARS]
    )
    return column.bool_op(operator)(gap.join(["", *"".join(spellings).split(), ""]))


def _folded(text: str) -> str:
    return " ".join(text.lower().replace("’", "'").split())


def _judgements(source: Source, ids: Iterable[str]) -> dict[str, list[Judgement]]:
    found: dict[str, list[Judgement]] = {game_id: [] for game_id in ids}
    if not found:
        return found
    seats = SEAT.alias()
    players = select(seats.c.player_id).where(seats.c.game_id.in_(found))
    games: Condition = GAME.c.id.in_(found)
    if "repeat_game" in source.study.exclude:  # which shows only beside the judge's other games
        games = games_played_by(players)
    exclusions = source.exclusions(players)
    for result in source.results(games):
        for seat in result.judges if result.seats[0].ending or result.seats[0].closed else ():
            judge, position = result.seats[seat], result.positions[seat]
            exclusion = exclusions.next_reason(result, seat)
            judgement = Judgement(
                seat,
                result.seats[position.subject].name,
                position.conversation,
                position.outcome.judged_human,
                position.outcome.correct,
                judge.confidence,
                parsed(judge.chips),
                exclusion is not None,
                exclusion,
            )
            found.get(judge.game_id, []).append(judgement)
    return found
