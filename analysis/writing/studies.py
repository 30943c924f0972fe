"""Writes each room's study file and scripts beside the tables."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from analysis.schema import Row

FOLDER = "studies"
HASH_FILE = "study_hash.txt"

RoomFiles = Mapping[str, Mapping[str, bytes]]
"""For each room, its files by path."""

_UNSAFE = re.compile(r"[^\w.-]+|\.{2,}|^\.|\.$")
_RESERVED_ON_WINDOWS = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


def write_studies(stage: Path, rooms: Iterable[Row], files: RoomFiles) -> None:
    for room in rooms:
        code = str(room["room"])
        contents = dict(files.get(code, {}))
        if contents and room["study_hash"]:
            contents[HASH_FILE] = f"{room['study_hash']}\n".encode()
        taken: set[str] = set()
        for name, content in contents.items():
            # A script's name is its author's choice, so it must not choose where the file goes.
            path = "/".join(map(_safe, name.split("/", 1)))
            while path.casefold() in taken:
                path += "_"
            taken.add(path.casefold())
            file = stage / FOLDER / _safe(code) / path
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content)


def _safe(name: str) -> str:
    name = _UNSAFE.sub("_", name[-60:]) or "_"
    return f"_{name}" if _RESERVED_ON_WINDOWS.fullmatch(name) else name
