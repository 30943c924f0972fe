"""Counts each witness's verdicts toward its target."""

from collections import Counter

from arena.game.cast import Cast, subject
from arena.game.state import Game
from arena.live.room import Room
from arena.store.games import games_of


def count_stored(room: Room) -> None:
    if room.study.targets:
        for stored in room.services.lane.read(lambda db: list(games_of(db, room.code))):
            game = stored.restore(room.study)
            if game.closed and not stored.row.interrupted:
                count_closed(room, game, stored.cast)


def count_closed(room: Room, game: Game, cast: Cast) -> None:
    """Only verdicts that the default exclusions keep."""
    if room.study.targets:
        room.tally.update(
            cast[subject(game, cast, seat)].name
            for seat in _judges(game, cast)
            if (game.verdict_of(seat) or seat in game.waived) and game.heard_from_all(seat)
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
