"""The charts of degrees, against a walk through every roll by the coach's own moves."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product

import pytest
from hypothesis import example, given

from tests.odds.naive import expectimax, winning
from tests.odds.playing import fights, setup
from tests.odds.test_solvers import seeded
from tests.odds.test_studies import answer
from tests.solvers import build_solver
from webgame import odds
from webgame.odds.coach import best_move
from webgame.odds.combat.battle import Battle
from webgame.odds.combat.figures import damage_playing_for
from webgame.odds.combat.offers import Remnants
from webgame.odds.errors import TooHeavy


def endings(start, choose, kind):
    """The chance of each `kind(result)`, when `choose` picks every move."""

    @cache
    def walk(state):
        if state.result:
            return Counter({kind(state.result): Fraction(1)})
        if state.moves:
            return walk(state.after_move(choose(state)))
        total = Counter()
        for roll in product(range(1, 7), repeat=state.dice_wanted):
            total.update(walk(state.after_roll(roll)))
        return Counter({end: part / 6**state.dice_wanted for end, part in total.items()})

    return walk(start)


def charted(case):
    return {row.label: row.values[0] for row in answer(case, "degrees").rows}


def assert_follows_the_coach(case):
    game, options = case
    solver = build_solver(game, options)
    walked = endings(game.start(options), lambda s: best_move(solver, s).move, lambda r: r.degree)
    assert charted(case) == {words.name: walked[degree] for degree, words in game.degrees.items()}


@pytest.mark.parametrize(
    "options",
    [
        {"columns": 2, "tolerance": 5},
        {"columns": 2, "tolerance": 0, "target": -17},
        {"columns": 2, "tolerance": 3, "skill": 1, "operation": "add"},
        {"columns": 2, "tolerance": 60},
        {"columns": 3},
    ],
)
def test_a_lock_follows_the_coach(options):
    assert_follows_the_coach(setup("lockpick", **options))


@seeded(10)
@given(fights(dice=2, targets=3, weapons=2))
@example(setup("combat", weapon=["RB 1x", "RB"], opponent="B1 R1 B3", hp=3, strikes="choose"))
def test_a_fight_follows_the_coach(case):
    assert_follows_the_coach(case)


@pytest.mark.parametrize("hp", [2, 4, 99])
@pytest.mark.parametrize("weapons", [["RB", "RR"], ["B 1x", "RB A"]])
def test_equal_moves_in_a_fight_are_settled_for_the_earliest(weapons, hp):
    """The coach's own ties seldom change the damage, so this plays for survival alone."""
    game, options = setup("combat", weapon=weapons, opponent="B1 R1 B2", hp=hp, strikes="choose")
    value = expectimax(winning)
    walked = endings(
        game.start(options),
        lambda state: max(state.moves, key=lambda move: value(state.after_move(move))),
        lambda result: result.detail["damage"],
    )
    chances = damage_playing_for(lambda damage: damage < hp, Battle(options))
    assert list(chances) == [walked[damage] for damage in range(5)]


def test_remnants_are_ranked_in_the_order_that_a_fight_offers_its_strikes():
    game, options = setup("combat", weapon="RRRR", opponent="B1 R1 B2 R2 B3 R4", strikes="choose")
    remnants = Remnants(options.opponent.targets)
    rolled = game.start(options).after_move("w0").after_roll((1, 2, 3, 4))
    left = [remnants.standing.index(rolled.after_move(move).targets) for move in rolled.moves]
    assert left == sorted(left, key=remnants.obviousness.__getitem__, reverse=True)


def test_the_largest_lock_adds_up():
    clean, costly, *lost = charted(setup("lockpick", columns=4, tolerance=100)).values()
    success = odds.figures("lockpick", columns=4, tolerance=100)["success"]
    assert (clean + costly, sum(lost)) == (success, 1 - success)


def test_a_fight_past_the_bound_is_refused():
    weapons = [f"{'R' * dice} 1x" for dice in range(1, 7)]
    with pytest.raises(TooHeavy):
        charted(setup("combat", weapon=weapons, opponent="B1 R1 B2 R2 B3 R3 B4 R4 B5 R6"))


@pytest.mark.parametrize(
    ("options", "chances"),
    [
        ({}, [1, 0, 0, 0]),
        ({"unsolvable": "reroll"}, [1, 0, 0, 0]),
        ({"unsolvable": "lose"}, [Fraction(824, 1296), 0, Fraction(472, 1296), 0]),
        ({"unsolvable": "lose", "target": 997}, [0, 0, 0, 0]),
    ],
)
def test_23_is_charted_for_a_player_who_never_errs(options, chances):
    case = setup("23", **options)
    assert list(charted(case).values()) == chances
    assert ("cannot be played" in answer(case, "degrees").finding) == (not any(chances))
