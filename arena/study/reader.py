"""Turns a study file's text into a `Study`, or says what is wrong with it."""

import json
import re
import tomllib
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from hashlib import sha256
from typing import Any, get_args

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from arena.languages import Translatable
from arena.study.model import Study
from arena.study.straighten import straighten

MAX_CHARS = 300_000
MOST_PROBLEMS = 20

_QUESTIONS_CURE = "Begin each question with double brackets, as in [[survey.questions]]."
_EXPECTED = {
    "int_type": "should be a whole number, without quotes",
    "float_type": "should be a number, without quotes",
    "bool_type": "should be true or false, without quotes",
    "string_type": "should be text in quotes",
    "dict_type": "should be a list of sections such as [witnesses.eliza]",
    "model_type": "should be a section, with its name in [brackets]",
    "list_type": "should be a list in [brackets]",
    "string_pattern_mismatch": "should be one word that begins with a letter, such as age_group",
}

MAX_DEPTH = 50

# The time to parse a dotted key grows with the square of its parts, so this is found first.
_KEY_PART = r"""[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+'"""
_LONG_KEY = re.compile(rf"(?:\.[ \t]*+(?:{_KEY_PART})[ \t]*+){{{MAX_DEPTH}}}")


class StudyError(Exception):
    """The study cannot be used. The message is meant for its author."""

    @property
    def sentence(self) -> Translatable:
        """What is said of a study's keys stays English, like the keys. A translation says so."""
        text = str(self)
        return (
            text
            if isinstance(text, Translatable)
            else Translatable("{study_faults}", study_faults=text)
        )


def read_study(text: str) -> Study:
    if len(text) > MAX_CHARS:
        raise StudyError(
            Translatable(
                "A study file may have at most {limit} characters.", limit=f"{MAX_CHARS:,}"
            )
        )
    if text.startswith(("{\\rtf", "PK\x03\x04")):
        raise StudyError(
            Translatable("The study file is a word processor's document. Save it as plain text.")
        )
    if re.search("[\ud800-\udfff\0]", text):
        raise StudyError(Translatable("The study file is not valid text. Save it as UTF-8."))
    values = _read_toml(normal(text))
    # Written as an escape. PostgreSQL would store it, and then fail to list any room.
    if "\\u0000" in json.dumps(values, default=str):
        raise StudyError("The study file holds the character \\u0000. Take it out.")
    _refuse_recruiting_for_rounds(values)
    try:
        return Study.model_validate(values)
    except ValidationError as error:
        problems = list(dict.fromkeys(map(_explain, error.errors()[:MOST_PROBLEMS])))
        if error.error_count() > MOST_PROBLEMS:
            problems.append(f"And {error.error_count() - MOST_PROBLEMS:,} more.")
        raise StudyError("\n".join(problems)) from error


def _refuse_recruiting_for_rounds(values: Mapping[str, Any]) -> None:
    """Not in the model, which must still read the rooms that were stored like this."""
    for key, value in (("matching", "rounds"), ("workshop", True), ("across_halves", True)):
        if "prolific" in values and values.get(key) == value:
            raise StudyError(
                "[prolific] needs a queue: in rounds nobody is ever done, so nobody gets a code. "
                f"Take out {key} = {json.dumps(value)}, or [prolific]."
            )


def plan_hash(text: str, scripts: Mapping[str, str | None]) -> str:
    """One SHA-256 for the file and its witnesses' scripts, whichever system saved it."""
    lines = [f"{name} {scripts[name]}" for name in sorted(scripts) if scripts[name]]
    return sha256("\n".join([normal(text).rstrip(), *lines]).encode()).hexdigest()


def normal(text: str) -> str:
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _read_toml(text: str) -> dict[str, Any]:
    try:
        try:
            return _shallow_toml(text)
        except tomllib.TOMLDecodeError:
            return _shallow_toml(straighten(text))
    except RecursionError as error:
        raise StudyError(
            f"The study file is nested too deeply: over {MAX_DEPTH} levels."
        ) from error
    except ValueError as error:
        cure = _cure(str(error), text)
        raise StudyError(f"The study file is not valid TOML: {error}. {cure}") from error


def _cure(complaint: str, text: str) -> str:
    place = re.search(r"at line (\d+)", complaint)
    line = "".join(text.split("\n")[int(place[1]) - 1 :][:1]) if place else ""
    if "\\" in line:
        return "Write each backslash twice, or put the text in 'single quotes'."
    if "twice" in complaint and "questions" in line:
        return _QUESTIONS_CURE
    if "twice" in complaint or "overwrite" in complaint:
        return "Each key and each [section] may stand only once."
    if "Illegal character" in complaint or "Unterminated" in complaint:
        return 'Close each quote. Text of several lines goes between """ and """.'
    return 'Each line should read like chat_seconds = 180 or title = "Year 9".'


def _explain(error: ErrorDetails) -> str:
    key = ".".join(str(part + 1) if isinstance(part, int) else part for part in error["loc"])
    if error["type"] == "value_error":
        return str(error["ctx"]["error"])
    if error["loc"][-2:-1] == ("correct",):
        return f"'{key.rpartition('.')[0]}' should be one answer: text in quotes, or a number."
    if error["type"] == "missing":
        return f"'{key}' is missing."
    if error["type"] == "list_type" and error["loc"][-1] == "questions":
        return _QUESTIONS_CURE
    if error["type"] == "extra_forbidden":
        *section, wrong = error["loc"]
        if section and wrong in Study.model_fields:
            return f"'{wrong}' is for the whole study. Move it above the first [section]."
        nearest = get_close_matches(str(wrong).lower(), _keys_of(section), n=1, cutoff=0)[0]
        return f"Unknown key '{key}'. Did you mean '{nearest}'?"
    if error["loc"][0] == "factors" and error["type"] in ("dict_type", "list_type"):
        return f"'{key}' is not right. Write [factors.NAME], and under it LEVEL = [\"witness\"]."
    if error["loc"] == ("conditions",):
        return "Give each condition a section of its own, such as [conditions.warned]."
    expected = _EXPECTED.get(error["type"]) or re.sub("^(Input|String|List) ", "", error["msg"])
    return f"'{key}' {expected}, but it is {error['input']!r:.60}."


def _keys_of(section: Sequence[str | int]) -> list[str]:
    model: Any = Study
    for name in section[:1] if section[:1] == ["conditions"] else section:
        if isinstance(name, str):
            annotation = model.model_fields[name].annotation
            kinds = (annotation, *get_args(annotation))
            model = next(x for x in kinds if hasattr(x, "model_fields"))
    return list(model.model_fields)


def _shallow_toml(text: str) -> dict[str, Any]:
    """Raises `RecursionError` past the limit, as tomllib does past its own."""
    if _LONG_KEY.search(text):
        raise RecursionError
    data = tomllib.loads(text)
    level: list[Any] = [data]
    for _ in range(MAX_DEPTH):
        inside = (each.values() if isinstance(each, dict) else each for each in level)
        level = [x for values in inside for x in values if isinstance(x, dict | list)]
    if level:
        raise RecursionError
    return data
