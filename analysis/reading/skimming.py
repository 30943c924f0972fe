"""Passes over other games' lines unparsed, since the audit wants few of an export's messages."""

import re
from collections.abc import Collection, Iterable, Iterator

_GAME = re.compile(rb'(?:\{"game_id": ")?(g_\w+)(?:,|", )')


def skim(lines: Iterable[bytes], games: Collection[str], *, is_csv: bool) -> Iterator[str]:
    """As text, with "" for a line that is surely a whole row of another game."""
    wanted = {game.encode() for game in games}
    in_quotes = False
    for line in lines:
        is_open = in_quotes ^ (is_csv and line.count(b'"') % 2 == 1)
        found = None if in_quotes or is_open else _GAME.match(line)
        yield "" if found and found[1] not in wanted else line.decode()
        in_quotes = is_open
