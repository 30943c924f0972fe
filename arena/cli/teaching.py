"""ELIZA's teaching mode at the terminal: `+` edits rules, `*` adds a keyword."""

from itertools import count
from pathlib import Path

import click

from arena.cli.terminal import Terminal
from bots.eliza.classic.editor import INSTRUCTIONS, Editor, EditRefused

_HELP = "\n  ".join(["Instructions:", *INSTRUCTIONS.values(), "SAVE [FILE]", "START (to leave)"])


class Lesson:
    def __init__(self, editor: Editor, terminal: Terminal) -> None:
        self._editor = editor
        self._terminal = terminal
        self._saved_source = editor.source
        self._own_files: list[Path] = []

    @property
    def unsaved(self) -> bool:
        return self._editor.source != self._saved_source

    def takes(self, line: str) -> bool:
        """Deal with the line if it is meant for the editor."""
        first, _, rest = line.strip().partition(" ")
        if first not in ("+", "*"):
            return False
        self._editor.pass_turn()
        if first == "+":
            self._edit()
            return True
        try:
            self._editor.file_rule(self._completed(rest))
        except EditRefused as refusal:
            click.echo(refusal, err=True)
        return True

    def ask_to_save(self) -> None:
        while self.unsaved:
            click.echo(f"Name a file for the new script [{self._default_file()}]", err=True)
            self._save(self._terminal.ask("file> "))

    def keep_edits(self) -> None:
        """However the chat ends, what was taught is not lost."""
        if self.unsaved:
            self._save("")
        if self.unsaved:
            click.echo("The edited script follows instead.", err=True)
            click.echo(self._editor.source)

    def _edit(self) -> None:
        if self._terminal.interactive:
            click.secho(_HELP, dim=True, err=True)
        while True:
            click.echo("PLEASE INSTRUCT ME")
            line = ""
            while not line:
                line = self._terminal.ask("+ ").strip()
            name, _, rest = line.partition(" ")
            if name.upper() == "START":
                return
            if name.upper() == "SAVE":
                self._save(rest)
                continue
            try:
                for printed in self._editor.instruct(self._completed(line)):
                    click.echo(printed)
            except EditRefused as refusal:
                click.echo(refusal)

    def _completed(self, text: str) -> str:
        """Read on while a bracket is open. A blank line ends the instruction, as in 1965."""
        while _open_brackets(text) > 0 and (more := self._terminal.ask("... ")).strip():
            text += f"\n{more}"
        return text

    def _save(self, name: str) -> None:
        name = name.strip().strip("\"'")
        try:
            path = Path(name).expanduser() if name else self._default_file()
            mode = "w" if path in self._own_files else "x"
            with path.open(mode, encoding="utf-8", errors="replace") as file:
                file.write(self._editor.source)
        except (OSError, ValueError, RuntimeError) as error:
            cause = getattr(error, "strerror", None) or error
            click.echo(f"Cannot save {name or 'here'}: {cause}. Choose another name.", err=True)
            return
        self._own_files.append(path)
        self._saved_source = self._editor.source
        click.echo(f"Saved the script as {path}. Load it with --script.", err=True)

    def _default_file(self) -> Path:
        if self._own_files:
            return self._own_files[-1]
        names = (Path(f"eliza-script-{number}.txt") for number in count(1))
        return next(name for name in names if not name.exists())


def _open_brackets(text: str) -> int:
    code = "".join(line.partition(";")[0] for line in text.split("\n"))
    return code.count("(") - code.count(")")
