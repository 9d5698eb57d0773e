from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from webgame.rules.errors import TryAgain, Unreadable
from webgame.rules.twentythree.answers import judge, read_answer
from webgame.rules.twentythree.expression import Leaf, Operation, canonical, pretty
from webgame.rules.twentythree.options import PuzzleOptions


def verdict(dice, text, **options):
    return judge(text, [int(face) for face in dice], PuzzleOptions.read(options))


@pytest.mark.parametrize(
    ("dice", "text", "options"),
    [
        ("3641", "3*6+4+1", {}),
        ("3641", " ((1 + 4)) + [6 × 3] ", {}),
        ("3641", "3x6+4+1 = 23", {}),
        ("3641", "23 = 3 X 6 + 4 + 1", {}),
        ("3641", "3*6+4+1=", {}),
        ("3641", "3 times 6 plus 4 plus 1.", {}),
        ("3641", "\ufeff3\u00a0✖\ufe0f\u00a06 ➕ 4 + 1\r\n", {}),
        ("3641", "{6–1}4+3", {}),
        ("3641", "4(6—1)+3", {}),
        ("1466", "6 · (4 − 1 ÷ 6)", {}),
        ("1466", "(4-1:6)(6)", {}),
        ("2555", "5(5-2/5)", {}),
        ("2555", "５＊（５－２／５）", {}),
        ("3388", "8/(3-8/3)", {"target": 24}),
        ("1334", "(1+4/3)*3", {"target": 7}),
        ("4611", "4*6-1", {"use": "any"}),
        ("4611", "6", {"use": "any", "target": 6}),
        ("4621", "1-2+4*6", {"fractions": "no"}),
    ],
)
def test_a_right_answer_wins_however_it_is_typed(dice, text, options):
    assert verdict(dice, text, **options).value == options.get("target", 23)


@pytest.mark.parametrize(
    ("dice", "text", "options", "why"),
    [
        ("4611", "4*6-1", {}, "a 1 is unused"),
        ("4612", "4*6", {}, "a 1 and a 2 are unused"),
        ("4612", "4*6-1*1", {}, "only 1 die shows 1"),
        ("4612", "4*6-5", {}, "No die shows 5"),
        ("2311", "23*1*1", {}, "digits cannot be joined"),
        ("4612", "4*6-1/2", {}, "makes 47/2"),
        ("4612", "4*6-1/2 = 23", {}, "makes 47/2"),
        ("4611", "4*6/(1-1)", {}, "divides by zero"),
        ("2555", "5*(5-2/5)", {"fractions": "no"}, "2/5, but here every step must be whole"),
    ],
)
def test_a_wrong_answer_says_why(dice, text, options, why):
    with pytest.raises(TryAgain, match=why):
        verdict(dice, text, **options)


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("6/2(1+2)", "two readings"),
        ("6/(2)(1+2)", "two readings"),
        ("5**2-1-1", "no powers"),
        ("5^2-1-1", "no powers"),
        ("5²-1-1", "no powers"),
        ("(3*6+4+1", "not closed"),
        ("(3*6]+4+1", "not closed"),
        ("3*6)+4+1", "closes nothing"),
        ("-1+4*6*1", "leading minus"),
        ("3 6+4+1", "sign is missing"),
        ("3*6+4+", "missing at the end"),
        ("3*6+4+1!", "“!” is not a number"),
        ("4*6-½", "fraction with ÷"),
        ("4*6-0.5", "fraction with ÷"),
        ("3*6=18+4=22+1", "one sum"),
        ("__import__('os')", "is not a number"),
        ("", "Type your answer"),
        ("(" * 201, "limit is 200"),
        ("(" * 200, "missing at the end"),
    ],
)
def test_an_unreadable_answer_names_the_cause(text, why):
    with pytest.raises(Unreadable, match=why):
        read_answer(text)


@pytest.mark.parametrize(
    ("dice", "text", "options"),
    [
        ("1436", "3x6=18, 18+4=22, 22+1=23", {}),
        ("1436", "6*3=18+4=22+1=23", {}),
        ("1436", "3x6=18,18+4=22,22+1=23", {}),
        ("1436", "3 × 6 = 18\r\n18 + 4 = 22\r\n22 + 1 = 23\r\n", {}),
        ("1436", "3x6=18 18+4=22 22+1=23", {}),  # As a browser pastes lines into one.
        ("1436", "- 3x6=18\n- 18+4=22\n- 22+1=23", {}),
        ("1436", "1) (6-1) = 5 2) 5x4=20 3) 20+3=23", {}),
        ("1436", "1. 3x6=18\n2. 18+4=22\n3. 22+1=23", {}),
        ("1436", "Step 1: 3x6=18. Step 2: 18+4+1=23", {}),
        ("1436", "3x6=18; 4+1=5; 18+5=23", {}),
        ("1436", "3x6=18 and 4+1=5, so 5+18=23!", {}),
        ("1436", "3x6 -> 18 -> +4 -> 22 -> +1 -> 23", {}),
        ("1436", "3x6 → 18+4 → 22+1", {}),
        ("1436", "4+1=5 => 3x6=18 => 18+5=23", {}),
        ("1436", "3x6 then +4 then +1", {}),
        ("1436", "3*6, 18+4, 22+1", {}),
        ("1436", "First 3 times 6 is 18, then add 4 to get 22, and then plus 1 makes 23.", {}),
        ("1436", "6, subtract 1, multiply by 4, add 3", {}),
        ("1436", "18 = 3x6, 22 = 18+4, 23 = 22+1", {}),
        ("1436", "3*6+4+1 = 18+4+1 = 22+1 = 23", {}),
        ("1436", "3x6=18, 3x6+4=22, 3x6+4+1=23", {}),
        ("4611", "4*6=24-1=23*1=23", {}),
        ("4611", "4*6=24, -1=23, /1=23", {}),
        ("4621", "1-2=-1, 4*6=24, -1+24=23", {}),
        ("4621", "1-2=-1, 4*6=24, 24+(-1)=23", {}),
        ("2555", "2/5=2/5, 5-2/5=23/5, 5*23/5=23", {}),
        ("2555", "2/5=0.4, 5-0.4=4.6, 4.6*5=23", {}),
        ("3388", "8/3, 3-8/3=1/3, 8/(1/3)=24", {"target": 24}),
        ("2246", "2+2=4, 4*4=16, 16+6=22", {"target": 22}),
        ("4615", "4*6=24, 24-1=23", {"use": "any"}),
    ],
)
def test_an_answer_may_be_written_as_steps(dice, text, options):
    answer = verdict(dice, text, **options)
    assert verdict(dice, str(answer), **options).value == options.get("target", 23)


@pytest.mark.parametrize(
    ("dice", "text", "options", "why"),
    [
        ("1436", "3x6=19, 19+4=23", {}, "3 × 6 is 18, not 19."),
        ("1436", "3x6=19+4=23", {}, "3 × 6 is 18, not 19."),
        ("1436", "3x6 → 19 → +4", {}, "3 × 6 is 18, not 19."),
        ("1436", "3x6=18, 18+4=23, 23*1=23", {}, "18 + 4 is 22, not 23."),
        ("1436", "3x6=18, +4=23", {}, "18 + 4 is 22, not 23."),
        ("1436", "3*6+4-1 = 18+4+1 = 23", {}, "3 × 6 + 4 − 1 is 21, but 18 + 4 + 1 is 23."),
        ("1436", "3x6=18, 18+5=23", {}, "No die shows 5, and no earlier step makes it."),
        ("1436", "3x6=18, 18+4=22, 22+4=26", {}, "The 4 in 22 + 4 is already used."),
        ("1436", "3x6=18, 18+4=22, 18+1=19", {}, "The 18 in 18 + 1 is already used."),
        ("1436", "3x6=18, 18+4=22, 22-1=21", {}, "3 × 6 + 4 − 1 makes 21, not 23."),
        ("4611", "4x6=24, 24-1=23", {}, "Use every die: a 1 is unused."),
        ("1436", "4+1=5, 3x6=18", {}, "You made 5, but no later step uses it."),
        ("4611", "1-1=0, 4/0=0", {}, "4 ÷ (1 − 1) divides by zero."),
        ("3388", "8/3=2.67, 3-2.67=0.33", {}, "8 ÷ 3 is 8/3, not 2.67."),
        ("2555", "2/5=0.4, 5-0.4=4.6", {"fractions": "no"}, "every step must be whole."),
    ],
)
def test_a_wrong_step_is_told_with_its_cause(dice, text, options, why):
    with pytest.raises(TryAgain) as wrong:
        verdict(dice, text, **options)
    assert str(wrong.value).endswith(why)


def test_one_sum_on_several_lines_is_still_one_sum():
    assert str(verdict("1436", "4+1+3\n*6")) == "4 + 1 + 3 * 6"


_worked = st.sampled_from([*"013468()+-*/=,→ ", "18", "22", "23", "0.5", " then "])


@given(
    st.text(max_size=30)
    | st.text("0123456()[]+-*/x= ", max_size=40)
    | st.lists(_worked, max_size=20).map("".join)
)
def test_no_text_crashes_the_judge(text):
    try:
        assert verdict("3641", text).value == 23
    except (TryAgain, Unreadable) as error:
        reason = str(error)
    else:
        reason = "Right."
    assert reason.endswith(".")


trees = st.recursive(
    st.builds(Leaf, st.integers(1, 6)),
    lambda part: st.builds(Operation, part, st.sampled_from("+-*/"), part),
    max_leaves=5,
)


def value_of(tree):
    try:
        return tree.value
    except ZeroDivisionError:
        return None


@given(trees)
def test_an_expression_reads_back_with_its_value(tree):
    for text in (str(tree), pretty(tree)):
        assert value_of(read_answer(text)) == value_of(tree)


def test_arithmetic_is_exact():
    assert read_answer("1/3+1/6").value == Fraction(1, 2)


def test_solutions_that_differ_only_in_order_are_the_same_solution():
    assert canonical(read_answer("3*6+4-1")) == canonical(read_answer("4-(1-6*3)"))
    assert canonical(read_answer("3*6+4-1")) != canonical(read_answer("3*6-4+1"))
