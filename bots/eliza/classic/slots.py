"""SLIP's mid-square hash, which picks one of the four MEMORY entries by the last word."""

# The IBM 7090's six-bit codes, eight to a row; ~ marks a code that has no character.
_ROWS = (
    "01234567",
    "89~='~~~",
    "+ABCDEFG",
    "HI~.)~~~",
    "-JKLMNOP",
    "QR~$*~~~",
    " /STUVWX",
    "YZ~,(",
)
_CODES = {ord(each): code for code, each in enumerate("".join(_ROWS)) if each != "~"}


def machine_word(word: str) -> int:
    """The 36-bit cell that held the word's last chunk of up to six characters."""
    data = word.encode("utf-8", "surrogatepass")
    cell = 0
    for byte in data[(len(data) - 1) // 6 * 6 :].ljust(6):
        cell = cell << 6 | _CODES.get(byte, byte & 0o77)
    return cell


def slip_hash(word: str, bits: int) -> int:
    magnitude = machine_word(word) % 2**35
    return (magnitude * magnitude >> 35 - bits // 2) & ((1 << bits) - 1)
