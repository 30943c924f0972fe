"""A view as it goes over the wire."""

from dataclasses import asdict
from typing import Any

from arena.game.cast import Outcome
from arena.game.forms import Form
from arena.game.views import View

_QUESTION_FIELDS = {"id", "text", "type", "choices", "min", "max", "labels", "required"}


def frame(seen: View, seq: int, now: int) -> dict[str, Any]:
    def from_now(at_ms: int | None) -> int | None:
        return None if at_ms is None else max(0, at_ms - now)

    return {
        "seq": seq,
        "phase": seen.phase,
        "role": seen.role,
        "game": seen.game,
        "ends_in_ms": from_now(seen.ends_at_ms),
        "conversations": [
            {
                "label": each.label,
                "my_turn": each.my_turn,
                "typing_in_ms": from_now(each.typing_at_ms),
                "offset": each.length - len(each.fresh),
                "messages": [{"mine": said.mine, "text": said.text} for said in each.fresh],
            }
            for each in seen.conversations
        ],
        "voted": seen.voted,
        "paused": seen.paused,
        "form": _form(seen.form) if seen.form else None,
        "reveal": _reveal(seen.reveal) if seen.reveal else None,
        "results": [_result(each) for each in seen.results],
        "exit": seen.exit,
        "completion": asdict(seen.completion) if seen.completion else None,
        "withdrawn": seen.withdrawn,
    }


def _form(form: Form) -> dict[str, Any]:
    return {
        "id": form.id,
        "text": form.text,
        "questions": [each.model_dump(include=_QUESTION_FIELDS) for each in form.questions],
        "game": form.game,
        "attempts_left": form.attempts_left,
    }


def _reveal(outcome: Outcome) -> dict[str, Any]:
    partners = outcome.partners.items()
    witnesses = {label: {"kind": each.kind, "name": each.name} for label, each in partners}
    return {"correct": outcome.correct, "witnesses": witnesses}


def _result(outcome: Outcome) -> dict[str, Any]:
    return {
        "game": outcome.game,
        "role": outcome.role,
        "judged_human": outcome.judged_human,
        "confidence": outcome.confidence,
        **_reveal(outcome),
    }
