"""Lets people into a room, knows them again by their token, and loads them when they return."""

import re
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256

from sqlalchemy import ColumnElement, select
from sqlmodel import col

from arena.game.matching.lots import condition_at
from arena.game.names import new_id
from arena.game.participant import Exit, Record, Status
from arena.refusal import Refusal
from arena.rooms.lobby import take_status
from arena.rooms.room import Feed, Mode, Player, Room
from arena.rooms.services import timestamp
from arena.store import changes
from arena.store.changes import draft
from arena.store.rooms import StoredPlayer, whole_players
from arena.store.tables import PlayerRow
from arena.throttle import Throttle

# What a recruiter's preview link has in place of an id, such as {{%PROLIFIC_PID%}}.
_PLACEHOLDER = re.compile(
    r"\{\{|\}\}|%7B|^(\$?\{.*\}|%.*%|\[.*\]|<.*>|null|undefined)$", re.IGNORECASE
)

SWEEPS_BEFORE_DROPPING = 3
SECRET_SESSION_CHARS = 20
"""A recruiter's session id of this length cannot be guessed. Prolific's have 24."""


@dataclass(frozen=True, slots=True)
class Referral:
    """The recruiter's own ids for its study and for this visit, and the browser's other tokens."""

    study: str | None = None
    session: str | None = None
    earlier_tokens: Sequence[str] = ()


def join(
    room: Room, external_id: str | None = None, token: str = "", referral: Referral | None = None
) -> tuple[Player, str]:
    """The player, and the token that opens their seat."""
    if external_id is None:
        return _admit(room, None, referral or Referral())
    if not external_id or _PLACEHOLDER.search(external_id):
        raise Refusal(
            "missing_id",
            "This link does not have your participant id in it. Please go back to the site where "
            "you found the study, and open it from there.",
        )
    with room.identity_locks[hash(external_id) % len(room.identity_locks)]:
        if known := by_external_id(room, external_id):
            return _rejoin(room, known, token, referral or Referral())
        return _admit(room, external_id, referral or Referral())


def find_player(room: Room, token: str) -> Player | None:
    return by_token_hash(room, _hash(token))


def renew_token(room: Room, player: Player) -> str:
    """Revokes the old one."""
    with player.lock:
        return _renew(room, player)


def _admit(room: Room, external_id: str | None, referral: Referral) -> tuple[Player, str]:
    # First, since nothing may wait between counting the places and taking one.
    earlier_ids = _earlier_ids(room, referral.earlier_tokens)
    if room.finished:
        raise Refusal("room_locked", "This room has finished. Ask the host for the new code.")
    if room.locked or room.tally.targets_met or room.is_old_practice or room.mode is Mode.IMPORTED:
        raise Refusal("room_locked", "This room is not taking any more players.")
    if room.has_closed:
        raise Refusal("room_locked", "The time for joining this room is over.")
    if room.joined >= room.study.players_per_room:
        raise Refusal("room_full", "This room is full. Ask the host.")
    token = secrets.token_urlsafe(24)
    # The place and the name are held while the row is stored, so that joins can share a commit.
    name = room.take_place(room.services.rng)
    row = draft(
        PlayerRow,
        id=new_id("p", room.services.ids),
        room=room.code,
        name=name,
        token_hash=_hash(token),
        external_id=external_id,
        recruiter_study=referral.study,
        recruiter_session=referral.session,
        earlier_ids=earlier_ids,
        condition=condition_at(room.joined - 1, room.study.condition_weights, room.seed),
        joined_at=timestamp(),
    )
    try:
        room.services.store.commit([changes.add(row)])
    except Exception:
        room.free_place(name)
        raise
    return bring_in(room, StoredPlayer(row, games=[], answers=[])), token


def _earlier_ids(room: Room, tokens: Sequence[str]) -> list[str] | None:
    """Whose tokens these are, in the rooms whose chats this one deals."""
    if not (tokens and room.study.transcripts):
        return None
    query = select(col(PlayerRow.id)).where(
        col(PlayerRow.token_hash).in_([_hash(each) for each in tokens]),
        col(PlayerRow.room).in_(room.study.transcripts.rooms),
    )
    return room.services.store.read(lambda db: list(db.scalars(query))) or None


def _rejoin(room: Room, player: Player, old_token: str, referral: Referral) -> tuple[Player, str]:
    """After a first game an id alone opens no seat, since other researchers know it too."""
    with player.lock:
        if not (player.record.outcomes or player.live_game):
            return player, _renew(room, player)
        if player.token_hash == _hash(old_token):
            return player, old_token
        session = player.record.recruiter_session or ""
        if len(session) < SECRET_SESSION_CHARS or _hash(session) != _hash(referral.session or ""):
            raise Refusal(
                "already_playing",
                "This id has already begun a game. Go back to the browser that you used, "
                "or ask the researcher for a new link.",
            )
        if player.feed.connected:
            raise Refusal(
                "already_playing",
                "This study is open in another browser. Close it there, and try again.",
            )
        return player, _renew(room, player)


def _renew(room: Room, player: Player) -> str:
    token = secrets.token_urlsafe(24)
    room.services.store.commit([changes.edit(PlayerRow, player.id, token_hash=_hash(token))])
    room.change_token(player, _hash(token))
    return token


def _hash(token: str) -> str:
    return sha256(token.encode(errors="replace")).hexdigest()


def by_id(room: Room, player_id: str) -> Player | None:
    return _touch(room.players.get(player_id) or _read(room, col(PlayerRow.id) == player_id))


def by_token_hash(room: Room, token_hash: str) -> Player | None:
    present = room.by_token_hash.get(token_hash)
    player = present or _read(room, col(PlayerRow.token_hash) == token_hash)
    return _touch(player) if player and player.token_hash == token_hash else None


def by_external_id(room: Room, external_id: str) -> Player | None:
    return _touch(_read(room, col(PlayerRow.external_id) == external_id))


def bring_in(room: Room, stored: StoredPlayer) -> Player:
    row = stored.row
    if row.id in room.players:
        return room.players[row.id]
    feed, throttle = Feed(max(row.seq, room.first_seq)), Throttle(room.study.commands_per_second)
    record = Record(
        answers=stored.answers,
        erased=row.erased,
        condition=row.condition,
        external_id=row.external_id,
        recruiter_session=row.recruiter_session,
    )
    player = Player(row.id, row.name, row.token_hash, feed, throttle, row.half, record)
    for each in stored.games:
        live = room.games.get(each.row.id) or room.restore_game(each)
        (seat,) = (seat for seat in each.seats if seat.player_id == row.id)
        if live.game.is_over_for(seat.seat):
            player.note_outcome(live, seat.seat, held=not seat.revealed_by_host)
        if each.row.id == row.game_id:
            player.sit_at(live)
    room.add(player)
    reason = Exit(row.exit or Exit.LEFT) if row.exit or row.erased else None
    take_status(room, player, Status(row.game_id, row.waiting_since_ms, reason))
    return player


def sweep(room: Room) -> None:
    """Drops those who have been away for a while, and for whom no clock is running."""
    for player in room.players.values():
        in_line = player.id in room.waiting and room.study.matching == "queue"
        in_game = player.live_game is not None and not player.live_game.game.closed
        player.count_sweep(busy=player.feed.connected or in_line or in_game)
    gone = [each for each in room.players.values() if each.idle_sweeps >= SWEEPS_BEFORE_DROPPING]
    if gone:
        room.services.store.commit([changes.edit(PlayerRow, x.id, seq=x.feed.seq) for x in gone])
    for player in gone:
        if player.idle_sweeps and not player.feed.connected:
            room.drop(player)


def _read(room: Room, where: ColumnElement[bool]) -> Player | None:
    found = room.services.store.read(lambda db: whole_players(db, room.code, where))
    return bring_in(room, found[0]) if found else None


def _touch(player: Player | None) -> Player | None:
    if player:
        player.note_return()
    return player
