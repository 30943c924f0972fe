"""Good files, damaged in small ways: these reach far deeper into a parser than noise does."""

import re
from random import Random

ODDITIES = [
    *"\0\r\n\t\x0c\x1c\x85\u2028\ufeff\xa0²٣ßİ💥\"'\\/()[]{}=*@$#:;,.|-_ ",
    *("", "0", "-1", "1e999", "nan", "inf", "true", "null", "[]", "{}", '""', "1979-05-27"),
    *("9" * 20, "9" * 400, "9" * 5000, "(" * 1500, "[" * 1500, '{"a":' * 1500),
]


def damaged(text, times, seed=0):
    rng = Random(seed)
    whole = re.findall(r'"[^"\n]*"|\w+|\s+|.', text)
    for _ in range(times):
        parts = list(whole)
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(parts) + 1)
            new = rng.choice(rng.choice([ODDITIES, ODDITIES, whole]))
            parts[at : at + rng.choice([0, 1, 1, 1, 3, 30])] = [new]
        yield "".join(parts)


def damaged_bytes(text, times, seed=0):
    """Mostly UTF-8, as files are; sometimes in another encoding, and then perhaps cut short."""
    rng = Random(seed)
    for each in damaged(text, times, seed):
        if rng.random() < 0.9:
            yield each.encode()
        else:
            data = each.encode(rng.choice(["utf-16", "utf-32", "cp1252"]), "replace")
            yield data[: len(data) - rng.randrange(2)]


def try_all(read, inputs, own_error):
    """Fails on any other exception, and if the damage never or always matters."""
    refused = []
    for each in inputs:
        try:
            read(each)
            refused.append(False)
        except own_error as error:
            refused.append(bool(str(error)))
            assert refused[-1], "a refusal must say why"
        except Exception as error:
            error.add_note(f"The input was {each!a:.3000}")
            raise
    assert set(refused) == {True, False}
