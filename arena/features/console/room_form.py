"""Turns the console's short form into a study file, which keeps its preset's comments."""

import re
from functools import cache
from typing import Annotated, Any, Literal, Self, get_args

import tomlkit
from pydantic import Base64Bytes, ConfigDict, Field, model_validator

from arena import languages
from arena.languages import Translatable
from arena.server.payloads import Id, Payload, parse
from arena.study import presets
from arena.study.model import HUMAN, WITNESS_NAME_CHARS, ClosingTime, Language, Study
from arena.study.reader import StudyError, read_study
from arena.text.messages import is_storable
from arena.witnesses.permissions import Permissions
from bots.languages import translation
from bots.text_files import decode

Bot = Literal["eliza", "echo", "tiny", "cascade", "recall"]

CHATS_AT_HOME = 3


class RoomPayload(Payload):
    preset: str | None = None
    study: str | None = None
    original: Annotated[Id | None, Field(alias="copy")] = None

    @model_validator(mode="after")
    def _one_of_them(self) -> Self:
        if [self.preset, self.study, self.original].count(None) != 2:
            raise ValueError("should have either 'preset' or 'study', or else 'copy'")
        return self


class ModelChoice(Payload):
    model_config = ConfigDict(extra="forbid")

    model: Annotated[str, Field(max_length=1000)] = ""
    endpoint: str | None = None
    """Without one, the model is local."""
    persona: Annotated[str, Field(max_length=20_000)] = ""

    @property
    def name(self) -> str:
        """What players are told at the reveal."""
        last = re.split(r"[\\/]", self.model.strip().rstrip("\\/"))[-1]
        name = last[:WITNESS_NAME_CHARS].strip()
        is_taken = name.casefold() in (HUMAN, "therapist", *get_args(Bot))
        return name if name and name.isprintable() and not is_taken else "model"

    def witness(self, permissions: Permissions) -> dict[str, Any]:
        """Whether it is allowed is checked later, as for any study."""
        keys = {
            "bot": "llm" if self.endpoint else "local",
            "endpoint": _text(self.endpoint),
            "key_variable": dict(permissions.endpoints).get(self.endpoint or ""),
            "model": _text(self.model),
            "persona": _text(self.persona),
        }
        return {key: value for key, value in keys.items() if value} | {"weight": 1}


class Settings(Payload):
    """Whatever is left out stays as the preset has it."""

    model_config = ConfigDict(extra="forbid")

    title: str | None = None
    language: Language | None = None
    minutes: Annotated[float, Field(gt=0, le=60)] | None = None
    model: ModelChoice | None = None
    bots: list[Bot] | None = None
    echo_repeats: bool | None = None
    across_halves: bool | None = None
    help_text: str | None = None
    closes_at: ClosingTime | None = None
    chats_from: Id | None = None

    @model_validator(mode="after")
    def _has_a_machine(self) -> Self:
        if self.bots == [] and not self.model:
            raise ValueError("should have at least one of 'bots', or a 'model'")
        return self


class RoomForm(RoomPayload):
    settings: dict[str, Any] | None = None

    @model_validator(mode="after")
    def _settings_need_a_preset(self) -> Self:
        allowed = {"closes_at", "chats_from"} if self.original else set()
        if self.settings and self.preset is None and self.settings.keys() - allowed:
            raise ValueError("should have 'settings' only together with 'preset'")
        return self

    def changes_to(self, original: Study) -> dict[str, object]:
        """For a copy. It is for another class, which must not get the last one's chats."""
        settings = parse(Settings, self.settings or {})
        found: dict[str, object] = {"closes_at": settings.closes_at} if settings.closes_at else {}
        if settings.chats_from:
            games = original.games_per_player if original.transcripts else 1 + CHATS_AT_HOME
            found |= {"games_per_player": games, "transcripts": {"rooms": [settings.chats_from]}}
        elif original.homework and original.transcripts:
            found |= {"games_per_player": 1, "transcripts": None}
        return found

    def study_text(self, permissions: Permissions) -> str:
        if self.preset is None:
            return self.study or ""
        text = presets.preset(self.preset)
        return _adapt(text, parse(Settings, self.settings), permissions) if self.settings else text


class StudyFile(Payload):
    file: Annotated[Base64Bytes, Field(strict=False)]

    def text(self) -> str:
        try:
            return decode(self.file)
        except UnicodeDecodeError as error:
            raise StudyError(
                Translatable("The file is not plain text. Save it as UTF-8.")
            ) from error


@cache
def starting_points() -> dict[str, Any]:
    """What the form shows for each preset before anything is changed."""
    studies = {name: read_study(presets.preset(name)) for name in presets.NAMES}
    return {
        name: {
            "title": study.title,
            "minutes": study.chat_seconds / 60,
            "bots": list(study.bot_weights),
            "homework": study.homework,
            "pairsInRounds": study.matching == "rounds"
            and study.game_format.pairs_people
            and not study.stage,
        }
        for name, study in studies.items()
    }


def language_choices() -> list[dict[str, Any]]:
    """The form's menu of languages, with the default first."""
    return [
        {"code": code} | {key: languages.load(code)[key] for key in ("name", "titles", "bots")}
        for code in languages.CODES
    ]


def offered_models(permissions: Permissions) -> list[dict[str, str]]:
    local = [{"model": model} for model in permissions.models]
    return local + [{"endpoint": url} for url in dict(permissions.endpoints)]


def _adapt(text: str, settings: Settings, permissions: Permissions) -> str:
    document = tomlkit.parse(text)
    values = {
        "title": _text(settings.title),
        "language": settings.language,
        "chat_seconds": settings.minutes and max(1, round(settings.minutes * 60)),
        "across_halves": settings.across_halves,
        "help_text": _text(settings.help_text),
        "closes_at": settings.closes_at,
    }
    for key, value in values.items():
        if value is not None:
            document[key] = value
    if settings.chats_from:
        document["games_per_player"] = 1 + CHATS_AT_HOME
        document["transcripts"] = {"rooms": [settings.chats_from]}
    witnesses: Any = document["witnesses"]
    if settings.bots or settings.model:
        preset = read_study(text)
        names: list[str] = [
            *dict.fromkeys(preset.bot_weights if settings.bots is None else settings.bots)
        ]
        if settings.model:
            names.append(settings.model.name)
            witnesses[settings.model.name] = settings.model.witness(permissions)
        _keep_bots(witnesses, names, preset)
    if settings.echo_repeats and "echo" in witnesses:
        witnesses["echo"]["memory"] = "room"
    if settings.language and settings.language != languages.ENGLISH:
        _leave_english(witnesses, settings.language)
    return tomlkit.dumps(document)


def _text(typed: str | None) -> str | None:
    if not (typed and typed.strip()):
        return None
    if not is_storable(typed):
        raise StudyError(Translatable("A text in the form has a character that cannot be stored."))
    # tomlkit would write the escape character in a way that only TOML 1.1 can read.
    return typed.replace("\x1b", "").strip()


def _keep_bots(witnesses: Any, names: list[str], preset: Study) -> None:
    """People keep their share of the verdicts, however many bots there are."""
    for name in preset.bot_weights.keys() - set(names):
        del witnesses[name]
    for name in names:
        if name not in witnesses:
            witnesses[name] = {"bot": name, "weight": 1}
    if HUMAN in preset.weights:
        weight = len(names) * preset.weights[HUMAN] / sum(preset.bot_weights.values())
        witnesses[HUMAN]["weight"] = int(weight) if weight.is_integer() else weight


def _leave_english(witnesses: Any, language: str) -> None:
    for name in get_args(Bot):
        if name in witnesses and name not in languages.load(language)["bots"]:
            raise StudyError(
                Translatable("The bot '{name}' speaks only English. Choose other bots.", name=name)
            )
    # Without a script of its own, ELIZA takes the one for the room's language.
    eliza = witnesses.get("eliza", {})
    if "script" in eliza and not translation("eliza", eliza["script"], language):
        del eliza["script"]
