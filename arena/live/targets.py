"""Counts each witness's verdicts toward its target."""

from collections import Counter

from arena.game.cast import Cast, subject
from arena.game.state import Game
from arena.live.room import Room
from arena.live.table import Table
from arena.store.funnel import usable_verdicts


def count_stored(room: Room) -> None:
    if room.study.targets:
        tally(room)


def tally(room: Room) -> Counter[str]:
    """Read once, since that is slow in a large room, and then kept up as games close."""
    if not room.is_tallied:
        with room.matching_lock, Table.holding(list(room.tables.values())):
            count = room.services.lane.read(lambda db: usable_verdicts(db, room.code, room.study))
            room.tally, room.is_tallied = count, True
    return room.tally


def count_closed(room: Room, game: Game, cast: Cast) -> None:
    """By the rules of `usable_verdicts`."""
    people = (room.players.get(each.player or "") for each in cast)
    if room.is_tallied and not any(each and each.record.erased for each in people):
        rated = game.waived if room.study.format == "disclosed" else ()
        room.tally.update(
            cast[subject(game, cast, seat)].name
            for seat in _judges(game, cast)
            if (game.verdict_of(seat) or seat in rated) and game.heard_from_all(seat)
        )


def dealt(room: Room) -> Counter[str]:
    """With the games in play, so that a target is not overshot while they run."""
    tables = room.tables.values() if room.study.targets else ()
    return room.tally + Counter(
        table.cast[subject(table.game, table.cast, seat)].name
        for table in tables
        for seat in _judges(table.game, table.cast)
    )


def _judges(game: Game, cast: Cast) -> list[int]:
    return [seat for seat in game.format.judges if cast[seat].player]
