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
from arena.game.matching.partners import Pairs, choose_pairs
from arena.game.matching.shares import apportion, round_randomly
from arena.study.model import HUMAN, Study

LOTTERY_CHANCE = 2 / 3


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
    pairs = choose_pairs(playing, round_randomly(expected, rng), rng, in_turn=in_turn)
    return list(_seat_everyone(playing, pairs, study, rng))


def _three_party(playing: list[Candidate], study: Study, rng: Random) -> list[Cast]:
    pairs = choose_pairs(playing, len(playing) // 2, rng, in_turn=True)
    bots = apportion(len(pairs), study.bot_weights, rng)
    return [
        three_party_cast(*pair, bot, rng) for pair, bot in zip(pairs.items(), bots, strict=True)
    ]


def _mutual(playing: list[Candidate], study: Study, rng: Random) -> list[Cast]:
    count = round_randomly(len(playing) * study.human_share / 2, rng)
    pairs = choose_pairs(playing, count, rng, in_turn=False)
    return [mutual_cast(*two, rng) for two in _seat_everyone(playing, pairs, study, rng)]


_DEALERS: dict[str, Callable[[list[Candidate], Study, Random], list[Cast]]] = {
    "two-party": _two_party,
    "three-party": _three_party,
    "mutual": _mutual,
    "disclosed": _two_party,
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
