"""What ELIZA does only at a terminal. `Eliza.reply` cannot reach it, so neither can a player."""

from bots.base import Bot
from bots.eliza.bot import Eliza
from bots.eliza.classic.editor import Editor
from bots.eliza.classic.engine import ClassicEngine
from bots.eliza.keyed.engine import KeyedEngine


def editor_for(bot: Bot) -> Editor | None:
    """Only scripts in the 1966 format can be taught."""
    if isinstance(bot, Eliza) and isinstance(bot._engine, ClassicEngine):
        return Editor(bot._engine)
    return None


def farewell(bot: Bot, text: str) -> str | None:
    """The last words of a keyed script, if the text is one of its quit words."""
    if isinstance(bot, Eliza) and isinstance(bot._engine, KeyedEngine):
        sentence = bot._engine.farewell(text)
        return sentence.text if sentence else None
    return None
