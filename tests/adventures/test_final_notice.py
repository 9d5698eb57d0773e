"""What the shipped story promises. The manual's figures come from many more runs than these."""

from itertools import pairwise
from statistics import fmean

import pytest

from tests.adventures.stories import FINAL_NOTICE as STORY
from webgame.adventures.balance import play_runs
from webgame.rules.games import GAMES


@pytest.fixture(scope="module")
def runs():
    return list(play_runs(STORY, runs=60, seed=1))


def test_it_has_enough_of_everything():
    weapons = {w for c in STORY.choices for w in c.win.effects.weapon}
    weapons |= {w for character in STORY.characters.values() for w in character.sheet.weapon}
    opponents = {c.challenge.given.get("opponent") for c in STORY.choices if c.challenge} - {None}
    assert len(STORY.characters) == 3
    assert len(STORY.scenes) >= 35
    assert len(STORY.endings) >= 3
    assert len(opponents) >= 10
    assert len(weapons) >= 8
    assert all(any(getattr(w, tag) for w in weapons) for tag in ("consumable", "area", "ammo"))


@pytest.mark.slow
@pytest.mark.parametrize("character", STORY.characters)
def test_good_play_wins_55_to_80_percent_and_random_play_25_points_less(runs, character):
    good, random = (
        fmean(run.victory for run in runs if (run.character, run.player) == (character, player))
        for player in ("good", "random")
    )
    assert 0.55 <= good <= 0.80
    assert random <= good - 0.25


@pytest.mark.slow
def test_runs_end_differ_and_see_about_a_third_of_the_scenes(runs):
    good = [run for run in runs if run.player == "good"]
    assert all(run.ending for run in runs)
    assert len({run.scenes for run in good}) > 0.95 * len(good)
    assert 0.28 < fmean(len(run.scenes) for run in good) / len(STORY.scenes) < 0.38


@pytest.mark.slow
def test_most_runs_meet_every_game_and_few_meet_one_twice_running(runs):
    good = [run.games for run in runs if run.player == "good"]
    assert fmean(set(games) >= set(GAMES) for games in good) > 0.6
    assert fmean(a == b for games in good for a, b in pairwise(games)) < 0.1
