"""The quick solvers, against naive ones and against play."""

import pickle
from collections import Counter
from fractions import Fraction
from math import sqrt
from random import Random

import pytest
from hypothesis import example, given, settings

from tests.odds.naive import expectimax, winning
from tests.odds.playing import fights, locks, played, setup, trials
from tests.solvers import build_solver
from webgame.odds.coach import best_move
from webgame.odds.combat.figures import damage_chances
from webgame.odds.games import analysis_of
from webgame.odds.mutantor.solver import chances


def seeded(examples):
    return settings(max_examples=examples, derandomize=True, deadline=None, database=None)


def positions(game, options, games=10):
    """Those of some aimless games, which reach corners that best play never would."""
    dice = Random(1)
    for _ in range(games):
        record = played(game, options, dice, lambda state: dice.choice(state.moves))
        yield from (step.state for step in record.history())


def shipped(game, options):
    return pickle.loads(pickle.dumps(build_solver(game, options)))


@pytest.mark.slow
@seeded(8)
@given(locks(columns=2))
def test_every_position_of_a_lock_matches_the_naive_solver(case):
    solver, naive = shipped(*case), expectimax(winning)
    for state in positions(*case):
        assert (solver.value(state).chance,) == naive(state)


@pytest.mark.slow
@pytest.mark.parametrize("given", [{"target": 1234}, {"operation": "add"}])
def test_the_end_of_a_four_column_lock_matches_the_naive_solver(given):
    case = setup("lockpick", columns=4, tolerance=900, **given)
    solver, naive = shipped(*case), expectimax(winning)
    late = [state for state in positions(*case, games=4) if state.cells.count(0) <= 4]
    assert [(solver.value(state).chance,) for state in late] == [naive(state) for state in late]
    assert any(0 < naive(state)[0] < 1 for state in late)


@seeded(4)
@given(trials(rolls=2, mutations=1))
@example(setup("mutantor", rolls=2, target=25, mutations="3,6", lasts="triple"))
def test_every_position_of_a_trial_matches_the_naive_solver(case):
    solver, naive = shipped(*case), expectimax(winning)
    for state in positions(*case):
        assert (solver.value(state).chance,) == naive(state)
    game, options = case
    assert (analysis_of(game).figures(options)["success"],) == naive(game.start(options))


def test_a_long_trial_stays_exact_past_machine_integers():
    """The highest target takes the top score on every roll."""
    game, options = setup("mutantor", rolls=20, target=360, mutations="2,3,4,5,6")
    each = Fraction(5**3, 216)  # Any roll without a one can be turned to three sixes.
    assert analysis_of(game).chance(options) == each**20 == chances(options)[360]
    middling = options.changed(target=217, lasts="triple")
    assert analysis_of(game).chance(middling) == chances(middling)[217]


@pytest.mark.slow
@seeded(25)
@given(fights(dice=2, targets=4))
@example(setup("combat", weapon="RRB", opponent="B1 B1 R1 R2", hp=2, strikes="choose"))
@example(setup("combat", weapon="RBB A", opponent="B1 B1 R1 B2", hp=2, strikes="choose"))
@example(setup("combat", weapon="RRB", opponent="B1 B1 R1 R1", hp=2))
@example(setup("combat", weapon=["RB 1x c", "R 1x", "R 1x", "RR c"], ammo="c", hp=3))
def test_every_position_and_figure_of_a_fight_matches_the_naive_solver(case):
    game, options = case
    solver = shipped(game, options)
    advised = expectimax(lambda result: (result.outcome == "won", -result.detail["damage"]))
    for state in positions(game, options):
        assert solver.value(state) == advised(state)
    start = game.start(options)
    assert analysis_of(game).figures(options) == {
        "success": advised(start)[0],
        "unharmed": expectimax(lambda result: (result.detail["damage"] == 0,))(start)[0],
        "mean_damage": -expectimax(lambda result: (-result.detail["damage"],))(start)[0],
    }


@seeded(10)
@given(fights(dice=2, targets=3, weapons=2))
def test_the_distribution_of_damage_matches_the_naive_solver(case):
    game, options = case
    chances = damage_chances(options)

    def payoff(result):
        damage = result.detail["damage"]
        return (result.outcome == "won", -damage, *(damage == d for d in range(len(chances))))

    assert tuple(chances) == expectimax(payoff)(game.start(options))[2:]


def test_the_largest_fight_is_consistent_from_one_roll_to_the_next():
    """Too large to solve naively, so this checks one step: a roll is the mean of its outcomes."""
    opponent = "B1 R1 B2 R2 B3 R3 B4 R4 B5 R6"
    game, options = setup("combat", weapon="RRRBBB", opponent=opponent, hp=9, strikes="choose")
    solver, state = build_solver(game, options), game.start(options).after_move("w0")
    hands = Counter(tuple(sorted((a, b, c))) for a in range(6) for b in range(6) for c in range(6))
    total = sum(
        m * n * solver.value(state.after_roll(tuple(face + 1 for face in red + black))).chance
        for red, m in hands.items()
        for black, n in hands.items()
    )
    assert total / 6**6 == solver.value(state).chance
    assert sum(damage_chances(options)[:9]) == solver.value(state).chance


@pytest.mark.slow
@pytest.mark.parametrize(
    "case",
    [
        setup("lockpick"),
        setup("lockpick", columns=4, tolerance=100),
        setup(
            "combat", weapon=["RRB 1x", "RBBB"], opponent="B1 B2 B3 B4 R6", hp=6, strikes="choose"
        ),
        setup("mutantor", mutations="3,4", target=45, lasts="triple"),
    ],
    ids=lambda case: case[0].id,
)
def test_the_coachs_moves_win_as_often_as_promised(case):
    game, options = case
    solver, dice, games = build_solver(game, options), Random(23), 1000
    records = (
        played(game, options, dice, lambda state: best_move(solver, state).move)
        for _ in range(games)
    )
    won = Fraction(sum(record.status == "won" for record in records), games)
    chance = analysis_of(game).figures(options)["success"]
    assert abs(won - chance) < 3.5 * sqrt(chance * (1 - chance) / games)
