from collections import Counter
from fractions import Fraction
from itertools import combinations_with_replacement, permutations, product

import pytest

from tests.games import played
from webgame.rules.errors import BadOption, IllegalMove, TryAgain
from webgame.rules.twentythree.answers import judge
from webgame.rules.twentythree.expression import canonical, steps_in
from webgame.rules.twentythree.grades import GRADES, grade
from webgame.rules.twentythree.options import PuzzleOptions, solvable_rolls
from webgame.rules.twentythree.search import Goal, can_make, solutions


def naive_values(numbers, goal):
    """Joins two numbers at a time, in every way."""
    found = set(numbers) if len(numbers) == 1 or not goal.use_all else set()
    for i, j in permutations(range(len(numbers)), 2):
        a, b, rest = numbers[i], numbers[j], [n for k, n in enumerate(numbers) if k not in (i, j)]
        for made in {a + b, a - b, a * b, *([a / b] if b else [])}:
            if goal.fractions or made.denominator == 1:
                found |= naive_values([made, *rest], goal)
    return found


@pytest.mark.parametrize("use_all", [True, False])
@pytest.mark.parametrize("fractions", [True, False])
def test_the_search_agrees_with_a_naive_one(use_all, fractions):
    for hand in [*combinations_with_replacement(range(1, 7), 3), (1, 4, 6, 6), (2, 2, 5, 5)]:
        values = naive_values([Fraction(n) for n in hand], Goal(0, use_all, fractions))
        for target in range(1, 40):
            assert can_make(hand, Goal(target, use_all, fractions)) == (target in values)


@pytest.mark.parametrize("use_all", [True, False])
@pytest.mark.parametrize("fractions", [True, False])
@pytest.mark.parametrize(("dice", "target"), [(3, 1), (4, 24), (4, 71), (5, 101), (5, 997)])
def test_the_rolls_dealt_are_those_that_the_search_solves(dice, target, use_all, fractions):
    goal = Goal(target, use_all, fractions)
    hands = {h for h in combinations_with_replacement(range(1, 7), dice) if can_make(h, goal)}
    rolls = product(range(1, 7), repeat=dice)
    assert solvable_rolls(dice, goal) == [roll for roll in rolls if tuple(sorted(roll)) in hands]


def test_a_new_target_searches_no_hand_again(monkeypatch):
    solvable_rolls(5, Goal(101))
    solvable_rolls.cache_clear()
    monkeypatch.delattr("webgame.rules.twentythree.search.reachable")
    assert len(solvable_rolls(5, Goal(500))) == 536


def test_824_rolls_make_23_and_no_grade_holds_half_of_them():
    grades = Counter(grade(roll, Goal(23)) for roll in solvable_rolls(4, Goal(23)))
    assert grades == dict(zip(GRADES, (210, 358, 216, 40), strict=True))
    assert max(grades.values()) <= 824 / 2


def test_a_roll_is_fiendish_exactly_when_it_needs_a_fraction():
    for roll in solvable_rolls(4, Goal(23)):
        assert (grade(roll, Goal(23)) == "fiendish") != can_make(roll, Goal(23, fractions=False))


@pytest.mark.parametrize("options", [{}, {"fractions": "no"}, {"use": "any", "target": 6}])
def test_every_solution_shown_is_right_and_different(options):
    options = PuzzleOptions.read(options)
    for hand in combinations_with_replacement(range(1, 7), 4):
        found = solutions(hand, options.goal, 5)
        assert bool(found) == can_make(hand, options.goal)
        assert len({canonical(solution) for solution in found}) == len(found)
        assert all(judge(str(solution), hand, options) for solution in found)


def test_the_simplest_solution_has_a_fraction_only_if_it_must():
    for hand in {tuple(sorted(roll)) for roll in solvable_rolls(4, Goal(23, fractions=False))}:
        steps = steps_in(solutions(hand, Goal(23), 1)[0])
        assert all(step.value.denominator == 1 for step in steps)


def test_skip_deals_each_solvable_ordered_roll_once_in_824_draws():
    state = played("23").state
    dealt = {state.deal(lambda bound, n=n: n if bound == 824 else None) for n in range(824)}
    assert len(dealt) == 824
    assert all(can_make(roll, Goal(23)) for roll in dealt)


def test_skip_asks_for_physical_dice_to_be_rolled_again():
    with pytest.raises(TryAgain):
        played("23", "1111")


def test_joining_all_the_dice_into_the_target_wins():
    result = played("23", "3641 a*b b+c c+d").result
    assert (result.outcome, result.detail["dice"], result.detail["hints"]) == (
        "won",
        [3, 6, 4, 1],
        0,
    )


def test_a_wrong_total_costs_nothing():
    record = played("23", "3641 a*b b+c c-d")
    assert record.status == "playing"
    assert record.undo().move("c+d").status == "won"


def test_a_typed_answer_wins_whatever_is_on_the_table_and_is_recorded_plainly():
    record = played("23", "3641 a+b").move("= ((3 × 6)) + 4 + 1")
    assert (record.status, record.step) == ("won", "=3*6+4+1")


def test_the_target_alone_is_not_enough_unless_any_dice_will_do():
    assert played("23", "4611 a*b b-c").status == "playing"
    assert played("23", "4611 a*b b-c", use="any").status == "won"


def test_a_die_that_shows_the_target_can_be_claimed_when_any_dice_will_do():
    assert played("23", "4611 =6", use="any", target=6).status == "won"


@pytest.mark.parametrize(
    ("steps", "options"), [("4611 c-d a/d", {}), ("3641 c/b", {"fractions": "no"})]
)
def test_a_step_may_not_divide_by_zero_or_break_the_rule_on_fractions(steps, options):
    with pytest.raises(TryAgain):
        played("23", steps, **options)


def test_giving_up_loses():
    assert played("23", "3641 giveup").status == "lost"


def test_no_solution_cannot_be_called_when_every_roll_has_one():
    with pytest.raises(IllegalMove):
        played("23", "3641 none")


@pytest.mark.parametrize("unsolvable", ["reroll", "lose"])
def test_a_wrong_call_loses(unsolvable):
    assert played("23", "3641 none", unsolvable=unsolvable).status == "lost"


def test_a_right_call_under_reroll_deals_a_roll_that_has_a_solution():
    record = played("23", "1111 none", unsolvable="reroll").roll(lambda bound: 0)
    assert can_make(record.state.dice, Goal(23))
    assert "none" not in record.state.moves


def test_a_right_call_under_lose_is_the_dices_fault():
    result = played("23", "1111 none", unsolvable="lose").result
    assert (result.outcome, result.headline) == ("lost", "The dice's fault")


def test_options_that_no_roll_satisfies_cannot_be_played():
    with pytest.raises(BadOption, match="No roll of 3 dice can make 997"):
        played("23", target=997, dice=3)


@pytest.mark.parametrize("options", [{}, {"use": "any", "target": 5}, {"fractions": "no"}])
def test_hints_alone_solve_every_roll_and_are_counted(options):
    start = played("23", **options)
    for hand in {tuple(sorted(roll)) for roll in solvable_rolls(4, start.options.goal)}:
        record = start.enter_roll(hand)
        while not record.result:
            record = record.move("hint")
        assert record.status == "won"
        assert 1 <= record.result.detail["hints"] == record.hints <= 3


def test_a_hint_goes_on_from_a_good_start_and_backs_out_of_a_dead_end():
    assert played("23", "3641 b-d hint").state.joins[0] == "b-d"
    backed = played("23", "3641 a+b b+c hint").state
    assert (backed.hinted, len(backed.joins)) == ("back", 1)


def test_a_hint_says_when_there_is_no_solution():
    assert played("23", "1111 hint", unsolvable="lose").state.hinted == "hopeless"


def test_a_win_at_a_prime_offers_the_next_prime():
    record = played("23", "3641 =3*6+4+1")
    assert record.game.next_games(record.state, record.options)[0].options.target == 29
