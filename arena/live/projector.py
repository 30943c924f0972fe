"""What the projector may show. Everybody sees it, so during a chat it is the same for any cast."""

from typing import Any

from arena.game.formats import Kind
from arena.live import hosting, picks, slides, transcripts
from arena.live.room import Room
from arena.store import lesson

LISTED_NAMES = 40


def view(room: Room) -> dict[str, Any]:
    names = room.services.lane.read(lambda db: lesson.latest_names(db, room.code, LISTED_NAMES))
    votes, slide = hosting.votes(room), _slide(room)
    # In a queue, that a game has begun or ended is news about somebody's partner.
    in_rounds = room.study.matching == "rounds"
    state, ends_in_ms = hosting.stage(room) if in_rounds else ("open", None)
    between_rounds = in_rounds and state == "open"
    return {
        "mode": room.mode,
        "format": room.study.format,
        "state": state,
        "round": room.round,
        "ends_in_ms": ends_in_ms,
        "paused": room.clock.paused,
        "locked": room.locked,
        "joined": room.joined,
        "names": names,
        "ready": hosting.ready_count(room) if between_rounds else None,
        "votes": None if state == "chat" else votes,
        "revealed": between_rounds and room.round > 0 and not slides.obstacle(room),
        "slide": slide,
    }


def transcript(room: Room, game_id: str) -> dict[str, Any] | None:
    """None unless the host may pick it. Of three parties, the person's chat is left out."""
    if not picks.chats(room, [game_id]):
        return None
    game = transcripts.explained(room, game_id)
    chats = [each for each in game["conversations"] if each["kind"] == Kind.MACHINE]
    return game | {"conversations": chats}


def _slide(room: Room) -> dict[str, Any] | None:
    choice, deck = slides.chosen(room), slides.deck(room.study)
    if choice.name not in deck:
        return None
    slide: dict[str, Any] = {"name": choice.name, "number": deck.index(choice.name) + 1}
    if choice.name == "reasons":
        slide["reasons"] = picks.reasons(room, choice.reasons)
    if choice.name == "transcript" and choice.game:
        slide |= {"game": transcript(room, choice.game), "open": choice.open}
    return slide | {"of": len(deck)}
