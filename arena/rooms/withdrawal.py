"""A participant takes their words back, while everybody else plays on."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from sqlalchemy import Connection
from sqlmodel import col

from arena.game.participant import Exit, Phase, after_exit
from arena.refusal import Refusal
from arena.rooms.live_game import LiveGame
from arena.rooms.room import Player, Room
from arena.store.erasure.finding import Search
from arena.store.erasure.player import Erased, erase_player
from arena.store.errors import StoreError
from arena.store.games import StoredGame, games_of
from arena.store.tables import GameRow
from arena.witnesses.memory import StoredLine, remembered_lines


@dataclass(frozen=True, slots=True)
class _Changed:
    """Read in the erasure's own transaction, so that memory cannot be left behind the store."""

    erased: Erased
    games: dict[str, StoredGame]
    lines: list[StoredLine]
    lost_verdicts: Counter[str]
    feature_updates: list[Callable[[], None]]


def withdraw(room: Room, player: Player) -> None:
    with room.matching_lock, player.lock:
        if room.situation(player).phase is not Phase.DONE:
            raise Refusal("not_done", "You can withdraw once you have finished or left.")
        if player.record.erased:
            return
        erased = _erase(room, player.id, list(player.record.outcomes))
        room.move(player, after_exit(player.status, erased.exit or Exit.LEFT))
        player.record.erase()
    for each in room.services.running_rooms():
        with suppress(StoreError):  # its next sweep tries again
            each.refresh()
    room.services.scrub()
    room.show(player)


def finish_erasures(room: Room) -> None:
    """In each game that has closed, whether or not another still waits for its verdict."""
    for player_id, games in list(room.erasures_waiting.items()):
        if not games or games - room.games.keys():
            with room.matching_lock:
                _erase(room, player_id, [])
            room.services.scrub()


def _erase(room: Room, player_id: str, counted_games: list[str]) -> Erased:
    search = room.services.store.read_apart(lambda db: Search.of(db, room.code, player_id))
    games = LiveGame.holding(list(room.games.values()))
    with room.bots.memory.deciding, room.tally.holding(), games:
        changed = room.services.store.transact(
            lambda db: _erase_stored(db, room, player_id, search, counted_games)
        )
        room.note_erasure(player_id, changed.erased.waits_for)
        room.tally.subtract(changed.lost_verdicts)
        room.bots.memory.amend(changed.lines)
        for update in changed.feature_updates:
            update()
        _reload_games(room, changed.games)
    return changed.erased


def _erase_stored(
    db: Connection, room: Room, player_id: str, search: Search, counted_games: list[str]
) -> _Changed:
    lost_verdicts = room.tally.share_of(db, counted_games)
    erased = erase_player(db, room.code, player_id, search, games_run=True)
    remembers = room.bots.memory.in_use
    changed = col(GameRow.id).in_(erased.games)
    # A bot with room memory, or with their script, may be about to say one of their lines.
    at_risk = remembers or erased.scripts
    running = games_of(db, room.code, col(GameRow.closed_ms).is_(None)) if at_risk else ()
    return _Changed(
        erased,
        {game.row.id: game for game in (*running, *games_of(db, None, changed))},
        remembered_lines(db, room.code, erased.games) if remembers else [],
        lost_verdicts,
        [read(db, room) for read in room.services.hooks.read_room],
    )


def _reload_games(room: Room, changed: dict[str, StoredGame]) -> None:
    on_screen = {each.live_game for each in room.players.values() if each.live_game}
    for live in on_screen | set(room.games.values()):
        if stored := changed.get(live.game.id):
            live.replace_after_erasure(stored.restore(room.study))
            if room.games.get(live.game.id) is live:
                for bot in room.seat_bots(live, stored):
                    bot.look(live.game)
    for player in room.players.values():
        for game_id in player.record.outcomes.keys() & changed.keys():
            stored = changed[game_id]
            seat = next(each.seat for each in stored.seats if each.player_id == player.id)
            player.record.add_outcome(stored.outcome(room.study, seat), seat, held=False)
