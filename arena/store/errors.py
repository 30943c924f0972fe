class StoreError(Exception):
    """The database cannot be opened, read or written. The message is meant for the host."""
