"""Reads an endpoint's response: the model's text, or why there is none."""

import json
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any

from bots.errors import BotError
from bots.llm.key import Key
from bots.llm.transport import Passing, Response
from bots.wording import tidy


@dataclass(frozen=True, slots=True)
class Completion:
    text: str
    model: str | None
    tokens: int | None
    cut_off: bool


def read(response: Response, key: Key) -> Completion:
    if response.status != 200:
        raise _failure(response, key)
    try:
        body = json.loads(response.body)
        choice = body["choices"][0]
        text = choice["message"].get("content") or ""
        if isinstance(text, list):
            text = "".join(part["text"] for part in text if part.get("type") == "text")
        model = body.get("model")
        return Completion(
            text=key.hide(text.strip()),
            model=tidy(key.hide(model))[:200] if isinstance(model, str) else None,
            tokens=_tokens(body.get("usage")),
            cut_off=choice.get("finish_reason") == "length",
        )
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        pass  # Raised below, so that the error does not carry the body along as its context.
    raise Passing("The endpoint's answer is not a chat completion. Is it OpenAI-compatible?")


def _tokens(usage: Any) -> int | None:
    if not isinstance(usage, dict):
        return None
    counts = {name: n for name, n in usage.items() if type(n) is int and 0 < n < 10**9}
    parts = counts.get("prompt_tokens", 0) + counts.get("completion_tokens", 0)
    return counts.get("total_tokens", parts) or None


def _failure(response: Response, key: Key) -> BotError:
    status = response.status
    if status in (401, 403):
        # Its own words are left out, since some services quote a part of the key.
        return BotError(f"The endpoint refused access (HTTP {status}). Check 'key_variable'.")
    if 300 <= status < 400:
        return BotError(f"The endpoint redirects (HTTP {status}). Give its final address instead.")
    said = tidy(key.hide(_complaint(response.body)))[:200]
    message = f"The endpoint answered HTTP {status}" + (f' ("{said}").' if said else ".")
    if status in (408, 429) or status >= 500:
        return Passing(message, _seconds(response.retry_after))
    cure = "Check 'endpoint', which usually ends in /v1, and 'model'." if status == 404 else ""
    return BotError(f"{message} {cure or 'Check the options against its documentation.'}")


def _complaint(body: bytes) -> str:
    try:
        said = json.loads(body)
    except (ValueError, RecursionError):
        return body.decode(errors="replace")
    for name in ("error", "detail", "message"):
        if isinstance(said, dict):
            said = said.get(name, said)
    return said if isinstance(said, str) else body.decode(errors="replace")


def _seconds(retry_after: str) -> float | None:
    """Retry-After is a number of seconds, or a date."""
    try:
        return max(0.0, float(retry_after))
    except ValueError:
        pass
    try:
        return max(0.0, (parsedate_to_datetime(retry_after) - datetime.now(UTC)).total_seconds())
    except (ValueError, TypeError, OverflowError):
        return None
