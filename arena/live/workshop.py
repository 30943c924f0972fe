"""A script's way from its author, by the host, into the next round."""

from typing import Any

from arena.game.commands import Refusal
from arena.game.help import help_text
from arena.game.labels import new_id
from arena.game.safety import is_worrying
from arena.game.text import shown_message
from arena.live.player import Player
from arena.live.room import Room
from arena.live.services import timestamp
from arena.store import changes, player_alerts, scripts
from arena.store.tables import ScriptRow
from arena.study.model import Study

TRIAL_CHARS = 300


def require_open(room: Room, player: Player | None = None) -> None:
    if not room.study.workshop:
        raise Refusal("no_workshop", "This room has no script workshop.")
    if player and player.standing.exit:
        raise Refusal("done", "You have finished in this room.")


def trial_chars(study: Study) -> int:
    return min(study.message_chars, TRIAL_CHARS)


def screen(room: Room, player: Player, message: str) -> None:
    """A worrying message on the workbench reaches the host, as one in a game would."""
    study = room.study
    heard = shown_message(message, trial_chars(study))
    if not (study.filters and is_worrying(heard, study.language)):
        return
    if not player.throttle.allows(room.services.clock.now_ms()):
        raise Refusal("too_fast", "That was too many requests at once. Wait a moment.")
    now = room.clock.now()
    room.services.lane.transact(lambda db: player_alerts.add_withheld(db, player.id, message, now))
    raise Refusal("withheld", help_text(study))


def submit(room: Room, player: Player, text: str) -> None:
    """`text` is known to be a valid script."""
    with room.matching_lock:
        if [each.text for each in _of_player(room, player)[-1:]] != [text]:
            row = ScriptRow(
                id=new_id("s", room.services.rng),
                room=room.code,
                player_id=player.id,
                text=text,
                submitted_at=timestamp(),
            )
            room.services.lane.commit(scripts.submit(row))


def own(room: Room, player: Player) -> dict[str, Any]:
    rows = _of_player(room, player)
    return {
        "submitted": rows[-1].text if rows else None,
        "entered_as": [each.witness for each in rows if each.entered],
    }


def listed(room: Room) -> list[dict[str, Any]]:
    return [
        row._asdict() for row in room.services.lane.read(lambda db: scripts.listed(db, room.code))
    ]


def find(room: Room, script_id: str) -> ScriptRow:
    row = script_id.isprintable() and room.services.lane.read(
        lambda db: scripts.by_id(db, room.code, script_id)
    )
    if not row:
        raise Refusal("unknown_script", "There is no such script. Its author may have replaced it.")
    return row


def set_entered(room: Room, script_id: str, *, entered: bool) -> str | None:
    """Returns its name as a witness. The lock keeps this out of a round that is being dealt."""
    with room.matching_lock:
        row = find(room, script_id)
        if row.entered != entered:
            name = row.witness or room.bots.scripts.free_name()
            change = changes.edit(ScriptRow, row.id, witness=name, entered=entered)
            room.services.lane.commit([change])
            row.witness, row.entered = name, entered
            room.bots.scripts.note(name, row)
        return row.witness


def _of_player(room: Room, player: Player) -> list[ScriptRow]:
    return room.services.lane.read(lambda db: scripts.of_player(db, room.code, player.id))
