"""Begins games, and follows each until it closes."""

from collections.abc import Sequence
from functools import partial

from arena.game.cast import Cast, Occupant, outcome
from arena.game.labels import new_id
from arena.game.standing import Exit, Standing
from arena.game.state import Game
from arena.live.bot_player import BotPlayer
from arena.live.player import Player
from arena.live.room import Room
from arena.live.services import timestamp
from arena.live.table import Table
from arena.store import changes
from arena.store.games import StoredGame
from arena.store.tables import GameRow, SeatRow


def begin_games(room: Room, casts: Sequence[Cast], round_number: int | None = None) -> int:
    """In one transaction, and at the time returned. The caller holds all the players' locks."""
    now, started_at = room.clock.now(), timestamp()
    games: list[StoredGame] = []
    writes: list[changes.Change] = []
    for cast in casts:
        game_id = new_id("g", room.services.rng)
        row = GameRow(
            id=game_id, room=room.code, round=round_number, started_at=started_at, started_ms=now
        )
        seats = [_seat_row(room, game_id, seat, each, now) for seat, each in enumerate(cast)]
        games.append(StoredGame(row, seats, messages=[], verdicts=[]))
        writes += [changes.add(each) for each in (row, *seats)]
        writes += [changes.set_standing(one.id, Standing(game_id)) for one in _people(room, cast)]
    room.services.lane.commit(writes)
    for stored in games:
        for player in _people(room, stored.cast):
            room.move(player, Standing(stored.row.id))
        set_table(room, stored)
    return now


def set_table(room: Room, stored: StoredGame) -> None:
    """Brings a game into memory, whether it is new, half played or over."""
    game, cast = stored.restore(room.study), stored.cast
    table = Table(game, cast, room.clock, room.services)
    for player in _people(room, cast):
        if player.standing.game == game.id:
            player.table = table
    for seat in stored.seats:
        if game.is_over_for(seat.seat):
            _record_outcome(room, table, seat.seat, held=not seat.revealed_by_host)
    if game.closed:
        return
    room.tables[game.id] = table
    room.clock.keep()
    table.watch(partial(_on_change, room, table))
    if not stored.row.interrupted:
        room.bots.listener.listen_to(table)
    for seat in stored.seats:
        if seat.player_id is None:
            table.watch(BotPlayer(table, seat, room.bots, stored.messages).look)
    table.open()


def _seat_row(room: Room, game_id: str, seat: int, occupant: Occupant, now: int) -> SeatRow:
    if occupant.player is None:
        return room.bots.seat_row(game_id, seat, occupant.name)
    since_ms = room.players[occupant.player].standing.waiting_since_ms or 0
    return SeatRow(
        game_id=game_id,
        seat=seat,
        name=occupant.name,
        player_id=occupant.player,
        waited_ms=now - since_ms,
    )


def _on_change(room: Room, table: Table, before: Game) -> None:
    game = table.game
    for seat in range(len(table.cast)):
        if game.is_over_for(seat) and not before.is_over_for(seat):
            _record_outcome(room, table, seat, held=True)
    for player in _people(room, table.cast):
        room.show(player)
    if game.chat_end and not before.chat_end:
        _note_absence(room, table)
    if game.closed:
        del room.tables[game.id]
        room.bots.memory.hear(game.id)


def _record_outcome(room: Room, table: Table, seat: int, *, held: bool) -> None:
    if player_id := table.cast[seat].player:
        player = room.players[player_id]
        player.outcomes.append(outcome(table.game, table.cast, seat))
        if held and room.study.reveal in ("host", "end"):
            player.held[table.game.id] = seat


def _note_absence(room: Room, table: Table) -> None:
    """Closing the page with a message unanswered is leaving too. Only the record shows it."""
    game = table.game
    faults = [
        changes.set_fault(game.id, seat, Exit.LEFT)
        for seat in game.format.judged
        if (player_id := table.cast[seat].player)
        and not room.players[player_id].feed.connected
        and game.speaker(game.format.sides[seat]["A"].conversation) == seat
    ]
    if faults:
        room.services.later(0, lambda: room.services.lane.commit(faults))


def _people(room: Room, cast: Cast) -> list[Player]:
    return [room.players[occupant.player] for occupant in cast if occupant.player]
