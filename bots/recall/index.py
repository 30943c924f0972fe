"""Finds the remembered prompts that are most like a message."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from math import fsum

from bots.recall.words import weight

Terms = frozenset[str]

SIMILAR = 0.62
"""Below this, an answer is more often absurd than apt."""


def mass(terms: Iterable[str]) -> float:
    # An exact sum does not depend on the order of a set, which differs between processes.
    return fsum(map(weight, terms))


def _has_topic(terms: Terms) -> bool:
    return any(weight(term) == 1 for term in terms)


class Query:
    def __init__(self, terms: Terms) -> None:
        self.terms = terms
        self._mass = mass(terms)
        # A prompt that shares only the lightest terms cannot be similar, so they are not looked up.
        self.telling = sorted(terms, key=lambda term: (weight(term), term))
        while self.telling and self._at_best(terms.difference(self.telling[1:])) < SIMILAR:
            del self.telling[0]

    def similarity(self, terms: Terms, their_mass: float) -> float:
        """From 0 to 1: the overlap, less for each sign that the two mean different things."""
        similarity = self._overlap(terms, their_mass)
        if similarity < SIMILAR:
            return similarity
        if _has_topic(self.terms - terms):
            similarity *= 0.7 if _has_topic(terms - self.terms) else 0.85
        return similarity * 0.7 if "not" in self.terms ^ terms else similarity

    def _overlap(self, terms: Terms, their_mass: float) -> float:
        """Dice's coefficient of the weighted terms."""
        return 2 * mass(self.terms & terms) / (self._mass + their_mass)

    def _at_best(self, shared: Terms) -> float:
        return self._overlap(shared, mass(shared))


class Index:
    def __init__(self, prompts: Iterable[Terms]) -> None:
        places: dict[Terms, list[int]] = defaultdict(list)
        for place, terms in enumerate(prompts):
            places[terms].append(place)
        self._prompts = [(terms, mass(terms), found) for terms, found in places.items()]
        self._having: dict[str, list[int]] = defaultdict(list)
        for number, terms in enumerate(places):
            for term in terms:
                self._having[term].append(number)

    def search(self, query: Query) -> Iterator[tuple[float, list[int]]]:
        """For each similar prompt, its similarity and the places at which it was given."""
        numbers = {number for term in query.telling for number in self._having.get(term, ())}
        for number in sorted(numbers):
            terms, their_mass, places = self._prompts[number]
            if (similarity := query.similarity(terms, their_mass)) >= SIMILAR:
                yield similarity, places
