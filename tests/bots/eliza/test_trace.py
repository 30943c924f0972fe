from tests.support.eliza import classic, eliza, keyed, says

RULES = """(MY = YOUR 2
  ((0 NEVER 0) (NO))
  ((0 YOUR 1 0) (WHY YOUR 3)))
(OH (=MY))
(SKIP 9 ((0) (NEWKEY)))
(FLIP ((1 1) (PRE (2 1) (=KEEP))))"""


def steps(reply):
    return {step.kind: step for step in reply.trace}


def kinds(reply):
    return [step.kind for step in reply.trace]


def test_a_trace_holds_what_a_page_needs_to_draw_the_reply():
    found = steps(eliza(classic(RULES)).reply("Well, oh my cat bites. Ouch"))
    words = ["WELL", ",", "OH", "MY", "CAT", "BITES", ".", "OUCH"]
    assert found["read"].data == {"words": words, "start": 2, "end": 6}
    assert found["keywords"].data["keywords"] == [
        {"keyword": "MY", "rank": 2, "index": 3, "line": 2},
        {"keyword": "OH", "rank": 0, "index": 2, "line": 5},
    ]
    assert found["substitute"].data["swaps"] == [{"word": "MY", "substitute": "YOUR"}]
    assert [tuple(part.values()) for part in found["match"].data["parts"]] == [
        (1, "0", "OH"),
        (2, "YOUR", "YOUR"),
        (3, "1", "CAT"),
        (4, "0", "BITES"),
    ]
    assert found["template"].data["pieces"][1:] == [
        {"part": None, "text": "YOUR"},
        {"part": 3, "text": "CAT"},
    ]
    assert found["template"].text == 'The template "WHY YOUR 3" gives "WHY YOUR CAT" (line 4).'


def test_each_turn_of_the_road_is_a_step():
    bot = eliza(classic(RULES))
    assert kinds(bot.reply("skip oh"))[2:] == ["match", "newkey", "link", "no_match", "built_in"]
    assert kinds(bot.reply("flip it"))[2:7] == ["match", "rewrite", "link", "slot", "store"]
    assert kinds(bot.reply("x"))[2:] == ["recall"]
    assert kinds(bot.reply("x"))[2:] == ["none", "match", "template"]


def test_a_trace_read_late_is_the_trace_of_its_own_turn():
    messages = ["keep my cat", "keep my dog", "x", "oh my cat"]
    eager, lazy = eliza(classic(RULES)), eliza(classic(RULES))
    expected = [list(eager.reply(message).trace) for message in messages]
    replies = [lazy.reply(message) for message in messages]
    says(lazy, *messages)
    assert [reply.trace for reply in replies] == expected


def test_a_keyed_trace_numbers_only_wildcards_and_shows_the_disguise():
    source = keyed("post: my your\nkey: i\ndecomp: i *\nreasmb: You (1) ?")
    found = steps(eliza(source, in_game=True).reply("I lost my hat"))
    assert [part["number"] for part in found["match"].data["parts"]] == [None, 1]
    assert found["substitute"].text == 'In part 1, my becomes your: "lost your hat"'
    assert found["disguise"].data == {"own": "You lost your hat ?", "text": "you lost your hat?"}
