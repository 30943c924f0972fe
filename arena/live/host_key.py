"""The key that a server makes for itself once, and keeps in the database."""

import secrets

from sqlalchemy import Connection, text

from arena.live.services import Store
from arena.store import queries

# Of workers that start together, the first to commit decides.
_OFFER = text("INSERT INTO setting (name, value) VALUES ('host_key', :key) ON CONFLICT DO NOTHING")


def generated_key(store: Store) -> str:
    def find_or_make(connection: Connection) -> str:
        connection.execute(_OFFER, {"key": secrets.token_urlsafe(16)})
        return queries.settings(connection)["host_key"]

    return store.transact(find_or_make)
