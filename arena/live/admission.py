"""Lets people into a room, and knows them again by their token."""

import secrets
from hashlib import sha256

from arena.game.commands import Refusal
from arena.game.labels import new_id, new_name
from arena.live.player import Player
from arena.live.room import Room
from arena.live.services import timestamp
from arena.store import changes
from arena.store.tables import PlayerRow


def join(room: Room, external_id: str | None = None, token: str = "") -> tuple[Player, str]:
    """The player, and the token that opens their seat."""
    if external_id is None:
        return _admit(room, None)
    with room.identity_lock:
        known = room.by_external_id.get(external_id)
        return _readmit(room, known, token) if known else _admit(room, external_id)


def find_player(room: Room, token: str) -> Player | None:
    return room.by_token_hash.get(_hash(token))


def _admit(room: Room, external_id: str | None) -> tuple[Player, str]:
    if len(room.names) >= room.study.players_per_room:
        raise Refusal("room_full", "This room is full. Ask the host.")
    token, rng = secrets.token_urlsafe(24), room.services.rng
    row = PlayerRow(
        id=new_id("p", rng),
        room=room.code,
        name=new_name(room.names, rng),
        token_hash=_hash(token),
        external_id=external_id,
        joined_at=timestamp(),
    )
    # The name holds the place while the row is stored, so that joins can share a commit.
    room.names.add(row.name)
    try:
        room.services.lane.commit([changes.add(row)])
    except Exception:
        room.names.remove(row.name)
        raise
    return room.add_player(row), token


def _readmit(room: Room, player: Player, old_token: str) -> tuple[Player, str]:
    with player.lock:
        if player.outcomes or player.table:
            if find_player(room, old_token) is not player:
                raise Refusal(
                    "already_playing",
                    "This id has already begun a game. Go back to the browser that you used.",
                )
            return player, old_token
        token = secrets.token_urlsafe(24)
        room.services.lane.commit([changes.set_token(player.id, _hash(token))])
        del room.by_token_hash[player.token_hash]
        player.token_hash = _hash(token)
        room.by_token_hash[player.token_hash] = player
        player.feed.close()
        return player, token


def _hash(token: str) -> str:
    return sha256(token.encode(errors="replace")).hexdigest()
