"""The puzzles of a sprint, and the link that names them."""

from collections import Counter
from itertools import pairwise
from statistics import median

import pytest

from webgame.rules.errors import Unreadable
from webgame.rules.twentythree.difficulty import seconds
from webgame.rules.twentythree.search import Goal, can_make
from webgame.sprint.course import LENGTH, SPACING, course, levels
from webgame.sprint.links import Dare

SEEDS = [f"{number:08x}" for number in range(100)]


def test_every_puzzle_can_be_solved_and_is_in_one_level():
    deals = [deal for level in levels() for deal in level]
    assert len(levels()) == LENGTH
    assert len({(tuple(sorted(dice)), target) for dice, target in deals}) == len(deals)
    assert all(can_make(dice, Goal(target)) for dice, target in deals)


def test_the_levels_rise_under_todays_model():
    """Neighbours may change places after a refit. If more do, it is time for a new version."""
    times = [median(seconds(dice, Goal(target)) for dice, target in level) for level in levels()]
    assert all(early < late for early, late in zip(times, times[3:], strict=False))
    assert times[-1] > 5 * times[0]


def test_whatever_came_before_a_level_has_a_puzzle_left_to_deal():
    for level in levels():
        barred = (Counter(part).most_common(SPACING) for part in zip(*level, strict=True))
        assert sum(count for most in barred for _, count in most) < len(level)


def test_a_course_takes_a_puzzle_from_each_level_and_keeps_changing_target_and_dice():
    for seed in SEEDS:
        deals = [(tuple(sorted(dice)), target) for dice, target in course(seed)]
        assert all(deal in level for deal, level in zip(deals, levels(), strict=True))
        for start in range(LENGTH - SPACING):
            hands, targets = zip(*deals[start : start + SPACING + 1], strict=True)
            assert len(set(hands)) == len(set(targets)) == SPACING + 1


def test_two_courses_have_little_in_common():
    def puzzles(seed):
        return {(tuple(sorted(dice)), target) for dice, target in course(seed)}

    shared = [len(puzzles(one) & puzzles(other)) for one, other in pairwise(SEEDS)]
    assert sum(shared) / len(shared) < 1.5


@pytest.mark.parametrize("dare", [Dare("9f3ac210", True, 14), Dare("00000000", False, LENGTH)])
def test_a_link_is_read_back_and_no_part_of_one_is_taken_for_the_whole(dare):
    assert Dare.read(dare.code) == Dare.read(f"{dare.code.upper()}).") == dare
    for length in range(len(dare.code)):
        with pytest.raises(Unreadable, match="only part"):
            Dare.read(dare.code[:length])


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("2-t14-9f3ac210", "newer release"),
        ("1-t31-9f3ac210", "more than 30"),
        ("1-x14-9f3ac210", "damaged"),
        ("1-t١٤-9f3ac210", "damaged"),
        ("9" * 5000, "damaged"),
    ],
    ids=lambda text: text[:14],
)
def test_a_bad_link_is_refused_with_its_cause(client, code, cause):
    reply = client.get(f"/sprint/{code}")
    assert (reply.status_code, cause in reply.text) == (400, True)
