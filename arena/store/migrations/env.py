from alembic import context

from arena.store.schema import VERSION_TABLE
from arena.store.tables import RoomRow

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=RoomRow.metadata,
    version_table=VERSION_TABLE,
    render_as_batch=True,
)
context.run_migrations()
