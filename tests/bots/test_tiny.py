import bots
from bots import Context, Line, stock

LINES = [f"this is line {n}" for n in range(60)]


def test_outside_a_game_it_says_exactly_what_is_in_the_slot():
    bot, slots = bots.create("tiny", Context(seed=3)), dict.fromkeys(range(1, 11), "")
    used = set()
    for line in LINES:
        reply = bot.reply(line)
        said, _, stored = reply.trace
        assert reply.text == slots[said.data["slot"]]
        slots[stored.data["slot"]] = line
        used.add(stored.data["slot"])
    assert used == set(range(1, 11))


def test_in_a_game_the_slots_start_with_stock_phrases():
    bot = bots.create("tiny", Context(seed=1, in_game=True), language="de")
    first, *rest = [bot.reply("hallo").text for _ in range(11)]
    assert first in stock.load("de").openers
    assert len(set(rest)) == 10
    assert set(rest) <= set(stock.load("de").phrases)


def test_repeated_words_keep_their_author():
    room = [Line(f"l{n}", f"room line {n}", f"p_{n}") for n in range(30)]
    context = Context(seed=1, in_game=True, partner="p_me", room_lines=room)
    bot = bots.create("tiny", context, memory="room")
    replies = [bot.reply(line) for line in LINES][1:]
    assert {reply.trace[1].kind for reply in replies} == {"room", "heard"}
    for reply in replies:
        n = int(reply.text.split()[-1])
        from_room = {"author": f"p_{n}", "line": f"l{n}"}
        from_partner = {"author": "p_me", "turn": n + 1}
        assert reply.trace[1].data == (from_partner if reply.text in LINES else from_room)
