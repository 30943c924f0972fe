"""A scripted participant who goes through an online study over a real socket, come what may."""

import time
from contextlib import suppress

import requests
import websocket

from tests.support.socket_player import SocketPlayer

STEPS = ("consent", "idle", "waiting", "chat", "survey")


class Participant(SocketPlayer):
    def __init__(self, server, code, number, rng):
        super().__init__(server.port, code, token=None)
        self.url, self.external_id = f"{server.url}/api/rooms/{code}/players", f"{number:024x}"
        self.consents, self.understands = rng.random() > 0.04, rng.random() > 0.04
        self.drops_at = rng.choice(STEPS) if number % 10 == 0 else None
        self.dropped = self.finished = False

    @property
    def arrived(self):
        return self.finished or (bool(self.frames) and self.phase not in ("consent", "idle"))

    def take_part(self, server_is_up, given_up):
        while not (self.finished or given_up.is_set()):
            server_is_up.wait()
            # What a dying server does to a request or a socket. The page would reconnect too.
            with suppress(OSError, websocket.WebSocketException):
                self._join()
                self.connect()
                while not (self.finished or given_up.is_set()):
                    self._step()
            self.disconnect()
            time.sleep(0.05)

    def connect(self):
        try:
            return super().connect()
        except (AssertionError, ValueError) as error:
            raise ConnectionError("cut off in the handshake") from error

    def _join(self):
        if not self.token:
            with requests.Session() as http:
                http.trust_env = False
                reply = http.post(self.url, json={"external_id": self.external_id}, timeout=120)
            assert reply.status_code == 201, reply.text
            self.id, self.token = reply.json()["player"], reply.json()["token"]

    def _step(self):
        form = self.view["form"]
        # A match can come so quickly that the lobby's frame is not the latest one.
        if self.drops_at in (frame["phase"] for frame in self.frames):
            self.dropped = self.finished = True
        elif self.phase == "done":
            self.finished = True
        elif form:
            given = self._answers(form["id"])
            key = f"{form['id']} {form['attempts_left']}"
            self._must("answer", {"id": key, "form": form["id"], "answers": given})
        elif self.phase in ("idle", "reveal"):
            self.ready()
        elif self.role == "interrogator" and (len(self.messages) > 1 or self.phase == "verdict"):
            self.judge()
        elif self.my_turn:
            self.say("nice weather for it", id="only")
        else:
            self._read()

    def _answers(self, form):
        return {
            "consent": {"consent": self.consents, "publish": True},
            "check": {"task": "Judge" if self.understands else "Sing"},
            "survey": {"age": 30},
        }[form]
