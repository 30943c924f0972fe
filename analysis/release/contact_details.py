"""Finds contact details by their shape, and leaves sums, dates and scores alone."""

import re
from collections.abc import Iterable

Span = tuple[int, int]

_NAME = r"(?-i:[A-ZÀ-Þ][a-zß-ÿ]+)"
_ENDING = r"(?:com|org|net|edu|gov|io|gg|uk|de|fr)"
_DOT = r"(?: ?[(\[](?:dot|punkt|punto)[)\]] ?| (?:dot|punkt|punto) | \. )"
_AT = r"(?: ?@ ?| ?[(\[](?:at|arroba)[)\]] ?| (?:at|arroba) )"
_USER = r"(?<![\w.+-])[\w.+-]{1,64}+"
_PROVIDER = r"(?:gmail|googlemail|hotmail|outlook|yahoo|icloud|gmx|protonmail)"
_REST = r"""[^\s<>"'“”\\]*[^\s<>"'“”\\.,;:!?)\]]"""
_NETWORK = (
    r"\b(?:insta|instagram|snap|snapchat|tiktok|discord|whatsapp|telegram|facebook|twitter"
    r"|linkedin|username|gamertag)"
)
_COUNTED = (
    r"(?:a|an|the|my|your|our|his|her|their|this|that|of|on|in|at|to|for|from|by|and|or|but|is|was"
    r"|are|i|you|we|it|so|no|too|very|pretty|down|up|off|one|two|other|more|different|first|last"
    r"|(?:second|min|minute|hour|hr|day|week|month|year|time|mile|block|point|lane)s?|km|am|pm)"
)
_STREET_NAME = rf"(?:(?!{_COUNTED} )(?:[^\W\d]|\d+[a-z])[\w'’.-]{{0,30}} ){{1,3}}"
_HOUSE = rf"(?<![\w.:$£€-])\d{{1,5}}[a-z]?,? {_STREET_NAME}"
_STREET = r"(?:street|st|road|rd|avenue|ave|lane|ln|terrace|boulevard|blvd|crescent)\b"
# Everyday words too, so they count only with a capital, or where an address would stand.
_STREET_OR_WORD = r"(?:Drive|Close|Way|Court|Place|Gardens)\b"
_DATE = r"(?:\d\d?[./-]\d\d?[./-](?:\d{4}|\d\d)|\d{4}[./-]\d\d?[./-]\d\d?)"
_MONTH = r"(?:jan|feb|m[aä]r|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz]|ene|abr|ago|dic)[a-z]*\.?"
_DAY = r"\d\d?(?:st|nd|rd|th|\.)?"

# Each pattern runs only if the lower-case text has one of its hints. A group is the part to mask.
_SURE = {
    "@": rf"{_USER}@[\w-]+(?:\.[\w-]+)*\.[^\W\d_]{{2,}}",
    "://|www.": rf"\b(?:[a-z]{{2,8}}://|www\.){_REST}",
    " st| road| rd| ave| lane| ln| terrace| boulevard| blvd| crescent": _HOUSE + _STREET,
    "stra|str.|weg|platz|gasse|allee": (
        r"(?<![\w-])(?!(?:arbeits|sitz|park|spiel|start|tabellen|um|heim)(?:platz|weg)|d?er )"
        r"(?:\w{3,30}er |[\w-]{3,40})(?:stra(?:ss|ß)e|str\.|weg|platz|gasse|allee) ?\d{1,3}[a-z]?\b"
    ),
}
# For chat only: in a script or a trace, these would match a bot's patterns and the names of files.
_IN_CHAT = {
    "@| at |at]|at)|arroba": (
        rf"{_USER}(?<!\blook)(?<!\bwork)(?:{_AT}{_PROVIDER}\b(?:(?:\.|{_DOT})\w{{2,3}}\b){{0,2}}"
        rf"|{_AT}(?!the )[\w-]+(?:\.|{_DOT})(?:co(?:\.|{_DOT}))?{_ENDING}\b)"
    ),
    ".": rf"(?<![\w.-])(?:[\w-]{{1,63}}\.){{1,5}}(?:{_ENDING}\b(?:/{_REST})?|(?:me|co|es)/{_REST})",
    "@": r"(?<![\w.@])@(?!\d+(?:[ap]m)?\b)\w[\w.]*\w",
    ":|=": rf"{_NETWORK} ?[:=] ?(\w[\w.]*\w)",
    " is | ist | es ": rf"{_NETWORK} (?:name )?(?:is|ist|es) ([a-z]*(?:[\d_]|\.\w)[\w.]*(?<!\.))",
    "calle |avenida |rue ": (
        rf"\b(?:\d{{1,3}},? )?(?:calle|avenida|rue) (?:(?:de|del|du|des|la|las|los) ){{0,2}}"
        rf"(?:(?!{_COUNTED} )(?:[^\W\d]{{3,30}},? ){{1,2}}\d{{1,3}}\b|{_NAME})"
    ),
    "born|birthday|geb|cumple|nací": (
        r"\b(?:born|birthday|geburtstag|geboren|cumpleaños|nací)\b\D{1,12}?"
        rf"({_DATE}|(?:{_DAY} (?:of |de )?{_MONTH}|{_MONTH} {_DAY})(?:,? (?:de )?\d{{4}})?)(?!\d)"
    ),
}
_WITH_DIGITS = (
    r"\b(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{24}\b",  # a Prolific id
    rf"{_HOUSE}(?-i:{_STREET_OR_WORD})",
    rf"(?:^|[,:] |\b(?:at|on|in|to|is|it['’]?s|live|address) )({_HOUSE}{_STREET_OR_WORD})",
    r"\b(?!ps|mp)[a-z]{1,2}\d[a-z\d]? (?!1st|2nd|3rd|.th|.[gt]b)\d[abd-hjlnp-uw-z]{2}\b",
    rf"(?<![\w.,])(?!\d\d000)\d{{5}} (?!{_COUNTED}\b){_NAME}",
)

_DIGIT = re.compile(r"\d")
_NUMBER = re.compile(r"(?:\(?\+ ?|\()?\d(?:(?:[^\S\n]|[./‐-―-]|\) ?| ?\(| [/-] )?\d){6,}+")
_SEVEN_DIGITS = re.compile(r"\d(?:\D{0,3}\d){6}")  # in every _NUMBER, and quicker to search for
_YEAR_OR_TIME = r"(?:(?:1\d|20)\d\d|[012]?\d\.[0-5]\d)"
_ORDINARY = re.compile(
    rf"(?:{_DATE}|{_YEAR_OR_TIME})(?:(?: ?[/–-] ?| )(?:{_DATE}|{_YEAR_OR_TIME}))*|{_DATE} \d\d?"
    r"|\d\d? \d\d? (?:19|20)\d\d|\d+\.\d+|[1-9]\d*(?:[ .]?000){2,}|[1-9]\d*0{5}|[01 ]+"
    r"|[1-9]\d*000 ?[–-] ?\d+(?:000|999)|\d\d?[–-]\d\d?(?: \d\d?[–-]\d\d?)+"
    r"|[1-9]\d*(?: [/-] \d+)+|[1-9]\d*00(?: [1-9]\d*00)+"
)
_DIALLED = re.compile(r"\(?[+0].{9,}|(?:1[ .-]?)?(?:\(\d{3}\) ?|\d{3}[ .-])\d{3}\D\d{4}")
_IN_A_SUM_BEFORE = re.compile(r"(?:[a-z][-_]|\d[,.:]|[$€£=*×÷^] ?|\d ?[x+] ?)$")
_IN_A_SUM_AFTER = re.compile(r"[%_]|[,:]\d| ?[€$£=]| ?[*x×÷^+] ?\(?\d")
_ABOUT_SUMS = re.compile(
    r"\b(?:plus|minus|times|divided|multipl\w+|squared|root|prime|digits|pi|equals|answer|score"
    r"|points|sequence|mal|geteilt|wurzel|menos|dollars|euros|pounds)\b|what(?:['’]?s| is) $"
)
_ANNOUNCED = re.compile(
    r"\b(?:call|text|ring|phone|mobile|cell|tel|whatsapp|id|my (?:\w+ )?number|nummer|handy"
    r"|telefon\w*|llama\w*|n[uú]mero|m[oó]vil)\b"
)
_NEARBY, _LONGEST = 30, 48


def _compiled(patterns: dict[str, str]) -> list[tuple[str, re.Pattern[str]]]:
    pairs = ((hint, x) for hints, x in patterns.items() for hint in hints.split("|"))
    return [(hint, re.compile(x, re.IGNORECASE)) for hint, x in pairs]


_SURE_SHAPES, _CHAT_SHAPES = _compiled(_SURE), _compiled(_IN_CHAT)
_DIGIT_SHAPES = [re.compile(pattern, re.IGNORECASE) for pattern in _WITH_DIGITS]


def sure_details(text: str) -> list[Span]:
    """E-mail addresses, full links, phone numbers and streets. Fit for any text, even a script."""
    numbers = _NUMBER.finditer(text) if _SEVEN_DIGITS.search(text) else ()
    return [each.span() for each in numbers if _is_phone(each)] + _spans(
        _hinted(_SURE_SHAPES, text), text
    )


def details(text: str) -> list[Span]:
    """Also the looser shapes, such as accounts and postcodes. For what was said in a chat."""
    patterns = _hinted(_CHAT_SHAPES, text) + (_DIGIT_SHAPES if _DIGIT.search(text) else [])
    return sure_details(text) + _spans(patterns, text)


def _hinted(shapes: list[tuple[str, re.Pattern[str]]], text: str) -> list[re.Pattern[str]]:
    lower = text.lower()
    return list(dict.fromkeys([pattern for hint, pattern in shapes if hint in lower]))


def _spans(patterns: Iterable[re.Pattern[str]], text: str) -> list[Span]:
    return [found.span(each.groups) for each in patterns for found in each.finditer(text)]


def _is_phone(found: re.Match[str]) -> bool:
    number, (start, end) = found[0], found.span()
    before = found.string[max(start - _NEARBY, 0) : start].lower()
    after = found.string[end : end + _NEARBY].lower()
    groups = re.findall(r"\d+", number)
    if number[0] == "+" and before.rstrip()[-1:].isdigit():
        return False
    if _DIALLED.fullmatch(number) and not re.fullmatch(rf"{_DATE}.*|0\.\d+|[01 ]+|0 .*", number):
        return not before[-1:].isdigit() and not re.search(r"\d[.,]$", before)
    if len(number) > _LONGEST or _ORDINARY.fullmatch(number) or _is_series(groups):
        return False
    if _IN_A_SUM_BEFORE.search(before) or _IN_A_SUM_AFTER.match(after):
        return False
    if _ANNOUNCED.search(before):
        return True
    if before[-1:].isalpha() or _ABOUT_SUMS.search(before) or _ABOUT_SUMS.search(after):
        return False
    # Seven or eight digits in one piece are more often the answer to a sum.
    return len(groups) > 1 or 9 <= len(groups[0]) <= 16


def _is_series(groups: list[str]) -> bool:
    """Such as 1 2 3 4 or 2 4 8 16, counted up or down."""
    if len(groups) < 4 or max(map(len, groups)) > 4:
        return False
    numbers = list(map(int, groups))
    return sorted(numbers) in (numbers, numbers[::-1])
