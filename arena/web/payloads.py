"""The shapes of what clients send."""

import json
from typing import Annotated, Any, Literal, Self, TypeVar

import regex
from flask import request
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationError,
    model_validator,
)
from pydantic_core import ErrorDetails
from werkzeug.exceptions import RequestEntityTooLarge

from arena.game.commands import Refusal
from arena.game.text import is_storable

P = TypeVar("P", bound="Payload")


def _storable(text: str) -> str:
    if not is_storable(text):
        raise ValueError("should be valid Unicode")
    return text


def _trimmed(text: str) -> str:
    """An id that was copied from a page or a file may bring invisible characters along."""
    return regex.sub(r"^[\s\p{Cf}]+|[\s\p{Cf}]+$", "", text)


def _whole(number: object) -> object:
    """JSON does not tell 70 from 70.0."""
    return int(number) if isinstance(number, float) and number.is_integer() else number


Id = Annotated[str, Field(min_length=1, max_length=64), AfterValidator(_storable)]
Total = Annotated[int, BeforeValidator(_whole), Field(ge=0, le=1_000_000)]
ExternalId = Annotated[
    str,
    StringConstraints(strip_whitespace=True, max_length=200),
    AfterValidator(_storable),
    AfterValidator(_trimmed),
]


class Payload(BaseModel):
    model_config = ConfigDict(strict=True, frozen=True)


class Empty(Payload):
    pass


class ReadyPayload(Payload):
    half: Literal["left", "right"] | None = None


class SayPayload(Payload):
    id: Id
    game: Id
    conversation: str
    text: str


class VerdictPayload(Payload):
    id: Id
    game: Id
    choice: str
    confidence: Annotated[int, BeforeValidator(_whole)]
    reason: str | None = None
    chips: list[str] | None = None


class ReportPayload(Payload):
    id: Id
    game: Id
    reason: str | None = None


class AnswerPayload(Payload):
    id: Id
    form: str
    answers: dict[str, Any]


class SignalPayload(Payload):
    game: Id
    pastes: Total = 0
    hidden_tabs: Total = 0


class JoinPayload(Payload):
    external_id: ExternalId | None = None
    study_id: ExternalId | None = None
    session_id: ExternalId | None = None
    token: str | None = None


class RoomPayload(Payload):
    preset: str | None = None
    study: str | None = None

    @model_validator(mode="after")
    def _one_of_them(self) -> Self:
        if (self.preset is None) == (self.study is None):
            raise ValueError("should have either 'preset' or 'study'")
        return self


class ExtendPayload(Payload):
    seconds: Annotated[float, Field(ge=1, le=3600)] = 30


class AlertPayload(Payload):
    stop_chat: bool = False


class LinesPayload(Payload):
    approve: list[str] = []
    reject: list[str] = []


def parse(shape: type[P], data: object) -> P:
    try:
        return shape.model_validate({} if data is None else data)
    except ValidationError as error:
        problems = " ".join(_explain(each) for each in error.errors()[:5])
        raise Refusal("invalid_request", problems) from error


def parse_body(shape: type[P]) -> P:
    try:
        data = json.loads(request.get_data() or "{}")
    except RecursionError as error:
        raise Refusal("invalid_request", "The body is nested too deeply.") from error
    except RequestEntityTooLarge as error:
        limit = request.max_content_length
        raise Refusal("too_large", f"A request may have at most {limit:,} bytes.") from error
    except ValueError as error:
        raise Refusal("invalid_request", f"The body is not valid JSON: {error}.") from error
    return parse(shape, data)


def _explain(error: ErrorDetails) -> str:
    field = f"'{error['loc'][0]}'" if error["loc"] else "The data"
    problem = {
        "missing": "is missing",
        "model_type": "should be an object",
        "string_unicode": "should be valid Unicode",
    }.get(error["type"], error["msg"])
    for prefix in ("Value error, ", "Input ", "String "):
        problem = problem.removeprefix(prefix)
    return f"{field} {problem}."
