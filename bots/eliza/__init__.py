"""ELIZA: Weizenbaum's interpreter of 1966, and the keyed format of later ports."""

from bots.eliza.bot import Eliza

__all__ = ["Eliza"]
