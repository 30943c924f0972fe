"""The sequence of witnesses that a queue deals, in shuffled blocks from a stored seed."""

from collections import Counter
from collections.abc import Mapping
from random import Random

from arena.game.matching.shares import apportion
from arena.study.model import Study

LONGEST_CYCLE = 30


class Draws:
    def __init__(self, study: Study, seed: int, position: int, dealt: Mapping[str, int]) -> None:
        """`dealt` counts each witness's verdicts, both those given and those on their way."""
        self.position = position
        self._study, self._seed, self._dealt = study, seed, Counter(dealt)
        self._size = block_size(study)

    def next(self, verdicts: int = 1) -> str:
        """Passes over a witness that has met its target, unless all of the targets are met."""
        targets, weights = self._study.targets, self._study.weights
        met = {name for name, target in targets.items() if self._dealt[name] >= target}
        if len(met) == len(targets):
            met = set()
        number, place = divmod(self.position, self._size)
        rng = Random(f"{self._seed} block {number}")
        name = apportion(self._size, weights, rng)[place]
        if name in met:
            wanted = {key: weight for key, weight in weights.items() if key not in met}
            name = apportion(self._size, wanted, rng)[place]
        self.position += 1
        self._dealt[name] += verdicts
        return name


def block_size(study: Study) -> int:
    """Twice the shortest run that holds each witness's exact share."""
    if study.meet_again:
        # A few people who play each other again and again could count their way through a block.
        return 1
    total = sum(study.weights.values())
    for size in range(1, LONGEST_CYCLE):
        counts = [size * weight / total for weight in study.weights.values()]
        if all(abs(count - round(count)) < 1e-9 for count in counts):
            return 2 * size
    return 2 * LONGEST_CYCLE
