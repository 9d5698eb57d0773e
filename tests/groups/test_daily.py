from concurrent.futures import ThreadPoolExecutor
from datetime import date

import pytest

from tests.groups.party import Party
from webgame.groups import attempts, daily, membership, playing, ranking, reviews
from webgame.groups.dashboard import read_dashboard
from webgame.groups.errors import Forbidden, Missing, Refused
from webgame.groups.model import MILLIONTHS, Member
from webgame.groups.spoilers import hide_spoilers
from webgame.groups.standings import rivals
from webgame.odds.coach import best_move, review
from webgame.odds.pool import SolverPool
from webgame.rules.errors import IllegalMove
from webgame.rules.games import GAMES


@pytest.fixture
def master_plays():
    return True


@pytest.fixture
def party(party):
    """A party whose game master plays too."""
    party.gwen.does(playing.start)
    return party


def test_members_get_the_same_dice_and_another_group_gets_others(party, groups):
    def records(person):
        return [person.finish(person.round(game)).attempt.record for game in GAMES]

    anns = records(party.ann)
    assert records(party.bob) == anns
    assert records(Party(groups).ann) != anns


def test_a_round_is_played_once(party):
    attempt = party.ann.round("lockpick")
    party.ann.finish(attempt)
    for value in ("roll", "undo"):
        with pytest.raises(IllegalMove, match=r"over|final"):
            party.ann.move(attempt, value)
    assert party.ann.member.played == 1


def test_a_round_has_no_hints_and_takes_no_typed_dice(party):
    party.set_sheet(party.ann, science=5)
    typed = party.ann.move(party.ann.round("lockpick"), "roll", "6 6 6")
    assert typed.attempt.record == party.bob.move(party.bob.round("lockpick")).attempt.record
    party.ann.move(party.ann.round("23"), "roll")
    with pytest.raises(IllegalMove, match="no hint"):
        party.ann.move(party.ann.round("23"), "hint")


def test_the_daily_leaves_the_sheet_alone(party):
    before = party.ann.member.sheet
    party.ann.finish(party.ann.round("combat"))
    assert party.ann.member.sheet == before


def test_a_choice_can_be_undone_but_a_roll_cannot(party):
    attempt = party.ann.round("lockpick")
    rolled = party.ann.move(attempt).attempt.record
    party.ann.move(attempt)
    assert party.ann.move(attempt, "undo").attempt.record == rolled
    with pytest.raises(IllegalMove, match="nothing to undo"):
        party.ann.move(attempt, "undo")


def test_the_store_refuses_a_move_from_an_old_revision(party):
    old = party.ann.move(party.ann.round("lockpick"))
    new = party.ann.move(old.attempt.id)
    with pytest.raises(Refused, match="moved on"):
        party.ann.does(
            attempts.save, old, old.progress.tap(old.progress.record.state.moves[-1], old.policy)
        )
    assert party.ann.look(old.attempt.id) == new


def test_moves_are_hidden_until_your_own_attempt_at_that_game_ends(party):
    anns = party.ann.finish(party.ann.round("lockpick")).attempt
    party.bob.finish(party.bob.round("23"))
    party.bob.move(party.bob.round("lockpick"))
    for person in (party.bob, party.gwen):
        with pytest.raises(Forbidden, match="same dice"):
            person.look(anns.id)
        assert person.reads(read_dashboard).daily.today.entries[party.ann.id, "lockpick"].hidden
    assert anns.headline not in " ".join(party.log())

    party.bob.finish(party.bob.round("lockpick"))
    assert party.bob.look(anns.id).attempt == anns
    assert not party.bob.look(anns.id).open
    rows = party.bob.reads(lambda tx: rivals(tx, tx.players(), hide_spoilers(tx), anns))
    assert [row.hidden for row in rows] == [False, False]


def test_a_day_is_open_to_view_after_midnight_unless_you_are_still_playing_it(party, clock):
    anns = party.ann.finish(party.ann.round("lockpick")).attempt
    party.bob.move(party.bob.round("lockpick"))
    clock.set("2026-03-05T00:00Z")
    assert party.gwen.look(anns.id).attempt == anns
    with pytest.raises(Forbidden):
        party.bob.look(anns.id)


@pytest.mark.parametrize(
    ("zone", "day", "starts", "hours"),
    [
        ("Europe/London", "2026-03-29", "2026-03-29T00:00Z", 23),
        ("Europe/London", "2026-10-25", "2026-10-24T23:00Z", 25),
        ("America/Santiago", "2026-09-06", "2026-09-06T04:00Z", 23),  # It has no 00:00.
        ("America/Havana", "2026-11-01", "2026-11-01T04:00Z", 25),  # It has two.
        ("Australia/Lord_Howe", "2026-10-04", "2026-10-03T13:30Z", 23.5),
        ("Pacific/Kiritimati", "2027-01-01", "2026-12-31T10:00Z", 24),
    ],
)
def test_the_day_turns_at_the_groups_own_midnight(groups, clock, zone, day, starts, hours):
    ann, number = Party(groups, zone).ann, date.fromisoformat(day).toordinal()
    clock.set(starts)
    midnight, length = clock.now, hours * 3600
    for seconds, days in [(-1, -1), (0, 0), (3600, 0), (length - 1, 0), (length, 1)]:
        clock.now = midnight + seconds
        assert ann.reads(daily.rounds)[0].day == number + days


def test_a_round_begun_before_midnight_counts_for_its_own_day(party, clock):
    clock.set("2026-03-08T23:59:59Z")  # A Sunday.
    begun, unbegun = party.ann.round("lockpick"), party.ann.round("23")
    party.ann.move(begun)
    version = party.ann.reads(lambda v: v.version)

    clock.set("2026-03-09T00:00Z")
    assert party.ann.reads(lambda visit: visit.version) != version
    with pytest.raises(Missing, match="closes at midnight"):
        party.ann.move(unbegun)
    assert party.ann.reads(daily.rounds)[-1].id == begun
    party.ann.finish(begun)
    view = party.ann.reads(read_dashboard).daily
    played = [rows[0].played for rows in (view.today.standings, view.week, view.all_time)]
    assert played == [0, 0, 1]


def test_an_unfinished_round_lapses_after_the_next_day_and_tomorrows_cannot_be_begun(party, clock):
    begun = party.ann.move(party.ann.round("lockpick")).attempt.id
    with pytest.raises(Missing):
        party.ann.look(begun.replace("03-04", "03-05"))
    clock.set("2026-03-06T00:00Z")
    with pytest.raises(Refused, match="closed"):
        party.ann.move(begun)


def test_a_clock_put_back_gives_no_second_attempt_and_no_preview(party, clock):
    first = party.ann.finish(party.ann.round("23")).attempt
    clock.set("2026-03-05T00:30Z")
    second = party.ann.finish(party.ann.round("23")).attempt
    clock.set("2026-03-04T23:30Z")
    assert party.ann.reads(daily.rounds)[0].id == first.id
    assert not party.ann.look(first.id).open
    with pytest.raises(Forbidden):
        party.bob.look(second.id)


def test_a_change_of_zone_cannot_bring_yesterday_back(party, clock):
    clock.set("2026-03-05T00:30Z")
    with pytest.raises(Refused, match="still Wednesday, 19:30 in America/New_York"):
        party.gwen.does(membership.change_group, "Thursday night", "America/New_York")
    clock.set("2026-03-05T05:00Z")
    party.gwen.does(membership.change_group, "Thursday night", "America/New_York")
    assert party.log()[-1] == "Gwen moved the group's midnight to America/New_York."


def test_the_rank_is_by_results_and_then_by_least_lost_to_choices():
    totals = {"a": (3, 4, 900), "b": (2, 4, 10), "c": (2, 4, 20), "d": (2, 4, 20), "e": (2, 3, 0)}
    members = [Member(name, "g", name, False, "", "", 0) for name in "fedcba"]
    places = [(row.member.id, row.place) for row in ranking.ranked(members, totals)]
    assert places == [("a", 1), ("b", 2), ("d", 3), ("c", 3), ("e", 5), ("f", None)]


def test_a_review_follows_once_the_solver_is_warm_and_counts_once(party, groups, solvers):
    careless = party.bob.finish(party.bob.round("lockpick")).progress.record
    reviews.review_ended(groups, party.bob.credentials, cold := SolverPool())
    cold.close()
    assert party.bob.look(party.bob.round("lockpick")).attempt.mistake_cost is None

    solver, attempt = solvers.solver(careless.game, careless.options), party.ann.round("lockpick")
    while not (state := party.ann.look(attempt).progress.record.state).result:
        party.ann.move(attempt, best_move(solver, state).move if state.moves else "roll")
    party.bob.finish(party.bob.round("23"))
    with ThreadPoolExecutor(3) as pool:
        list(
            pool.map(
                lambda _: reviews.review_ended(groups, party.ann.credentials, solvers), range(3)
            )
        )

    lost = {"Gwen": 0, "Ann": 0, "Bob": round(-review(solver, careless).choices * MILLIONTHS)}
    view = party.gwen.reads(read_dashboard).daily
    for standings in (view.today.standings, view.week, view.all_time):
        assert {row.member.nickname: row.mistake_cost for row in standings} == lost
    assert party.gwen.reads(lambda visit: visit.store.unreviewed(visit.group.id)) == []
