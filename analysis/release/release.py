"""Takes in a dataset's rows, and gives them out again as they may be published."""

import logging
import pickle
import sqlite3
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from analysis.errors import AnalysisError
from analysis.progress import Tracker
from analysis.release import settings
from analysis.release.consent import Consent, authors_in, is_bots, said_in
from analysis.release.ids import NewIds
from analysis.release.masking import Finder, Masking, was_filtered
from analysis.release.review import Review
from analysis.schema import TABLES, Row

log = logging.getLogger(__name__)


_LEFT_OUT = {"players": ("name", "external_id", "joined_at"), "games": ("started_at",)}
_TEXTS = {
    "messages": ("text", "shown_text", "trace"),
    "verdicts": ("reason",),
    "answers": ("answer",),
}
_NOUNS = {"messages": "message", "verdicts": "reason", "answers": "answer"}
# For each table, its columns that hold ids, and the table that each id belongs to.
_IDS = {
    name: {each.name: each.refers_to for each in table.columns if each.refers_to}
    | ({table.key[0]: name} if len(table.key) == 1 else {})
    for name, table in TABLES.items()
}


def in_modes(
    tables: Mapping[str, Iterable[Row]], modes: Collection[str]
) -> dict[str, Iterator[Row]]:
    """Drops the rooms of other modes. Messages name no room, so read them after the games."""
    modes = [modes] if isinstance(modes, str) else modes
    rooms = list(tables["rooms"])
    other_rooms = {row["room"] for row in rooms if (row["mode"] or "live") not in modes}
    other_games: set[object] = set()
    if other_rooms:
        log.warning("Rooms left out of the release for their mode: %s.", len(other_rooms))

    def kept(rows: Iterable[Row]) -> Iterator[Row]:
        for row in rows:
            game, mode = row.get("game_id"), row.get("mode")
            if row.get("room") in other_rooms or (mode and mode not in modes):
                other_games.add(game)
            elif game is None or game not in other_games:
                yield row

    return {name: kept(rows) for name, rows in {**tables, "rooms": rooms}.items()}


class Reviewed(NamedTuple):
    """What the games' database knows, and their tables do not."""

    key: bytes | None = None
    """The secret from which the ids are made."""
    redact: Callable[[str, Row], Row] = lambda _table, _row: {}
    """Gives those of a row's texts in which a reviewer may have replaced words."""
    suggests: Callable[[str], object] = lambda _text: False
    """Whether a text belongs in the review list, besides those that its own search finds."""


class Release:
    def __init__(
        self, review: Path, withhold: Collection[str], also_mask: Finder, reviewed: Reviewed
    ) -> None:
        self._review, self._masking = Review(review, reviewed.suggests), Masking(also_mask)
        self._spool, self._ids, self._consent = Spool(), NewIds(reviewed.key), Consent(withhold)
        self._redact, self.old_id = reviewed.redact, self._ids.old_id
        self._games = self._checked = 0
        self._votes: dict[object, Row] = {}
        """A class's votes, which need checking only if they give a reason."""
        self.withholds = bool(self._consent.unused_phrases)
        self._settings: dict[object, Any] = {}
        self._endpoints: dict[str, int] = {}
        self._closed: set[tuple[object, ...]] = set()
        self._dropped = dict.fromkeys(_TEXTS, 0)
        self._players = self._never_asked = self._quoting = 0

    def take(self, tables: Mapping[str, Iterable[Row]], second_pass: Tracker) -> None:
        """Reads every row before any is given out: a later row may forbid an earlier one's text."""
        rooms = list(tables["rooms"])
        for room in rooms:
            self._note_settings(room["room"], room["settings"])
        for name in ("players", "games", "verdicts", "messages", "answers", "rooms", "tags"):
            rows = rooms if name == "rooms" else tables[name]
            self._spool.put(name, ((self._note(name, row), row) for row in rows))
        if not (self._consent.quotes or self.withholds):
            return
        # A second pass, since a bot may repeat a quotation or a withheld text in its turn.
        for row in second_pass.rows("messages", self._spool.rows("messages")):
            quotes = self._consent.quotes.quotes(said_in("messages", row))
            if quotes or (not is_bots(row) and self._is_withheld("messages", row)):
                self._consent.mark_private(row)

    def _note_settings(self, room: object, study: Any) -> None:
        self._settings[room] = study
        if study and study.get("published"):
            self._consent.note_published(room)
        self._closed |= {(room, *question) for question in settings.closed_questions(study)}
        self._masking.hide(str(room))
        self._hide(*settings.private_values(study))

    def _note(self, table: str, row: Row) -> str:
        """Returns the sort key: the new id, so that the order hides the time of play."""
        self._consent.note(table, row)
        if table == "players":
            if row["stage"] in ("played", "surveyed", None):
                self._players += 1
                self._never_asked += self._consent.refusal_of(row["player_id"]) == "not_asked"
            self._hide(str(row["external_id"] or ""))
        elif table == "games" and row["format"] == "transcript" and row["round"] is not None:
            self._votes[row["game_id"]] = row
        elif table == "games":
            self._count(row)
        elif table in _TEXTS and not self._is_closed(table, row):
            if table == "verdicts" and row["reason"] and row["game_id"] in self._votes:
                self._count(self._votes.pop(row["game_id"]))
            said = said_in(table, row)
            self._masking.note((said.author, row["game_id"]), said.text, row.get("shown_text"))
        return self._new_ids(table, row).get(TABLES[table].key[0], "")

    def _count(self, game: Row) -> None:
        self._games += 1
        self._checked += bool(game["checked"])

    def _hide(self, *secrets: str) -> None:
        for secret in secrets:
            self._ids.hide(secret)
            self._masking.hide(secret)

    def _new_ids(self, table: str, row: Row) -> dict[str, str]:
        ids = _IDS[table].items()
        return {x: self._ids.new_id(owner, str(row[x])) for x, owner in ids if row[x]}

    def rows(self, table: str) -> Iterator[Row]:
        for row in self._spool.rows(table):
            public = row | self._new_ids(table, row) | dict.fromkeys(_LEFT_OUT.get(table, ()))
            if table == "rooms":
                public["settings"] = settings.public_settings(
                    row["settings"], self._ids.text, self._endpoints
                )
            elif table == "tags":
                tag = self._ids.text.apply((row | dict(self._redact(table, row)))["tag"])
                public["tag"] = self._masking.text(tag, [row["game_id"]])
                if self._consent.is_withheld(row["tag"], public["tag"]):
                    continue
            elif columns := _TEXTS.get(table):
                if why := self._why_missing(table, row):
                    self._dropped[table] += bool(row[columns[0]])
                    public |= dict.fromkeys(columns) | {"why_missing": why}
                else:
                    public |= self._public_texts(table, row)
                    self._add_to_review(table, row, public)
            yield public

    def _why_missing(self, table: str, row: Row) -> object:
        if row["why_missing"] or row.get("erased"):
            return row["why_missing"] or "withdrawn"
        if table == "answers" and (row["form"], row["question"]) in settings.GAMES_QUESTIONS:
            return None
        said, by_bot = said_in(table, row), table == "messages" and is_bots(row)
        # Checked first, so that a phrase counts as used even if its text goes for another cause.
        is_withheld = not self._is_closed(table, row) and self._is_withheld(table, row)
        refusal = None if by_bot else self._consent.refusal_of(said.author, row.get("game_id"))
        if refusal or self._is_closed(table, row):
            return refusal
        if self._consent.quotes.quotes(said):
            self._quoting += 1
            return "quotation"
        if is_withheld:
            return "withheld"
        if table == "verdicts" and row["reason"] is None and row["judged_human"] is None:
            return "no_verdict"
        return "quotation" if by_bot and self._consent.may_repeat_private(row) else None

    def _is_withheld(self, table: str, row: Row) -> bool:
        """A phrase may be as it was typed, or as the review list showed it."""
        if not self.withholds:
            return False
        typed = map(row.get, _TEXTS[table])
        return self._consent.is_withheld(*typed, *self._public_texts(table, row).values())

    def _public_texts(self, table: str, row: Row) -> dict[str, Any]:
        replace, masking = self._ids.text.apply, self._masking
        if self._is_closed(table, row):
            return {"answer": settings.public_value(row["answer"], self._ids.text)}
        scopes = [said_in(table, row).author, row["game_id"]]
        row = {**row, **self._redact(table, row)}
        if table != "messages":
            return {name: masking.text(replace(row[name]), scopes) for name in _TEXTS[table]}
        scopes += authors_in(row["trace"])
        typed, shown = row["text"], row["shown_text"]
        public = masking.text(replace(shown), scopes, by_bot=is_bots(row))
        is_as_shown = typed == shown or (typed and was_filtered(typed, shown))
        return {
            "text": public
            if is_as_shown
            else masking.text(replace(typed), scopes, by_bot=is_bots(row)),
            "shown_text": public,
            "trace": row["trace"] and masking.trace(replace(row["trace"]), scopes),
        }

    def _is_closed(self, table: str, row: Row) -> bool:
        return table == "answers" and (row["room"], row["form"], row["question"]) in self._closed

    def _add_to_review(self, table: str, row: Row, public: Row) -> None:
        key = " ".join(str(public[name]) for name in TABLES[table].key if public[name] is not None)
        quotes = self._consent.quotes
        retells = not self._is_closed(table, row) and quotes.may_retell(said_in(table, row))
        self._review.check(f"{_NOUNS[table]} {key}", public[_TEXTS[table][0]], retells=retells)

    def files(self, files: Mapping[str, Mapping[str, bytes]]) -> dict[str, dict[str, bytes]]:
        return {
            self._ids.new_id("rooms", room): settings.public_files(
                own, self._settings[room], self._ids.text
            )
            | self._workshop_scripts(room, own)
            for room, own in files.items()
            if room in self._settings
        }

    def _workshop_scripts(self, room: str, files: Mapping[str, bytes]) -> dict[str, bytes]:
        """Players wrote these, and no table says who, so everyone in the room must have agreed."""
        scripts = {
            x: y.decode(errors="replace") for x, y in files.items() if x.startswith("workshop/")
        }
        kept = {}
        for name, text in scripts.items():
            public = "".join(map(self._public_line, text.splitlines(keepends=True)))
            if not self._consent.is_withheld(text, public) and self._consent.all_agreed_in(room):
                self._review.check(f"script {name}", public, retells=False)
                kept[name] = public.encode()
        if len(kept) < len(scripts):
            log.warning("Workshop scripts left out of the release: %s.", len(scripts) - len(kept))
        return kept

    def _public_line(self, line: str) -> str:
        """In a script's pattern, "@sad" names a group of words and not an account."""
        if line.lstrip().startswith("decomp:"):
            return str(settings.public_value(line, self._ids.text))
        return str(self._masking.text(self._ids.text.apply(line), []))

    @property
    def unchecked(self) -> str:
        left = self._games - self._checked
        return f"Chats that nobody has checked for personal details: {left:,} of {self._games:,}."

    def save_review(self) -> None:
        self._review.save()

    def report(self) -> None:
        """Says what was left out, since a release without text would otherwise pass unseen."""
        if self._players and not self._consent.allows_any:
            log.warning("WARNING: NOBODY CONSENTED TO PUBLICATION. THIS RELEASE HAS NO CHAT TEXT.")
        if self._never_asked:
            log.warning(
                "%s of %s players were never asked whether their text may be published. "
                "That counts as no, for their survey answers too.",
                f"{self._never_asked:,}",
                f"{self._players:,}",
            )
        if dropped := [f"{_NOUNS[x]}s: {n:,}" for x, n in self._dropped.items() if n]:
            log.warning("Texts left out of the release: %s.", ", ".join(dropped))
        if self._quoting:
            log.warning("Of those, %s quoted a player who did not consent.", f"{self._quoting:,}")
        if self._checked < self._games:
            log.warning(self.unchecked)
        for phrase in sorted(self._consent.unused_phrases):
            log.warning("WARNING: no text holds %r, so nothing was withheld for it.", phrase[:60])

    def close(self) -> None:
        self._spool.close()


class Spool:
    """Holds rows on disk, and gives them back sorted."""

    def __init__(self) -> None:
        # A database with no name is a file that no other program sees, and that dies with this one.
        self._db = sqlite3.connect("")
        self._db.execute("CREATE TABLE spool (name TEXT, sort_key TEXT, content BLOB)")
        # Without it, each reading would first copy the rows' whole content in order to sort them.
        self._db.execute("CREATE INDEX in_order ON spool (name, sort_key)")

    def put(self, name: str, rows: Iterable[tuple[str, Row]]) -> None:
        values = ((name, sort_key, pickle.dumps(row)) for sort_key, row in rows)
        with _explained():
            self._db.executemany("INSERT INTO spool VALUES (?, ?, ?)", values)

    def rows(self, name: str) -> Iterator[dict[str, Any]]:
        """Ordered by sort key, and then as they were put."""
        query = "SELECT content FROM spool WHERE name = ? ORDER BY sort_key, rowid"
        with _explained():
            for (content,) in self._db.execute(query, (name,)):
                yield pickle.loads(content)

    def close(self) -> None:
        self._db.close()


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        raise AnalysisError(
            f"Cannot use the temporary folder: {error}. Free some space, or set TMPDIR."
        ) from error
