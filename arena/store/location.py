"""What `--db` names. `serve` reads it before the patch, so this imports no database library."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote

from arena.store.errors import StoreError

_POSTGRES = re.compile(r"\s*postgres(?:ql)?(?:\+\w+)?:", re.IGNORECASE)
_URL = re.compile(
    r"//(?:(?P<user>[^:@/]*)(?::(?P<password>[^@]*))?@)?"
    r"(?P<place>(?:(?:\[[^]@]*\]|[^:@/?,]*)(?::\d+)?,?)*+(?:/[^@?]*)?)(?:\?(?P<query>[^@]*))?"
)


@dataclass(frozen=True)
class PostgresUrl:
    """Prints without its password."""

    public: str
    password: str | None = field(default=None, repr=False)

    def __str__(self) -> str:
        return self.public


Location = Path | PostgresUrl


def database_path(location: str) -> Location:
    """No refusal repeats what was given, which may hold a password."""
    if scheme := _POSTGRES.match(location):
        return _postgres_url(location[scheme.end() :].strip())
    path = location.removeprefix("sqlite:///")
    if "://" in path or "password=" in path or path.strip() in ("", ":memory:"):
        raise StoreError(
            "The database must be an SQLite file, such as arena.db, "
            "or a URL such as postgresql://USER@HOST/NAME."
        )
    return Path(path).expanduser().absolute()


def _postgres_url(after_scheme: str) -> PostgresUrl:
    parts = _URL.fullmatch(after_scheme)
    if parts is None:
        raise StoreError(
            "Write the database's URL as postgresql://USER:PASSWORD@HOST:PORT/NAME, "
            "with %40 for any other @."
        )
    password, kept = parts["password"], []
    for option in filter(None, (parts["query"] or "").split("&")):
        name, _, value = option.partition("=")
        if unquote(name).lower() == "password":
            password = value
        elif "password" in unquote(name).lower():
            raise StoreError("Put any password but the user's in a PostgreSQL service file.")
        else:
            kept.append(option)
    user = f"{parts['user']}@" if parts["user"] else ""
    query = f"?{'&'.join(kept)}" if kept else ""
    return PostgresUrl(
        f"postgresql://{user}{parts['place']}{query}", unquote(password) if password else None
    )
