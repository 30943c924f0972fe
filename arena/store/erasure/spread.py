"""Follows a person's words to wherever a bot or another person has repeated them."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from sqlalchemy import Connection, Text, and_, cast, or_
from sqlmodel import col, select

from arena.game.quoting import Wording
from arena.store.games import StoredGame, games_of
from arena.store.tables import GameRow, LineRow, MessageRow, ScriptRow, SeatRow

GAMES_PER_QUERY = 100


@dataclass(slots=True)
class Trail:
    """What one game holds of the person's words."""

    game: StoredGame
    own_seat: int | None
    messages: set[int] = field(default_factory=set)
    _wordings: list[Wording] = field(default_factory=list)

    def is_quoted_in(self, text: str) -> bool:
        """Elsewhere than in their own games, a shared "lol" is nobody's."""
        wording, own = Wording(text), self.own_seat is not None
        return any(wording.repeats(x) or (own and wording.is_same(x)) for x in self._wordings)

    def is_repeated_in(self, text: str) -> bool:
        """Stricter, for an answer to a question: its "Netherlands" is not that of the chat."""
        return any(map(Wording(text).quotes, self._wordings))

    def follow(self, echoes: Collection[int]) -> None:
        """A bot can rephrase what it has heard, so from then on all that it says goes too."""
        self._wordings = []
        told: set[int] = set()
        for said in self.game.messages:
            is_bot = self.game.seats[said.seat].player_id is None
            if is_bot and (said.n in echoes or said.conversation in told):
                self.messages.add(said.n)
            elif not is_bot and (said.seat == self.own_seat or self.is_quoted_in(said.text)):
                self.messages.add(said.n)
                told.add(said.conversation)
            if said.n in echoes or (said.n in self.messages and not is_bot):
                self._wordings += map(Wording, {said.text, said.shown_text})


def trails_of(connection: Connection, room: str, player_id: str) -> list[Trail]:
    trails: dict[str, Trail] = {}
    echoes = _from_scripts(connection, room, player_id)
    played = connection.scalars(select(SeatRow.game_id).where(SeatRow.player_id == player_id))
    due = {*played, *echoes}
    while due:
        ids = sorted(due)[:GAMES_PER_QUERY]
        due -= set(ids)
        for game in list(games_of(connection, None, col(GameRow.id).in_(set(ids) - trails.keys()))):
            own = next((each.seat for each in game.seats if each.player_id == player_id), None)
            trails[game.row.id] = Trail(game, own)
        for game_id in ids:
            trails[game_id].follow(echoes[game_id])
        for game_id, n in _from_memory(connection, room, [trails[each] for each in ids]):
            if n not in echoes[game_id]:
                echoes[game_id].add(n)
                due.add(game_id)
    return list(trails.values())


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
    connection: Connection, room: str, trails: list[Trail]
) -> Iterator[tuple[str, int]]:
    """The bots' messages whose trace names one of these messages as its line."""
    wanted = {(trail.game.row.id, n) for trail in trails for n in trail.messages}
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
    query = select(MessageRow.game_id, MessageRow.n, MessageRow.trace).join(GameRow)
    query = query.join(SeatRow, _SPEAKER).where(GameRow.room == room, named)
    query = query.where(col(SeatRow.lines_known) > min(positions.values()))
    for game_id, n, trace in connection.execute(query):
        if any(str(step["data"].get("line")) in positions for step in trace):
            yield game_id, n
