"""Both sides of every boundary between two degrees, in whole games."""

import pytest

from tests.games import played

RESULT_MINUS_25 = "44 a4 d4 61 c6 f1 25 b2"


def degree(game_id, steps, **options):
    record = played(game_id, steps, **options)
    found = record.result.detail["degree"]
    assert found in record.game.degrees
    assert record.status == ("won" if found in ("clean", "costly") else "lost")
    return found


@pytest.mark.parametrize(
    ("steps", "unsolvable", "expected"),
    [
        ("3641 =3*6+4+1", "skip", "clean"),
        ("1111 none 3641 =3*6+4+1", "reroll", "clean"),
        ("3641 hint =3*6+4+1", "skip", "costly"),
        ("3641 hint hint hint", "skip", "costly"),
        ("1111 hint none 3641 =3*6+4+1", "reroll", "costly"),
        ("1111 none", "lose", "near"),
        ("1111 hint none", "lose", "near"),
        ("3641 none", "lose", "far"),
        ("3641 none", "reroll", "far"),
        ("3641 giveup", "skip", "far"),
        ("1111 giveup", "lose", "far"),
        ("1111 none 3641 giveup", "reroll", "far"),
    ],
)
def test_23_goes_by_hints_and_calls(steps, unsolvable, expected):
    assert degree("23", steps, unsolvable=unsolvable) == expected


@pytest.mark.parametrize("side", [1, -1])
@pytest.mark.parametrize(
    ("options", "by_distance"),
    [
        ({"tolerance": 50}, "25 clean, 26 costly, 50 costly, 51 near, 100 near, 101 far"),
        ({"tolerance": 11}, "5 clean, 6 costly, 11 costly, 12 near, 22 near, 23 far"),
        ({"tolerance": 3}, "1 clean, 2 costly, 3 costly, 4 near, 13 near, 14 far"),
        ({"tolerance": 1}, "0 clean, 1 costly, 2 near, 11 near, 12 far"),
        ({"tolerance": 0}, "0 clean, 1 near, 10 near, 11 far"),
        ({"tolerance": 5, "skill": 2}, "12 clean, 13 costly, 25 costly, 26 near, 50 near, 51 far"),
    ],
)
def test_a_lock_goes_by_its_distance_and_its_window(options, by_distance, side):
    for distance, expected in map(str.split, by_distance.split(",")):
        target = -25 + side * int(distance)
        assert degree("lockpick", RESULT_MINUS_25, target=target, **options) == expected, distance


@pytest.mark.parametrize(
    ("steps", "hp", "expected"),
    [
        ("w0 1 xB1 2 xB2", 1, "clean"),
        ("w0 2 xB2 6 dR", 2, "costly"),
        ("w0 2 xB2 6 dR", 1, "far"),
        ("w0 6 dR", 4, "costly"),
        ("w0 6 dR", 3, "far"),
        ("w0 6 dR", 2, "far"),
    ],
)
def test_a_fight_goes_by_wounds_and_death(steps, hp, expected):
    assert degree("combat", steps, weapon="R", opponent="B1 B2", hp=hp) == expected


@pytest.mark.parametrize(
    ("steps", "target", "expected"),
    [
        ("551 551", 20, "clean"),
        ("112 551", 11, "costly"),
        ("111 551", 10, "costly"),
        ("551 112", 11, "costly"),
        ("551 551", 21, "near"),
        ("551 551", 25, "near"),
        ("551 551", 26, "far"),
        ("112 551", 13, "near"),
        ("112 551", 14, "far"),
    ],
)
def test_a_trial_goes_by_its_horrors_and_by_four_fifths_of_its_target(steps, target, expected):
    assert degree("mutantor", steps, rolls=2, target=target) == expected


def test_a_free_roll_has_no_degree():
    assert "degree" not in played("mutantor", "551", mode="free").result.detail
