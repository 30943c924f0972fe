"""Finds one player's words, also where a bot or another person has repeated them."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from sqlalchemy import (
    ColumnElement,
    Connection,
    Text,
    and_,
    cast,
    func,
    or_,
    union,
)
from sqlmodel import col, select

from arena.store.games import StoredGame, games_of
from arena.store.tables import (
    GameRow,
    LineRow,
    MessageRow,
    ScriptRow,
    SeatRow,
)
from arena.study.model import Study
from arena.text.quoting import Wording

GAMES_PER_QUERY = 100


@dataclass(slots=True)
class WordsInGame:
    """What one game holds of the person's words."""

    game: StoredGame
    own_seat: int | None
    messages: set[int] = field(default_factory=set)
    _wordings: list[Wording] = field(default_factory=list)

    def judges_deciding(self, study: Study) -> list[int]:
        """The seats of other people who could see these words vanish, and have yet to judge."""
        if not self.messages or self.game.row.closed_ms is not None:
            return []
        game, cast = self.game.restore(study), self.game.cast
        others = (x for x in game.format.judges if x != self.own_seat and cast[x].player)
        return [seat for seat in others if not game.is_over_for(seat)]

    def is_quoted_in(self, text: str) -> bool:
        """A short text such as "lol" counts as a quotation only within the person's own games."""
        wording, own = Wording(text), self.own_seat is not None
        return any(wording.repeats(x) or (own and wording.is_same(x)) for x in self._wordings)

    def is_repeated_in(self, text: str) -> bool:
        """Stricter, for a survey: the answer "Netherlands" does not quote a chat with that word."""
        return any(map(Wording(text).quotes, self._wordings))

    def follow(self, echoes: Collection[int]) -> None:
        """A bot can rephrase what it has heard, so from then on all that it says goes too."""
        self._wordings = []
        told: set[int] = set()
        for said in self.game.messages:
            is_bot = self.game.seats[said.seat].player_id is None
            if is_bot and (said.n in echoes or said.conversation in told):
                self.messages.add(said.n)
            elif not is_bot and (
                said.seat == self.own_seat or said.erased or self.is_quoted_in(said.text)
            ):
                self.messages.add(said.n)
                told.add(said.conversation)
            if said.n in echoes or (said.n in self.messages and not is_bot):
                self._wordings += map(Wording, {said.text, said.shown_text})


@dataclass(frozen=True, slots=True)
class Search:
    """What a search of the whole room found, so that an erasure need not keep games waiting."""

    game_ids: list[str]
    settled_before_ms: int
    """The games that began earlier were closed, so no bot has spoken in them since."""

    @classmethod
    def of(cls, connection: Connection, room: str, player_id: str) -> "Search":
        began = col(GameRow.started_ms)
        open_games = select(GameRow.room, began).where(col(GameRow.closed_ms).is_(None))
        times = [at for code, at in connection.execute(open_games) if code == room]
        latest = connection.scalar(select(func.max(began)).where(GameRow.room == room))
        found = [words.game.row.id for words in words_of(connection, room, player_id)]
        return cls(found, min(times, default=latest or 0))

    def games(self, room: str) -> ColumnElement[bool]:
        """Those that can hold the words now."""
        newer = select(GameRow.id).where(
            GameRow.room == room, GameRow.started_ms >= self.settled_before_ms
        )
        known = select(GameRow.id).where(col(GameRow.id).in_(self.game_ids))
        return col(MessageRow.game_id).in_(union(known, newer))


def words_of(
    connection: Connection, room: str, player_id: str, earlier: Search | None = None
) -> list[WordsInGame]:
    in_room = col(MessageRow.game_id).in_(select(GameRow.id).where(GameRow.room == room))
    among = earlier.games(room) if earlier else in_room
    affected: dict[str, WordsInGame] = {}
    echoes = _from_scripts(connection, room, player_id)
    played = connection.scalars(select(SeatRow.game_id).where(SeatRow.player_id == player_id))
    due = {*played, *echoes}
    while due:
        ids = sorted(due)[:GAMES_PER_QUERY]
        due -= set(ids)
        for game in list(
            games_of(connection, None, col(GameRow.id).in_(set(ids) - affected.keys()))
        ):
            own = next((each.seat for each in game.seats if each.player_id == player_id), None)
            affected[game.row.id] = WordsInGame(game, own)
        for game_id in ids:
            affected[game_id].follow(echoes[game_id])
        for game_id, n in _from_memory(connection, among, [affected[each] for each in ids]):
            if n not in echoes[game_id]:
                echoes[game_id].add(n)
                due.add(game_id)
    return list(affected.values())


_SPEAKER = and_(col(SeatRow.game_id) == MessageRow.game_id, col(SeatRow.seat) == MessageRow.seat)


def _from_scripts(connection: Connection, room: str, player_id: str) -> dict[str, set[int]]:
    """A bot that runs their workshop script says what they wrote."""
    written = select(ScriptRow.witness).where(ScriptRow.player_id == player_id)
    found: dict[str, set[int]] = defaultdict(set)
    if names := [name for name in connection.scalars(written) if name]:
        query = select(MessageRow.game_id, MessageRow.n).join(GameRow).join(SeatRow, _SPEAKER)
        query = query.where(GameRow.room == room, col(SeatRow.name).in_(names))
        for game_id, n in connection.execute(query.where(col(SeatRow.player_id).is_(None))):
            found[game_id].add(n)
    return found


def _from_memory(
    connection: Connection, among: ColumnElement[bool], affected: list[WordsInGame]
) -> Iterator[tuple[str, int]]:
    """The bots' messages whose trace names one of these messages as its line."""
    wanted = {(words.game.row.id, n) for words in affected for n in words.messages}
    in_games = col(LineRow.game_id).in_({game_id for game_id, _ in wanted})
    kept = select(LineRow.game_id, LineRow.n, LineRow.position).where(in_games)
    positions = {
        f"{game_id}.{n}": position
        for game_id, n, position in connection.execute(kept)
        if position is not None and (game_id, n) in wanted
    }
    if not positions:
        return
    games = {line.rpartition(".")[0] for line in positions}
    named = or_(*(cast(MessageRow.trace, Text).contains(each) for each in games))
    query = select(MessageRow.game_id, MessageRow.n, MessageRow.trace)
    query = query.join(SeatRow, _SPEAKER).where(among, named)
    query = query.where(col(SeatRow.lines_known) > min(positions.values()))
    for game_id, n, trace in connection.execute(query):
        if any(str(step["data"].get("line")) in positions for step in trace):
            yield game_id, n
