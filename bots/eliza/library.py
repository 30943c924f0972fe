"""Finds a script by name or file, recognises its format and parses it once."""

import re
from collections.abc import Mapping
from functools import cache, lru_cache
from hashlib import sha256
from importlib.resources import files
from typing import NamedTuple

from bots.access import Access
from bots.eliza import archive
from bots.eliza.classic import parser as classic
from bots.eliza.disguise import spellings_in
from bots.eliza.faults import Place, ScriptError
from bots.eliza.keyed import parser as keyed
from bots.errors import BotError
from bots.text_files import decode, is_cascade

SHIPPED = {
    "therapist": "a counsellor who turns every remark back into a question",
    "smalltalk": "a casual chatter, for what people ask in a Turing game",
    "german": "a counsellor and some small talk in German (model-written)",
    "spanish": "a counsellor and some small talk in Spanish (model-written)",
}

_FIRST_SIGN = re.compile(rf"^[^\S\n]*(?:(\()|(?:{'|'.join(keyed.TAGS)})[^\S\n]*:)", re.I | re.M)

Script = classic.ClassicScript | keyed.KeyedScript


class Loaded(NamedTuple):
    script: Script
    fingerprint: str
    spellings: Mapping[str, str]


def load(name: str, access: Access) -> Loaded:
    data = _read(name, access)
    try:
        return _parse_file(data)
    except ScriptError as error:
        raise BotError(f"{name}, {error}") from error


def parse(source: str) -> Script:
    sign = _FIRST_SIGN.search(source)
    if sign and not sign[1]:
        return keyed.parse(source)
    try:
        return classic.parse(source)
    except ScriptError:
        # The format takes a no-break space for a letter, but a web page indents with them.
        if "\xa0" not in source:
            raise
        return classic.parse(source.replace("\xa0", " "))


def _read(name: str, access: Access) -> bytes:
    if name in SHIPPED or name in archive.HISTORICAL:
        read = _shipped if name in SHIPPED else _fetched
        return access.read_installed(f"eliza/{name}", lambda: read(name))
    try:
        data = access.read_file(name)
    except BotError as error:
        if re.search(r"[./\\]", name):
            raise
        known = ", ".join([*SHIPPED, *archive.HISTORICAL])
        raise BotError(f"{error} Name a script file, or one of: {known}.") from error
    if len(data) > archive.MAX_BYTES:
        raise BotError(f"{name} is too large for a script: the limit is 1 MB.")
    return data


def _fetched(name: str) -> bytes:
    if data := archive.stored(name):
        return data
    raise BotError(f"The script {name} is not on this computer. Run: arena script get {name}")


@cache
def _shipped(name: str) -> bytes:
    return (files("bots.eliza") / "scripts" / f"{name}.txt").read_bytes()


@lru_cache(maxsize=32)
def _parse_file(data: bytes) -> Loaded:
    try:
        source = decode(data)
    except UnicodeDecodeError:
        source = None
    if source is None or data.startswith((b"PK\x03\x04", b"{\\rtf", b"%PDF")):
        problem = "This file is not plain text."
        raise ScriptError(Place(1, 1), problem, "Save it as plain text, in UTF-8.")
    if is_cascade(source):
        problem = "These are rules for the bot cascade, not a script for ELIZA."
        raise ScriptError(Place(1, 1), problem, "Name that bot instead.")
    return Loaded(parse(source), sha256(data).hexdigest(), spellings_in(source))
