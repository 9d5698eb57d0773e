"""The model of how long a roll of 23 takes, and the grades that follow from it."""

from itertools import combinations_with_replacement
from math import exp, log
from statistics import median

import pytest

from webgame import odds
from webgame.rules.dice import FACES
from webgame.rules.twentythree.answers import read_answer
from webgame.rules.twentythree.difficulty import PACE, POWER, WEIGHTS, seconds, traits
from webgame.rules.twentythree.grades import grade, typical_time
from webgame.rules.twentythree.options import solvable_rolls
from webgame.rules.twentythree.search import Goal, can_make, routes

HANDS = list(combinations_with_replacement(FACES, 4))


def test_a_route_has_the_traits_of_its_steps():
    # 1 ÷ 6 is free of its sign, and 1 4 6 can be parted in three ways, and 1 4 6 6 in five.
    size = log(1 + 1 / 6) + log(1 + 23 / 6) + log(1 + 23)
    expected = {"step": 3, "choice": log(1 * 3 * 5), "size": size, "fraction": 2}
    signs = {"+": 0, "-": 1, "*": 1, "/": 0}
    assert traits(read_answer("6*(4-1/6)")) == pytest.approx(expected | signs)
    assert [traits(read_answer(text))[text[1]] for text in ("3-3", "3/3", "3+3")] == [0, 0, 1]


@pytest.mark.parametrize("use_all", [True, False])
@pytest.mark.parametrize(
    "hand", [(1, 2, 6), (2, 2, 2, 2), (3, 3, 5, 5), (1, 3, 4, 6), (2, 7, 13, 20), (1, 1, 2, 5, 6)]
)
def test_the_quick_sum_is_the_sum_over_every_route(hand, use_all):
    for target in (1, 6, 16, 23, 24, 60):
        goal = Goal(target, use_all, fractions=False)
        each = [traits(route) for route in routes(hand, goal)]
        ease = sum(exp(-sum(WEIGHTS[name] * found[name] for name in WEIGHTS)) for found in each)
        expected = pytest.approx(PACE * len(hand) + ease**-POWER) if each else None
        assert seconds(hand, goal) == expected


@pytest.mark.parametrize("target", [1, 23, 24, 97])
def test_a_roll_has_a_time_just_when_it_has_a_solution_and_no_freedom_slows_it(target):
    for hand in HANDS:
        goals = Goal(target, fractions=False), Goal(target), Goal(target, use_all=False)
        whole, usual, free = times = [seconds(hand, goal) for goal in goals]
        assert [time is not None for time in times] == [can_make(hand, goal) for goal in goals]
        assert whole in (None, usual)
        assert usual is None or free <= usual


def test_larger_primes_and_fractions_take_longer():
    def typical(rolls, target):
        return median(seconds(roll, Goal(target)) for roll in rolls)

    ladder = [typical(solvable_rolls(4, Goal(prime)), prime) for prime in (7, 13, 23, 37, 53)]
    assert ladder == sorted(ladder)
    assert typical([hand for hand in HANDS if grade(hand, Goal(23)) == "fiendish"], 23) > ladder[-1]


def test_the_grade_agrees_with_the_seconds_that_the_player_is_shown():
    shown = {}
    for hand in HANDS:
        if grade(hand, Goal(23)) not in (None, "fiendish"):
            taken = int(typical_time(hand, Goal(23)).removesuffix(" seconds"))
            shown.setdefault(grade(hand, Goal(23)), []).append(taken)
    assert (max(shown["easy"]), min(shown["medium"])) == (8, 9)
    assert (max(shown["medium"]), min(shown["hard"])) == (12, 13)


def test_the_public_function_takes_what_solve_takes():
    taken = odds.difficulty([6, 1, 4, 6])
    assert type(taken) is float
    assert taken == odds.difficulty("1466") == odds.difficulty(iter([1, 4, 6, 6]), target="23")
    assert odds.difficulty([1, 4, 6, 6], 23, "all", "no") is None
    assert odds.difficulty([20, 3, 20], 23, "any") > odds.difficulty([20, 3, 1], use="any") > 0


@pytest.mark.parametrize(
    ("numbers", "options", "cause"),
    [
        ([1, 2], {}, "three, four or five"),
        ([1, 2, 21], {}, "from 1 to 20"),
        ([1, 2, 3], {"target": 1000}, "999"),
        ([1, 2, 3], {"use": "some"}, "any"),
        ([1, 2, 3], {"traget": 6}, "target"),
    ],
)
def test_the_public_function_names_what_is_wrong(numbers, options, cause):
    with pytest.raises(ValueError, match=cause):
        odds.difficulty(numbers, **options)
