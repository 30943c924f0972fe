"""Brings a person's command to their own game, and to no other."""

from collections.abc import Callable

from arena.game.commands import Judge, Refusal, Report, Say
from arena.game.events import Alerted
from arena.game.help import help_text
from arena.live.player import Player
from arena.live.room import Room
from arena.store import changes
from arena.store.queries import was_stored
from arena.store.tables import MessageRow, VerdictRow


def submit(
    room: Room, player: Player, game_id: str, from_seat: Callable[[int], Say | Judge | Report]
) -> None:
    command = from_seat(player.seat)
    if player.table and player.table.game.id == game_id and not player.standing.exit:
        events = player.table.submit(command)
        if isinstance(command, Say) and any(isinstance(each, Alerted) for each in events):
            raise Refusal("withheld", help_text(room.study))
        return
    # A phone that lost an acknowledgement may ask again after the player has moved on.
    table = MessageRow if isinstance(command, Say) else VerdictRow
    if isinstance(command, Report) or not room.services.lane.read(
        lambda db: was_stored(db, table, player.id, game_id, command.id)
    ):
        raise _not_in_game()


def signal(room: Room, player: Player, game_id: str, pastes: int, hidden_tabs: int) -> None:
    """Goes past the game, so the partner can see no effect of it."""
    if not (player.table and player.table.game.id == game_id):
        raise _not_in_game()
    counts = changes.raise_counts(game_id, player.seat, pastes=pastes, hidden_tabs=hidden_tabs)
    room.services.lane.commit([counts])


def _not_in_game() -> Refusal:
    return Refusal("not_in_game", "You are not playing in that game.")
