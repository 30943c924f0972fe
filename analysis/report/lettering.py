"""Makes users' names fit for a figure."""

import textwrap
from collections.abc import Iterable
from functools import cache

from matplotlib import font_manager

from analysis.report.wording import visible

FAMILY = "DejaVu Sans"  # comes with matplotlib
LINE, MOST_LINES = 26, 3


class Lettering:
    """A PNG or PDF shows only what this computer has fonts for. An SVG uses its reader's."""

    def __init__(self, names: Iterable[str], *, any_character: bool) -> None:
        fonts = {char: _family_with(char) for char in set("".join(map(visible, names)))}
        self.families = [FAMILY, *sorted({each for each in fonts.values() if each} - {FAMILY})]
        self.lacking = set() if any_character else {c for c, font in fonts.items() if not font}

    def __call__(self, name: str) -> str:
        text = "".join(f"[U+{ord(c):04X}]" if c in self.lacking else c for c in visible(name))
        lines = textwrap.wrap(text, LINE)
        if len(lines) > MOST_LINES:  # the end is kept, since that is where long names differ
            lines[MOST_LINES - 1 :] = ["…" + text[-LINE:]]
        return "\n".join(lines)


@cache
def _family_with(char: str) -> str | None:
    installed = sorted({font.name for font in font_manager.fontManager.ttflist})
    # The Last Resort font has a placeholder for every character, which tells no two apart.
    usable = [FAMILY, *(name for name in installed if not name.startswith("Last Resort"))]
    return next((name for name in usable if ord(char) in _characters(name)), None)


@cache
def _characters(family: str) -> frozenset[int]:
    regular = (
        font.fname
        for font in font_manager.fontManager.ttflist
        if (font.name, font.style, font.weight) == (family, "normal", 400)
    )
    try:
        return frozenset(font_manager.get_font(next(regular)).get_charmap())
    except (StopIteration, OSError, RuntimeError):
        return frozenset()
