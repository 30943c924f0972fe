"""What the projector shows, and the steps of the reveal.

Everybody sees it, so during a chat it is the same whoever sits where.
"""

from typing import Any

from pydantic import BaseModel
from sqlalchemy import Connection, func, select
from sqlmodel import col

from arena.features.explain import transcripts
from arena.features.projector import numbers, picks
from arena.features.stage.view import on_stage
from arena.features.vote.view import on_the_wall
from arena.formats import Kind
from arena.game.names import without_names
from arena.languages import Translatable
from arena.refusal import Refusal
from arena.rooms import interruptions
from arena.rooms.room import Room
from arena.store import changes
from arena.store.erasure.visits import NOT_KEPT
from arena.store.tables import (
    AnswerRow,
    GameRow,
    RoomRow,
    SeatRow,
    VerdictRow,
)
from arena.study.model import Study

COUNTED = ("guess", "score", "judges", "script", "rates", "people", "confidence", "chips", "change")
"""The slides that show numbers."""

_MOMENTS = ("guess", "score", "line", "judges", "script")
_RESULTS = ("rates", "people", "confidence", "chips", "reasons")
_EXPLANATION = ("transcript", "eliza", "steps", "tricks")
_DEBRIEF = ("effect", "questions")

LISTED_NAMES = 40
# With fewer players, the number of votes would tell a judge whether their partner is a bot.
FEWEST_FOR_A_VOTE_COUNT = 10


class Choice(BaseModel):
    """Ids and no words, so that whatever is erased leaves the projector too."""

    name: str | None = None
    reasons: list[str] = []
    game: str | None = None
    open: int | None = None
    """The reply in that game whose trace is shown."""
    page: int = 0
    """Of a slide that has several. The page's script divides it."""
    guess: int | None = None
    """How many verdicts the class thinks that it got right."""
    line: str | None = None
    statistics: bool = False
    """Whether the slides show intervals and published rates."""


def deck(study: Study) -> list[str]:
    if study.game_format.is_rated:
        # The second rating is given after the rules have been explained.
        return [*_EXPLANATION, "change", *_DEBRIEF]
    if study.stage:
        return [*_EXPLANATION, *_DEBRIEF]
    return [*_MOMENTS, *_RESULTS, *_EXPLANATION, *_DEBRIEF]


def steps(room: Room, choice: Choice) -> list[str]:
    """The slides that the arrow keys go through. The host can jump to the others."""
    if choice.name is None:
        return deck(room.study)
    counts = numbers.counts(room)
    wanted = {
        "line": counts.get("sure_and_fooled"),
        "judges": counts.get("judges"),
        "script": counts.get("script"),
        "confidence": choice.statistics,
        "chips": choice.statistics,
    }
    return [name for name in deck(room.study) if wanted.get(name, True) or name == choice.name]


def obstacle(room: Room) -> str | None:
    """Why no result may be shown just now."""
    if not room.keeps_chats:
        return NOT_KEPT
    if room.study.reveal == "never":
        return Translatable("This study never shows the answers.")
    if room.games and not room.study.homework:  # a pupil at home cannot see the projector
        return Translatable("A game is still running.")
    if room.answers_held:
        return Translatable("Show the players their answers first.")
    return None


def require_clear(room: Room) -> None:
    if reason := obstacle(room):
        raise Refusal("no_reveal", reason)


def chosen(room: Room) -> Choice:
    return Choice.model_validate({} if obstacle(room) else _stored(room))


def choose(room: Room, changed: dict[str, object]) -> Choice:
    """What is not named in `changed` stays, but another slide or chat opens at its first page."""
    with room.matching_lock:
        require_clear(room)
        turned = {"page": 0} if changed.keys() & {"name", "game"} else {}
        choice = Choice.model_validate(_stored(room) | turned | changed)
        if choice.name not in (None, *deck(room.study)):
            names = ", ".join(deck(room.study))
            raise Refusal("invalid_request", f"This room's slides are: {names}.")
        room.services.store.commit([changes.set_room(room.code, slide=choice.model_dump())])
        if changed.get("name") == deck(room.study)[-1] and room.study.matching == "rounds":
            room.set_finished(finished=True)
    return choice


def clear(room: Room) -> changes.Change:
    return changes.set_room(room.code, slide=None)


def _stored(room: Room) -> dict[str, object]:
    query = select(col(RoomRow.slide)).where(col(RoomRow.code) == room.code)
    return room.services.store.glance(lambda db: db.scalar(query), None) or {}


def view(room: Room) -> dict[str, Any]:
    names = room.services.store.read(lambda db: picks.latest_names(db, room.code, LISTED_NAMES))
    votes, choice, shown_on_stage = vote_count(room), chosen(room), on_stage(room)
    shown = steps(room, choice)
    # In a queue, that a game has begun or ended is news about somebody's partner.
    in_rounds = room.study.matching == "rounds"
    state, ends_in_ms = room.stage() if in_rounds else ("open", None)
    between_rounds = in_rounds and state == "open" and not room.keeps_secret
    return {
        "mode": room.mode,
        "format": room.study.format,
        "state": state,
        "round": room.round,
        "ends_in_ms": ends_in_ms,
        "paused": room.clock.paused,
        "locked": room.locked or room.finished,
        "stage": room.study.stage,
        "on_stage": shown_on_stage,
        "joined": room.joined,
        "names": names,
        "ready": room.ready_count if between_rounds else None,
        "votes": None if state == "chat" else votes,
        "revealed": between_rounds and room.round > 0 and not obstacle(room),
        "interruptions": interruptions.rounds(room),
        "vote": on_the_wall(room) if choice.name is None else None,
        "deck": shown,
        "slide": _slide(room, choice, shown),
    }


def transcript(room: Room, game_id: str) -> dict[str, Any] | None:
    """None unless the host may pick it. Of three parties, the person's chat is left out."""
    if not (chat := picks.chat(room, game_id)):
        return None
    game = transcripts.as_seen(room.study, chat.stored, chat.judgements[0].seat)
    chats = [each for each in game["conversations"] if each["kind"] == Kind.MACHINE]
    return game | {"conversations": [_without_names(each, room.study) for each in chats]}


def _without_names(chat: dict[str, Any], study: Study) -> dict[str, Any]:
    """A trace lists what the bot has heard word by word, so none follows a name."""
    messages, named = [], False
    for each in chat["messages"]:
        text = without_names(each["text"], study.language)
        named = named or text != each["text"]
        messages.append(each | {"text": text, "trace": None if named else each["trace"]})
    return chat | {"messages": messages}


def _slide(room: Room, choice: Choice, names: list[str]) -> dict[str, Any] | None:
    if choice.name not in names:
        return None
    slide: dict[str, Any] = {"name": choice.name, "number": names.index(choice.name) + 1}
    if choice.name in COUNTED:
        count = numbers.with_statistics if choice.statistics else numbers.counts
        slide |= {"numbers": count(room), "guess": choice.guess}
    if choice.name == "line":
        slide["line"] = choice.line and picks.line(room, choice.line)
    if choice.name == "reasons":
        slide["reasons"] = picks.reasons(room, choice.reasons)
    if choice.name == "transcript" and choice.game:
        slide |= {"game": transcript(room, choice.game), "open": choice.open}
    return slide | {"of": len(names), "page": choice.page}


def vote_count(room: Room) -> int | None:
    """The latest round's, once its chats have ended. The total would tell how many met bots."""
    if not room.round or room.stage()[0] == "chat":
        return None
    counts = room.services.store.glance(lambda db: turnout(db, room.code, room.round), None)
    if counts is None:
        return None
    played, voted = counts
    telling = played < FEWEST_FOR_A_VOTE_COUNT and room.study.game_format.pairs_people
    return None if telling or room.stage()[0] == "chat" else voted


def turnout(connection: Connection, room: str, round_number: int) -> tuple[int, int]:
    """How many people played in a round, and how many of them have voted or rated."""
    games = select(col(GameRow.id)).filter_by(room=room, round=round_number)
    people = select(func.count(col(SeatRow.player_id))).where(col(SeatRow.game_id).in_(games))
    votes = select(func.count()).where(col(VerdictRow.game_id).in_(games))
    ratings = select(func.count()).where(
        col(AnswerRow.game_id).in_(games), col(AnswerRow.form) == "before"
    )
    played, voted, rated = (connection.scalar(each) or 0 for each in (people, votes, ratings))
    return played, voted + rated
