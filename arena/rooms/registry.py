"""The rooms that this process has in memory: it claims each when asked, and lets idle ones go."""

import threading
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime

from arena.game.names import is_code, new_code, tidy_code
from arena.languages import Translatable
from arena.refusal import Refusal
from arena.rooms import admission, local_models, withdrawal
from arena.rooms.leases import RoomLease, Worker
from arena.rooms.practice import Visits
from arena.rooms.room import Mode, Room
from arena.rooms.services import Services, in_turns, log, timestamp
from arena.rooms.upkeep import Scrubber, StorageProbe
from arena.store import changes
from arena.store.erasure import visits
from arena.store.erasure.room import begin_deleting
from arena.store.erasure.scrub import due
from arena.store.erasure.words import begin_erasing_words, being_emptied
from arena.store.errors import Elsewhere, StoreError
from arena.store.rooms import all_rooms, plan_of, read_room, room_codes
from arena.store.tables import GameRow, RoomFileRow, RoomRow
from arena.store.writer import Writer
from arena.study import presets
from arena.study.editing import edited
from arena.study.model import Language, Study
from arena.study.reader import StudyError, read_study
from arena.witnesses.making import hash_of, try_bots
from arena.witnesses.permissions import RoomAccess

SWEEP_MS = 2000
SWEEPS_BEFORE_CLOSING = 30


@dataclass(slots=True)
class _Held:
    room: Room
    room_lease: RoomLease
    idle_sweeps: int = 0

    def count_sweep(self, *, busy: bool) -> None:
        self.idle_sweeps = 0 if busy else self.idle_sweeps + 1


class Rooms:
    def __init__(self, writer: Writer, services: Services) -> None:
        self.services = services
        self._writer = writer
        self._scrubber = Scrubber(writer, services.clock)
        self._visits = Visits(writer, self._scrubber.run)
        self._worker = Worker(writer, services)
        self.storage = StorageProbe(writer, services.clock)
        self.shared = writer.shared
        self._unreadable: set[str] = set()
        self._unmarked_games: dict[str, set[str]] = {}
        """By room: games still to be marked as interrupted, in rooms dropped during an outage."""
        self._held: dict[str, _Held] = {}
        self._lock = threading.RLock()

    def start(self) -> None:
        """For a server: the games that were left open go on."""
        self._scrubber.run(even_if_slow=not self.shared)  # other workers may be running games
        self._worker.start()
        self._adopt(starting=True)
        with suppress(StoreError):
            self._visits.scrub()
        self.services.later(SWEEP_MS, self._sweep)

    def stop(self) -> None:
        """Stores the clocks, so that nobody loses any time, and gives up the rooms."""
        with self._lock:
            self._worker.stop()
            # Sockets stay open until the process ends: every client reconnects after that.
            given_up, self._held = self._held, {}
        for held in given_up.values():
            held.room_lease.end()
            with suppress(StoreError):
                if not held.room.keeps_chats:
                    self._visits.end(held.room_lease, held.room.code)
                elif held.room.games or held.room.waiting:
                    held.room.clock.store()
        with suppress(StoreError):
            self._visits.scrub(stopping=True)
            if not self.shared and self._writer.read(due):
                self._scrubber.run(even_if_slow=True)
        self._worker.resign()

    def get(self, typed_code: str) -> Room:
        code = tidy_code(typed_code)
        while code not in self._held:
            with self._lock:
                if code in self._held or self._load(code):
                    break
            self._scrubber.erase_in_parts()  # outside the lock, so that other rooms can open
        held = self._held[code]
        held.count_sweep(busy=True)
        return held.room

    def count_players(self) -> int:
        """Those who are in memory."""
        return sum(len(held.room.players) for held in self._held.values())

    def holds(self, room: Room) -> bool:
        return room.code in self._held and self._held[room.code].room is room

    def create(self, study_text: str, mode: Mode | None = None) -> str:
        """Returns the code. Whichever process is then asked for the room will run it."""
        return open_room(self.services, study_text, mode)

    def copy(self, typed_code: str, changed: Mapping[str, object] | None = None) -> str:
        """Opens a room with the same study, and the scripts as they were when this one opened."""
        original = self.get(typed_code)
        if original.mode not in (Mode.LIVE, Mode.PILOT, Mode.SIMULATED):
            raise Refusal("invalid_request", "Only a room that a host opened can be copied.")
        text, study, files = self._writer.read(lambda db: plan_of(db, original.code))
        if changed:
            new = read_study(text := edited(text, changed))
            study = study.model_copy(update={key: getattr(new, key) for key in changed})
        return _open(self.services, text, study, files, None)

    def practice(self, language: Language = "en") -> str:
        """The one room for this language in which anybody can play a bot, with no host."""
        with self._lock:
            # If two workers each create one at once, both use the older from then on.
            code = self._writer.read(visits.rooms_by_language).get(language)
            return code or self.create(presets.practice(language), Mode.PRACTICE)

    def drop(self, code: str) -> None:
        """Forgets a room. Its players' pages reconnect, and so bring it back if it still exists."""
        if held := self._held.get(code):
            held.room_lease.end()

    def delete(self, typed_code: str) -> None:
        """With everything that was said and answered in it."""
        with self._lock:
            code = self.get(typed_code).code
            self._writer.transact(lambda db: begin_deleting(db, code))
            self.drop(code)
        log.info("Room %s was deleted.", code)
        self._scrubber.finish_rooms()

    def erase_words(self, typed_code: str) -> None:
        """All that was typed in it. Its counts stay."""
        room = self.get(typed_code)
        with room.matching_lock:
            if room.games:
                raise Refusal("game_running", Translatable("A game is still running."))
            room.services.store.transact(lambda db: begin_erasing_words(db, room.code, timestamp()))
            self.drop(room.code)
        log.info("The words of room %s were erased.", room.code)
        self._scrubber.finish_rooms()

    def _load(self, code: str) -> bool:
        """False while its words are being erased, since new ones would go too."""
        if self._worker.stopping:
            raise Elsewhere
        if code in self._writer.read(being_emptied):
            return False
        lease = is_code(code) and self._worker.claim(code)
        if not lease:
            raise Refusal(
                "unknown_room",
                Translatable("There is no room with that code. Check it with the host."),
            )
        room_lease = RoomLease(
            self._writer, self.services.clock, lease, lambda: self._forget(room_lease)
        )
        services = replace(
            self.services,
            store=room_lease,
            clock=room_lease,
            scrub=self._scrubber.run,
            end_visits=self._visits.end,
            running_rooms=lambda: [held.room for held in self._held.values()],
        )
        try:
            if unmarked := self._unmarked_games.get(code):
                room_lease.commit(list(map(changes.mark_interrupted, unmarked)))
                del self._unmarked_games[code]
            if code in self._writer.read(visits.visited_rooms):
                self._visits.end(room_lease, code)
            room = _read_room(code, services)
        except Exception:
            room_lease.end()
            raise
        room_lease.surround_writes(room.clock.storing)
        self._held[code] = _Held(room, room_lease)
        log.info("Room %s is running here. Open games: %d.", code, len(room.games))
        return True

    def _forget(self, room_lease: RoomLease) -> None:
        held = self._held.get(room_lease.lease.room)
        if held and held.room_lease is room_lease:
            del self._held[room_lease.lease.room]
            if unmarked := held.room.clock.unmarked_games:
                self._unmarked_games[held.room.code] = unmarked
            for player in in_turns(held.room.players.values()):
                player.feed.close()

    def _sweep(self) -> None:
        self.storage.look()
        rooms = tuple(self._held.values())
        valid = self._writer.valid([held.room_lease.lease for held in rooms])
        for held in rooms:
            if held.room_lease.lease in valid:
                self._tidy(held)
            else:
                log.info("Room %s was changed or taken by another process.", held.room.code)
                held.room_lease.end()
        self._visits.scrub()
        self._adopt()
        self._scrubber.look()
        self.services.later(SWEEP_MS, self._sweep)

    def _adopt(self, *, starting: bool = False) -> None:
        """Loads rooms that have open games and no owner, so that those games reach their end."""
        for code in self._worker.orphans(starting=starting) - self._held.keys() - self._unreadable:
            try:
                self.get(code)
            except (Refusal, StoreError):
                continue
            except Exception:
                log.exception("Room %s cannot be brought back. The others go on.", code)
                self._unreadable.add(code)

    def _tidy(self, held: _Held) -> None:
        room = held.room
        withdrawal.finish_erasures(room)
        room.refresh()
        if room.keeps_chats:
            admission.sweep(room)
        else:
            self._visits.sweep(room)
        held.count_sweep(busy=bool(room.players or room.games or room.bots.health.awaited))
        if held.idle_sweeps >= SWEEPS_BEFORE_CLOSING:
            with self._lock:
                if not held.idle_sweeps:
                    return  # somebody came while this waited for the lock
                held.room_lease.end()
                held.room_lease.commit(
                    [changes.set_room(room.code, owner=None, clock_ms=room.clock.now())]
                )
            log.info("Room %s closed, since nobody is in it. Its code still works.", room.code)


def _read_room(code: str, services: Services) -> Room:
    # Nothing of a room is written until it is in memory, so this cannot be overtaken.
    stored = services.store.read_apart(lambda db: read_room(db, code))
    room = Room(stored, services)
    room.bots.memory.restore()
    hooks = services.hooks.read_room
    for update in services.store.read(lambda db: [read(db, room) for read in hooks]):
        update()
    for player in stored.active_players:
        admission.bring_in(room, player)
    for game in stored.open_games:
        room.open_game(game)
    if stored.open_games:
        room.note_resume(_downtime_ms(stored.open_games[-1].row, room.clock.now()))
    last_seats = {seat.name: seat for game in stored.latest_games for seat in game.seats}
    for name, seat in last_seats.items():
        if seat.fault:
            room.bots.health.note_failure(name, Translatable("It failed in its last game."))
    if room.study.targets:
        room.tally.counts()
    local_models.prepare(room)
    room.refresh()
    return room


def _downtime_ms(newest: GameRow, now: int) -> int:
    """By the time of day, which may be wrong. That moves one reply of each bot, and no deadline."""
    age = datetime.fromisoformat(timestamp()) - datetime.fromisoformat(newest.started_at)
    return max(0, round(1000 * age.total_seconds()) - (now - newest.started_ms))


def _check_sources(services: Services, study: Study) -> None:
    if not study.transcripts:
        return
    rooms = {row.code: row for row in services.store.read(all_rooms) if visits.keeps_chats(row)}
    for code in study.transcripts.rooms:
        if code not in rooms:
            raise StudyError(f"[transcripts] names the room {code}, which is not on this server.")
        if Study.model_validate(rooms[code].settings).game_format.is_read:
            raise StudyError(f"[transcripts] names {code}, a room of readers. Name its sources.")


def open_room(services: Services, study_text: str, mode: Mode | None) -> str:
    return _open(services, study_text, read_study(study_text), {}, mode)


def _open(
    services: Services, study_text: str, study: Study, scripts: dict[str, bytes], mode: Mode | None
) -> str:
    _check_sources(services, study)
    access = RoomAccess(services.permissions, scripts)
    study_hash = hash_of(study_text, try_bots(study, access))
    code = new_code(set(services.store.read(room_codes)), services.ids)
    row = RoomRow(
        code=code,
        mode=mode or (Mode.PILOT if study.pilot else Mode.LIVE),
        study_text=study_text,
        settings=study.model_dump(mode="json"),
        study_hash=study_hash,
        created_at=timestamp(),
        seed=services.rng.getrandbits(62) if study.seed is None else study.seed,
    )
    files = [RoomFileRow(room=code, name=k, content=v) for k, v in access.files.items()]
    services.store.commit([changes.add(each) for each in (row, *files)])
    log.info("Room %s opened: %s, %s, %s.", code, row.mode, study.format, study.matching)
    return code
