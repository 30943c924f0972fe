"""The Frictionless descriptor. It also lists every file, so that the next export knows its own."""

import hashlib
import json
import re
from pathlib import Path

from analysis.schema import TABLES, Column, Table

FILE = "datapackage.json"
NAME = "turing-arena-games"
# Stated in full, since readers otherwise guess them from the first lines of chat.
_DIALECT = {"delimiter": ",", "quoteChar": '"', "doubleQuote": True, "skipInitialSpace": False}


def write_package(folder: Path, title: str) -> None:
    """Describes the files that are in `folder`."""
    tables = {folder / f"{name}.csv": name for name in TABLES}
    others = sorted(file for file in folder.rglob("*") if file.is_file() and file not in tables)
    resources = [_table(name) | _file(folder, file) for file, name in tables.items()]
    taken = set(TABLES)
    for file in others:
        name = re.sub("[^a-z0-9._-]+", "-", file.relative_to(folder).as_posix().lower())
        while name in taken:
            name += "_"
        taken.add(name)
        resources.append({"name": name, "type": "file"} | _file(folder, file))
    package = {"name": NAME, "title": title, "resources": resources}
    (folder / FILE).write_bytes(json.dumps(package, indent=2).encode() + b"\n")


def listed_hashes(folder: Path) -> dict[str, str] | None:
    """The hash of each file of the export in `folder`, by path; None if there is no export."""
    try:
        package = json.loads((folder / FILE).read_bytes())
        hashes = {each["path"]: each["hash"] for each in package["resources"]}
        return hashes if package["name"] == NAME else None
    except (OSError, ValueError, KeyError, TypeError):
        return None


def hash_of(file: Path) -> str:
    with file.open("rb") as content:
        return f"sha256:{hashlib.file_digest(content, 'sha256').hexdigest()}"


def _file(folder: Path, file: Path) -> dict[str, object]:
    path = file.relative_to(folder).as_posix()
    return {"path": path, "bytes": file.stat().st_size, "hash": hash_of(file)}


def _table(name: str) -> dict[str, object]:
    return {
        "name": name,
        "description": TABLES[name].description,
        "profile": "tabular-data-resource",
        "format": "csv",
        "mediatype": "text/csv",
        "encoding": "utf-8",
        "dialect": _DIALECT,
        "schema": _schema(TABLES[name]),
    }


def _schema(table: Table) -> dict[str, object]:
    references = [
        {"fields": [each.name], "reference": {"resource": to, "fields": list(TABLES[to].key)}}
        for each in table.columns
        if (to := each.refers_to)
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
