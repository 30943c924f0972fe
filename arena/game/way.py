"""A player's way through a study: consent, check, games, survey, reveal, and out."""

from dataclasses import replace

from arena.game.cast import Outcome
from arena.game.commands import Refusal
from arena.game.forms import Answer, Form, FormId, consent_form, rating_form
from arena.game.record import Record
from arena.game.standing import Exit, Phase, Standing, after_exit, wait_ends_ms
from arena.game.state import Game
from arena.game.views import Completion, Situation
from arena.study.model import Study


def situation_of(
    study: Study, standing: Standing, record: Record, game: Game | None, seat: int, *, paused: bool
) -> Situation:
    if game and not standing.exit and game.id not in record.outcomes:
        return at_table(game, seat, paused=paused)
    if study.reveal == "never" and (earned := record.earned_exit(study)):
        # With no answer ever to come, the last step leads straight out.
        standing = after_exit(standing, earned)
    known = revealed(study, standing, record)
    reveal = next((each for each in known if each.game == standing.game), None)
    form = _due_form(study, standing, record, reveal)
    phase = _phase(standing, form, reveal)
    return Situation(
        phase=phase,
        game=game if phase in (Phase.HELD, Phase.REVEAL) else None,
        seat=seat,
        paused=paused,
        wait_ends_ms=wait_ends_ms(standing, study),
        form=form,
        reveal=reveal,
        results=known if reveal else (),
        exit=standing.exit if phase is Phase.DONE else None,
        completion=_completion(study, standing.exit) if phase is Phase.DONE else None,
        withdrawn=record.erased,
    )


def at_table(game: Game, seat: int, *, paused: bool = False) -> Situation:
    """For a seat whose game is not over."""
    if not game.chat_end:
        return Situation(Phase.CHAT, game, seat, paused)
    rates = game.study.format == "disclosed" and seat in game.format.judges
    form = rating_form(FormId.BEFORE, game.id) if rates else None
    return Situation(Phase.VERDICT, game, seat, paused, form=form)


def revealed(study: Study, standing: Standing, record: Record) -> tuple[Outcome, ...]:
    """The games whose answers the player may know. A survey is answered without the last one."""
    outcomes = tuple(record.outcomes.values())
    if study.reveal == "never":
        return ()
    if _owes_survey(study, standing, record):
        outcomes = outcomes[:-1]
    elif study.reveal == "end" and (standing.exit or record.earned_exit(study)):
        return outcomes
    return tuple(each for each in outcomes if each.game not in record.held)


def after_ready(
    study: Study, standing: Standing, record: Record, seen: Situation, now: int
) -> Standing:
    if seen.phase is Phase.WAITING:
        return standing
    if seen.phase is Phase.DONE:
        raise Refusal("done", "You have finished in this room.")
    if seen.phase in (Phase.CHAT, Phase.VERDICT):
        raise Refusal("in_game", "You are in a game. Finish it first.")
    if seen.form and seen.form.id is not FormId.AFTER:
        raise Refusal("form_first", f"Answer the form '{seen.form.id}' first.")
    if earned := record.earned_exit(study):
        return after_exit(standing, earned)
    # An answer that is still held stays with the player, to be shown when it is released.
    return Standing(standing.game if seen.phase is Phase.HELD else None, now)


def after_answer(standing: Standing, form: Form, answer: Answer) -> Standing:
    if answer.passed or (form.attempts_left or 0) > 1:
        return standing
    return replace(standing, exit=Exit.FAILED_CHECK if form.id is FormId.CHECK else Exit.NO_CONSENT)


def _owes_survey(study: Study, standing: Standing, record: Record) -> bool:
    if not (study.survey and record.outcomes) or record.attempts(FormId.SURVEY) or record.erased:
        return False
    if standing.exit:
        return standing.exit is Exit.NO_PARTNER
    return len(record.outcomes) >= study.games_per_player


def _due_form(
    study: Study, standing: Standing, record: Record, reveal: Outcome | None
) -> Form | None:
    if study.survey and _owes_survey(study, standing, record):
        return Form(FormId.SURVEY, study.survey.text, study.survey.questions)
    if standing.exit:
        return None
    if study.consent and not record.passed(FormId.CONSENT):
        return consent_form(study.consent.text, ask_to_publish=study.consent.ask_to_publish)
    if study.check and not record.passed(FormId.CHECK):
        left = study.check.attempts - record.attempts(FormId.CHECK)
        return Form(FormId.CHECK, study.check.text, study.check.questions, attempts_left=left)
    if study.format == "disclosed" and reveal and not record.attempts(FormId.AFTER, reveal.game):
        return rating_form(FormId.AFTER, reveal.game)
    return None


def _phase(standing: Standing, form: Form | None, reveal: Outcome | None) -> Phase:
    if form and form.id in (FormId.CONSENT, FormId.SURVEY):
        return Phase(form.id)
    if standing.exit:
        return Phase.DONE
    if standing.waiting_since_ms is not None:
        return Phase.WAITING
    if standing.game is None:
        return Phase.IDLE
    return Phase.REVEAL if reveal else Phase.HELD


def _completion(study: Study, reason: Exit | None) -> Completion | None:
    if not (study.prolific and reason):
        return None
    code = study.prolific.code(reason)
    return Completion(reason, code, code and study.prolific.url(code))
