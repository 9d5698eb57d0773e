from collections import Counter

import pytest

from webgame.rules.dice import keyed_source, read_roll
from webgame.rules.errors import Unreadable


def draws(count=12, bound=6, key=b"key", scope="solo", seed="seed", roll=0):
    draw = keyed_source(key, scope, seed, roll)
    return [draw(bound) for _ in range(count)]


def chi_squared(counts, kinds):
    expected = counts.total() / kinds
    return sum((count - expected) ** 2 / expected for count in counts.values()) + expected * (
        kinds - len(counts)
    )


def test_the_derivation_never_changes():
    assert draws() == [0, 5, 5, 3, 2, 3, 4, 4, 2, 2, 2, 0]
    assert draws(3, 824, scope="daily", roll=7) == [114, 669, 45]


@pytest.mark.parametrize(
    "change", [{"key": b"other"}, {"scope": "daily"}, {"seed": "other"}, {"roll": 1}]
)
def test_every_input_changes_the_dice(change):
    assert draws(**change) != draws()


def test_faces_are_uniform_and_independent_within_and_between_rolls():
    pairs = Counter(tuple(draws(2, seed=str(seed))) for seed in range(18_000))
    successive = Counter((*draws(1, roll=2 * n), *draws(1, roll=2 * n + 1)) for n in range(18_000))
    for counts in (pairs, successive):
        assert 12.3 < chi_squared(counts, 36) < 74.9  # 99.98% of fair samples, at 35 degrees.


def test_a_bound_that_does_not_divide_the_hash_favours_no_number():
    # Taking a remainder alone would put half of these in the lowest third.
    thirds = Counter(number >> 62 for number in draws(3000, 3 << 62))
    assert chi_squared(thirds, 3) < 18.4


@pytest.mark.parametrize(
    "text", ["3 6 4", "3,6, 4", "364", "３６４", "3-6-4", "3, 6 and 4", "⚂⚅⚃", "3.6.4"]
)
def test_physical_dice_read_as_people_type_them(text):
    assert read_roll(text) == (3, 6, 4)


@pytest.mark.parametrize(
    ("text", "why"),
    [("3 7", "not “7”"), ("six", "not “six”"), (" ", "Roll your"), ("1" * 61, "limit")],
)
def test_unreadable_dice_name_the_cause(text, why):
    with pytest.raises(Unreadable, match=why):
        read_roll(text)
