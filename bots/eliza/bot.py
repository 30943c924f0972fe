"""ELIZA as a bot: a script, the interpreter for its format and, in a game, a disguise."""

from functools import partial

from bots.base import Bot, Reply, stock_opening
from bots.context import Context
from bots.eliza import explain
from bots.eliza.classic.engine import ClassicEngine
from bots.eliza.classic.parser import ClassicScript
from bots.eliza.disguise import Disguise
from bots.eliza.keyed.engine import KeyedEngine
from bots.eliza.library import load
from bots.eliza.rules import Sentence
from bots.eliza.trace import Trace
from bots.eliza.turn import Turn
from bots.stock import Language

_LANGUAGES: dict[str, Language] = {
    "therapist": "en",
    "smalltalk": "en",
    "german": "de",
    "spanish": "es",
}


class Eliza(Bot):
    """`script` is a shipped name, a name fetched by `arena script get`, or a file."""

    def __init__(self, context: Context | None = None, *, script: str = "therapist") -> None:
        super().__init__(context)
        parsed, self.fingerprint, spellings = load(str(script), self.context.access)
        self._language = _LANGUAGES.get(script)
        in_game = self.context.in_game
        self._disguise = Disguise(self.context.max_chars, spellings) if in_game else None
        self._engine: ClassicEngine | KeyedEngine
        greeting: Sentence | None
        if isinstance(parsed, ClassicScript):
            self._engine = ClassicEngine(parsed)
            greeting = parsed.greeting
        else:
            self._engine = KeyedEngine(parsed, self.context.seed)
            greeting = self._engine.greeting
        if greeting and greeting.words:
            self.greeting = self._disguise.type_out(greeting) if self._disguise else greeting.text

    def reply(self, text: str) -> Reply:
        turn = Turn(text)
        if self._disguise:
            sentence = self._engine.answer(self._disguise.hear(text), turn)
            shown = self._disguise.type_out(sentence)
            turn.notes.append(partial(explain.disguise, sentence, shown))
            return Reply(shown, Trace(turn.notes))
        if isinstance(self._engine, KeyedEngine) and (farewell := self._engine.farewell(text)):
            why = "This is a quit word, so the script says its farewell"
            return Reply(farewell.text, [explain.step("quit", why, farewell.template.place)])
        return Reply(self._engine.answer(text, turn).text, Trace(turn.notes))

    def opening(self) -> Reply:
        """Never the greeting, which would be the same in every game."""
        if self._language:
            return stock_opening(self._language, self.context)
        return self.reply("hello")

    def replay(self, text: str, reply: Reply) -> None:
        if isinstance(self._engine, KeyedEngine):
            # Without a seed, only the trace can tell which remark chance picked.
            recalls = (step.data.get("text") for step in reply.trace if step.kind == "recall")
            self._engine.recalled_before = next(recalls, None)
            self.reply(text)
            self._engine.recalled_before = None
        else:
            self.reply(text)
