"""The exported tables of games, verdicts and messages."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from operator import attrgetter
from string import ascii_uppercase
from typing import Any

from sqlalchemy import and_, bindparam, select

from arena.features.export.source import ExportedRoom, Row
from arena.formats import READ_AS, TRANSCRIPT, Kind
from arena.game.results import SeatFacts
from arena.store.imported import UNTIMED
from arena.store.redactions import Redactions
from arena.store.results import GAME, MESSAGE, OLDEST_FIRST, SEAT, json_text, parsed
from arena.text.style import STYLE_STEP

_FAULT = attrgetter("fault")

GAMES_AT_ONCE = 100

_GAMES = (
    select(GAME.c.id, GAME.c.started_ms)
    .where(GAME.c.room == bindparam("room"))
    .order_by(*OLDEST_FIRST)
)
_CHECKED = select(GAME.c.id).where(GAME.c.room == bindparam("room"), GAME.c.checked)
_SEEN = (
    select(
        *MESSAGE.c["game_id", "conversation", "seat", "shown_text", "at_ms", "erased"],
        SEAT.c.player_id,
    )
    .join(SEAT, and_(SEAT.c.game_id == MESSAGE.c.game_id, SEAT.c.seat == MESSAGE.c.seat))
    .where(MESSAGE.c.game_id.in_(bindparam("games", expanding=True)))
    .order_by(MESSAGE.c.game_id, MESSAGE.c.n)
)
_WHOLE = _SEEN.add_columns(MESSAGE.c.text, json_text(MESSAGE.c.trace))


def games(source: ExportedRoom) -> Iterator[Row]:
    checked = {game_id for (game_id,) in source.stream(_CHECKED)}
    is_rated = source.format.is_rated
    exclusions = source.exclusions() if is_rated else None
    for result in source.all_results():
        seats, game = result.seats, result.seats[0]
        judges, rules = result.judges, None if game.source_game_id else exclusions
        witness = seats[result.positions[judges[0]].subject]
        yield {
            "game_id": game.game_id,
            **source.keys,
            **({"format": TRANSCRIPT} if game.source_game_id else {}),
            "round": game.round,
            "witness": witness.name,
            "ending": result.ending,
            "started_at": game.started_at,
            "interrupted": game.interrupted,
            "counted_anyway": game.counted_anyway,
            "checked": game.game_id in checked,
            "witness_fault": _fault(each for judge in judges for each in result.partners(judge)),
            "bot_version": witness.bot_version,
            "bot_hash": witness.bot_hash,
            "chat_ms": None if game.source_game_id else game.chat_ms,
            "ratings_excluded": rules and rules.next_reason(result, judges[0]),
            "disclosed": (is_rated and not game.source_game_id) or game.disclosed,
            "hands_human": game.hands_human,
            "hands_machine": game.hands_machine,
        }


def verdicts(source: ExportedRoom, *, whole: bool = True) -> Iterator[Row]:
    """Unless `whole`, without the columns that no report reads."""
    exclusions = source.exclusions()
    human, machine = Kind.HUMAN.value, Kind.MACHINE.value
    for result in source.all_results():
        read = result.seats[0].source_game_id
        for seat in (
            result.judges if read or not (source.format.is_rated or source.study.stage) else ()
        ):
            judge, position = result.seats[seat], result.positions[seat]
            if judge.player_id is None or not (judge.ending or judge.closed):
                continue
            if source.is_imported and seat and not _was_given(judge):
                continue
            witness, partners = result.seats[position.subject], result.partners(seat)
            person = next((each for each in partners if each.player_id), None)
            exclusion = exclusions.next_reason(result, seat)
            number = judge.game_number if source.is_imported else exclusions.number(judge)
            row: Row = {
                "game_id": judge.game_id,
                **source.keys,
                "judge_id": judge.player_id,
                "judge_game_number": number,
                "witness": witness.name,
                "witness_kind": human if witness.is_person else machine,
                "witness_id": person and person.player_id,
                "judged_human": position.outcome.judged_human,
                "correct": position.outcome.correct,
                "confidence": judge.confidence,
                "excluded": exclusion is not None,
                "exclusion_reason": exclusion,
                "wait_ms": judge.waited_ms,
                "conversation": position.conversation,
                "chips": parsed(judge.chips),
                "witness_fault": _fault(partners),
                "condition": source.conditions.get(judge.player_id),
                **source.factor_columns.get(witness.name, {}),
                "judge_kind": "reader" if read else "interrogator",
                "source_game_id": read,
                "source_format": read and READ_AS[len(result.seats)],
            }
            if read:
                row["format"] = TRANSCRIPT
            yield row | _details(source, judge, person) if whole else row


def _was_given(judge: SeatFacts) -> bool:
    """A folder may hold one side's verdict on a mutual game, and say nothing of the other's."""
    return bool(judge.choice or judge.excluded or judge.game_number)


def _details(source: ExportedRoom, judge: SeatFacts, person: SeatFacts | None) -> Row:
    absence = "withdrawn" if judge.erased else "no_verdict"
    reason, erased_at = judge.reason, source.room.words_erased_at
    if reason == "" and erased_at and judge.started_at <= erased_at:
        reason, absence = None, "erased"
    return {
        "reason": reason,
        "judge_pastes": judge.pastes,
        "judge_hidden_tabs": judge.hidden_tabs,
        "judge_reconnections": judge.reconnections,
        "witness_pastes": person and person.pastes,
        "witness_hidden_tabs": person and person.hidden_tabs,
        "witness_reconnections": person and person.reconnections,
        "why_missing": absence if reason is None else None,
    }


def _fault(seats: Iterable[SeatFacts]) -> str | None:
    return next(filter(None, map(_FAULT, seats)), None)


def messages(source: ExportedRoom) -> Iterator[Row]:
    absence = "erased" if source.room.words_erased_at else "withdrawn"
    redactions = Redactions(source.connection, source.code)
    for row, (text, steps) in _read_messages(source, _WHOLE, source.stream(_GAMES)):
        trace = parsed(steps)
        row["flagged"] = bool(trace) and any(step["kind"] == "flag" for step in trace)
        # The first release's steps have no "after", and its messages export as they did then.
        if trace and trace[-1]["kind"] == STYLE_STEP and "after" in trace[-1]["data"]:
            text = trace[-1]["data"].get("before", text)
        row["text"], row["trace"] = (None, None) if row["erased"] else (text, trace)
        row["why_missing"] = absence if row["erased"] else None
        game_id, shown, by_bot = (
            str(row["game_id"]),
            str(row["shown_text"] or ""),
            not row["sender_id"],
        )
        row["needs_redaction"] = bool(redactions.spans(game_id, shown, by_bot=by_bot, trace=trace))
        yield row


def transcripts(source: ExportedRoom, game_ids: Collection[str]) -> Iterator[Row]:
    games = (game for game in source.stream(_GAMES) if game[0] in game_ids)
    return (row for row, _ in _read_messages(source, _SEEN, games))


def _read_messages(
    source: ExportedRoom, query: Any, games: Iterator[Any]
) -> Iterator[tuple[Row, list[Any]]]:
    """What was seen of each message, and the query's further columns."""
    roles = [role.value for role in source.format.seats]
    human, machine = Kind.HUMAN.value, Kind.MACHINE.value
    while starts := dict(list(islice(games, GAMES_AT_ONCE))):
        by_game = defaultdict(list)
        for found in source.connection.execute(query, {"games": list(starts)}).all():
            by_game[found[0]].append(found)
        for game_id, started_ms in starts.items():
            counts = [0] * len(source.format.conversations)
            for _, conversation, seat, shown, at_ms, erased, player, *more in by_game[game_id]:
                erased = erased or (game_id, sum(counts)) in source.being_erased
                counts[conversation] += 1
                row: Row = {
                    "game_id": game_id,
                    "conversation": ascii_uppercase[conversation],
                    "n": counts[conversation],
                    "sender_id": player,
                    "sender_role": roles[seat],
                    "sender_kind": human if player else machine,
                    "shown_text": None if erased else shown,
                    "at_ms": None if at_ms == UNTIMED else at_ms - started_ms,
                    "erased": erased,
                }
                yield row, more
