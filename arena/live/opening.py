"""Stores a new room, with its own copy of the study and the scripts."""

from arena.game.labels import new_code
from arena.live.permissions import RoomAccess
from arena.live.room import Mode
from arena.live.services import Services, log, timestamp
from arena.live.witnesses import hash_of, try_bots
from arena.store import changes, queries
from arena.store.tables import RoomFileRow, RoomRow
from arena.study.reader import read_study


def open_room(services: Services, study_text: str, mode: Mode | None) -> str:
    study = read_study(study_text)
    access = RoomAccess(services.permissions, files={})
    study_hash = hash_of(study_text, try_bots(study, access))
    code = new_code(set(services.lane.read(queries.room_codes)), services.ids)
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
    services.lane.commit([changes.add(each) for each in (row, *files)])
    log.info("Room %s opened: %s, %s, %s.", code, row.mode, study.format, study.matching)
    return code
