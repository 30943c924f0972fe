"""What a player can do outside the chat: arrive, get ready, wait and leave."""

from arena.game.standing import Exit, Standing, after_exit, after_ready, wait_ends_ms
from arena.live.feed import Socket
from arena.live.matchmaking import stir_queue
from arena.live.player import Player
from arena.live.room import Room
from arena.store import changes


def connect(room: Room, player: Player, socket: Socket) -> None:
    player.feed.attach(socket)
    room.show(player)
    if player.id in room.waiting:
        stir_queue(room)


def ready(room: Room, player: Player) -> None:
    with player.lock:
        completed = room.has_completed(player)
        phase, now = room.phase(player), room.clock.now()
        _store(room, player, after_ready(player.standing, phase, now, completed=completed))
    stir_queue(room)


def leave(room: Room, player: Player) -> None:
    """Any game goes on without the player, since a bot would never have left."""
    with player.lock:
        reason = Exit.COMPLETED if room.has_completed(player) else Exit.LEFT
        faults = []
        if player.table and not player.table.game.chat_end:
            faults.append(changes.set_fault(player.table.game.id, player.seat, Exit.LEFT))
        _store(room, player, after_exit(player.standing, reason), *faults)


def take_standing(room: Room, player: Player, standing: Standing) -> None:
    room.move(player, standing)
    if (ends_ms := wait_ends_ms(standing, room.study)) is not None:
        room.clock.keep()
        player.cancel_wait = room.services.later(
            ends_ms - room.clock.now(), lambda: _give_up(room, player, standing)
        )


def _give_up(room: Room, player: Player, waiting: Standing) -> None:
    with player.lock:
        if player.standing is waiting:
            _store(room, player, after_exit(waiting, Exit.NO_PARTNER))


def _store(room: Room, player: Player, standing: Standing, *more: changes.Change) -> None:
    if standing != player.standing:
        room.services.lane.commit([changes.set_standing(player.id, standing), *more])
        take_standing(room, player, standing)
        room.show(player)
