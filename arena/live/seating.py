"""Begins games, and follows each until it closes."""

from collections.abc import Sequence
from functools import partial

from arena.game.cast import Cast, outcome
from arena.game.labels import new_id
from arena.game.standing import Standing
from arena.game.state import Game
from arena.live.bot_player import BotPlayer
from arena.live.player import Player
from arena.live.room import Room
from arena.live.services import timestamp
from arena.live.table import Table
from arena.store import changes
from arena.store.games import StoredGame
from arena.store.tables import GameRow, SeatRow


def begin_games(room: Room, casts: Sequence[Cast], round_number: int | None = None) -> None:
    """All in one transaction. The caller holds the locks of everyone in the casts."""
    now, started_at = room.clock.now(), timestamp()
    games: list[StoredGame] = []
    writes: list[changes.Change] = []
    for cast in casts:
        game_id = new_id("g", room.services.rng)
        row = GameRow(
            id=game_id, room=room.code, round=round_number, started_at=started_at, started_ms=now
        )
        seats = _seat_rows(room, game_id, cast)
        games.append(StoredGame(row, seats, messages=[], verdicts=[]))
        writes += [changes.add(each) for each in (row, *seats)]
        writes += [changes.set_standing(one.id, Standing(game_id)) for one in _people(room, cast)]
    room.services.lane.commit(writes)
    for stored in games:
        for player in _people(room, stored.cast):
            room.move(player, Standing(stored.row.id))
        set_table(room, stored)


def set_table(room: Room, stored: StoredGame) -> None:
    """Brings a game into memory, whether it is new, half played or over."""
    game, cast = stored.restore(room.study), stored.cast
    table = Table(game, cast, room.clock, room.services)
    for player in _people(room, cast):
        if player.standing.game == game.id:
            player.table = table
    if game.closed:
        _record_outcomes(room, game, cast, held=not stored.row.revealed_by_host)
        return
    room.tables[game.id] = table
    room.clock.keep()
    bot_seats = (seat for seat in stored.seats if seat.player_id is None)
    bots = [BotPlayer(table, seat, room.bots, stored.messages) for seat in bot_seats]
    table.open(partial(_on_change, room, table), *(bot.look for bot in bots))


def _seat_rows(room: Room, game_id: str, cast: Cast) -> list[SeatRow]:
    return [
        SeatRow(game_id=game_id, seat=seat, name=occupant.name, player_id=occupant.player)
        if occupant.player
        else room.bots.seat_row(game_id, seat, occupant.name)
        for seat, occupant in enumerate(cast)
    ]


def _on_change(room: Room, table: Table) -> None:
    game = table.game
    if game.closed:
        del room.tables[game.id]
        _record_outcomes(room, game, table.cast, held=True)
        room.bots.memory.hear(game.id)
    for player in _people(room, table.cast):
        room.show(player)


def _record_outcomes(room: Room, game: Game, cast: Cast, *, held: bool) -> None:
    if held and room.study.reveal in ("host", "end"):
        room.held.add(game.id)
    for seat, occupant in enumerate(cast):
        if occupant.player:
            room.players[occupant.player].outcomes.append(outcome(game, cast, seat))


def _people(room: Room, cast: Cast) -> list[Player]:
    return [room.players[occupant.player] for occupant in cast if occupant.player]
