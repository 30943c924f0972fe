"""Warns of what a script may hold and still load."""

from bots.eliza.classic import lint as classic
from bots.eliza.classic.parser import ClassicScript
from bots.eliza.faults import Fault
from bots.eliza.keyed import lint as keyed
from bots.eliza.library import Script


def warnings_for(script: Script) -> list[Fault]:
    found = classic.lint(script) if isinstance(script, ClassicScript) else keyed.lint(script)
    return sorted(set(found))
