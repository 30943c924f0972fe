"""Deals a whole round at once.

No round makes up for the luck of an earlier one, since a player could then reason
"I have had two bots, so this is a person".
"""

from collections.abc import Callable, Iterator, Sequence
from random import Random

from arena.game.cast import Cast, Occupant, person
from arena.game.commands import Refusal
from arena.game.matching.candidate import Candidate
from arena.game.matching.casts import mutual_cast, three_party_cast
from arena.game.matching.pairing import pair_strangers
from arena.game.matching.shares import apportion, round_randomly
from arena.study.model import HUMAN, Study

ATTEMPTS = 30
LOTTERY_CHANCE = 2 / 3

Pairs = dict[str, str]


def deal_round(ready: Sequence[Candidate], study: Study, rng: Random) -> list[Cast]:
    three_party = study.format == "three-party"
    needed = 2 if three_party or HUMAN in study.weights else 1
    if len(ready) < needed:
        raise Refusal(
            "too_few_players",
            f"A round needs at least {needed} ready and connected, but has {len(ready)}.",
        )
    playing = rng.sample(ready, len(ready))
    if len(playing) % 2 and (three_party or not study.bot_weights):
        playing.remove(max(playing, key=lambda x: (not x.sat_out, len(x.roles), x.just_witnessed)))
    casts = _DEALERS[study.format](playing, study, rng)
    # Games begin in this order, so it must not put the people first.
    rng.shuffle(casts)
    return casts


def _two_party(playing: list[Candidate], study: Study, rng: Random) -> list[Cast]:
    # A person as witness takes two players for one verdict; a bot takes one.
    expected = len(playing) * study.human_share / (1 + study.human_share)
    # If the round might have no pair at all, strict turns would tell the player whose turn it
    # is to be the witness: "I am interrogating again, so this is a bot".
    in_turn = expected >= 1 or rng.random() >= LOTTERY_CHANCE
    pairs = _choose_pairs(playing, round_randomly(expected, rng), rng, in_turn=in_turn)
    return list(_seat_everyone(playing, pairs, study, rng))


def _three_party(playing: list[Candidate], study: Study, rng: Random) -> list[Cast]:
    pairs = _choose_pairs(playing, len(playing) // 2, rng, in_turn=True)
    bots = apportion(len(pairs), study.bot_weights, rng)
    return [
        three_party_cast(*pair, bot, rng) for pair, bot in zip(pairs.items(), bots, strict=True)
    ]


def _mutual(playing: list[Candidate], study: Study, rng: Random) -> list[Cast]:
    count = round_randomly(len(playing) * study.human_share / 2, rng)
    pairs = _choose_pairs(playing, count, rng, in_turn=False)
    return [mutual_cast(*two, rng) for two in _seat_everyone(playing, pairs, study, rng)]


_DEALERS: dict[str, Callable[[list[Candidate], Study, Random], list[Cast]]] = {
    "two-party": _two_party,
    "three-party": _three_party,
    "mutual": _mutual,
}


def _seat_everyone(
    playing: list[Candidate], pairs: Pairs, study: Study, rng: Random
) -> Iterator[tuple[Occupant, Occupant]]:
    """The pairs, and a bot for each of the others."""
    yield from ((person(one), person(other)) for one, other in pairs.items())
    paired = {*pairs, *pairs.values()}
    alone = [each.id for each in playing if each.id not in paired]
    bots = apportion(len(alone), study.bot_weights, rng)
    yield from ((person(one), Occupant(bot)) for one, bot in zip(alone, bots, strict=True))


def _choose_pairs(playing: list[Candidate], wanted: int, rng: Random, *, in_turn: bool) -> Pairs:
    """Interrogators and their human witnesses, with as few repeated partners as blinding allows."""
    count = min(wanted, len(playing) // 2)
    met = {each.id: each.met for each in playing}
    # Drawing again steers bots toward whoever has met the most people. Once somebody has met
    # half of the room, that would let them guess, so the first draw stands.
    telling = 2 * count < len(playing) and any(
        2 * len(met.keys() & each.met) >= len(playing) - 1 for each in playing
    )
    draws = []
    for attempt in range(1 if telling else ATTEMPTS):
        line = rng.sample(playing, len(playing))
        if in_turn:
            alternate = attempt < ATTEMPTS // 3
            line.sort(key=lambda x: (x.sat_out, x.witness_share, alternate and x.just_witnessed))
        witnesses = [each.id for each in rng.sample(line[:count], count)]
        interrogators = [each.id for each in rng.sample(line[count:], count)]
        pairs = pair_strangers(interrogators, witnesses, met)
        repeats = sum(other in met[one] for one, other in pairs.items())
        draws.append((repeats, attempt, pairs))
        if not repeats:
            break
    return min(draws)[2]
