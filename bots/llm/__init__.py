"""A language model behind any OpenAI-compatible chat endpoint."""

from bots.llm.bot import Llm

__all__ = ["Llm"]
