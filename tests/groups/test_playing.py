"""A game master plays only by choice, and never on dice that they could have watched."""

import json

import pytest

from tests.errors import raises_in
from tests.groups.party import Person
from tests.site import View
from webgame.groups import daily, membership, playing
from webgame.groups.dashboard import read_dashboard
from webgame.groups.errors import Forbidden, Missing, Refused
from webgame.rules.games import GAMES

TOMORROW = "2026-03-05T19:00Z"


@pytest.fixture
def gwen(party):
    """The game master, who does not play."""
    party.gwen.does(playing.stop)
    return party.gwen


def has_rounds(person):
    return bool(person.reads(daily.rounds))


def ranked(person):
    """The nicknames in the standings of the day, the week and all time."""
    view = person.reads(read_dashboard).daily
    spans = view.today.standings, view.week, view.all_time
    return [{row.member.nickname for row in rows} for rows in spans]


def test_the_founding_form_makes_a_player_only_if_its_box_is_ticked(evening):
    for fields, rounds in [({}, 0), ({"plays": "on"}, len(GAMES))]:
        form = View.visit(evening.device().client, "/groups", htmx=False)
        assert not form.soup.select("[name=plays][checked]")
        refused = form.press("Create", name="", nickname="Cy", zone="UTC", **fields)
        assert len(refused.soup.select("[name=plays][checked]")) == len(fields)
        table = form.press("Create", name="Ours", nickname="Cy", zone="UTC", **fields)
        assert len(table.soup.select(".rounds li")) == rounds


def test_one_who_does_not_play_has_no_rounds_and_watches_everyones(party, gwen):
    anns = party.ann.move(party.ann.round("lockpick")).attempt
    assert gwen.look(anns.id).attempt == anns
    assert not has_rounds(gwen)
    for action in (gwen.look, gwen.move):
        with pytest.raises(Missing):
            action(gwen.round("lockpick"))


def test_one_who_does_not_play_is_ranked_only_where_they_have_results(party, gwen, clock):
    players, everyone = {"Ann", "Bob"}, {"Ann", "Bob", "Gwen"}
    assert ranked(party.ann) == [players] * 3
    gwen.does(playing.start)
    gwen.finish(gwen.round("23"))
    gwen.does(playing.stop)
    assert ranked(party.ann) == [everyone] * 3
    clock.set(TOMORROW)
    assert ranked(party.ann) == [players, everyone, everyone]
    clock.set("2026-03-09T19:00Z")
    assert ranked(party.ann) == [players, players, everyone]


def test_play_starts_today_if_nobody_else_has_begun(party, gwen):
    gwen.does(playing.start)
    begun = gwen.move(gwen.round("lockpick")).attempt
    gwen.does(playing.stop)
    gwen.does(playing.start)
    assert gwen.finish(begun.id).attempt.over
    with pytest.raises(Forbidden):
        gwen.look(party.ann.move(party.ann.round("23")).attempt.id)


def test_play_starts_tomorrow_once_another_has_begun(party, gwen, clock):
    anns = party.ann.move(party.ann.round("lockpick")).attempt
    gwen.does(playing.start)
    assert gwen.look(anns.id).attempt == anns
    with pytest.raises(Missing):
        gwen.move(gwen.round("23"))
    assert "Gwen" not in ranked(gwen)[0]
    clock.set(TOMORROW)
    assert len(gwen.reads(daily.rounds)) == len(GAMES)


def test_choosing_what_is_chosen_already_changes_nothing(party, gwen):
    gwen.does(playing.start)
    party.ann.move(party.ann.round("23"))
    log = party.log()
    gwen.does(playing.start)
    assert (has_rounds(gwen), party.log()) == (True, log)


@pytest.mark.parametrize("after_midnight", [False, True])
def test_a_round_cannot_be_stopped_watched_and_resumed(party, gwen, clock, after_midnight):
    gwen.does(playing.start)
    own = gwen.move(gwen.round("lockpick")).attempt
    anns = party.ann.finish(party.ann.round("lockpick")).attempt
    if after_midnight:
        clock.set(TOMORROW)
    gwen.does(playing.stop)
    assert gwen.look(anns.id).attempt == anns
    with pytest.raises(Refused, match="closed"):
        gwen.move(own.id)

    gwen.does(playing.start)
    assert has_rounds(gwen) == after_midnight
    clock.set(TOMORROW)
    assert own.id not in [attempt.id for attempt in gwen.reads(daily.rounds)]
    with pytest.raises(Refused, match="closed"):
        gwen.move(own.id)
    assert gwen.look(own.id).attempt.status == "unfinished"


@pytest.mark.parametrize("zone", ["Europe/London", "America/New_York"])
def test_dice_stay_seen_when_their_player_is_removed(party, gwen, clock, zone):
    clock.set("2026-03-05T00:30Z")
    gwen.look(party.ann.finish(party.ann.round("lockpick")).attempt.id)
    gwen.does(membership.remove, party.ann.id)
    clock.set(TOMORROW)
    gwen.does(membership.change_group, "Thursday night", zone)
    gwen.does(playing.start)
    assert not has_rounds(gwen)


def test_a_member_who_left_without_playing_delays_nothing(party, gwen):
    party.ann.does(membership.remove, party.ann.id)
    gwen.does(playing.start)
    assert has_rounds(gwen)


def test_a_change_of_zone_opens_only_a_day_that_nobody_has_played(party, gwen):
    watched = party.ann.finish(party.ann.round("lockpick")).attempt
    gwen.does(playing.start)
    gwen.does(membership.change_group, "Thursday night", "Asia/Tokyo")
    assert {attempt.day for attempt in gwen.reads(daily.rounds)} == {watched.day + 1}
    with raises_in("zone", Refused):
        gwen.does(membership.change_group, "Thursday night", "Europe/London")


def test_a_clock_put_back_opens_no_day_that_was_watched(party, gwen, clock):
    clock.set(TOMORROW)
    party.ann.finish(party.ann.round("lockpick"))
    clock.set("2026-03-04T19:00Z")
    gwen.does(playing.start)
    clock.set(TOMORROW)
    assert not has_rounds(gwen)


def test_an_unfinished_challenge_must_end_before_play_does(party, gwen):
    gwen.does(playing.start)
    challenge = party.send(to=gwen)
    with pytest.raises(Refused, match="“The vault door” still to play"):
        gwen.does(playing.stop)
    gwen.finish(gwen.attempt_at(challenge))
    gwen.does(playing.stop)
    assert not gwen.member.is_player


def test_a_member_has_no_such_choice(party):
    for choice in (playing.start, playing.stop):
        with pytest.raises(Forbidden):
            party.ann.does(choice)


def test_a_game_master_alone_has_empty_standings(groups):
    alone = Person(groups, membership.create_group(groups, "Ours", "UTC", "Gwen"))
    assert ranked(alone) == [set()] * 3


def test_the_switch_says_when_play_starts_and_the_export_follows_it(evening, clock):
    def switch():
        return evening.gwen.open("/me").press("I play too").words(".confirmed")

    def exported():
        return json.loads(evening.gwen.open("/export.json").response.text)["results"][-1]["record"]

    evening.gwen.post("/playing")
    assert "from today" in switch()
    evening.ann.round("lockpick").play_out()
    assert not exported()
    assert "stopped playing" in switch()
    assert exported()
    assert "not playing" in evening.gwen.open().words("#no-rounds")
    assert "from tomorrow" in switch()
    assert "start tomorrow" in evening.gwen.open().words("#no-rounds")
    clock.set(TOMORROW)
    evening.ann.round("lockpick").play_out()
    assert not exported()


def test_the_page_says_why_the_switch_stays_on(evening):
    evening.gwen.post("/playing", plays="on")
    evening.gwen.send(**{"send.to": evening.gwen.id})
    refused = evening.gwen.open("/me").press("I play too")
    assert refused.status == 409
    assert "“The vault” still to play" in refused.words("#playing .notice")
    assert evening.gwen.poll(refused).status == 204
