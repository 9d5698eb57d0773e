from fractions import Fraction
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.odds.playing import fights, locks, played, setup, trials
from tests.solvers import build_solver
from webgame.odds.coach import best_move, review
from webgame.odds.solver import percent
from webgame.rules.errors import IllegalMove
from webgame.rules.record import Record

seeded = settings(max_examples=90, derandomize=True, deadline=None, database=None)
games = st.one_of(fights(), locks(), trials())


def scripted(case, *steps):
    record = Record.read(" ".join([Record.begin(*case).text, *steps]))
    return build_solver(*case), record


@seeded
@given(games, st.integers(0, 999))
def test_luck_and_choices_add_up_to_the_outcome_less_the_starting_chance(case, seed):
    solver, dice = build_solver(*case), Random(seed)
    record = played(*case, dice, lambda state: dice.choice(state.moves))
    found = review(solver, record)
    outcome = record.status == "won" if found.measure.is_chance else record.result.detail["damage"]
    assert found.luck + found.choices == outcome - solver.reading(case[0].start(case[1]))
    assert len(found.points) == len(list(record.history()))
    assert found.choices * found.measure.sign <= 0
    assert (found.costliest is None) == (found.choices == 0)
    assert (found.costliest is None) == (found.best_decisions == found.decisions)
    if mistake := found.costliest:
        state = mistake.before.state
        better, worse = (
            solver.reading(state.after_move(m)) for m in (mistake.better, mistake.played)
        )
        assert (better - worse) * found.measure.sign == mistake.cost > 0


@seeded
@given(games, st.integers(0, 999))
def test_best_play_loses_nothing_to_choices(case, seed):
    solver = build_solver(*case)
    found = review(solver, played(*case, Random(seed), lambda s: best_move(solver, s).move))
    assert (found.choices, found.costliest, found.best_decisions) == (0, None, found.decisions)


def test_a_review_names_the_costliest_move_and_the_better_one():
    solver, record = scripted(setup("lockpick", columns=2, tolerance=5), "12", "b1", "d2", "33")
    found = review(solver, record.move("a3"))
    assert [point.cause for point in found.points] == [
        "start",
        "roll",
        "move",
        "move",
        "roll",
        "move",
    ]
    before, *mistake = found.costliest
    # A top row of 21 would have opened with any 2, or with 1 and 6: 13 rolls of the 36.
    assert (before.step, *mistake) == ("b1", "d2", "a2", Fraction(13 - 6, 36))
    # With 1 and 2 in the units, only a double in the tens opens the lock.
    assert found.points[3].reading == Fraction(1, 6)
    assert found.points[-1].reading == 1


def test_a_move_that_cannot_matter_is_no_decision():
    solver, record = scripted(setup("lockpick", columns=2, tolerance=99), "12", "a1", "b2")
    assert review(solver, record).decisions == 0


def test_of_equal_moves_the_most_obvious_is_advised():
    solver, record = scripted(setup("mutantor", mutations="3", target=1), "345")
    assert best_move(solver, record.state) == (record.state.moves[0], 1)


def test_holding_a_strike_back_is_sometimes_best():
    case = setup("combat", weapon="RBBB", opponent="B1 B2 B3 B4 R6", hp=6, strikes="choose")
    solver, record = scripted(case, "w0", "5123")
    assert record.state.moves[0] == "xB1B2B3"
    assert len(record.state.strikes[best_move(solver, record.state).move]) < 3


def test_a_fight_that_cannot_kill_is_measured_in_damage():
    solver, record = scripted(setup("combat", hp=7), "fists", "6", "dB")
    found = review(solver, record)
    assert (found.measure.label, found.measure.is_chance) == ("Mean damage", False)
    assert (found.points[0].reading, found.points[-1].reading) == (Fraction(19585, 7776), 6)
    assert (found.costliest.played, found.costliest.better) == ("fists", "w0")
    assert build_solver(*setup("combat", hp=6)).measure.is_chance


def test_there_is_no_advice_while_dice_are_wanted():
    solver, record = scripted(setup("lockpick"))
    with pytest.raises(IllegalMove):
        best_move(solver, record.state)


@pytest.mark.parametrize(
    ("chance", "places", "text"),
    [
        ("0", 1, "0%"),
        ("1", 1, "100%"),
        ("2461/3888", 1, "63.3%"),
        ("1/100000", 1, "<0.1%"),
        ("99999/100000", 1, ">99.9%"),
        ("999/1000", 0, ">99%"),
        ("1/1000", 0, "<1%"),
    ],
)
def test_only_certainty_reads_as_0_or_100_percent(chance, places, text):
    assert percent(Fraction(chance), places) == text
