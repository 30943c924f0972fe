"""Seats are drawn by lot wherever a seat could say who is in it."""

from random import Random

from arena.game.cast import Cast, Occupant, person


def three_party_cast(interrogator: str, witness: str, bot: str, rng: Random) -> Cast:
    return (person(interrogator), *rng.sample([person(witness), Occupant(bot)], 2))


def mutual_cast(one: Occupant, other: Occupant, rng: Random) -> Cast:
    """The first seat speaks first."""
    return tuple(rng.sample([one, other], 2))
