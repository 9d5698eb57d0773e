"""The odds of MUTANTOR! with pushes, and of its degrees."""

import json
from collections import Counter
from fractions import Fraction
from itertools import product
from pathlib import Path

import pytest

from tests.games import played
from tests.odds.naive import expectimax, position, winning
from tests.odds.playing import setup
from tests.odds.test_solvers import positions, shipped
from webgame import odds
from webgame.odds.analysis import HitPointCosts
from webgame.odds.coach import best_move, review
from webgame.odds.errors import TooHeavy
from webgame.odds.games import analysis_of, has_solver
from webgame.odds.mutantor.degrees import degree_chances
from webgame.odds.mutantor.hit_points import chance_alive
from webgame.odds.mutantor.solver import chances
from webgame.rules.game import Degree

KNOWN = json.loads(Path(__file__).with_name("known_pushes.json").read_text())
"""From a separate brute-force solver."""


@pytest.mark.parametrize("case", KNOWN, ids=lambda case: str(case["options"]))
def test_the_chance_matches_a_separate_solver(case):
    assert odds.figures("mutantor", **case["options"])["success"] == Fraction(case["success"])


def each_roll(state):
    return [state.after_roll(roll) for roll in product(range(1, 7), repeat=state.dice_wanted)]


@pytest.mark.slow
@pytest.mark.parametrize(
    "given",
    [
        {"rolls": 1, "target": 10, "pushes": 3, "mutations": "2,5"},
        {"rolls": 2, "target": 14, "pushes": 1},
        {"rolls": 2, "target": 28, "pushes": 2, "mutations": "3", "lasts": "triple"},
    ],
)
def test_every_position_matches_the_naive_solver(given):
    case = setup("mutantor", **given)
    solver, naive = shipped(*case), expectimax(winning)
    for state in positions(*case, games=30):
        assert (solver.value(state).chance,) == naive(state)


def test_the_largest_trial_that_is_promised_is_consistent_from_one_step_to_the_next():
    """Too large to solve naively, and for machine integers."""
    game, options = setup("mutantor", rolls=8, pushes=5, target=80, mutations="4", lasts="triple")
    solver = shipped(game, options)
    for state in positions(game, options, games=1):
        if state.moves:
            best = max(solver.value(state.after_move(move)) for move in state.moves)
            assert solver.value(state) == best
        elif state.dice_wanted:
            after = [solver.value(rolled).chance for rolled in each_roll(state)]
            assert solver.value(state).chance == sum(after) / len(after)
    assert 0 < solver.value(game.start(options)).chance == chances(options)[80] < 1


@pytest.mark.parametrize(("pushes", "most"), [(1, 12), (2, 12), (3, 10), (5, 10)])
def test_a_trial_past_the_bound_is_refused_by_name(pushes, most):
    assert has_solver(*setup("mutantor", rolls=most, pushes=pushes, target=360))
    game, options = setup("mutantor", rolls=most + 1, pushes=pushes)
    assert not has_solver(game, options)
    for ask in (
        lambda: odds.figures("mutantor", **options.plain),
        lambda: chances(options),
        lambda: chance_alive(options, HitPointCosts(3, (("horrors", 2),))),
    ):
        with pytest.raises(TooHeavy, match=f"up to {most} rolls"):
            ask()


def test_the_review_takes_a_push_as_a_choice_and_its_dice_as_luck():
    record = played("mutantor", "662 p1 2", rolls=1, target=15, pushes=1)
    found = review(shipped(record.game, record.options), record)
    assert [point.cause for point in found.points] == ["start", "roll", "move", "roll"]
    assert (found.costliest.better, found.choices) == ("p3", -Fraction(1, 6))
    assert found.luck + found.choices == -found.points[0].reading


def degrees_by_following_the_coach(game, options):
    """Every roll in turn, with the move that the coach names for it."""
    solver, known = shipped(game, options), {}

    def walk(state):
        if state.result:
            return {state.result.degree: Fraction(1)}
        key = position(state), state.events["horrors"] + state.events["abominations"] > 0
        if key not in known:
            if state.moves:
                after = [state.after_move(best_move(solver, state).move)]
            else:
                after = each_roll(state)
            known[key] = Counter()
            for each in after:
                known[key].update({d: chance / len(after) for d, chance in walk(each).items()})
        return known[key]

    return {degree: walk(game.start(options))[degree] for degree in Degree}


@pytest.mark.slow
@pytest.mark.parametrize(
    "given",
    [
        {"rolls": 3, "target": 19, "mutations": "3", "lasts": "triple"},
        {"rolls": 2, "target": 12, "pushes": 1},
        {"rolls": 2, "target": 16, "pushes": 2, "mutations": "4", "lasts": "triple"},
        {"rolls": 1, "target": 20, "pushes": 1, "mutations": "4"},
        {"rolls": 1, "target": 99, "pushes": 1},
    ],
)
def test_the_degrees_are_those_of_the_coachs_own_moves(given):
    game, options = setup("mutantor", **given)
    assert degree_chances(options) == degrees_by_following_the_coach(game, options)


@pytest.mark.parametrize(("rolls", "target"), [(1, 1), (1, 4), (1, 5), (1, 18), (2, 19), (2, 20)])
def test_the_degrees_that_are_ruled_out_are_those_with_no_chance(rolls, target):
    _, options = setup("mutantor", rolls=rolls, target=target)
    never = [degree for degree, chance in degree_chances(options).items() if not chance]
    assert (options.degrees_ruled_out(hints=0), options.why_unwinnable) == (never, "")
    assert f"at most {18 * rolls}" in options.changed(target=18 * rolls + 1).why_unwinnable


def test_the_chart_of_degrees_adds_up_to_the_figures():
    game, options = setup("mutantor", rolls=5, target=42, pushes=3, mutations="3", lasts="triple")
    assert options == game.presets[0].options
    study = next(study for study in analysis_of(game).studies if study.id == "degrees")
    clean, costly, near, far = (row.values[0] for row in study.answer(options, None).rows)
    assert clean + costly == analysis_of(game).chance(options) == 1 - near - far
    assert min(clean, costly, near, far) > 0


@pytest.mark.slow
@pytest.mark.parametrize("hp", [1, 3])
def test_the_chance_to_win_alive_matches_a_search_that_stops_at_death(hp):
    game, options = setup("mutantor", rolls=2, target=13, pushes=1, mutations="3", lasts="triple")
    costs = HitPointCosts(hp, (("horrors", 2), ("abominations", 4), ("mutantors", 1)))
    known = {}

    def value(state):
        if (cost := costs.cost(state.events)) >= hp or state.result:
            return cost < hp and state.result.outcome == "won"
        if (key := (position(state), cost)) not in known:
            if state.moves:
                known[key] = max(value(state.after_move(move)) for move in state.moves)
            else:
                known[key] = sum(map(value, each_roll(state))) / 6**state.dice_wanted
        return known[key]

    assert chance_alive(options, costs) == pytest.approx(value(game.start(options)), abs=1e-12)
