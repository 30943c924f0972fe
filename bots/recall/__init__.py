"""Recall: answers with what was once replied to the most similar message."""

from bots.recall.bot import Recall

__all__ = ["Recall"]
