"""Finds solutions. Values are (numerator, denominator) pairs, as Fraction is slow."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import combinations, islice
from math import gcd
from typing import NamedTuple, TypeVar

from webgame.rules.twentythree.expression import Expression, Leaf, Operation, canonical

Ratio = tuple[int, int]
Hand = tuple[Ratio, ...]
"""The values to combine, sorted so that equal hands share their cached results."""
T = TypeVar("T")

MAX_TARGET = 999

_EFFORT = {"+": 10, "-": 14, "*": 16, "/": 30}
_MOST_EXAMINED = 300


class Goal(NamedTuple):
    """The target, and the rules for making it."""

    target: int
    use_all: bool = True
    fractions: bool = True


class _Join(NamedTuple):
    """A last step: two parts of a hand, the value made from each, and the sign between."""

    left: Hand
    left_value: Ratio
    sign: str
    right: Hand
    right_value: Ratio


def can_make(numbers: Iterable[int | Fraction], goal: Goal) -> bool:
    value = (goal.target, 1)
    return any(
        hand == (value,) or any(_joins(hand, value, goal.fractions))
        for hand in usable(_hand(numbers), goal.use_all)
    )


@lru_cache(maxsize=1000)  # Room for every hand of up to five dice, with and without fractions.
def targets(dice: tuple[int, ...], fractions: bool) -> int:
    """The targets that all of some sorted dice can make, with bit N set for a target of N.

    There are few hands and many targets, so this spares each new target a search of every hand.
    """
    found = set(dice) if len(dice) == 1 else set()
    for small, large in splits(_hand(dice)):
        # Negative values are passed over, as reordering a solution's terms removes them.
        firsts, others = ([v for v in reachable(h, fractions) if v[0] >= 0] for h in (small, large))
        for p, q in firsts:
            # A sum or difference of fractions in lowest terms is whole only if they share a bottom.
            alike = [r for r, s in others if s == q]
            found.update(top // q for r in alike for top in (p + r, abs(p - r)) if not top % q)
            found.update(p * r // (q * s) for r, s in others if not p * r % (q * s))
            found.update(p * s // (q * r) for r, s in others if r and not p * s % (q * r))
            found.update(r * q // (s * p) for r, s in others if p and not r * q % (s * p))
    return sum(1 << target for target in found if 0 < target <= MAX_TARGET)


def simplest(parts: Sequence[Expression], goal: Goal) -> Expression | None:
    """The simplest way to the target from numbers, or from expressions already made."""
    known: dict[tuple[Hand, Ratio], tuple[float, _Join | None]] = {}

    def best(hand: Hand, value: Ratio) -> tuple[float, _Join | None]:
        if len(hand) == 1:
            return (0 if hand[0] == value else float("inf")), None
        if (hand, value) not in known:
            known[hand, value] = min(
                ((effort(join), join) for join in _joins(hand, value, goal.fractions)),
                default=(float("inf"), None),
            )
        return known[hand, value]

    def effort(join: _Join) -> float:
        left = best(join.left, join.left_value)[0] + _awkwardness(join.left_value)
        right = best(join.right, join.right_value)[0] + _awkwardness(join.right_value)
        return left + right + _EFFORT[join.sign]

    unused = list(parts)

    def build(hand: Hand, value: Ratio) -> Expression:
        if join := best(hand, value)[1]:
            left, right = build(join.left, join.left_value), build(join.right, join.right_value)
            return _natural(left, join.sign, right)
        return unused.pop([part.value for part in unused].index(Fraction(*value)))

    value = (goal.target, 1)
    hands = usable(_hand(part.value for part in parts), goal.use_all)
    hand = min(hands, key=lambda hand: best(hand, value)[0])
    return build(hand, value) if best(hand, value)[0] < float("inf") else None


@lru_cache(maxsize=256)
def solutions(numbers: tuple[int, ...], goal: Goal, most: int) -> list[Expression]:
    """Solutions that differ by more than their order, the simplest first."""
    first = simplest([Leaf(number) for number in numbers], goal)
    if first is None:
        return []
    found = {canonical(first): first}
    examined = islice(routes(numbers, goal), _MOST_EXAMINED)
    for tree in sorted(examined, key=lambda tree: len(str(tree))):
        found.setdefault(canonical(tree), tree)
    return list(found.values())[:most]


def routes(numbers: Iterable[int], goal: Goal) -> Iterator[Expression]:
    """Every way to the target, two numbers at a time, with no negative step.

    Where a step's two sides are alike, as in 3 − 3, a route may come once for each order.
    """
    for hand in usable(_hand(numbers), goal.use_all):
        yield from _trees(hand, (goal.target, 1), goal.fractions)


def usable(hand: tuple[T, ...], use_all: bool) -> list[tuple[T, ...]]:
    """The different parts of a sorted hand that an answer may be made of."""
    sizes = [len(hand)] if use_all else range(1, len(hand) + 1)
    return list(dict.fromkeys(part for size in sizes for part in combinations(hand, size)))


def splits(hand: tuple[T, ...]) -> Iterable[tuple[tuple[T, ...], tuple[T, ...]]]:
    """The different ways to part a sorted hand in two, the smaller part first."""
    found: dict[tuple[T, ...], tuple[T, ...]] = {}
    for size in range(1, len(hand) // 2 + 1):
        for places in combinations(range(len(hand)), size):
            rest = tuple(item for place, item in enumerate(hand) if place not in places)
            if rest not in found:
                found[tuple(hand[place] for place in places)] = rest
    return found.items()


@lru_cache(maxsize=450)  # Room for every hand of up to four dice, with and without fractions.
def reachable(hand: Hand, fractions: bool) -> frozenset[Ratio]:
    """Every value that can be made from the whole hand."""
    if len(hand) == 1:
        return frozenset(hand)
    return frozenset(
        value
        for small, large in splits(hand)
        for a in reachable(small, fractions)
        for b in reachable(large, fractions)
        for value, _, _ in _combine(a, b)
        if fractions or value[1] == 1
    )


def _joins(hand: Hand, value: Ratio, fractions: bool) -> Iterator[_Join]:
    """The last steps that make a value, found backwards as five dice make too many to list."""
    for small, large in splits(hand):
        others = reachable(large, fractions)
        for a in reachable(small, fractions):
            # Zero times anything is zero, so zero alone cannot be worked back from.
            partners = (
                others.intersection(b for b, _, _ in _combine(value, a)) if value[0] else others
            )
            for b in partners:
                for made, sign, swapped in _combine(a, b):
                    if made == value:
                        yield (
                            _Join(large, b, sign, small, a)
                            if swapped
                            else _Join(small, a, sign, large, b)
                        )


def _combine(a: Ratio, b: Ratio) -> list[tuple[Ratio, str, bool]]:
    """Every result of two values, each with its sign and whether `b` comes first."""
    (p, q), (r, s) = a, b
    made = [
        (p * s + r * q, q * s, "+", False),
        (p * r, q * s, "*", False),
        (p * s - r * q, q * s, "-", False),
        (r * q - p * s, q * s, "-", True),
        (p * s, q * r, "/", False),
        (r * q, s * p, "/", True),
    ]
    return [
        ((top // (g := gcd(top, bottom) * (1 if bottom > 0 else -1)), bottom // g), sign, swapped)
        for top, bottom, sign, swapped in made
        if bottom
    ]


def _trees(hand: Hand, value: Ratio, fractions: bool) -> Iterator[Expression]:
    """Solutions with no negative step. Any other is one of these with its terms reordered."""
    if hand == (value,):
        yield Leaf(value[0])
    for join in _joins(hand, value, fractions):
        if min(join.left_value[0], join.right_value[0]) >= 0:
            for left in _trees(join.left, join.left_value, fractions):
                for right in _trees(join.right, join.right_value, fractions):
                    yield _natural(left, join.sign, right)


def _natural(left: Expression, sign: str, right: Expression) -> Operation:
    """Joins two parts, the longer and then the larger first where the order is free."""
    if sign in "+*" and (len(str(left)), left.value) < (len(str(right)), right.value):
        left, right = right, left
    return Operation(left, sign, right)


def _awkwardness(value: Ratio) -> float:
    """How hard a value is to hold in the head."""
    return 1000 * (value[1] != 1) + 100 * (value[0] < 0) + min(abs(value[0]), 400) / 8


def _hand(numbers: Iterable[int | Fraction]) -> Hand:
    return tuple(sorted(number.as_integer_ratio() for number in numbers))
