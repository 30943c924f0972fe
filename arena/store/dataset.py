"""The four exported tables, as rows."""

from collections import Counter
from collections.abc import Iterator, Sequence
from string import ascii_uppercase

from sqlalchemy import Connection, true

from arena.game.cast import outcome, subject
from arena.game.record import Record
from arena.game.state import Game
from arena.store.games import StoredGame, games_of
from arena.store.players import whole_players
from arena.store.tables import RoomRow
from arena.study.model import Study

Row = dict[str, object]


def dataset(connection: Connection, rooms: Sequence[RoomRow]) -> dict[str, Iterator[Row]]:
    """Each table is read only as it is consumed."""
    builders = {"verdicts": _verdicts, "messages": _messages, "games": _games, "players": _players}

    def rows(table: str) -> Iterator[Row]:
        for room in rooms:
            yield from builders[table](connection, room, Study.model_validate(room.settings))

    return {table: rows(table) for table in builders}


def _verdicts(connection: Connection, room: RoomRow, study: Study) -> Iterator[Row]:
    judged: Counter[str] = Counter()
    for stored in games_of(connection, room.code):
        game, cast = stored.restore(study), stored.cast
        for seat in game.format.judges if game.chat_end else ():
            judge_id = cast[seat].player
            if judge_id is None:
                continue
            judged[judge_id] += 1
            about, result = subject(game, cast, seat), outcome(game, cast, seat)
            witness, sides = cast[about], game.format.sides[seat]
            verdict, exclusion = game.verdict_of(seat), _exclusion(stored, game, seat)
            partners = (each.player for each in result.partners.values())
            yield {
                **_game_keys(stored, room, study),
                "judge_id": judge_id,
                "judge_game_number": judged[judge_id],
                "witness": witness.name,
                "witness_kind": witness.kind.value,
                "witness_id": next(filter(None, partners), None),
                "conversation": next(key for key, side in sides.items() if side.partner == about),
                "wait_ms": stored.seats[seat].waited_ms,
                "judged_human": result.judged_human,
                "correct": result.correct,
                "confidence": result.confidence,
                "reason": verdict.reason if verdict else None,
                "excluded": exclusion is not None,
                "exclusion_reason": exclusion,
            }


def _exclusion(stored: StoredGame, game: Game, judge: int) -> str | None:
    """Uses only what the judge could see, so that it drops people and bots alike."""
    if stored.row.interrupted:
        return "interrupted"
    speakers = {message.seat for message in stored.messages}
    if any(side.partner not in speakers for side in game.format.sides[judge].values()):
        return "witness_silent"
    return None


def _messages(connection: Connection, room: RoomRow, study: Study) -> Iterator[Row]:
    for stored in games_of(connection, room.code):
        roles, cast = stored.restore(study).format.seats, stored.cast
        counts: Counter[int] = Counter()
        for message in stored.messages:
            counts[message.conversation] += 1
            yield {
                "game_id": message.game_id,
                "conversation": ascii_uppercase[message.conversation],
                "n": counts[message.conversation],
                "sender_id": cast[message.seat].player,
                "sender_role": roles[message.seat].value,
                "sender_kind": cast[message.seat].kind.value,
                "text": message.text,
                "shown_text": message.shown_text,
                "at_ms": message.at_ms - stored.row.started_ms,
                "flagged": any(step["kind"] == "flag" for step in message.trace or ()),
                "trace": message.trace,
            }


def _games(connection: Connection, room: RoomRow, study: Study) -> Iterator[Row]:
    for stored in games_of(connection, room.code, messages_of=()):
        game = stored.restore(study)
        judges = [seat for seat in game.format.judges if stored.seats[seat].player_id]
        witness = stored.seats[subject(game, stored.cast, judges[0])]
        sides = (side for judge in judges for side in game.format.sides[judge].values())
        faults = (stored.seats[side.partner].fault for side in sides)
        yield {
            **_game_keys(stored, room, study),
            "round": stored.row.round,
            "witness": witness.name,
            "ending": stored.row.ending,
            "started_at": stored.row.started_at,
            "interrupted": stored.row.interrupted,
            "chat_ms": game.chat_end and game.chat_end.at_ms - game.started_ms,
            "witness_fault": next(filter(None, faults), None),
            "bot_version": witness.bot_version,
            "bot_hash": witness.bot_hash,
        }


def _players(connection: Connection, room: RoomRow, study: Study) -> Iterator[Row]:
    for stored in whole_players(connection, room.code, true()):
        player, record = stored.row, Record(answers=stored.answers)
        for each in stored.games:
            game = each.restore(study)
            seat = [occupant.player for occupant in each.cast].index(player.id)
            if game.is_over_for(seat):
                record.outcomes[game.id] = outcome(game, each.cast, seat, each.faults)
        # Someone who closes the tab after their last step has completed all the same.
        earned = record.earned_exit(study)
        yield {
            "player_id": player.id,
            "room": room.code,
            "name": player.name,
            "exit": player.exit or (earned and earned.value),
        }


def _game_keys(stored: StoredGame, room: RoomRow, study: Study) -> Row:
    return {"game_id": stored.row.id, "room": room.code, "mode": room.mode, "format": study.format}
