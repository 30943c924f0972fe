"""Brings players into memory when they come, and drops them once they have gone."""

from sqlalchemy import ColumnElement
from sqlmodel import col

from arena.game.standing import Exit, Standing
from arena.game.throttle import Throttle
from arena.live.feed import Feed
from arena.live.lobby import take_standing
from arena.live.player import Player
from arena.live.room import Room
from arena.live.table import Table
from arena.store import changes
from arena.store.players import StoredPlayer, whole_players
from arena.store.tables import PlayerRow

SWEEPS_BEFORE_DROPPING = 3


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
    player = Player(row.id, row.name, row.token_hash, feed, throttle, row.half)
    player.record.answers, player.record.erased = stored.answers, row.erased
    for each in stored.games:
        table = room.tables.get(each.row.id) or Table(
            each.restore(room.study), each.cast, each.faults, room.clock, room.services
        )
        (seat,) = (seat for seat in each.seats if seat.player_id == row.id)
        if table.game.is_over_for(seat.seat):
            player.note_outcome(table, seat.seat, held=not seat.revealed_by_host)
        if each.row.id == row.game_id:
            player.sit_at(table)
    room.players[row.id] = room.by_token_hash[row.token_hash] = player
    reason = Exit(row.exit or Exit.LEFT) if row.exit or row.erased else None
    take_standing(room, player, Standing(row.game_id, row.waiting_since_ms, reason))
    return player


def sweep(room: Room) -> None:
    """Drops those who have been away for a while, and for whom no clock is running."""
    for player in room.players.values():
        in_line = player.id in room.waiting and room.study.matching == "queue"
        at_table = player.table is not None and not player.table.game.closed
        busy = player.feed.connected or in_line or at_table
        player.idle_sweeps = 0 if busy else player.idle_sweeps + 1
    gone = [each for each in room.players.values() if each.idle_sweeps >= SWEEPS_BEFORE_DROPPING]
    if gone:
        room.services.lane.commit([changes.edit(PlayerRow, x.id, seq=x.feed.seq) for x in gone])
    for player in gone:
        if player.idle_sweeps and not player.feed.connected:
            del room.players[player.id], room.by_token_hash[player.token_hash]
            room.waiting.pop(player.id, None)


def _read(room: Room, where: ColumnElement[bool]) -> Player | None:
    found = room.services.lane.read(lambda db: whole_players(db, room.code, where))
    return bring_in(room, found[0]) if found else None


def _touch(player: Player | None) -> Player | None:
    if player:
        player.idle_sweeps = 0
    return player
