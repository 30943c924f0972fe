"""Brings a person's command to their own game, and to no other."""

from collections.abc import Callable

from arena.game.commands import Judge, Refusal, Say
from arena.live.player import Player
from arena.live.room import Room
from arena.store.queries import was_stored
from arena.store.tables import MessageRow, VerdictRow


def submit(
    room: Room, player: Player, game_id: str, from_seat: Callable[[int], Say | Judge]
) -> None:
    command = from_seat(player.seat)
    if player.table and player.table.game.id == game_id and not player.standing.exit:
        player.table.submit(command)
        return
    # A phone that lost an acknowledgement may ask again after the player has moved on.
    table = MessageRow if isinstance(command, Say) else VerdictRow
    if not room.services.lane.read(
        lambda db: was_stored(db, table, player.id, game_id, command.id)
    ):
        raise Refusal("not_in_game", "You are not playing in that game.")
