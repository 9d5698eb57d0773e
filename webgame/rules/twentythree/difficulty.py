"""Estimates how long a practised player takes over a roll. docs/odds.md gives the method.

Each route to the target has a cost, and is as likely to be noticed as e to the minus cost. The
sum over all routes is the roll's ease, so that many awkward routes can match one obvious one.

`bench/fit_difficulty.py` fits the constants to the times of the players of 4nums.com, as published
with Tree of Thoughts (Yao and others, 2023, MIT licence).
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import lru_cache
from math import exp, log, log1p

from webgame.rules.twentythree.expression import Expression, numbers_in, steps_in
from webgame.rules.twentythree.search import Goal, routes, splits, usable

PACE = 1.26
"""The seconds that each number takes to read and to enter, however easy the roll."""
POWER = 0.61
"""How fast the time spent searching falls as the ease rises."""
WEIGHTS = {
    "step": -1.36,
    "choice": 1.08,
    "size": 0.41,
    "fraction": 1.69,
    "+": 1.01,
    "-": 0.66,
    "*": 0.77,
    "/": 1.67,
}
"""The cost of one unit of each of a step's traits."""


def seconds(numbers: Iterable[int], goal: Goal) -> float | None:
    """The time that a practised player typically needs, or None if there is no solution."""
    hand = tuple(sorted(numbers))
    ease = sum(_eases(part).get(goal.target, 0) for part in usable(hand, goal.use_all))
    if not ease and goal.fractions:  # People try fractions only when whole numbers have failed.
        ease = sum(exp(-_cost(traits(route))) for route in routes(hand, goal))
    return PACE * len(hand) + ease**-POWER if ease else None


def traits(route: Expression) -> dict[str, float]:
    """How much of each trait in `WEIGHTS` a route has, over all its steps."""
    total = dict.fromkeys(WEIGHTS, 0.0)
    for step in steps_in(route):
        choices = len(list(splits(tuple(sorted(numbers_in(step))))))
        for trait, amount in _making(step.value, choices).items():
            total[trait] += amount
        total[step.sign] += _takes_thought(step.left.value, step.sign, step.right.value)
    return total


def _making(value: int | Fraction, choices: int) -> dict[str, float]:
    """A step's traits apart from its sign. Its numbers can be parted in two in `choices` ways."""
    fraction = value.denominator > 1
    return {"step": 1, "choice": log(choices), "size": log1p(value), "fraction": fraction}


def _takes_thought(left: int | Fraction, sign: str, right: int | Fraction) -> bool:
    """Whether a step's sign costs anything. It is free with a 0 or a 1, or if twins cancel."""
    return min(left, right) not in (0, 1) and not (left == right and sign in "-/")


def _cost(amounts: Mapping[str, float]) -> float:
    return sum(WEIGHTS[trait] * amount for trait, amount in amounts.items())


@lru_cache(maxsize=512)  # Room for every hand of up to five dice.
def _eases(hand: tuple[int, ...]) -> dict[int, float]:
    """The ease of each value that all of a hand makes by whole numbers.

    Costs add up step by step, so this sums the routes to every target without listing any.
    """
    if len(hand) == 1:
        return {hand[0]: 1}
    signs = {sign: exp(-WEIGHTS[sign]) for sign in "+-*/"}
    parts = list(splits(hand))
    eases: dict[int, float] = defaultdict(float)
    for small, large in parts:
        for a, ease_a in _eases(small).items():
            for b, ease_b in _eases(large).items():
                for sign, value in _whole_steps(a, b):
                    noticed = signs[sign] if _takes_thought(a, sign, b) else 1
                    eases[value] += ease_a * ease_b * noticed
    return {value: ease * exp(-_cost(_making(value, len(parts)))) for value, ease in eases.items()}


def _whole_steps(a: int, b: int) -> list[tuple[str, int]]:
    """The signs that give a whole number of 0 or more from two values, each with what it gives."""
    steps = [("+", a + b), ("*", a * b)]
    for left, right in ((a, b), (b, a)):
        if left >= right:
            steps.append(("-", left - right))
        if right and not left % right:
            steps.append(("/", left // right))
    return steps
