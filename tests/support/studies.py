import json

PEOPLE = {"human": {}}
ELIZA = {"eliza": {}}
ECHO = {"echo": {}}


def study_text(witnesses=None, **settings):
    """A study file with instant bots and answers, and no throttle, unless told otherwise."""
    settings = {"pacing": "none", "reveal": "verdict", "commands_per_second": 10_000} | settings
    lines = [f"{key} = {_toml(value)}" for key, value in settings.items()]
    for name, keys in (witnesses or {}).items():
        lines.append(f"[witnesses.{json.dumps(name)}]")
        lines += [f"{key} = {_toml(value)}" for key, value in keys.items()]
    return "\n".join(lines) + "\n"


def _toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {_toml(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_toml, value)) + "]"
    return json.dumps(value, ensure_ascii=False)
