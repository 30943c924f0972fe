"""A participant takes their words back, while everybody else plays on."""

from collections import Counter
from dataclasses import dataclass, replace

from sqlalchemy import Connection
from sqlmodel import col

from arena.game.commands import Refusal
from arena.game.standing import Exit, Phase, after_exit
from arena.live.player import Player
from arena.live.room import Room
from arena.live.seating import seat_bots
from arena.live.table import Table
from arena.store import lines, scripts
from arena.store.erasure.player import erase_player
from arena.store.funnel import usable_verdicts
from arena.store.games import StoredGame, games_of
from arena.store.tables import GameRow, ScriptRow


@dataclass(frozen=True, slots=True)
class _Aftermath:
    """Read in the erasure's own transaction, so that memory cannot be left behind the store."""

    exit: Exit | None
    changed: dict[str, StoredGame]
    lines: list[lines.StoredLine]
    scripts: list[ScriptRow]
    tally: Counter[str]


def withdraw(room: Room, player: Player) -> None:
    with room.matching_lock, player.lock:
        if room.situation(player).phase is not Phase.DONE:
            raise Refusal("not_done", "You can withdraw once you have finished or left.")
        if player.record.erased:
            return
        with room.bots.memory.deciding, Table.holding(list(room.tables.values())):
            after = room.services.lane.transact(lambda db: _erase(db, room, player.id))
            room.move(player, after_exit(player.standing, after.exit or Exit.LEFT))
            player.record.erased = True
            player.record.answers = [replace(x, answers={}) for x in player.record.answers]
            room.slide, room.tally = None, after.tally
            room.bots.memory.take(after.lines)
            room.bots.scripts.take(after.scripts)
            _renew_tables(room, after.changed)
    room.services.scrub()
    room.show(player)


def _erase(db: Connection, room: Room, player_id: str) -> _Aftermath:
    erased = erase_player(db, room.code, player_id)
    remembers = room.bots.memory.in_use
    changed = col(GameRow.id).in_(erased.games)
    # A bot with room memory, or with their script, may be about to say one of their lines.
    at_risk = remembers or erased.scripts
    running = games_of(db, room.code, col(GameRow.closed_ms).is_(None)) if at_risk else ()
    return _Aftermath(
        erased.exit,
        {game.row.id: game for game in (*running, *games_of(db, None, changed))},
        lines.remembered(db, room.code) if remembers else [],
        scripts.named(db, room.code),
        usable_verdicts(db, room.code, room.study) if room.is_tallied else Counter(),
    )


def _renew_tables(room: Room, changed: dict[str, StoredGame]) -> None:
    """No page is sent the gaps until it reconnects: in a running game, they would tell."""
    on_screen = {each.table for each in room.players.values() if each.table}
    for table in on_screen | set(room.tables.values()):
        if stored := changed.get(table.game.id):
            table.game = stored.restore(room.study)
            table.erasures += 1
            if room.tables.get(table.game.id) is table:
                for bot in seat_bots(room, table, stored):
                    bot.look(table.game)
    for player in room.players.values():
        for game_id in player.record.outcomes.keys() & changed.keys():
            stored = changed[game_id]
            seat = next(each.seat for each in stored.seats if each.player_id == player.id)
            player.record.outcomes[game_id] = stored.outcome(room.study, seat)
