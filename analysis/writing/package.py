"""The Frictionless descriptor. It also lists every file, so that the next export knows its own."""

import hashlib
import json
import re
from pathlib import Path
from typing import Any

from analysis.schema import TABLES, Column, Schema, Table
from analysis.writing.about import CITATION_FILE, TITLE, About

FILE = "datapackage.json"
NAME = "turing-arena-games"
CARD_FILE = "README.md"
RELEASE, WITHHOLDS, _CHECKSUM = "release", "withholds", "checksum"
# A publisher may edit these, so validators are not given their hashes.
_EDITABLE, _FIRST_HASH = (CARD_FILE, CITATION_FILE), "hashAsWritten"
_ROOM_OF_A_RELEASE = re.compile(rb"^r_[a-z]{14},", re.MULTILINE)
# Stated in full, since readers otherwise guess them from the first lines of chat.
_DIALECT = {"delimiter": ",", "quoteChar": '"', "doubleQuote": True, "skipInitialSpace": False}


def write_package(
    folder: Path, schema: Schema, about: About, *, release: bool, withholds: bool
) -> None:
    """Describes the files that are in `folder`."""
    tables = {folder / f"{name}.csv": name for name in TABLES}
    others = sorted(file for file in folder.rglob("*") if file.is_file() and file not in tables)
    resources = [_table(name, schema[name]) | _file(folder, file) for file, name in tables.items()]
    taken = set(TABLES)
    for file in others:
        name = re.sub("[^a-z0-9._-]+", "-", file.relative_to(folder).as_posix().lower())
        while name in taken:
            name += "_"
        taken.add(name)
        resources.append({"name": name, "type": "file"} | _file(folder, file))
    package = {"name": NAME, **about.package_keys(), RELEASE: release, WITHHOLDS: withholds}
    package["resources"] = resources
    package[_CHECKSUM] = _checksum(package)
    (folder / FILE).write_bytes(json.dumps(package, indent=2).encode() + b"\n")


def read(folder: Path) -> dict[str, Any]:
    """The descriptor of the export in `folder`; empty if there is no export."""
    try:
        package: dict[str, Any] = json.loads((folder / FILE).read_bytes())
        return package if hashes(package) and package["name"] == NAME else {}
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return {}


def hashes(package: dict[str, Any]) -> dict[str, str]:
    """Of each file as it was written, by its path."""
    return {x["path"]: x.get(_FIRST_HASH) or x["hash"] for x in package.get("resources", ())}


def stated_encoding(file: Path) -> str | None:
    """That of a file which is still as an export wrote it."""
    written = hashes(read(file.parent)).get(file.name)
    return "utf-8" if written and written == hash_of(file) else None


def is_unchanged(package: dict[str, Any]) -> bool:
    if list(package) == ["name", "title", "resources"]:  # the first version had no checksum
        return bool(package["title"] == TITLE)
    return package.get(_CHECKSUM) == _checksum(package)


def is_release(folder: Path) -> bool:
    """An export of the first version does not say, and is known by the form of its room ids."""
    if (said := read(folder).get(RELEASE)) is not None:
        return bool(said)
    try:
        return bool(_ROOM_OF_A_RELEASE.search((folder / "rooms.csv").read_bytes()))
    except OSError:
        return False


def _checksum(package: dict[str, Any]) -> str:
    rest = {key: value for key, value in package.items() if key != _CHECKSUM}
    return f"sha256:{hashlib.sha256(json.dumps(rest).encode()).hexdigest()}"


def hash_of(file: Path) -> str:
    with file.open("rb") as content:
        return f"sha256:{hashlib.file_digest(content, 'sha256').hexdigest()}"


def _file(folder: Path, file: Path) -> dict[str, object]:
    path = file.relative_to(folder).as_posix()
    if path in _EDITABLE:
        return {"path": path, _FIRST_HASH: hash_of(file)}
    return {"path": path, "bytes": file.stat().st_size, "hash": hash_of(file)}


def _table(name: str, table: Table) -> dict[str, object]:
    return {
        "name": name,
        "description": table.description,
        "profile": "tabular-data-resource",
        "format": "csv",
        "mediatype": "text/csv",
        "encoding": "utf-8",
        "dialect": _DIALECT,
        "schema": _schema(table),
    }


def _schema(table: Table) -> dict[str, object]:
    references = [
        {"fields": [each.name], "reference": {"resource": to, "fields": list(TABLES[to].key)}}
        for each in table.columns
        if (to := each.refers_to) and not each.may_lie_outside
    ]
    # No part of a primary key may be missing.
    key = {"uniqueKeys": [table.key]} if table.key_has_gaps else {"primaryKey": table.key}
    return {
        "fields": [_field(column) for column in table.columns],
        "missingValues": [""],
        **key,
        **({"foreignKeys": references} if references else {}),
    }


def _field(column: Column) -> dict[str, object]:
    field = {"name": column.name, "type": column.type, "description": column.description}
    is_choice = column.values and column.type == "string"
    return {**field, **({"constraints": {"enum": column.values}} if is_choice else {})}
