"""Deals a whole round at once.

No round makes up for the luck of an earlier one, since a player could then reason
"I have had two bots, so this is a person".
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random

from arena.game.cast import Cast, Occupant, person
from arena.game.commands import Refusal
from arena.game.formats import Role
from arena.game.matching.pairing import pair_strangers
from arena.game.matching.shares import apportion, round_randomly
from arena.study.model import HUMAN

ATTEMPTS = 30
LOTTERY_CHANCE = 2 / 3


@dataclass(frozen=True, slots=True)
class Candidate:
    id: str
    roles: tuple[Role, ...] = ()
    met: frozenset[str] = frozenset()

    @property
    def witness_share(self) -> float:
        """A newcomer counts as halfway, so is neither first nor last in line."""
        return self.roles.count(Role.WITNESS) / len(self.roles) if self.roles else 0.5

    @property
    def just_witnessed(self) -> bool:
        return self.roles[-1:] == (Role.WITNESS,)


def deal_round(ready: Sequence[Candidate], weights: Mapping[str, float], rng: Random) -> list[Cast]:
    bots = {name: weight for name, weight in weights.items() if name != HUMAN}
    needed = 2 if HUMAN in weights else 1
    if len(ready) < needed:
        raise Refusal(
            "too_few_players",
            f"A round needs at least {needed} ready and connected, but has {len(ready)}.",
        )
    playing = list(ready)
    if not bots and len(playing) % 2:
        playing.remove(max(playing, key=lambda each: (len(each.roles), rng.random())))

    # A person as witness takes two players for one verdict; a bot takes one.
    share = weights.get(HUMAN, 0) / sum(weights.values())
    expected = len(playing) * share / (1 + share)
    pair_count = min(round_randomly(expected, rng), len(playing) // 2)

    # If the round might have no pair at all, strict turns would tell the player whose turn it
    # is to be the witness: "I am interrogating again, so this is a bot".
    in_turn = expected >= 1 or rng.random() >= LOTTERY_CHANCE
    pairs = _choose_pairs(playing, pair_count, rng, in_turn=in_turn, with_bots=bool(bots))

    paired = {*pairs, *pairs.values()}
    alone = [each.id for each in playing if each.id not in paired]
    casts: list[Cast] = [(person(one), person(other)) for one, other in pairs.items()]
    names = apportion(len(alone), bots, rng)
    casts += [(person(one), Occupant(name)) for one, name in zip(alone, names, strict=True)]
    # Games begin in this order, so it must not put the people first.
    rng.shuffle(casts)
    return casts


def _choose_pairs(
    playing: list[Candidate], count: int, rng: Random, *, in_turn: bool, with_bots: bool
) -> dict[str, str]:
    """Interrogators and their human witnesses, with as few repeated partners as blinding allows."""
    met = {each.id: each.met for each in playing}
    # Drawing again steers bots toward whoever has met the most people. Once somebody has met
    # half of the room, that would let them guess, so the first draw stands.
    telling = with_bots and any(
        2 * len(met.keys() & each.met) >= len(playing) - 1 for each in playing
    )
    draws = []
    for attempt in range(1 if telling else ATTEMPTS):
        line = rng.sample(playing, len(playing))
        if in_turn:
            alternate = attempt < ATTEMPTS // 3
            line.sort(key=lambda each: (each.witness_share, alternate and each.just_witnessed))
        witnesses = [each.id for each in rng.sample(line[:count], count)]
        interrogators = [each.id for each in rng.sample(line[count:], count)]
        pairs = pair_strangers(interrogators, witnesses, met)
        repeats = sum(other in met[one] for one, other in pairs.items())
        draws.append((repeats, attempt, pairs))
        if not repeats:
            break
    return min(draws)[2]
