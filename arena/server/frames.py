"""The small text frames of a WebSocket (RFC 6455), which are nearly all that a chat sends."""

from collections.abc import Sequence

SMALL_BYTES = 4096

_WHOLE_TEXT, _MASKED, _TWO_BYTE_LENGTH, _MASK_BYTES = 0x81, 0x80, 126, 4


def text_frame(data: bytes) -> bytes:
    """`data` has at most `SMALL_BYTES`."""
    if len(data) < _TWO_BYTE_LENGTH:
        return b"%c%c%b" % (_WHOLE_TEXT, len(data), data)
    return b"%c%c%b%b" % (_WHOLE_TEXT, _TWO_BYTE_LENGTH, len(data).to_bytes(2), data)


def read_small_frame(data: bytes) -> tuple[str, int] | None:
    """A client's text and its frame's size, if `data` begins with all of a plain, valid one."""
    if len(data) < 2 or data[0] != _WHOLE_TEXT or not 0 < data[1] - _MASKED <= _TWO_BYTE_LENGTH:
        return None
    length, mask_at = data[1] - _MASKED, 2
    if length == _TWO_BYTE_LENGTH:
        length, mask_at = int.from_bytes(data[2:4]), 4
    start = mask_at + _MASK_BYTES
    if len(data) < start + length:
        return None
    try:
        return unmask(data[start : start + length], data[mask_at:start]).decode(), start + length
    except UnicodeDecodeError:
        return None


def unmask(data: bytes, mask: Sequence[int], length: int | None = None, offset: int = 0) -> bytes:
    """A frame's bytes from `offset` on, as one long number."""
    key = (bytes(mask) * (len(data) // 4 + 2))[offset % 4 :][: len(data)]
    return (int.from_bytes(data) ^ int.from_bytes(key)).to_bytes(len(data))
