"""What a player has done, as expressions on their row. `game/record.py` is the same in memory."""

from typing import Any

from sqlalchemy import ColumnElement, and_, case, exists, func, select, true
from sqlalchemy.orm import aliased
from sqlmodel import col

from arena.game.formats import FORMATS, Kind, Question
from arena.game.forms import FormId
from arena.game.standing import Exit
from arena.store.tables import AnswerRow, GameRow, PlayerRow, SeatRow, VerdictRow
from arena.study.model import Study

_PLAYER = col(PlayerRow.id)
_GAME, _SEAT, _SITTER = col(SeatRow.game_id), col(SeatRow.seat), col(SeatRow.player_id)


def passed(form: FormId) -> ColumnElement[bool]:
    own = col(AnswerRow.player_id) == _PLAYER
    return exists().where(own, col(AnswerRow.form) == form, col(AnswerRow.passed))


def games_played() -> ColumnElement[int]:
    return select(func.count()).where(_SITTER == _PLAYER).correlate(PlayerRow).scalar_subquery()


def games_missed(study: Study) -> ColumnElement[int]:
    """Closed games in which they gave no verdict or, as the witness, left. A report is neither."""
    own = (col(VerdictRow.game_id) == _GAME, col(VerdictRow.seat) == _SEAT)
    missed = case(
        (_SEAT.in_(FORMATS[study.format].judges), ~(exists().where(*own) | col(SeatRow.waived))),
        else_=col(SeatRow.fault).is_not(None),
    )
    query = select(func.count()).select_from(SeatRow).join(GameRow, col(GameRow.id) == _GAME)
    query = query.where(_SITTER == _PLAYER, col(GameRow.closed_ms).is_not(None))
    query = query.where(col(SeatRow.stepped_out).is_(None), missed)
    return query.correlate(PlayerRow).scalar_subquery()


def successes(study: Study) -> ColumnElement[int]:
    """A person passes as human just when the verdict is right, so it counts for all in its game."""
    other = aliased(SeatRow)
    is_person, choice = col(other.player_id).is_not(None), col(VerdictRow.choice)
    table = FORMATS[study.format]
    if table.question is Question.WHICH_IS_HUMAN:
        seats = {label: side.partner for label, side in table.sides[0].items()}
        right = and_(col(other.seat) == case(seats, value=choice), is_person)
    else:
        kind = case((is_person, Kind.HUMAN.value), else_=Kind.MACHINE.value)
        right = and_(col(other.seat) != col(VerdictRow.seat), kind == choice)
    query = select(func.count()).select_from(SeatRow).where(_SITTER == _PLAYER)
    query = query.join(VerdictRow, col(VerdictRow.game_id) == _GAME)
    query = query.join(other, col(other.game_id) == _GAME).where(right)
    return query.correlate(PlayerRow).scalar_subquery() + col(PlayerRow.erased_successes)


def way_out(study: Study) -> ColumnElement[Any]:
    """The stored exit, or the one that is theirs although they have not pressed the last button."""
    if study.matching != "queue":
        return col(PlayerRow.exit).label("exit")
    finished = and_(
        passed(FormId.SURVEY) if study.survey else true(),
        games_played() >= study.games_per_player,
    )
    return func.coalesce(PlayerRow.exit, case((finished, _after_last_game(study))))


def _after_last_game(study: Study) -> ColumnElement[Any]:
    """None while it runs, and for someone who abandoned it."""
    other = aliased(SeatRow)
    partner = exists().where(col(other.game_id) == _GAME, col(other.seat) != _SEAT)
    verdict = exists().where(col(VerdictRow.game_id) == _GAME)
    stepped_out = col(SeatRow.stepped_out).is_not(None)
    is_judge = _SEAT.in_(FORMATS[study.format].judges)
    closed: ColumnElement[bool] = col(GameRow.closed_ms).is_not(None)
    if not study.survey and study.reveal != "never":
        # They have seen no code, and no survey shows that they were still there.
        closed &= ~is_judge & col(SeatRow.fault).is_(None)
    own_verdict = verdict.where(col(VerdictRow.seat) == _SEAT)
    is_over = closed | col(SeatRow.waived) | stepped_out | own_verdict
    partner_left = case(
        (is_judge, partner.where(col(other.fault).is_not(None))),
        else_=~(verdict | partner.where(col(other.waived)) | stepped_out),
    )
    reason = case((partner_left, Exit.PARTNER_LEFT.value), else_=Exit.COMPLETED.value)
    query = select(reason).select_from(SeatRow).join(GameRow, col(GameRow.id) == _GAME)
    query = query.where(_SITTER == _PLAYER, col(PlayerRow.game_id) == _GAME, is_over)
    return query.correlate(PlayerRow).scalar_subquery()
