import pytest

from tests.games import played
from webgame.rules.errors import BadOption, IllegalMove

EXAMPLE = "44 a4 d4 61 c6 f1 25 b2"  # 426 over 451


def test_the_result_is_top_minus_bottom_and_the_last_cell_fills_itself():
    assert played("lockpick", EXAMPLE).result.facts == {"result": -25, "distance": 25}


def test_adding_aims_at_sevens():
    assert played("lockpick", EXAMPLE, operation="add").result.facts == {
        "result": 877,
        "distance": 100,
    }
    targets = [played("lockpick", operation="add", columns=n).options.target for n in (2, 3, 4)]
    assert targets == [77, 777, 7777]


@pytest.mark.parametrize(
    ("options", "status"),
    [
        ({"tolerance": 25}, "won"),
        ({"tolerance": 24}, "lost"),
        ({"tolerance": 5, "skill": 2}, "won"),
        ({"tolerance": 4, "skill": 2}, "lost"),
        ({"tolerance": 5, "target": -30}, "won"),
        ({"tolerance": 4, "target": -30}, "lost"),
    ],
)
def test_the_window_includes_both_ends_and_widens_with_skill(options, status):
    assert played("lockpick", EXAMPLE, **options).status == status


def test_either_die_may_be_placed_first():
    assert played("lockpick", "61 f1 c6").state == played("lockpick", "61 c6 f1").state


@pytest.mark.parametrize("steps", ["61 a6 a1", "61 a5", "61 a6 b6", "61 g6", "61 a6 25", "a6"])
def test_a_die_must_be_in_hand_and_its_cell_empty(steps):
    with pytest.raises(IllegalMove):
        played("lockpick", steps)


@pytest.mark.parametrize(
    ("options", "least", "greatest"),
    [({}, -555, 555), ({"operation": "add"}, 222, 1332), ({"columns": 2}, -55, 55)],
)
def test_the_target_must_be_a_result_that_the_grid_can_reach(options, least, greatest):
    for target in (least, greatest):
        assert played("lockpick", target=target, **options).options.target == target
    for target in (least - 1, greatest + 1):
        with pytest.raises(BadOption, match="results run from"):
            played("lockpick", target=target, **options)


def test_the_difference_takes_shape_column_by_column():
    state = played("lockpick", "44 a4 d4 61 c6").state
    assert state.column_totals == [0, None, None]
    assert state.options.bounds(state.cells) == (-50, 55)
