"""ELIZA as textbooks teach it: an ordered list of s/pattern/template/ rules."""

from bots.cascade.bot import Cascade

__all__ = ["Cascade"]
