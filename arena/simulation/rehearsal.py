"""A copy of a room for the host to practise on, with simulated pupils who play in real time."""

from arena.live.room import Mode, Room
from arena.live.rooms import Rooms
from arena.simulation.crowd import send_in
from arena.store import queries

PUPILS = 24
HASTE = 0.5
"""A host who rehearses ends rounds early, and should still have chats to look at."""


def rehearse(rooms: Rooms, original: Room) -> str:
    text = rooms.services.lane.read(lambda db: queries.study_text(db, original.code))
    room = rooms.get(rooms.create(text, Mode.SIMULATED))
    send_in(room, PUPILS, rooms.services.rng, scale=HASTE)
    return room.code
