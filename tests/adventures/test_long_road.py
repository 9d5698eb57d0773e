"""What The Long Road promises. The samples are small, so they catch only a large drift."""

from itertools import combinations
from statistics import fmean, median

import pytest

from bench.long_road import BUILDS, STORY, MeasuredPlayer, Specialist, play_many, win_rate
from webgame.rules.games import GAMES


@pytest.fixture(scope="module")
def good():
    return play_many(MeasuredPlayer, 25)


@pytest.mark.parametrize("number", [1, 2, 3])
def test_every_deal_of_a_stretch_offers_all_four_games(number):
    deck = STORY.decks[f"stretch{number}"]
    gates = STORY.decks[deck.go].scenes if deck.go in STORY.decks else [deck.go]
    for dealt in combinations(deck.scenes, deck.draw):
        for gate in gates:
            assert set().union(*(STORY.scenes[s].games for s in (*dealt, gate))) == set(GAMES)


def test_whatever_can_kill_says_how_and_a_right_call_costs_nothing():
    assert not STORY.warnings
    assert all(outcome.fatal for outcome in STORY.outcomes if outcome.effects.hp < 0)
    puzzles = [c for c in STORY.choices if c.challenge and c.challenge.game.id == "23"]
    assert {choice.outcomes["near"].effects.hp for choice in puzzles} == {0}
    assert "last-stand" not in {choice.outcomes["near"].go for choice in puzzles}


@pytest.mark.slow
def test_good_play_wins_20_to_40_percent_in_about_ten_minutes(good):
    assert 0.2 <= win_rate(good) <= 0.4
    assert 8 <= median(bot.seconds / 60 for bot in good if bot.played.victory) <= 12
    assert {len(pick.offered) for bot in good for pick in bot.picks} == {3}


@pytest.mark.slow
def test_most_late_fights_are_in_doubt(good):
    assert fmean(0.1 <= chance <= 0.9 for bot in good for chance in bot.late_fights) > 0.6


@pytest.mark.slow
@pytest.mark.parametrize("game", BUILDS)
def test_each_build_can_win(game):
    assert 0.1 <= win_rate(play_many(Specialist, 8, game)) <= 0.6
