"""Which of the workers that share PostgreSQL are alive. Only the database's clock counts."""

from collections.abc import Callable

from sqlalchemy import Connection, text

from arena.store.connections import is_shared

RENEW_MS = 1000
LEASE_MS = 10_000
HUNG_UP_MS = 2500
"""The lease of a worker whose connection has closed, as it does at once when a process dies."""
FORGOTTEN_MS = 24 * 3600 * 1000

_NOW = "(extract(epoch FROM statement_timestamp()) * 1000)::bigint"
_AGE = f"abs({_NOW} - worker.renewed_ms)"
_STEADY = f"worker.backend = pg_backend_pid() AND {_AGE} < {LEASE_MS // 2}"

_RENEW = text(f"""
    INSERT INTO worker (id, backend, renewed_ms, unsteady_ms)
    VALUES (:worker, pg_backend_pid(), {_NOW}, 0)
    ON CONFLICT (id) DO UPDATE SET
        backend = excluded.backend,
        renewed_ms = excluded.renewed_ms,
        unsteady_ms = CASE WHEN {_STEADY} THEN worker.unsteady_ms ELSE excluded.renewed_ms END""")
_ROLL_CALL = text(f"""
    SELECT id,
        {_AGE} < CASE WHEN backend IN (SELECT pid FROM pg_stat_activity)
            THEN {LEASE_MS} ELSE {HUNG_UP_MS} END AS alive,
        {_STEADY} AND abs({_NOW} - unsteady_ms) > {LEASE_MS} AS steady
    FROM worker""")
_RESIGN = text(f"DELETE FROM worker WHERE id = :worker OR {_AGE} > {FORGOTTEN_MS}")


def renew(connection: Connection, worker: str) -> None:
    connection.execute(_RENEW, {"worker": worker})


def resign(connection: Connection, worker: str) -> None:
    """Its rooms are then anybody's at once."""
    connection.execute(_RESIGN, {"worker": worker})


def any_alive(connection: Connection) -> bool:
    return is_shared(connection) and any(row.alive for row in connection.execute(_ROLL_CALL))


def may_take(connection: Connection, worker: str) -> Callable[[str | None], bool]:
    """Says of an owner whether `worker` may have its rooms."""
    if not is_shared(connection):
        return lambda _owner: True
    roll = {row.id: row for row in connection.execute(_ROLL_CALL)}
    # When the database comes back, every lease has run out. Whoever renews first has had the
    # same gap as the others, and gives them a lease's time to renew theirs.
    steady = worker in roll and roll[worker].steady
    return lambda owner: owner == worker or owner not in roll or (steady and not roll[owner].alive)
