import pytest

from tests.support.eliza import classic, eliza, says


def shown(template, text="go", **context):
    bot = eliza(classic(f"(GO ((GO 0) ({template})))"), in_game=True, **context)
    return bot.reply(text).text


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ("GO ON , PLEASE .", "go on, please"),
        ("I SEE. AND I'M GLAD!", "i see. and i'm glad!"),
        ("REALLY, 2 ?", "really?"),
        ("your turn?", "your turn?"),
        ("WHY DO YOU ASK", "why do you ask?"),
        ("HELLO. AND HOW ARE YOU", "hello. and how are you?"),
        ("YOU KNOW THAT DON'T YOU", "you know that don't you?"),
        ("WHAT A DAY", "what a day"),
        ("DO GO ON", "do go on"),
        ("WHATEVER YOU SAY", "whatever you say"),
        ("WELL...", "well..."),
        ("ich weiß", "ich weiß"),
        ("¿ qué tal ?", "¿qué tal?"),
        ("2", "hmm"),
        ("2 . ?", "hmm"),
    ],
)
def test_a_template_is_typed_as_a_person_would(template, expected):
    assert shown(template) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("go Straße STRASSEN", "straße strassen"),
        ("go SHOUTING", "shouting"),
        ("go what now", "what now"),
        ("go\tto\nbed\xa0now", "to bed now"),
        ("go ΟΔΟΣ ılık", "οδος ılık"),
        ("go cafe\u0301\u200b", "café"),
        ("go home… or not", "home"),
        ("go😀", "😀"),
    ],
)
def test_echoed_words_keep_their_spelling_but_not_their_capitals(text, expected):
    assert shown("2", text) == expected


def test_a_remark_recalled_later_keeps_its_spelling():
    bot = eliza(classic(""), in_game=True)
    assert says(bot, "keep Fußball here", "x", "x")[-1] == "d keep fußball here"


@pytest.mark.parametrize(
    ("limit", "expected"), [(14, "one, two three"), (13, "one, two"), (7, "one"), (2, "on")]
)
def test_a_long_reply_is_cut_at_a_word(limit, expected):
    assert shown("ONE, TWO THREE", max_chars=limit) == expected
