class StoreError(Exception):
    """The database cannot be opened, read or written. The message is meant for the host."""


class StaleOwner(StoreError):
    """The room was changed or taken over by another process, so this one's memory of it is old."""
