import codecs

import pytest

from bots.text_files import decode

TEXT = "it’s a café\nsecond line\n"


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_reads_text_however_it_was_saved(encoding, line_end):
    assert decode(TEXT.replace("\n", line_end).encode(encoding)) == TEXT


def test_big_endian_with_a_mark():
    assert decode(codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be")) == TEXT


def test_an_empty_file():
    assert decode(b"") == ""


@pytest.mark.parametrize(
    "data", [b"\x81\x8d", codecs.BOM_UTF16_LE + b"a", codecs.BOM_UTF8 + b"\xe9"]
)
def test_what_is_not_text_is_refused(data):
    with pytest.raises(UnicodeDecodeError):
        decode(data)
