"""Who has played in another room before."""

from sqlalchemy import and_, bindparam, func, or_, select

from arena.store.dataset.source import GAME, PLAYER, ROOM, SEAT, Source

_OTHER, _OTHER_ROOM = PLAYER.alias(), ROOM.alias()
_OTHER_SEAT, _OTHER_GAME = SEAT.alias(), GAME.alias()

_FIRST_GAME_HERE = (
    select(func.min(GAME.c.started_at))
    .join_from(SEAT, GAME, GAME.c.id == SEAT.c.game_id)
    .where(SEAT.c.player_id == PLAYER.c.id)
    .correlate(PLAYER)
    .scalar_subquery()
)
# Two rooms may be open at once, so the games' times decide, and the rooms' only where they cannot.
_IS_EARLIER = or_(
    _OTHER_GAME.c.started_at < _FIRST_GAME_HERE,
    and_(
        _OTHER_GAME.c.started_at == func.coalesce(_FIRST_GAME_HERE, _OTHER_GAME.c.started_at),
        _OTHER_ROOM.c.created_at < ROOM.c.created_at,
    ),
)
_GAMES_ELSEWHERE = (
    select(_OTHER_GAME.c.id)
    .join_from(_OTHER, _OTHER_SEAT, _OTHER_SEAT.c.player_id == _OTHER.c.id)
    .join(_OTHER_GAME, _OTHER_GAME.c.id == _OTHER_SEAT.c.game_id)
    .join(_OTHER_ROOM, _OTHER_ROOM.c.code == _OTHER.c.room)
    .where(_OTHER.c.external_id == PLAYER.c.external_id, _OTHER.c.room != PLAYER.c.room)
)
_VETERANS = (
    select(PLAYER.c.id)
    .join_from(PLAYER, ROOM, ROOM.c.code == PLAYER.c.room)
    .where(PLAYER.c.room == bindparam("room"), _GAMES_ELSEWHERE.where(_IS_EARLIER).exists())
)


def played_before(source: Source) -> set[str]:
    return {player_id for (player_id,) in source.stream(_VETERANS)}
