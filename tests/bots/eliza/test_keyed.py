import pytest

from tests.support.eliza import eliza, keyed, says

SCRIPT = keyed("""
# a comment
initial: Welcome: sit down.
final: So long.
quit: bye
pre: i'm i am
post: my your
synon: pet cat dog
key: am
  decomp: * i am *
    reasmb: Why (2) ?
    reasmb: goto like
key: like 5
  decomp: * like * @pet *
    reasmb: (3) after (2)
key: my
  decomp: $ * my *
    reasmb: Your (2)
""")


def test_a_star_takes_as_much_as_it_can_and_only_wildcards_are_numbered():
    assert says(eliza(SCRIPT), "I LIKE a cat and a Dog") == ["Dog after a cat and a"]


def test_pre_comes_before_matching_and_post_after_it():
    assert says(eliza(SCRIPT), "I'm My own boss... really") == ["Why your own boss ?"]


def test_the_highest_rank_is_tried_first_and_a_miss_moves_on():
    assert says(eliza(SCRIPT), "i am like a cat", "i am like you") == [
        "cat after a",
        "Why like you ?",
    ]


def test_a_goto_that_finds_nothing_ends_in_xnone():
    assert says(eliza(SCRIPT), "i am x", "i am x") == ["Why x ?", "Nothing."]


def test_a_quit_word_gets_the_farewell_except_in_a_game():
    assert eliza(SCRIPT).greeting == "Welcome: sit down."
    assert says(eliza(SCRIPT), "Bye") == ["So long."]
    assert says(eliza(SCRIPT, in_game=True), "Bye") == ["nothing"]


STORING = keyed("key: my\ndecomp: $ my *\nreasmb: (1)\ndecomp: *\nreasmb: Stored.")
MESSAGES = [f"my {number}" for number in range(20)] + ["x"] * 20


def test_the_seed_decides_the_order_of_recall():
    first, again, other = (says(eliza(STORING, seed=seed), *MESSAGES) for seed in (1, 1, 2))
    assert first == again != other
    assert sorted(map(int, first[20:])) == list(range(20))


@pytest.mark.parametrize("in_game", [False, True])
def test_replay_forgets_the_same_remarks_even_without_a_seed(in_game):
    before, after = (eliza(STORING, in_game=in_game) for _ in range(2))
    for message in MESSAGES[:30]:
        after.replay(message, before.reply(message))
    assert sorted(says(after, *MESSAGES[30:])) == sorted(says(before, *MESSAGES[30:]))
