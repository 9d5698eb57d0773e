"""The public functions, against figures that were worked out apart from them."""

import doctest
import json
import subprocess
import sys
from fractions import Fraction
from itertools import combinations_with_replacement, product
from pathlib import Path

import numpy as np
import pytest

from tests.odds.naive import values_of
from tests.odds.playing import setup
from tests.solvers import SOLVERS
from webgame import odds
from webgame.odds import games
from webgame.odds.combat.battle import check_size
from webgame.odds.errors import TooHeavy
from webgame.odds.twentythree.census import graded_rolls
from webgame.rules.twentythree.search import Goal, can_make

KNOWN = json.loads(Path(__file__).with_name("known_odds.json").read_text())
"""From a separate brute-force solver."""
TEN = "B1 R1 B2 R2 B3 R3 B4 R4 B5 R6"
ARSENAL = [f"{name}: RRRBBB 1x" for name in "uvwxyz"]


@pytest.mark.parametrize("case", KNOWN, ids=lambda case: f"{case['game']} {case['options']}")
def test_the_figures_match_a_separate_solver(case):
    expected = {name: Fraction(value) for name, value in case["figures"].items()}
    figures = odds.figures(case["game"], **case["options"])
    assert figures == expected
    assert all(type(value) is Fraction for value in figures.values())


@pytest.mark.parametrize("case", [case for case in KNOWN if "scores_of_216" in case])
def test_the_first_rolls_scores_match_a_separate_solver(case):
    game, options = setup("mutantor", **case["options"])
    chart = games.analysis_of(game).studies[0].answer(options, None)
    scores = {row.label: row.values[0] * 216 for row in chart.rows if row.values[0]}
    assert scores == case["scores_of_216"]


def test_1362_of_the_1820_hands_of_the_24_game_can_be_solved():
    hands = list(combinations_with_replacement(range(1, 14), 4))
    solved = sum(odds.solve(hand, target=24) is not None for hand in hands)
    assert (solved, len(hands)) == (1362, 1820)


@pytest.mark.parametrize("fractions", ["yes", "no"])
@pytest.mark.parametrize("use", ["all", "any"])
@pytest.mark.parametrize("dice", [3, 4])
def test_the_share_of_every_target_matches_a_naive_search(dice, use, fractions):
    rolls = [tuple(sorted(roll)) for roll in product(range(1, 7), repeat=dice)]
    made = [values_of(roll, use == "all", fractions == "yes") for roll in rolls]
    expected = {t: count for t in range(1, 1000) if (count := sum(t in values for values in made))}
    given = {"dice": dice, "use": use, "fractions": fractions}
    census = graded_rolls(setup("23", **given)[1])
    assert {target: grades.total() for target, grades in census.items()} == expected
    assert not any(None in grades for grades in census.values())
    for target in (1, 24, 53, 999):
        share = Fraction(expected.get(target, 0), 6**dice)
        assert odds.figures("23", target=target, **given) == {"solvable": share}


@pytest.mark.parametrize("target", [1, 23, 101, 360, 997])
def test_the_census_of_five_dice_agrees_with_the_rules(target):
    hands = [sorted(roll) for roll in product(range(1, 7), repeat=5)]
    solvable = {h for h in set(map(tuple, hands)) if can_make(h, Goal(target))}
    grades = graded_rolls(setup("23", dice=5)[1]).get(target, {})
    assert sum(grades.values()) == sum(tuple(hand) in solvable for hand in hands)


def test_the_examples_in_the_docstrings_hold():
    modules = odds, sys.modules[odds.solve.__module__]
    assert [doctest.testmod(module) for module in modules] == [(0, 1), (0, 2)]


@pytest.mark.parametrize("numbers", [[1, 4, 6, 6], (6, 6, 4, 1), "1 4 6 6", iter([1, 4, 6, 6])])
def test_solve_takes_any_kind_of_list(numbers):
    assert eval(odds.solve(numbers)) == pytest.approx(23)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: odds.figures("chess"), "no game"),
        (lambda: odds.figures("lockpick", tolerence=5), "Did you mean “tolerance”"),
        (lambda: odds.figures("lockpick", game=5), "Unknown option"),
        (lambda: odds.figures("combat", opponent="B7"), "1 to 6"),
        (lambda: odds.solve([1, 2]), "three, four or five"),
        (lambda: odds.solve([1466]), "1 to 20"),
        (lambda: odds.solve(["1 2", 3, 4]), "1 to 20"),
        (lambda: odds.solve(range(1, 10**12)), "three, four or five"),
        (lambda: odds.solve([1, 2, 21]), "1 to 20"),
        (lambda: odds.solve(None), "1 to 20"),
        (lambda: odds.solve([1, 2, 3], targt=6), "Did you mean “target”"),
    ],
)
def test_bad_input_is_a_value_error_that_names_its_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_numpy_numbers_are_numbers():
    assert odds.figures("lockpick", tolerance=np.int64(50)) == odds.figures("lockpick")


def test_any_one_weapon_is_admitted_against_any_opponent():
    for red, tags in product(range(7), ["", "A", "1x", "1x A"]):
        check_size(setup("combat", weapon=f"{'R' * red}{'B' * (6 - red)} {tags}", opponent=TEN)[1])


@pytest.mark.parametrize("consumables", range(7))
def test_any_inventory_is_admitted_against_six_targets(consumables):
    widest = ["RRRBBB", "RRRBBB A", "RRRRRB", "RRRRRB A", "RBBBBB", "RBBBBB A"]
    weapons = ARSENAL[:consumables] + widest[: 6 - consumables]
    game, options = setup("combat", weapon=weapons, opponent="B1 R2 B3 R4 B5 R6")
    check_size(options)
    for study in games.analysis_of(game).studies:
        study.check_size(options, study.inputs.read({}))


def test_a_fight_past_the_bound_is_refused_and_has_no_solver():
    with pytest.raises(TooHeavy):
        odds.figures("combat", weapon=ARSENAL, opponent=TEN)
    assert not games.has_solver(*setup("combat", weapon=ARSENAL, opponent=TEN))


def test_23_and_the_free_roller_have_no_solver():
    assert not games.has_solver(*setup("23"))
    assert not games.has_solver(*setup("mutantor", mode="free"))
    assert games.has_solver(*setup("mutantor"))


@pytest.mark.parametrize(
    ("game", "given", "chance"),
    [
        ("23", {}, 1),
        ("23", {"unsolvable": "reroll"}, 1),
        ("23", {"unsolvable": "lose"}, Fraction(103, 162)),
        ("23", {"target": 997}, 0),
        ("lockpick", {}, Fraction(2461, 3888)),
        ("combat", {"hp": 4}, Fraction(1369, 1944)),
        ("mutantor", {"rolls": 1, "target": 6}, Fraction(65, 216)),
        ("mutantor", {"rolls": 1, "target": 360}, 0),
        ("mutantor", {"mode": "free"}, None),
    ],
)
def test_the_chance_is_of_winning_the_game_as_it_is_dealt(game, given, chance):
    assert SOLVERS.chance(*setup(game, **given)) == chance


def test_importing_the_odds_does_not_import_flask():
    check = "import sys, webgame.odds.pool; sys.exit('flask' in sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True, cwd=Path(__file__).parents[2])
