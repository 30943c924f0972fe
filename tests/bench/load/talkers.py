"""Clients that take turns in pairs, and time each message from its sender to its reader."""

import asyncio
import json
import time
from collections import defaultdict
from itertools import count

from arena.simulation.person import PHRASES
from tests.bench.load.wire import WebSocket, request


class Traffic:
    """What all of the talkers share."""

    def __init__(self):
        self.pause = None
        """Seconds from one message of a game to its next. With None, nobody talks."""
        self.sent_at, self.latencies, self.refusals = {}, [], []
        self._numbers = count()

    def next_text(self):
        number = next(self._numbers)
        return f"{PHRASES[number % len(PHRASES)]} {PHRASES[number // 7 % len(PHRASES)]}"

    async def measure(self, seconds):
        """The latency of each message that arrives in this time."""
        self.latencies = []
        await asyncio.sleep(seconds)
        assert not self.refusals, self.refusals[0]
        return self.latencies.copy()


class Talker(WebSocket):
    def __init__(self, traffic, game=None):
        self.traffic, self.game, self.my_turn = traffic, game, False
        self._numbers = count(1)

    def take_turn(self):
        traffic = self.traffic
        took = 0
        if sent_at := traffic.sent_at.pop(self.game, None):
            took = time.perf_counter() - sent_at
            traffic.latencies.append(took)
        self.my_turn = True
        if traffic.pause:
            # Counted from the sending, or a slow server would be sent less, and in bunches.
            asyncio.get_running_loop().call_later(traffic.pause - took, self.speak)
        else:
            self.speak()

    def speak(self):
        if self.my_turn and self.traffic.pause is not None:
            self.my_turn = False
            self.traffic.sent_at[self.game] = time.perf_counter()
            self.say(self.traffic.next_text())


class Player(Talker):
    """Speaks Turing Arena's protocol, which the plain relay also does as far as a chat needs."""

    def __init__(self, traffic):
        super().__init__(traffic)
        self._reached = defaultdict(asyncio.Event)

    async def join(self, port, code, phase="waiting"):
        joined = await request(port, "POST", f"/api/rooms/{code}/players", body={})
        await self.connect(port, code, joined["token"])
        await self.until("idle")
        self.emit("ready", {})
        return await self.until(phase)

    async def connect(self, port, code, token):
        self.token = token
        await self.open(port, f"/socket.io/?EIO=4&transport=websocket&room={code}")

    async def until(self, phase):
        await self._reached[phase].wait()
        return self

    def emit(self, event, data):
        self.send(f"42{next(self._numbers)}{json.dumps([event, data])}")

    def say(self, text):
        command_id = f"m{next(self._numbers)}"
        self.emit("say", {"id": command_id, "game": self.game, "conversation": "A", "text": text})

    def judge(self):
        self.emit("verdict", {"id": "v", "game": self.game, "choice": "human", "confidence": 50})

    def received(self, packet):
        if packet.startswith(b"42"):
            if not (self.game and b'"phase":"chat"' in packet):
                self.view = json.loads(packet[2:])[1]
                self.game = self.view["game"]
                self._reached[self.view["phase"]].set()
            if b'"my_turn":true' in packet:
                self.take_turn()
        elif packet == b"2":
            self.send("3")
        elif packet.startswith(b"0"):
            self.send("40" + json.dumps({"token": self.token}))
        elif b'"ok":false' in packet or packet.startswith(b"44"):
            self.traffic.refusals.append(packet)
