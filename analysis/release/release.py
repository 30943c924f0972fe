"""Takes in a dataset's rows, and gives them out again as they may be published."""

import logging
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from analysis.release import settings
from analysis.release.consent import Consent, said_in
from analysis.release.disguise import Disguise
from analysis.release.review import Review
from analysis.release.spool import Spool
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


class Release:
    def __init__(self, review: Path, withhold: Collection[str]) -> None:
        self._review = Review(review)
        self._spool, self._disguise, self._consent = Spool(), Disguise(), Consent(withhold)
        self._settings: dict[object, Any] = {}
        self._closed: set[tuple[object, ...]] = set()
        self._dropped = dict.fromkeys(_TEXTS, 0)
        self._players = self._never_asked = self._quoting = 0

    def take(self, tables: Mapping[str, Iterable[Row]]) -> None:
        """All of them before any is given out, as a later row may forbid an earlier one's text."""
        for name in sorted(tables, key=lambda name: name != "players"):
            self._spool.put(name, ((self._note(name, row), row) for row in tables[name]))
        self._consent.note_quotes(self._spool.rows("messages"))

    def _note(self, table: str, row: Row) -> str:
        """Returns the row's place. The order of the new ids says nothing about the clock."""
        self._consent.note(table, row)
        if table == "players":
            if row["stage"] in ("played", "surveyed", None):
                self._players += 1
                self._never_asked += row["may_publish"] is None and not row["erased"]
            self._disguise.hide(str(row["external_id"] or ""))
        elif table == "rooms":
            self._settings[row["room"]] = row["settings"]
            self._closed |= {(row["room"], *x) for x in settings.closed_questions(row["settings"])}
            self._disguise.hide(*settings.private_values(row["settings"]))
        return self._new_ids(table, row).get(TABLES[table].key[0], "")

    def _new_ids(self, table: str, row: Row) -> dict[str, str]:
        ids = _IDS[table].items()
        return {x: self._disguise.new_id(owner, str(row[x])) for x, owner in ids if row[x]}

    def rows(self, table: str) -> Iterator[Row]:
        for row in self._spool.rows(table):
            public = row | self._new_ids(table, row) | dict.fromkeys(_LEFT_OUT.get(table, ()))
            if table == "rooms":
                public["settings"] = settings.public_settings(row["settings"], self._disguise.text)
            elif columns := _TEXTS.get(table):
                if self._allows(table, row):
                    public |= {name: self._disguise.text.apply(row[name]) for name in columns}
                    self._look(table, row, public)
                else:
                    self._dropped[table] += bool(row[columns[0]])
                    public |= dict.fromkeys(columns)
            yield public

    def _allows(self, table: str, row: Row) -> bool:
        if self._is_closed(table, row):
            return True
        said = said_in(table, row)
        if self._consent.quotes.quotes(said):
            self._quoting += 1
            self._consent.is_withheld(said.text)  # so that its phrase does not count as unused
            return False
        if table == "messages":
            return self._consent.allows_message(row)
        return self._consent.allows(said.author, said.text)

    def _is_closed(self, table: str, row: Row) -> bool:
        return table == "answers" and (row["room"], row["form"], row["question"]) in self._closed

    def _look(self, table: str, row: Row, public: Row) -> None:
        key = " ".join(str(public[name]) for name in TABLES[table].key if public[name] is not None)
        quotes = self._consent.quotes
        retells = not self._is_closed(table, row) and quotes.may_retell(said_in(table, row))
        self._review.look(f"{_NOUNS[table]} {key}", public[_TEXTS[table][0]], retells=retells)

    def files(self, files: Mapping[str, Mapping[str, bytes]]) -> dict[str, dict[str, bytes]]:
        return {
            self._disguise.new_id("rooms", room): settings.public_files(
                own, self._settings[room], self._disguise.text
            )
            for room, own in files.items()
            if room in self._settings
        }

    def save_review(self) -> None:
        self._review.save()

    def report(self) -> None:
        """Says what was left out, since a release without text would otherwise pass unseen."""
        if self._players and not self._consent.agreed:
            log.warning("WARNING: NOBODY CONSENTED TO PUBLICATION. THIS RELEASE HAS NO CHAT TEXT.")
        if self._never_asked:
            log.warning(
                "WARNING: %s of %s players were never asked whether their text may be published. "
                "That counts as no.",
                f"{self._never_asked:,}",
                f"{self._players:,}",
            )
        if dropped := [f"{_NOUNS[x]}s: {n:,}" for x, n in self._dropped.items() if n]:
            log.warning("Texts left out of the release: %s.", ", ".join(dropped))
        if self._quoting:
            log.warning("Of those, %s quoted a player who did not consent.", f"{self._quoting:,}")
        for phrase in sorted(self._consent.unused_phrases):
            log.warning("WARNING: no text holds %r, so nothing was withheld for it.", phrase[:60])

    def close(self) -> None:
        self._spool.close()
        self._review.close()
