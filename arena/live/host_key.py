"""The key that a server makes for itself once, and keeps in the database."""

import secrets

from sqlalchemy import Connection

from arena.live.services import Store
from arena.store import changes, queries
from arena.store.tables import SettingRow


def generated_key(store: Store) -> str:
    def find_or_make(connection: Connection) -> str:
        if key := queries.settings(connection).get("host_key"):
            return key
        row = SettingRow(name="host_key", value=secrets.token_urlsafe(16))
        change = changes.add(row)
        connection.execute(change.statement, change.values)
        return row.value

    return store.transact(find_or_make)
