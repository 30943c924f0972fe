"""Chooses each reader's next chat, so that the chats are covered evenly."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from random import Random
from weakref import WeakKeyDictionary

from sqlalchemy import ColumnElement, Connection, exists, func, or_, select

from arena.features.transcripts.chats import Chat, Chats
from arena.features.transcripts.readings import READER, Revision, begin_readings, revisions
from arena.game.participant import Exit, after_exit
from arena.languages import Translatable
from arena.rooms import lobby, matchmaking
from arena.rooms.room import Player, Room
from arena.store.errors import Unavailable
from arena.store.results import GAME, PLAYER, ROOM, SEAT, VERDICT

NOTHING_TO_READ = Translatable(
    "Readers have no chat to read. A chat must be finished, whole and not excluded, and everyone "
    "in it must have agreed to publication."
)
NOTHING_APPROVED = Translatable(
    "Pupils have no chats to judge yet. Open the lesson's room, read its chats, and mark as "
    "checked those that they may see."
)


@dataclass
class _Pool:
    """The games that a room may deal. Listing them is slow, so it is done when they change."""

    is_homework: bool
    revision: object = None
    game_ids: list[str] = field(default_factory=list)

    def update(self, db: Connection, chats: Chats, wanted: list[str]) -> None:
        rooms = select(ROOM.c.code).where(ROOM.c.code.in_(wanted), ~ROOM.c.deleting)
        codes = sorted(db.scalars(rooms))
        games = select(func.count(GAME.c.closed_ms), func.count().filter(GAME.c.counted_anyway))
        revision = codes, db.execute(games.where(GAME.c.room.in_(codes))).one()
        if self.is_homework:
            self.game_ids = [each for code in codes for each in chats.approved(code)]
        elif revision != self.revision:
            self.game_ids = [each for code in codes for each in chats.candidates(code)]
            self.revision = revision

    def first_usable(self, chats: Chats, game_ids: list[str]) -> Chat | None:
        for game_id in game_ids:
            if chat := chats.get(game_id, for_pupils=self.is_homework):
                return chat
            self.game_ids.remove(game_id)
        return None


_pools: WeakKeyDictionary[Room, _Pool] = WeakKeyDictionary()


def deal(room: Room, waiting: list[Player]) -> None:
    """The caller has claimed them. Whoever has nothing left to read need not wait."""
    if not waiting:
        return
    pool = _pools.setdefault(room, _Pool(room.study.homework))
    rng = Random(room.services.rng.getrandbits(62))

    def choose(db: Connection) -> tuple[list[Chat | None], dict[str, Revision]]:
        chats, chosen = Chats(db), []
        pool.update(db, chats, _source_rooms(room))
        times_read = _times_read(db, room.code)
        for player in waiting:
            known = _known_to(db, player)
            unread = [each for each in pool.game_ids if each not in known]
            rng.shuffle(unread)
            unread.sort(key=lambda each: times_read[each])
            chosen.append(chat := pool.first_usable(chats, unread))
            times_read.update([chat.game_id] if chat else [])
        return chosen, revisions(db, {chat.game_id for chat in chosen if chat})

    chosen, as_read = room.services.store.read_apart(choose)
    if room.services.store.read(lambda db: revisions(db, as_read)) != as_read:
        matchmaking.match_soon(room)  # words were erased or redacted meanwhile
        return
    dealt = list(zip(waiting, chosen, strict=True))
    if readers := [(player.id, chat) for player, chat in dealt if chat]:
        begin_readings(room, readers)
    reason = Exit.COMPLETED if room.study.homework else Exit.NO_PARTNER
    for player in (player for player, chat in dealt if not chat):
        lobby.store_status(room, player, after_exit(player.status, reason))


def problem(room: Room) -> str | None:
    """For the host, who should learn it before the first reader comes."""
    if not room.study.transcripts:
        return None
    pool = _pools.setdefault(room, _Pool(room.study.homework))

    def has_any(db: Connection) -> bool:
        pool.update(db, chats := Chats(db), _source_rooms(room))
        return pool.first_usable(chats, list(pool.game_ids)) is not None

    with suppress(Unavailable):
        if not (room.services.store.problem or room.services.store.read_apart(has_any)):
            return NOTHING_APPROVED if room.study.homework else NOTHING_TO_READ
    return None


def _source_rooms(room: Room) -> list[str]:
    return room.study.transcripts.rooms if room.study.transcripts else []


def _times_read(db: Connection, code: str) -> Counter[str]:
    """A reading that ended without a verdict has covered nothing."""
    is_judged = exists().where(VERDICT.c.game_id == GAME.c.id, VERDICT.c.seat == READER)
    query = select(GAME.c.source_game_id, func.count()).group_by(GAME.c.source_game_id)
    query = query.where(GAME.c.room == code, or_(GAME.c.closed_ms.is_(None), is_judged))
    return Counter({row[0]: row[1] for row in db.execute(query)})


def _known_to(db: Connection, player: Player) -> set[str]:
    """The games that they played or read, also in another room with the same id or browser."""
    earlier = db.scalar(select(PLAYER.c.earlier_ids).filter_by(id=player.id)) or []
    same: ColumnElement[bool] = PLAYER.c.id.in_([player.id, *earlier])
    if external_id := player.record.external_id:
        same |= PLAYER.c.external_id == external_id
    query = select(func.coalesce(GAME.c.source_game_id, GAME.c.id))
    query = query.join_from(SEAT, GAME, GAME.c.id == SEAT.c.game_id)
    return set(db.scalars(query.where(SEAT.c.player_id.in_(select(PLAYER.c.id).where(same)))))
