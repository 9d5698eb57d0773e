"""The 56 different hands of three dice: how often each lands, and what can be made of it."""

from collections import Counter
from functools import cache
from itertools import product

from webgame.rules.dice import FACES, Roll
from webgame.rules.mutantor.trial import Throw, pickups, throws
from webgame.rules.shared_options import Mutations

ROLLS = Counter(tuple(sorted(roll)) for roll in product(FACES, repeat=3))
"""How many of the 216 rolls give each hand."""

Scored = tuple[int, Mutations]
"""A score, and the mutations that it leaves."""


def held_after(landed: Roll, places: tuple[int, ...]) -> Roll:
    """The faces, in order, that stay on the table when the dice in some places are picked up."""
    return tuple(sorted(face for place, face in enumerate(landed) if place not in places))


HOLDS = {
    hand: tuple(dict.fromkeys(held_after(hand, places) for places in pickups(hand)))
    for hand in ROLLS
}
"""What a push can hold of each hand, in the order of the moves."""


@cache  # There are 28 of these.
def completions(held: Roll) -> Counter[Roll]:
    """How many of 216 pushes that hold these faces give each hand."""
    rolls = product(FACES, repeat=3)
    return Counter(tuple(sorted((*held, *roll[len(held) :]))) for roll in rolls)


def mutant_faces(landed: Roll, mutations: Mutations) -> Mutations:
    """The mutations that a roll shows. No other has a part in how it is scored."""
    return tuple(face for face in mutations if face in landed)


def mutations_after(throw: Throw, mutations: Mutations) -> Mutations:
    """What a throw that was worked out for its `mutant_faces` leaves of all the mutations."""
    untouched = [face for face in mutations if face not in throw.landed]
    return tuple(sorted([*untouched, *throw.after]))


def best_throws(landed: Roll, mutations: Mutations, lasts: str) -> tuple[Throw, ...]:
    """The top-scoring throw for each effect on the mutations, highest first. No other is best.

    Their `before` and `after` hold only the numbers that landed.
    """
    return _best_throws(landed, mutant_faces(landed, mutations), lasts)


@cache  # There are under 600 of these.
def _best_throws(landed: Roll, mutant: Mutations, lasts: str) -> tuple[Throw, ...]:
    best: dict[Mutations, Throw] = {}
    for throw in throws(landed, mutant, lasts):
        best.setdefault(throw.after, throw)
    return tuple(best.values())


@cache  # There are under 3,600 of these.
def outcomes(hand: Roll, mutations: Mutations, lasts: str) -> tuple[Scored, ...]:
    """What each of a hand's `best_throws` scores, and leaves of all the mutations."""
    return tuple(
        (throw.score, mutations_after(throw, mutations))
        for throw in best_throws(hand, mutations, lasts)
    )
