"""Spots what may identify a person. It errs on the side of listing, and still misses things."""

import re

_NAME = r"(?-i:[A-ZÀ-Þ][a-zß-ÿ]+)"
_PATTERNS = {
    "email address": r"[\w.+-]@[\w-]+\.\w|\b(?:gmail|hotmail|outlook|yahoo|icloud|gmx)\b",
    "link": r"https?://|\bwww\.|\w\.(?:com|org|net|edu|gov|io|me|gg|co|uk|de|es|fr)\b",
    "account": r"(?<![\w.])@\w{2}|\b(?:insta|instagram|snap|snapchat|tiktok|discord|whatsapp"
    r"|telegram|facebook|twitter|linkedin|username|gamertag)\b",
    "phone or other number": r"\d(?:[ ./()-]{0,2}\d){6}|\b[0-9a-f]{24}\b",
    "address": r"\b\d{1,5}[a-z]?,? (?:[\w'.-]{1,30} ){1,3}(?:street|st|road|rd|avenue|ave|lane|ln"
    r"|drive|close|way|court|place|terrace|boulevard|blvd|crescent|gardens)\b"
    r"|(?:stra(?:ss|ß)e|str\.|weg|platz|gasse|allee) ?\d|\b(?:calle|avenida|rue) \w"
    r"|\b[a-z]{1,2}\d[a-z\d]? \d[a-z]{2}\b|\b\d{5} " + _NAME,
    "name": r"\b(?:my (?:\w{1,20} )?name(?: is|['’]?s)|call me|i['’]?m called|ich hei(?:ß|ss)e"
    r"|mein name|me llamo|mi nombre|je m['’]appelle|mr|mrs|ms|miss|herr|frau|señora?)\b"
    r"|\b(?:i['’]?m|i am|this is|it['’]?s|are you|is (?:it|this|that)|ich bin|soy) " + _NAME,
    "home, school or work": r"\b(?:i live|my address|i work (?:at|for)|i study at|my school"
    r"|i go to \S.{0,40}(?:school|college|university)|ich wohne|meine schule|vivo en|trabajo en"
    r"|j['’]habite)\b",
    "birth date": r"\b(?:my birthday|born (?:on|in)|geburtstag|geboren|cumpleaños|nací)\b"
    r"|\b\d\d?[./-]\d\d?[./-](?:19|20)?\d\d\b",
}
_COMPILED = {what: re.compile(pattern, re.IGNORECASE) for what, pattern in _PATTERNS.items()}


def personal_details(text: str) -> list[str]:
    return [what for what, pattern in _COMPILED.items() if pattern.search(text)]
