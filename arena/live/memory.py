"""The lines that a room's bots may repeat to other people."""

import threading
from collections.abc import Set

import bots
from arena.game.formats import FORMATS
from arena.live.services import Services
from arena.store import changes, lines
from arena.store.lines import StoredLine
from arena.store.tables import LineRow
from arena.study.model import Study


class RoomMemory:
    def __init__(self, code: str, study: Study, services: Services) -> None:
        self.in_use = any(bot.options.get("memory") == "room" for bot in study.bots.values())
        self.lines: list[bots.Line] = []
        """Only ever grows, so that a count says what a bot knew when its game began."""
        self._code = code
        self._study = study
        self._services = services
        self.deciding = threading.Lock()

    def restore(self) -> None:
        if self.in_use:
            self.take(self._services.lane.read(lambda db: lines.remembered(db, self._code)))
            self.hear(None)

    def take(self, remembered: list[StoredLine]) -> None:
        """An erased line keeps its place, with no text."""
        self.lines = [self._for_bots(line) for line in remembered]

    def hear(self, game_id: str | None) -> None:
        """Takes in a closed game's lines, or all games', unless the host has to see them first."""
        if self.in_use and not self._study.lines_need_approval:
            self._services.later(0, lambda: self._accept_all(game_id))

    def undecided(self, game_id: str | None = None) -> list[StoredLine]:
        if not self.in_use:
            return []
        return self._services.lane.read(lambda db: lines.undecided(db, self._code, game_id))

    def decide(self, approved: Set[str], rejected: Set[str]) -> None:
        with self.deciding:
            undecided = self.undecided()
            refused = [line for line in undecided if line.id in rejected]
            kept = [line for line in undecided if line.id in approved and line.id not in rejected]
            self._store(kept, refused)

    def _accept_all(self, game_id: str | None) -> None:
        with self.deciding:
            self._store(self.undecided(game_id), [])

    def _store(self, kept: list[StoredLine], refused: list[StoredLine]) -> None:
        rows = [LineRow(game_id=line.game_id, n=line.n) for line in refused]
        for position, line in enumerate(kept, start=len(self.lines)):
            rows.append(LineRow(game_id=line.game_id, n=line.n, position=position))
        self._services.lane.commit([changes.add(row) for row in rows])
        self.lines += [self._for_bots(line) for line in kept]

    def _for_bots(self, line: StoredLine) -> bots.Line:
        judged = line.seat in FORMATS[self._study.format].judged
        return bots.Line(line.id, line.text, line.author, line.previous if judged else None)
