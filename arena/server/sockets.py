"""What players send over their socket, and where each command goes."""

import json
import re
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal
from urllib.parse import parse_qs

import socketio
from pydantic import (
    BeforeValidator,
    Field,
    TypeAdapter,
    ValidationError,
)
from pydantic_core import to_json
from socketio import packet

from arena.game.help import help_text, needs_help
from arena.game.rules import Judge, Report, Say
from arena.refusal import Refusal
from arena.rooms import admission, lobby, withdrawal
from arena.rooms.room import Player, Room
from arena.server import payloads
from arena.server.connections import TokenDeadlines
from arena.server.errors import as_refusal
from arena.server.guessing import visitor
from arena.server.internals import MESSAGE, Transport
from arena.server.payloads import (
    Id,
    Payload,
    parse,
    whole_number,
)
from arena.server.site import Site

MAX_FRAME_BYTES = 1_000_000
MAX_DIGITS = 100
UNREADABLE = "\0unreadable"
"""The event that stands in for such a packet."""

_EVENTS = (packet.EVENT, packet.BINARY_EVENT)
_OTHERS = (packet.CONNECT, packet.DISCONNECT, packet.ACK)
_PLAIN_COMMAND = re.compile(rf'{MESSAGE}{packet.EVENT}(0|[1-9][0-9]{{0,8}})(\["(say|probe)",.*)')
_VIEW = f'{MESSAGE}{packet.EVENT}["view",%b]'.encode()
_ACK = f"{MESSAGE}{packet.ACK}%d[%b]".encode()
_compact = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
Total = Annotated[int, BeforeValidator(whole_number), Field(ge=0, le=1_000_000)]

Ack = dict[str, Any] | None
"""None stands for a plain `{"ok": true}`."""

Answer = dict[str, Any]


def _short_int(digits: str) -> int:
    if len(digits) > MAX_DIGITS:
        raise ValueError("The number is too long.")
    return int(digits)


class Json:
    """For the libraries, which would build a new decoder or encoder for every packet."""

    loads = staticmethod(json.JSONDecoder(parse_int=_short_int).decode)

    @staticmethod
    def dumps(value: object, **_: object) -> str:
        return _compact(value)


class Packet(packet.Packet):  # type: ignore[misc]
    # We send no bytes, and the library would otherwise search every view for some.
    uses_binary_events = False

    def decode(self, encoded_packet: str | bytes) -> int:
        try:
            attachments: int = super().decode(encoded_packet)
            if self._makes_sense():
                return attachments
        except (ValueError, TypeError, LookupError, RecursionError):
            pass
        self.packet_type, self.data = packet.EVENT, [UNREADABLE]
        return 0

    def _makes_sense(self) -> bool:
        if self.packet_type in _EVENTS:
            return isinstance(self.data, list) and bool(self.data) and isinstance(self.data[0], str)
        return self.packet_type in _OTHERS


class Empty(Payload):
    pass


class ReadyPayload(Payload):
    half: Literal["left", "right"] | None = None


class SayPayload(Payload):
    id: Id
    game: Id
    conversation: str
    text: str


class VerdictPayload(Payload):
    id: Id
    game: Id
    choice: str
    confidence: Annotated[int, BeforeValidator(whole_number)]
    reason: str | None = None
    chips: list[str] | None = None


class ReportPayload(Payload):
    id: Id
    game: Id
    reason: str | None = None


class AnswerPayload(Payload):
    id: Id
    form: str
    answers: dict[str, Any]


class SignalPayload(Payload):
    game: Id
    pastes: Total = 0
    hidden_tabs: Total = 0


def _say(room: Room, player: Player, data: SayPayload) -> None:
    room.submit(player, data.game, lambda seat: Say(seat, data.id, data.conversation, data.text))


def _verdict(room: Room, player: Player, data: VerdictPayload) -> Ack:
    verdict = (data.id, data.choice, data.confidence, data.reason or "", tuple(data.chips or ()))
    table, own_seat = player.live_game, player.seat
    room.submit(player, data.game, lambda seat: Judge(seat, *verdict))
    # By what is stored: a repeat of the id may carry any other reason, of any length.
    stored = table.game.verdict_of(own_seat) if table and table.game.id == data.game else None
    return _with_help(room) if stored and needs_help(room.study, stored.reason) else None


def _report(room: Room, player: Player, data: ReportPayload) -> Ack:
    room.submit(player, data.game, lambda seat: Report(seat, data.id, data.reason or ""))
    return _with_help(room) if needs_help(room.study, data.reason or "") else None


def _answer(room: Room, player: Player, data: AnswerPayload) -> Ack:
    worrying = lobby.answer(room, player, data.id, data.form, data.answers)
    return _with_help(room) if worrying else None


def _with_help(room: Room) -> Ack:
    return {"ok": True, "help": help_text(room.study, withheld=False)}


def _signal(room: Room, player: Player, data: SignalPayload) -> None:
    room.signal(player, data.game, data.pastes, data.hidden_tabs)


EVENTS: dict[str, tuple[type[payloads.Payload], Callable[[Room, Player, Any], Ack]]] = {
    "ready": (ReadyPayload, lambda room, player, x: lobby.ready(room, player, x.half)),
    "say": (SayPayload, _say),
    "verdict": (VerdictPayload, _verdict),
    "answer": (AnswerPayload, _answer),
    "report": (ReportPayload, _report),
    "signal": (SignalPayload, _signal),
    "probe": (Empty, lambda _room, _player, _: None),
    "leave": (Empty, lambda room, player, _: lobby.leave(room, player)),
    "withdraw": (Empty, lambda room, player, _: withdrawal.withdraw(room, player)),
}
_COMMON = {
    "say": TypeAdapter(tuple[str, SayPayload]).validator,
    "probe": TypeAdapter(tuple[str, Empty]).validator,
}


@dataclass(eq=False, slots=True)
class Connection:
    server: socketio.Server
    transport: Transport
    sid: str
    engine_id: str
    """Of the Engine.IO connection, which stays open when this one is closed."""
    room: Room
    player: Player
    _answering: int | None = None
    """The thread whose views wait for its acknowledgement, to go in the same write."""
    _held: list[bytes] = field(default_factory=list)

    def send(self, frame: dict[str, Any]) -> None:
        # Not `emit`, which costs more, and which without an address would go to everybody.
        self._held.append(_VIEW % to_json(frame))
        if self._answering is None or self._answering != threading.get_ident():
            self._flush()

    def answer(self, number: int, event: str, payload: Payload) -> None:
        """For a command that waits for nothing once it has shown its result."""
        self._answering = threading.get_ident()
        answer = self.run(event, payload)
        self._answering = None
        self._held.append(_ACK % (number, to_json(answer)))
        self._flush()

    def run(self, event: str, payload: Payload) -> Answer:
        try:
            if not self.player.throttle.allows(self.room.services.clock.now_ms()):
                raise Refusal("too_fast", "That was too many commands at once. Wait a moment.")
            return EVENTS[event][1](self.room, self.player, payload) or {"ok": True}
        except Exception as error:
            return _refused(error)

    def _flush(self) -> None:
        held, self._held = self._held, []
        self.transport.send(self.engine_id, *held)

    def close(self) -> None:
        self.server.disconnect(self.sid)


class SocketHandlers:
    """They go on the bare server, since Flask's context slows each by a third."""

    def __init__(self, server: socketio.Server, transport: Transport, site: Site) -> None:
        self._server, self._transport = server, transport
        self._rooms, self._limiter = site.rooms, site.limiter
        self._token_deadlines = TokenDeadlines(transport, site.rooms.services)
        self._connections: dict[str, Connection] = {}
        server.on("connect", self._on_connect)
        server.on("disconnect", self._on_disconnect)
        server.on("*", self._command)
        self._by_engine_id: dict[str, Connection] = {}
        transport.on_packet(self._take_plain_command)

    def _take_plain_command(self, engine_id: str, text: str) -> bool:
        """The commonest ones skip the libraries' decoding and dispatch, if they are well formed."""
        connection, found = self._by_engine_id.get(engine_id), _PLAIN_COMMAND.fullmatch(text)
        if not (connection and found):
            return False
        try:
            event, payload = _COMMON[found[3]].validate_json(found[2])
        except ValidationError:
            return False
        connection.answer(int(found[1]), event, payload)
        return True

    # The library also calls these two for a client's event of the same name.

    def _on_connect(self, sid: str, *details: Any) -> Answer | None:
        if sid in self._connections:
            return self._command("connect", sid)
        self._connect(sid, *details)
        return None

    def _on_disconnect(self, sid: str, *_: object) -> Answer | None:
        if self._server.manager.is_connected(sid, "/"):
            return self._command("disconnect", sid)
        if connection := self._connections.pop(sid, None):
            self._by_engine_id.pop(connection.engine_id, None)
            connection.player.feed.detach(connection)
            self._token_deadlines.add(connection.engine_id)
        return None

    def _connect(self, sid: str, environ: dict[str, Any], auth: object = None) -> None:
        code = parse_qs(environ.get("QUERY_STRING", "")).get("room", [""])[0]
        token, earlier = _text(auth, "token"), self._connections.get(_text(auth, "replaces"))
        engine_id = self._server.manager.eio_sid_from_sid(sid, "/")
        try:
            room, player = self._limiter.seat(visitor(environ), code, token)
        except Exception as error:
            refusal = as_refusal(error)
            raise socketio.exceptions.ConnectionRefusedError(
                refusal.message, {"error": refusal.code, "message": refusal.message}
            ) from error
        connection = Connection(self._server, self._transport, sid, engine_id, room, player)
        self._connections[sid] = self._by_engine_id[engine_id] = connection
        self._token_deadlines.discard(engine_id)
        # Afterwards, so that the first view follows the packet that accepts the connection.
        self._rooms.services.later(0, lambda: self._welcome(connection, token, earlier))

    def _welcome(self, connection: Connection, token: str, earlier: Connection | None) -> None:
        """`earlier` is one that the client has lost, though it may still look open from here."""
        room = connection.room
        if (
            not self._rooms.holds(room)
            or admission.find_player(room, token) is not connection.player
        ):
            connection.close()
        elif connection.sid in self._connections:
            if earlier:
                connection.player.feed.detach(earlier)
            lobby.connect(connection.room, connection.player, connection)

    def _command(self, event: str, sid: str, data: object = None, *_: object) -> Answer:
        """Always answers, since a client may wait for ever otherwise."""
        try:
            if event not in EVENTS:
                raise _not_a_command(event)
            return self._connections[sid].run(event, parse(EVENTS[event][0], data))
        except Exception as error:
            return _refused(error)


def _refused(error: Exception) -> Answer:
    refusal = as_refusal(error)
    return {"ok": False, "error": refusal.code, "message": refusal.message}


def _text(auth: object, key: str) -> str:
    given = auth.get(key) if isinstance(auth, dict) else None
    return given if isinstance(given, str) else ""


def _not_a_command(event: str) -> Refusal:
    if event == UNREADABLE:
        return Refusal("invalid_request", "That is not an event in JSON, or is nested too deeply.")
    return Refusal("unknown_event", f"The event must be one of: {', '.join(EVENTS)}.")
