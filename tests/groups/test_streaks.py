"""The streak of a group's daily, and the result to share."""

import pytest

from webgame.groups.dashboard import read_dashboard
from webgame.rules.games import GAMES

DAY = 86400


def streak(person):
    return person.reads(read_dashboard).daily.streak


def test_a_streak_counts_days_with_a_finished_round_until_one_is_missed(party, clock):
    ann = party.ann
    for days in range(3):
        assert streak(ann) == days
        ann.finish(ann.round("23"))
        ann.finish(ann.round("lockpick"))
        assert streak(ann) == days + 1
        clock.now += DAY
    ann.move(ann.round("lockpick"))
    clock.now += DAY
    assert (streak(ann), streak(party.bob)) == (0, 0)
    ann.finish(ann.round("23"))
    assert streak(ann) == 1


@pytest.mark.parametrize("order", [1, -1], ids=["in order", "today's first"])
@pytest.mark.parametrize("days_before", [0, 3])
def test_yesterdays_round_joins_the_days_on_either_side(party, clock, days_before, order):
    ann = party.ann
    ann.finish(ann.round("23"))
    clock.now += 2 * DAY
    for _ in range(days_before):
        ann.finish(ann.round("23"))
        clock.now += DAY
    late = [ann.move(ann.round(game_id)).attempt.id for game_id in ("lockpick", "23")]
    clock.now += DAY
    for attempt_id in [*late, ann.round("23")][::order]:
        ann.finish(attempt_id)
    assert streak(ann) == days_before + 2
    clock.now += DAY
    ann.finish(ann.round("23"))
    assert streak(ann) == days_before + 3


def test_the_result_to_share_holds_no_dice_and_no_way_into_the_group(evening, clock):
    ann = evening.ann
    ann.round("23").play_out()
    clock.now += DAY
    assert not ann.open().soup.select("#share")
    ann.round("23").play_out()
    ann.round("lockpick").press("roll")
    table = ann.open()
    assert table.words(".streak") == "2 day streak"
    assert table.soup.select_one("#share").get_text().splitlines() == [
        f"Thursday night, 2026-03-05: 0/{len(GAMES)}",
        *(f"{'✗' if game.id == '23' else '○'} {game.name}" for game in GAMES.values()),
        "2 days in a row",
        "http://localhost/daily",
    ]


@pytest.mark.parametrize(("cost", "stars"), [(0, 1), (1, 0), (None, 0)])
def test_a_star_marks_a_reviewed_round_with_no_mistake(party, cost, stars):
    for game_id in ("23", "lockpick"):
        attempt = party.ann.finish(party.ann.round(game_id)).attempt
        party.ann.does(lambda tx, attempt=attempt: tx.store.change(attempt, mistake_cost=cost))
    assert party.ann.reads(read_dashboard).daily.result.count("★") == stars
