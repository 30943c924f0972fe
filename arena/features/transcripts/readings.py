"""A reading is a game whose chat is another game's, and has already ended.

Its text is never stored again. It is read from the source, and read afresh when that changes.
"""

from collections.abc import Collection, Mapping, Sequence
from weakref import WeakKeyDictionary

from sqlalchemy import Connection, func, select
from sqlmodel import col

from arena.features.transcripts.chats import Chat, Chats
from arena.game.cast import person
from arena.game.exclusions import ALWAYS
from arena.game.names import new_id
from arena.game.rules import StepOut
from arena.game.state import Ending
from arena.rooms import matchmaking
from arena.rooms.live_game import LiveGame
from arena.rooms.room import Room
from arena.rooms.services import in_turns, timestamp
from arena.store import changes
from arena.store.changes import Change, draft
from arena.store.games import StoredGame
from arena.store.results import GAME, PLAYER, ROOM
from arena.store.tables import AlertRow, GameRow, MessageRow, RedactionRow, SeatRow
from arena.study.model import HUMAN

READER = 0
"""The reader's seat."""

Revision = tuple[object, ...] | None

_revision_shown: WeakKeyDictionary[LiveGame, Revision] = WeakKeyDictionary()


def read_chat(room: Room, game_id: str) -> Chat | None:
    """The chat as this room's players may read it, if they may."""
    return room.services.store.read(lambda db: _get(Chats(db), room, game_id))


def _get(chats: Chats, room: Room, game_id: str) -> Chat | None:
    return chats.get(game_id, for_pupils=not room.study.game_format.is_read)


def begin_readings(
    room: Room,
    readers: Sequence[tuple[str, Chat]],
    round_number: int | None = None,
    also: Sequence[Change] = (),
    excluded: Mapping[str, str] | None = None,
) -> int:
    """Gives each player their chat, in one transaction, and returns the time.

    The caller holds their locks. `excluded` says, by player, why a verdict will not count.
    """
    now = room.clock.now()
    why_not = excluded or {}
    games = [
        _reading(room, x, chat, round_number, now, why_not.get(x)) for x, chat in in_turns(readers)
    ]
    matchmaking.store_and_open(room, games, also)
    return now


def _reading(
    room: Room, player_id: str, chat: Chat, round_number: int | None, now: int, excluded: str | None
) -> StoredGame:
    game_id = new_id("g", room.services.ids)
    row = draft(
        GameRow,
        id=game_id,
        room=room.code,
        round=round_number,
        started_at=timestamp(),
        started_ms=now,
        ending=Ending.TRANSCRIPT,
        chat_ended_ms=now,
        source_game_id=chat.game_id,
    )
    # A human witness's seat names no player, since this is none of their games.
    witnesses = [
        draft(
            SeatRow,
            game_id=game_id,
            seat=seat,
            name=HUMAN if each.player_id else each.name,
            bot_version=each.bot_version,
            bot_hash=each.bot_hash,
        )
        for seat, each in enumerate(chat.witnesses, start=1)
    ]
    reader = matchmaking.seat_row(room, game_id, READER, person(player_id), now, excluded)
    messages = [draft(MessageRow, game_id=game_id, **said._asdict()) for said in chat.messages]
    return StoredGame(row, [reader, *witnesses], messages, verdicts=[])


def refresh(room: Room) -> None:
    """Brings withdrawals and redactions to the readers' screens, and the text after a restart."""
    held = {*room.games.values(), *(each.live_game for each in room.players.values())}
    sources = {live: live.source_game_id for live in held if live and live.source_game_id}
    if not sources:
        return

    now = room.services.store.read(lambda db: revisions(db, set(sources.values())))
    stale = {x: sources[x] for x in sources if _revision_shown.get(x, ()) != now.get(sources[x])}

    def read(db: Connection) -> dict[str, Chat | None]:
        chats = Chats(db)
        return {each: _get(chats, room, each) for each in set(stale.values())}

    found = room.services.store.read_apart(read) if stale else {}
    for live, game_id in in_turns(stale.items()):
        chat = found[game_id]
        if chat is None and not live.game.closed:
            dropped = changes.edit(SeatRow, live.game.id, READER, excluded=ALWAYS)
            room.services.store.commit([dropped])
            live.submit(StepOut(READER, Ending.HOST))
        if live.replace_messages(chat.messages if chat else ()):
            room.show_afresh(live)
        _revision_shown[live] = now.get(game_id)


def revisions(db: Connection, game_ids: Collection[str]) -> dict[str, Revision]:
    """For each game that still exists, numbers that change whenever its text may have."""
    games = select(GAME.c.id, GAME.c.room).join(ROOM, ROOM.c.code == GAME.c.room)
    rooms = db.execute(games.where(GAME.c.id.in_(game_ids), ~ROOM.c.deleting)).all()
    erased = select(func.count()).where(PLAYER.c.erased)
    # A number is used again once its redaction has been undone, so the positions count too.
    sums = (func.sum(col(x)) for x in (RedactionRow.id, RedactionRow.start, RedactionRow.stop))
    redacted = select(func.count(), *sums)
    alerts = select(func.count()).join_from(AlertRow, GAME)
    by_room = {
        code: (
            db.scalar(select(ROOM.c.words_erased_at).where(ROOM.c.code == code)),
            *db.execute(erased.where(PLAYER.c.room == code)).one(),
            *db.execute(alerts.where(GAME.c.room == code)).one(),
            *db.execute(redacted.where(col(RedactionRow.room) == code)).one(),
        )
        for code in {code for _, code in rooms}
    }
    return {game_id: by_room[code] for game_id, code in rooms}
