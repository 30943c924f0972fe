"""Pairs two equal groups so that as few people as possible meet again."""

from collections import deque
from collections.abc import Mapping, Sequence, Set


def pair_strangers(
    left: Sequence[str], right: Sequence[str], met: Mapping[str, Set[str]]
) -> dict[str, str]:
    """A partner from `right` for each of `left`: a maximum matching, then whoever remains."""
    taken_by: dict[str, str] = {}
    free = dict.fromkeys(right)
    unlucky = [one for one in left if not _find_stranger(one, free, taken_by, met)]
    taken_by.update(zip(free, unlucky, strict=True))
    return {one: partner for partner, one in taken_by.items()}


def _find_stranger(
    seeker: str, free: dict[str, None], taken_by: dict[str, str], met: Mapping[str, Set[str]]
) -> bool:
    """Searches for a chain of swaps that ends in a free stranger."""
    asked_by: dict[str, tuple[str, str] | None] = {seeker: None}
    askers = deque([seeker])
    while askers:
        one = askers.popleft()
        stranger = next((each for each in free if each not in met[one]), None)
        if stranger is not None:
            del free[stranger]
            taken_by[stranger] = one
            while handover := asked_by[one]:
                one, partner = handover
                taken_by[partner] = one
            return True
        for partner, holder in taken_by.items():
            if holder not in asked_by and partner not in met[one]:
                asked_by[holder] = (one, partner)
                askers.append(holder)
    return False
