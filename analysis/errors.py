class AnalysisError(Exception):
    """A table cannot be read, or a dataset cannot be written. The message is meant for the user."""
