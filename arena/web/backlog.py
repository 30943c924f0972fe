"""Drops a client that does not read. Engine.IO would queue its answers without end."""

from typing import Any

import engineio

from arena.live.services import Services, log
from arena.web.wires import Wires

LOOK_MS = 1000
MOST_BYTES = 1_000_000
PACKET_BYTES = 200
"""What a packet takes in memory beside its text."""


class Backlogs:
    """Looks once a second, which costs a message nothing."""

    def __init__(self, engine: engineio.Server, wires: Wires, services: Services) -> None:
        self._engine, self._wires, self._services = engine, wires, services
        self._behind: set[str] = set()
        services.later(LOOK_MS, self._look)

    def _look(self) -> None:
        self._services.later(LOOK_MS, self._look)
        sockets = self._engine.sockets
        behind = {sid for sid, each in sockets.items() if each.queue.queue and _is_over(each)}
        # Twice in a row, since one burst may simply not have been written yet.
        stuck, self._behind = behind & self._behind, behind
        for sid in stuck:
            self._drop(sid)

    def _drop(self, sid: str) -> None:
        log.warning("Dropped a client that was not reading. It can connect again.")
        wires = self._wires.of(sid)
        if socket := self._engine.sockets.pop(sid, None):
            socket.close(wait=False, abort=True)
        for wire in wires:
            wire.hang_up()


def _is_over(socket: Any) -> bool:
    sizes = (PACKET_BYTES + len(packet.data or "") for packet in socket.queue.queue if packet)
    return sum(sizes) > MOST_BYTES
