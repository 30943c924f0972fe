"""A scripted player on a real WebSocket. It has no threads, so frames keep their order."""

import json
import re
import socket
import time
from itertools import count

import websocket

from tests.support.screen import Screen

PATIENCE_SECONDS = 60


class ConnectionRefused(Exception):
    pass


class SocketPlayer(Screen):
    def __init__(self, port, code, token, player_id=None, tls=None):
        super().__init__()
        self.port, self.code, self.token, self.id = port, code, token, player_id
        self._tls = tls
        self._numbers = count(1)
        self._acks = {}
        self._socket = None

    def connect(self):
        self.disconnect()
        scheme, link = "ws", socket.create_connection(("127.0.0.1", self.port), PATIENCE_SECONDS)
        if self._tls:
            scheme, link = "wss", self._tls.wrap_socket(link, server_hostname="127.0.0.1")
        self._socket = websocket.create_connection(
            f"{scheme}://127.0.0.1:{self.port}/socket.io/?EIO=4&transport=websocket&room={self.code}",
            socket=link,
            timeout=PATIENCE_SECONDS,
        )
        assert self._socket.recv().startswith("0")
        self._socket.send("40" + json.dumps({"token": self.token}))
        answer = self._socket.recv()
        if not answer.startswith("40"):
            self.disconnect()
            raise ConnectionRefused(json.loads(answer[2:])["data"])
        self.chats, seen = {}, len(self.frames)
        return self.until(lambda: len(self.frames) > seen)

    def disconnect(self):
        if self._socket:
            self._socket.shutdown()

    def until(self, condition):
        # Pings keep the socket's own time-out from ever running out.
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not condition():
            assert time.monotonic() < deadline, f"still waiting, and the view is {self.view}"
            self._read()
        return self

    def until_phase(self, phase):
        return self.until(lambda: self.phase == phase)

    def until_my_turn(self):
        return self.until(lambda: self.my_turn)

    def emit(self, event, *data):
        """Sends without waiting. Pass the result to `answer`."""
        number = next(self._numbers)
        self._socket.send(f"42{number}{json.dumps([event, *data])}")
        return number

    def answer(self, number):
        self.until(lambda: number in self._acks)
        return self._acks.pop(number)

    def call(self, event, *data):
        return self.answer(self.emit(event, *data))

    def command(self, **data):
        return {"id": f"c{next(self._numbers)}", "game": self.view["game"]} | data

    def ready(self):
        return self._must("ready", {})

    def say(self, text, to="A", **more):
        return self._must("say", self.command(conversation=to, text=text, **more))

    def judge(self, choice="machine", confidence=70, reason=""):
        verdict = self.command(choice=choice, confidence=confidence, reason=reason)
        return self._must("verdict", verdict)

    def _must(self, event, data):
        assert self.call(event, data) == {"ok": True}
        return self

    def _read(self):
        packet = self._socket.recv()
        if packet == "2":
            self._socket.send("3")
        elif ack := re.fullmatch(r"43(\d+)(\[.*)", packet, re.DOTALL):
            (self._acks[int(ack[1])],) = json.loads(ack[2])
        else:
            assert packet.startswith("42"), f"the server closed the connection: {packet!r}"
            event, frame = json.loads(packet[2:])
            assert event == "view"
            self.receive(frame)
