"""What a player's page knows of the study: no witness, no right answer and no completion code."""

from typing import Any

from markupsafe import Markup

from arena.game.formats import FORMATS
from arena.game.text import REASON_CHARS
from arena.live.room import Room
from arena.study.model import Study
from arena.study.questions import ANSWER_CHARS
from arena.web.markdown import as_html


def settings_of(room: Room) -> dict[str, Any]:
    study, recruiter = room.study, room.study.prolific
    parameters = recruiter and {
        "id": recruiter.id_parameter,
        "study": recruiter.study_parameter,
        "session": recruiter.session_parameter,
    }
    return {
        "code": room.code,
        "mode": room.mode,
        "title": study.title,
        "format": study.format,
        "matching": study.matching,
        "reveal": study.reveal,
        "earlyVerdict": FORMATS[study.format].early_verdict,
        "acrossHalves": study.across_halves,
        "workshop": study.workshop,
        "blockPaste": study.block_paste,
        "isStudy": bool(study.consent or recruiter or study.survey or study.debrief),
        "recruiter": parameters,
        "checkAttempts": study.check and study.check.attempts,
        "chatSeconds": study.chat_seconds,
        "messageChars": study.message_chars,
        "reasonChars": REASON_CHARS,
        "answerChars": ANSWER_CHARS,
    }


def texts_of(study: Study) -> dict[str, Markup]:
    steps = {
        "consent": study.consent,
        "instructions": study.instructions,
        "check": study.check,
        "survey": study.survey,
        "debrief": study.debrief,
    }
    return {name: as_html(step.text) for name, step in steps.items() if step and step.text}
