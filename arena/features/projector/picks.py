"""The reasons and the chats that are fit to be put in front of the class."""

from collections.abc import Collection, Iterator
from itertools import chain, islice
from typing import Any

from sqlalchemy import Connection, exists, select
from sqlmodel import col

from arena.features.chats import finding
from arena.features.chats.finding import Chat, Condition, Filters
from arena.features.projector.numbers import SURE
from arena.game.names import without_names
from arena.rooms.room import Room
from arena.store.tables import (
    CLASS_TOKEN_HASH,
    AlertRow,
    GameRow,
    MessageRow,
    PlayerRow,
    SeatRow,
)
from arena.text.filters import is_worrying, mask
from arena.text.messages import plain

LATEST_GAMES = 100
SUREST_GAMES = 5
REASON_CHARS = 200

_ANY = Filters()
_GAME = col(GameRow.id)
# No alert was raised, and no message has been erased.
_CALM = (
    ~exists().where(col(AlertRow.game_id) == _GAME),
    ~exists().where(col(MessageRow.game_id) == _GAME, col(MessageRow.erased)),
)


def reasons(room: Room, ids: Collection[str] | None = None) -> list[dict[str, Any]]:
    among = None if ids is None else {each.partition(".")[0] for each in ids}
    games = latest(room) if among is None else _by_id(room, among)
    found = (each for game in games for each in _reasons_in(room, game))
    return [each for each in found if ids is None or each["id"] in ids]


def chats(room: Room) -> list[dict[str, Any]]:
    found = (_entry(room, each) for each in latest(room))
    return list(filter(None, found))


def chat(room: Room, game_id: str) -> Chat | None:
    return next((each for each in _by_id(room, [game_id]) if _entry(room, each)), None)


def lines(room: Room) -> list[dict[str, Any]]:
    """What bots said in the chats in which they fooled the surest judges."""
    fooled = Filters(judged_human=True, min_confidence=SURE, excluded=False)
    bot = exists().where(col(SeatRow.game_id) == _GAME, col(SeatRow.player_id).is_(None))
    games = latest(room, fooled, bot)
    games.sort(key=lambda each: -(each.judgements[0].confidence or 0))
    found = filter(None, (_lines_in(room, each) for each in games))
    return list(chain.from_iterable(islice(found, SUREST_GAMES)))


def line(room: Room, line_id: str) -> dict[str, Any] | None:
    game = chat(room, line_id.partition(".")[0])
    return next((x for x in _lines_in(room, game) if x["id"] == line_id), None) if game else None


def _lines_in(room: Room, chat: Chat) -> list[dict[str, Any]]:
    judge, stored, language = chat.judgements[0], chat.stored, room.study.language
    if not (judge.judged_human and _entry(room, chat)):
        return []
    side = room.study.game_format.sides[judge.seat][judge.conversation]
    said = [each for each in stored.messages if each.conversation == side.conversation]
    texts = [without_names(each.shown_text, language) for each in said]
    return [
        {
            "id": f"{stored.row.id}.{each.n}",
            "question": question,
            "text": text,
            "witness": judge.witness,
            "confidence": judge.confidence,
        }
        for each, question, text in zip(said, ["", *texts], texts, strict=False)
        if each.seat == side.partner
    ]


def latest(room: Room, filters: Filters = _ANY, *where: Condition) -> list[Chat]:
    found = finding.find(room, filters, *where, *_CALM, limit=LATEST_GAMES, newest_first=True)
    return finding.unrefused(room, found)


def _by_id(room: Room, game_ids: Collection[str]) -> list[Chat]:
    return finding.unrefused(room, finding.by_id(room, game_ids, *_CALM))


def _reasons_in(room: Room, chat: Chat) -> Iterator[dict[str, Any]]:
    language = room.study.language
    for verdict in map(chat.verdict, chat.judgements):
        reason = verdict["reason"] or ""
        if not reason.strip() or is_worrying(reason, language):
            continue
        text = without_names(plain(mask(reason, language)), language)
        yield {
            "id": f"{chat.stored.row.id}.{verdict['seat']}",
            "text": text if len(text) <= REASON_CHARS else text[: REASON_CHARS - 1] + "…",
            **{key: verdict[key] for key in ("witness", "judged_human", "correct")},
        }


def _entry(room: Room, chat: Chat) -> dict[str, Any] | None:
    """Only for a chat with a bot: the class would know a classmate by their words."""
    stored, judge = chat.stored, chat.judgements[0]
    side = stored.format(room.study).sides[judge.seat][judge.conversation]
    said = [each for each in stored.messages if each.conversation == side.conversation]
    if stored.cast[side.partner].player or not any(each.seat == side.partner for each in said):
        return None
    # A study may have its filters off, but the projector does not.
    language, texts = room.study.language, [each.shown_text for each in said]
    if not room.study.filters and any(
        is_worrying(x, language) or mask(x, language) != x for x in texts
    ):
        return None
    return {
        "id": stored.row.id,
        "round": stored.row.round,
        "messages": len(said),
        "opening": without_names(texts[0], language),
        **{key: getattr(judge, key) for key in ("witness", "judged_human", "confidence")},
    }


def latest_names(connection: Connection, room: str, limit: int) -> list[str]:
    """Earliest first, whether or not their players are still here."""
    query = select(col(PlayerRow.name)).filter_by(room=room, erased=False)
    query = query.where(col(PlayerRow.token_hash) != CLASS_TOKEN_HASH)
    query = query.order_by(col(PlayerRow.joined_at).desc(), col(PlayerRow.id)).limit(limit)
    return list(connection.scalars(query))[::-1]
