"""All of a server's rooms: opens new ones, and brings stored ones back."""

import secrets
import threading

from arena.game.commands import Refusal
from arena.game.labels import new_code, tidy_code
from arena.game.standing import Exit, Standing
from arena.live.lobby import take_standing
from arena.live.permissions import RoomAccess
from arena.live.room import Mode, Room
from arena.live.seating import set_table
from arena.live.services import Services, timestamp
from arena.live.witnesses import try_bots
from arena.store import changes, queries
from arena.store.tables import RoomFileRow, RoomRow, SettingRow
from arena.study import presets
from arena.study.reader import read_study

# Each run of the server numbers its frames from a higher start, so `seq` never goes back.
SEQ_PER_RUN = 1_000_000


class Rooms:
    def __init__(self, services: Services) -> None:
        """Starting up: any game that is still open was interrupted, and now goes on."""
        self._services = services
        self._loaded: dict[str, Room] = {}
        self._lock = threading.RLock()
        lane = services.lane
        if not lane.read(queries.settings):
            first = {"host_key": secrets.token_urlsafe(16), "runs": "0"}
            lane.commit([changes.add(SettingRow(name=k, value=v)) for k, v in first.items()])
        settings = lane.read(queries.settings)
        self.generated_host_key = settings["host_key"]
        runs = int(settings["runs"])
        self._first_seq = runs * SEQ_PER_RUN
        lane.commit([changes.set_setting("runs", str(runs + 1)), changes.interrupt_open_games()])
        self.rows = {row.code: row for row in lane.read(queries.rooms)}
        for code in lane.read(queries.rooms_with_open_games):
            self.get(code)

    def get(self, typed_code: str) -> Room:
        code = tidy_code(typed_code)
        if code not in self.rows:
            raise Refusal(
                "unknown_room", "There is no room with that code. Check it with the host."
            )
        if code not in self._loaded:
            with self._lock:
                if code not in self._loaded:
                    self._loaded[code] = self._load(code)
        return self._loaded[code]

    def create(self, study_text: str, mode: Mode = Mode.LIVE) -> Room:
        study = read_study(study_text)
        access = RoomAccess(self._services.permissions, files={})
        try_bots(study, access)
        with self._lock:
            code = new_code(self.rows, self._services.rng)
            row = RoomRow(
                code=code,
                mode=mode,
                study_text=study_text,
                settings=study.model_dump(mode="json"),
                created_at=timestamp(),
            )
            files = [RoomFileRow(room=code, name=k, content=v) for k, v in access.files.items()]
            self._services.lane.commit([changes.add(each) for each in (row, *files)])
            self.rows[code] = row
            return self.get(code)

    def practice(self) -> Room:
        """The one room in which anybody can play a bot, with no host."""
        with self._lock:
            for row in self.rows.values():
                if row.mode == Mode.PRACTICE:
                    return self.get(row.code)
            return self.create(presets.practice(), Mode.PRACTICE)

    def stop(self) -> None:
        """Stores the clocks, so that a restart loses none of anybody's time."""
        for room in tuple(self._loaded.values()):
            if room.tables or room.waiting:
                room.clock.store()

    def _load(self, code: str) -> Room:
        stored = self._services.lane.read(lambda db: queries.whole_room(db, code))
        room = Room(stored, self._services, self._first_seq)
        room.bots.memory.restore()
        for row in stored.players:
            reason = Exit(row.exit) if row.exit else None
            standing = Standing(row.game_id, row.waiting_since_ms, reason)
            take_standing(room, room.add_player(row), standing)
        for game in stored.games:
            set_table(room, game)
        return room
