from random import Random

from arena.game.labels import new_code, new_name, tidy_code


def test_codes_are_new_and_hold_nothing_that_can_be_misread():
    rng, codes = Random(0), set()
    for _ in range(5000):
        codes.add(new_code(codes, rng))
    assert len(codes) == 5000
    assert set("".join(codes)).isdisjoint("0123456789OQILSZBGUV")


def test_a_code_may_be_typed_loosely():
    assert tidy_code(" cd-f hj\n") == "CDFHJ"


def test_names_stay_distinct_when_the_word_lists_run_out():
    rng, names = Random(0), set()
    for _ in range(3000):
        names.add(new_name(names, rng))
    assert len(names) == 3000
