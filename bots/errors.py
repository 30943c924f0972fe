class BotError(Exception):
    """A bot cannot be made, or cannot answer. The message is meant for the user."""
