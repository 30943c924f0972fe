"""Which chats may be judged again, and their text. A release's own rules decide on it."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, select
from sqlmodel import col

from analysis.release.consent import Consent, authors_in, is_bots, said_in
from analysis.release.masking import Masking
from arena.formats import Format, reading_format
from arena.game.forms import YES, FormId
from arena.game.names import without_names
from arena.game.state import Ending, Said
from arena.rooms.room import Mode
from arena.store.erasure.words import being_emptied
from arena.store.games import StoredGame, games_of
from arena.store.redactions import Redactions
from arena.store.results import ANSWER, GAME, PLAYER, ROOM, Source, games_played_by
from arena.store.tables import AlertRow, ScriptRow, SeatRow
from arena.text.filters import contact_details, is_worrying, mask, without_masks


@dataclass(frozen=True, slots=True)
class Chat:
    """As its interrogator saw it, who sits in seat 0. It has no times."""

    game_id: str
    witnesses: tuple[SeatRow, ...]
    messages: tuple[Said, ...]

    @property
    def format(self) -> Format:
        return reading_format(1 + len(self.witnesses))


class _Room:
    def __init__(self, db: Connection, code: str) -> None:
        self.source, self.redactions = Source.of(db, code), Redactions(db, code)
        self.study = self.source.study
        state = select(ROOM.c.published, ROOM.c.deleting, ROOM.c.mode).filter_by(code=code)
        self.is_published, is_being_deleted, mode = db.execute(state).one()
        self.is_being_erased = is_being_deleted or code in being_emptied(db)
        self.is_imported = mode == Mode.IMPORTED


class Chats:
    """For one transaction."""

    def __init__(self, db: Connection) -> None:
        self._db, self._rooms = db, dict[str, _Room]()

    def candidates(self, code: str) -> list[str]:
        """A room's games that count, and whose people agreed. `get` may still refuse one."""
        room = self._room(code)
        exclusions = room.source.exclusions()
        agreed = None if room.is_published else self._agreed(PLAYER.c.room == code)
        found = []
        for result in room.source.results():
            reasons = [exclusions.next_reason(result, seat) for seat in result.judges]
            game, people = result.seats[0], {x.player_id for x in result.seats} - {None}
            counts = game.closed and not any(reasons) and not game.source_game_id
            is_safe = result.ending not in (Ending.REPORTED, Ending.SAFETY)
            if counts and is_safe and (agreed is None or people <= agreed):
                found.append(game.game_id)
        return found

    def approved(self, code: str) -> list[str]:
        """A room's games that the host has checked. `get` may still refuse one."""
        query = select(GAME.c.id).filter_by(room=code, checked=True, source_game_id=None)
        return list(self._db.scalars(query.order_by(GAME.c.id)))

    def may_be_published(self, game_id: str) -> bool:
        """Whether all who played it agreed, and it repeats nobody who did not."""
        for stored in list(games_of(self._db, None, GAME.c.id == game_id)):
            room, people = self._room(stored.row.room), _people([stored])
            return room.is_published or (
                people <= self._agreed(PLAYER.c.id.in_(people))
                and self._may_be_published(room, stored, self._neighbours(stored))
            )
        return False

    def for_pupils(self, game_id: str) -> Chat | None:
        return self.get(game_id, for_pupils=True)

    def get(self, game_id: str, *, for_pupils: bool = False) -> Chat | None:
        """None if it is gone, has a hole, or holds a word that may not be published.

        Pupils read what their teacher picks, so a room that asked for no consent needs none.
        """
        stored = next(iter(list(games_of(self._db, None, GAME.c.id == game_id))), None)
        if stored is None or not self._is_whole(stored):
            return None
        room = self._room(stored.row.room)
        if room.is_being_erased:
            return None
        texts = [said.shown_text for said in room.redactions.game(stored).messages]
        if not room.is_published:
            games = self._neighbours(stored)
            needs_consent = not for_pupils or room.study.consent or room.is_imported
            if needs_consent and not self._may_be_published(room, stored, games):
                return None
            texts = self._masked(room, stored, games, texts)
        if for_pupils:
            language = room.study.language
            has_alert = self._db.scalar(select(col(AlertRow.id)).filter_by(game_id=game_id))
            if has_alert or any(is_worrying(text, language) for text in texts):
                return None
            texts = [without_names(mask(text, language), language) for text in texts]
        judge = next(x for x in room.study.game_format.judges if stored.seats[x].player_id)
        witnesses = [side.partner for side in room.study.game_format.sides[judge].values()]
        seats = [judge, *witnesses]
        messages = []
        for said, text in zip(stored.messages, texts, strict=True):
            is_closed_up = said.seat != judge and (room.study.filters or for_pupils)
            shown = without_masks(text, room.study.language) if is_closed_up else text
            seat = seats.index(said.seat)
            messages.append(Said(said.n, said.conversation, seat, "", shown, shown, 0, 0))
        return Chat(game_id, tuple(stored.seats[x] for x in witnesses), tuple(messages))

    def _room(self, code: str) -> _Room:
        if code not in self._rooms:
            self._rooms[code] = _Room(self._db, code)
        return self._rooms[code]

    def _is_whole(self, stored: StoredGame) -> bool:
        row, people = stored.row, {seat.player_id for seat in stored.seats}
        erased = select(PLAYER.c.id).where(PLAYER.c.id.in_(people), PLAYER.c.erased)
        return (
            row.closed_ms is not None
            and not row.incomplete
            and all(said.shown_text.strip() for said in stored.messages)
            and len({said.seat for said in stored.messages}) == len(stored.seats)
            and self._db.scalar(erased) is None
        )

    def _agreed(self, who: Any) -> set[str]:
        query = select(PLAYER.c.id, ANSWER.c.answers).where(who, ~PLAYER.c.erased)
        query = query.join(ANSWER, ANSWER.c.player_id == PLAYER.c.id)
        forms = self._db.execute(query.where(ANSWER.c.form == FormId.CONSENT.value))
        return {player for player, answers in forms if answers.get("publish") == YES}

    def _neighbours(self, stored: StoredGame) -> list[StoredGame]:
        """The games from which words can have come into this one, itself included."""
        return list(games_of(self._db, None, games_played_by(_people([stored]))))

    def _may_be_published(self, room: _Room, stored: StoredGame, games: list[StoredGame]) -> bool:
        scripts = select(col(ScriptRow.player_id)).filter_by(room=stored.row.room)
        writers = {
            player
            for seat in stored.seats
            for player in self._db.scalars(scripts.filter_by(witness=seat.name))
        }
        people = _people(games) | writers
        agreed, consent = self._agreed(PLAYER.c.id.in_(people)), Consent(withhold=())
        for player in people:
            facts = {"may_publish": player in agreed, "erased": False}
            consent.note("players", {"player_id": player, "room": room.source.code, **facts})
        rows = [row for game in games for row in _rows(game)]
        for row in rows:
            consent.note("messages", row)
        for row in rows if consent.quotes else ():
            if consent.quotes.quotes(said_in("messages", row)):
                consent.mark_private(row)

        def is_private(row: dict[str, Any]) -> bool:
            if consent.quotes.quotes(said_in("messages", row)):
                return True
            if not is_bots(row):
                return row["sender_id"] not in agreed
            # Without a trace, a bot that knows the room's lines could be repeating anyone.
            return consent.may_repeat_private(row) or (row["knows_lines"] and not row["trace"])

        return writers <= agreed and not any(map(is_private, _rows(stored)))

    def _masked(
        self, room: _Room, stored: StoredGame, games: list[StoredGame], texts: list[str]
    ) -> list[str]:
        masking = Masking(lambda text: contact_details(text, room.study.language))
        ids = select(PLAYER.c.external_id).where(PLAYER.c.id.in_(_people(games)))
        codes = room.study.prolific.codes.model_dump().values() if room.study.prolific else ()
        for secret in filter(None, (stored.row.room, *codes, *self._db.scalars(ids))):
            masking.hide(secret)
        for row in (row for game in games for row in _rows(game)):
            masking.note((row["sender_id"], row["game_id"]), row["text"], row["shown_text"])
        return [
            masking.text(
                text,
                [row["sender_id"], row["game_id"], *authors_in(row["trace"])],
                by_bot=is_bots(row),
            )
            for row, text in zip(_rows(stored), texts, strict=True)
        ]


def _people(games: Collection[StoredGame]) -> set[str]:
    """Those who played them, and those whom their bots repeated."""
    seated = {seat.player_id for game in games for seat in game.seats if seat.player_id}
    return seated.union(*(authors_in(said.trace) for game in games for said in game.messages))


def _rows(stored: StoredGame) -> Iterator[dict[str, Any]]:
    """Its messages, as a release reads them."""
    for said in stored.messages:
        seat = stored.seats[said.seat]
        yield {
            **{x: getattr(said, x) for x in ("game_id", "text", "shown_text", "at_ms", "trace")},
            "sender_id": seat.player_id,
            "sender_kind": stored.cast[said.seat].kind,
            "knows_lines": bool(seat.lines_known),
        }
