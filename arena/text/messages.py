"""What may be typed and how it is shown, the same for people and bots."""

import re
import unicodedata

import regex

from arena.refusal import Refusal

REASON_CHARS = 2000

# No database stores a lone surrogate, and some refuse NUL.
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_NO_INK = {"Zs", "Cf", "Mn", "Me"}

_PLAIN = str.maketrans(
    dict.fromkeys("‘’‚‛‹›′‵ʼ`´＇", "'")
    | dict.fromkeys("“”„‟«»″‶＂", '"')
    | dict.fromkeys("‐‑‒–—―−⸺⸻﹘﹣－", "-")
    | {"…": "...", "⋯": "...", "‥": ".."}
)
_SPACING = regex.compile(r"[\s\p{Cc}\u2800]+")

# Scripts that are not spelled rightly without joiners.
_JOINING = r"[\p{Joining_Type=D}\p{Joining_Type=R}\u0900-\u0dff\u1000-\u109f\u1780-\u17ff]"
_PICTURE = r"\p{Extended_Pictographic}"
_MEANINGFUL = "|".join(
    [
        rf"(?<={_PICTURE}[\ufe0f\p{{Emoji_Modifier}}]*)\u200d(?={_PICTURE})",
        rf"(?<={_PICTURE}|\p{{Emoji_Modifier}})[\ufe0e\ufe0f]",
        r"(?<=[0-9#*])\ufe0f(?=\u20e3)",
        r"(?<=\U0001f3f4)[\U000e0030-\U000e007a]{2,8}\U000e007f",  # the flags of Wales and others
        rf"(?<={_JOINING}\p{{M}}*)[\u200c\u200d]|\u200d(?={_JOINING})",
        r"(?<=[\p{Han}\p{Mongolian}])[\p{Variation_Selector}\u180e]",
    ]
)
_INVISIBLE = regex.compile(rf"({_MEANINGFUL})|\p{{Default_Ignorable_Code_Point}}")


def is_storable(text: str) -> bool:
    return not _UNSTORABLE.search(text)


def check_text(text: str, what: str, limit: int) -> None:
    if not is_storable(text):
        raise Refusal("invalid_text", f"The {what} holds characters that are not valid Unicode.")
    if len(text) > limit:
        raise Refusal(
            "too_long", f"The {what} is too long: {len(text)} characters, and the limit is {limit}."
        )


def shown_message(text: str, limit: int) -> str:
    check_text(text, "message", limit)
    shown = plain(text)
    if _NO_INK.issuperset(map(unicodedata.category, shown)):
        raise Refusal("blank", "The message is blank. Type something first.")
    return shown


def fit(text: str, limit: int) -> str:
    """Cuts a bot's reply at a word, as the message box would have stopped a person."""
    if len(text) <= limit:
        return text
    text = text.strip()[: limit + 1]
    return (text.rpartition(" ")[0] or text)[:limit].rstrip()


def plain(text: str) -> str:
    """On one line, with straight quotes, short dashes, and nothing that cannot be seen."""
    if text.isascii() and text.isprintable():
        return " ".join(text.replace("`", "'").split())
    if not text.isascii():
        text = unicodedata.normalize("NFC", _INVISIBLE.sub(lambda found: found[1] or "", text))
    return _SPACING.sub(" ", text.translate(_PLAIN)).strip()
