"""The server's end of a plug-in's process."""

import queue
import subprocess
import sys
import threading
from contextlib import suppress
from typing import IO, cast

from arena.live.bot_mind import Hung
from arena.live.plugins.messages import Answer, Question, receive, send


class PluginProcess:
    def __init__(self) -> None:
        self.ended = False
        self._waiting: dict[str, queue.Queue[Answer | None]] = {}
        self._sending = threading.Lock()
        self._child = subprocess.Popen(
            # -P keeps files in the host's own folder from standing in for our modules.
            [sys.executable, "-P", "-m", "arena.live.plugins"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=65_536,
            start_new_session=True,  # Ctrl-C is the server's to handle.
        )
        self._questions = cast(IO[bytes], self._child.stdin)
        threading.Thread(target=self._listen, daemon=True).start()

    def ask(self, question: Question) -> Answer | None:
        """None if the process ended first. It is ended if the answer takes too long."""
        box = self._waiting[question.conversation] = queue.Queue()
        try:
            with self._sending:
                send(self._questions, question)
            return None if self.ended else box.get(timeout=question.seconds)
        except (OSError, ValueError):
            self.end()
            return None
        except queue.Empty:
            self.end()
            raise Hung(f"it gave no answer in {question.seconds:g} seconds") from None
        finally:
            del self._waiting[question.conversation]

    def end(self) -> None:
        if not self.ended:
            self.ended = True
            self._child.kill()
            for box in tuple(self._waiting.values()):
                box.put(None)

    def _listen(self) -> None:
        with cast(IO[bytes], self._child.stdout) as answers:
            while answer := receive(answers):
                if box := self._waiting.get(answer.conversation):
                    box.put(answer)
        self.end()
        self._child.wait()
        with self._sending, suppress(OSError):
            self._questions.close()
