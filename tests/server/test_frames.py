from random import Random

import pytest
from websocket import ABNF

from arena.server.frames import read_small_frame, text_frame, unmask

TEXTS = ["a", "ñ😀", "x" * 125, "x" * 126, "é" * 1000]


def from_client(data, opcode=ABNF.OPCODE_TEXT, fin=1):
    return ABNF.create_frame(data, opcode, fin).format()


def from_server(text):
    return ABNF(fin=1, opcode=ABNF.OPCODE_TEXT, mask_value=0, data=text.encode()).format()


def test_a_frame_is_unmasked_rightly_wherever_its_reads_are_cut():
    rng = Random(0)
    for size in range(12):
        data, mask = bytes(1) + rng.randbytes(size), tuple(rng.randbytes(4))
        masked = bytes(byte ^ mask[place % 4] for place, byte in enumerate(data))
        for cut in range(size + 1):
            assert unmask(masked[:cut], mask) + unmask(masked[cut:], mask, offset=cut) == data


@pytest.mark.parametrize("text", TEXTS, ids=len)
def test_small_frames_agree_with_another_library(text):
    frame = from_client(text)
    assert read_small_frame(frame + from_client("next")) == (text, len(frame))
    assert not any(read_small_frame(frame[:cut]) for cut in range(len(frame)))
    assert text_frame(text.encode()) == from_server(text)


def test_anything_unusual_is_left_to_the_library():
    unusual = [
        from_client("part", fin=0),
        from_client("ping", ABNF.OPCODE_PING),
        from_client("bytes", ABNF.OPCODE_BINARY),
        from_client(b"\xff"),
        from_client("x" * 70_000),
        from_server("not masked"),
    ]
    assert [read_small_frame(each) for each in unusual] == [None] * len(unusual)
