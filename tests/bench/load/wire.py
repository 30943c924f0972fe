"""WebSocket and HTTP clients so lean that one core of them can saturate a server."""

import asyncio
import json
import struct

LOOPBACK = "127.0.0.1"


class WebSocket(asyncio.Protocol):
    """A subclass gets `received(text)` with each message as bytes."""

    _buffer, _upgraded = b"", False

    async def open(self, port, path):
        await asyncio.get_running_loop().create_connection(lambda: self, LOOPBACK, port)
        self.transport.write(
            f"GET {path} HTTP/1.1\r\nHost: {LOOPBACK}:{port}\r\nUpgrade: websocket\r\n"
            "Connection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
            "Sec-WebSocket-Key: MDEyMzQ1Njc4OWFiY2RlZg==\r\n\r\n".encode()
        )

    def connection_made(self, transport):
        self.transport = transport

    def send(self, text, opcode=1):
        """The mask is zero, which spares the client its work and the server none."""
        data = text.encode()
        size = bytes([128 | len(data)]) if len(data) < 126 else struct.pack("!BH", 254, len(data))
        self.transport.write(bytes([128 | opcode]) + size + bytes(4) + data)

    def data_received(self, data):
        buffer = self._buffer + data
        if not self._upgraded:
            head, found, rest = buffer.partition(b"\r\n\r\n")
            if found:
                assert b" 101 " in head, head
                self._upgraded, buffer = True, rest
        while self._upgraded and len(buffer) >= 2:
            start, size = 2, buffer[1]
            if size >= 126:
                start = 4 if size == 126 else 10
                size = int.from_bytes(buffer[2:start])
            if len(buffer) < start + size:
                break
            if buffer[0] & 15 == 1:
                self.received(buffer[start : start + size])
            elif buffer[0] & 15 == 9:
                self.transport.write(
                    b"\x8a" + bytes([128 | size]) + bytes(4) + buffer[2 : 2 + size]
                )
            buffer = buffer[start + size :]
        self._buffer = buffer


async def request(port, method, path, key="", body=None):
    reader, writer = await asyncio.open_connection(LOOPBACK, port)
    data = "" if body is None else json.dumps(body)
    writer.write(
        f"{method} {path} HTTP/1.0\r\nHost: {LOOPBACK}:{port}\r\nAuthorization: Bearer {key}\r\n"
        f"Content-Type: application/json\r\nContent-Length: {len(data)}\r\n\r\n{data}".encode()
    )
    head, _, answer = (await reader.read()).partition(b"\r\n\r\n")
    writer.close()
    assert head[9:10] == b"2", answer
    return json.loads(answer) if b"application/json" in head else answer
