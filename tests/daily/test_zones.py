"""The daily turns at the player's midnight, and no change of zone breaks a streak."""

from datetime import UTC, date, datetime, timedelta

import pytest

from tests.daily.playing import (
    PINNED,
    TODAY,
    cookie,
    finish,
    finish_today,
    live_in,
    open_round,
    record_of,
    shared,
    streak,
    today,
)
from tests.site import View

LOS_ANGELES, SYDNEY = "America/Los_Angeles~-480", "Australia/Sydney~660"
KIRITIMATI, PAGO_PAGO = "Pacific/Kiritimati~840", "Pacific/Pago_Pago~-660"
TOMORROW = TODAY + timedelta(1)


def at(text):
    return datetime.fromisoformat(text).astimezone(UTC)


def result(client, url="/daily"):
    return View.visit(client, url).words(".result")


@pytest.mark.parametrize(
    ("zone", "midnight"),
    [
        (LOS_ANGELES, "2026-03-03T00:00-08:00"),
        (SYDNEY, "2026-03-03T00:00+11:00"),
        ("Asia/Katmandu~345", "2026-03-03T00:00+05:45"),
        (KIRITIMATI, "2026-03-03T00:00+14:00"),
        ("America/Los_Angeles~-420", "2026-03-03T00:00-08:00"),  # Reported last summer.
        ("Mars/Olympus~-210", "2026-03-03T00:00-03:30"),
        ("~120", "2026-03-03T00:00+02:00"),
    ],
)
def test_the_day_turns_at_the_players_midnight(client, clock, zone, midnight):
    live_in(client, zone)
    clock.now = at(midnight) - timedelta(seconds=1)
    assert today(client) == TODAY
    assert "New rounds in 1 minute, at your midnight." in result(client)
    assert open_round(client, day=TOMORROW).status == 404
    clock.advance(seconds=1)
    assert today(client) == TOMORROW
    assert open_round(client, day=TOMORROW).status == 200


@pytest.mark.parametrize(
    "junk", ["", "Asia/Tokyo", "x~841", "x~-721", "../../etc/passwd~0", "<b>~60", "x" * 999 + "~60"]
)
def test_a_zone_that_cannot_be_read_means_utc(client, junk):
    live_in(client, junk)
    page = View.visit(client, "/daily", query_string={"zone": junk})
    assert "New rounds in 12 hours, at 00:00 UTC." in page.text


def test_the_zone_in_the_address_needs_no_cookie_and_sets_none(client):
    page = View.visit(client, "/daily", query_string={"zone": KIRITIMATI})
    assert page.words("time") == "Tuesday 3 March 2026"
    assert "Set-Cookie" not in page.response.headers


@pytest.mark.parametrize(
    ("zone", "now", "left"),
    [
        (LOS_ANGELES, "2026-03-08T00:00-08:00", "23 hours"),
        (LOS_ANGELES, "2026-11-01T00:00-07:00", "25 hours"),
        ("America/Santiago~-240", "2026-09-05T23:30-04:00", "30 minutes"),  # It skips 00:00.
        ("America/Santiago~-180", "2026-04-04T23:30-03:00", "1 hour 30 minutes"),
    ],
)
def test_the_countdown_follows_daylight_saving(client, clock, zone, now, left):
    live_in(client, zone)
    clock.now = at(now)
    assert View.visit(client, "/daily").words("#countdown") == left


def test_daylight_saving_forgives_no_missed_day(client, clock):
    live_in(client, LOS_ANGELES)
    clock.now = at("2026-03-07T12:00-08:00")
    finish_today(client)
    live_in(client, "America/Los_Angeles~-420")
    clock.now = at("2026-03-09T00:00-07:00")
    assert streak(client) == 0


@pytest.mark.parametrize("zone", [PAGO_PAGO, KIRITIMATI])
def test_a_date_has_the_same_dice_in_every_zone(client, zone):
    live_in(client, zone)
    played = record_of(finish(client, "combat"))
    assert played.text.split(" ")[3:] == PINNED["records"]["combat"].split(" ")[3:]


def test_a_link_from_a_friend_who_is_in_tomorrow_says_when_it_opens(client):
    live_in(client, LOS_ANGELES)
    page = View.visit(client, f"/daily/{TOMORROW}")
    assert page.status == 200
    assert "It opens in 20 hours, at your midnight" in page.text
    assert page.soup.select_one("[property='og:url']")["content"].endswith(f"/daily/{TOMORROW}")
    assert not page.soup.select(".rounds")
    move = {"stamp": f"{TOMORROW}-23.0", "move": "roll"}
    assert client.post(f"/daily/{TOMORROW}/23", data=move).status_code == 404
    assert cookie(client) is None


def test_no_date_opens_before_it_has_begun_somewhere(client, clock):
    live_in(client, KIRITIMATI)
    open_round(client, day=TOMORROW).press("roll")
    clock.now = at("2026-03-02T09:59:59Z")
    for zone in (KIRITIMATI, "x~840", "x~999", "Etc/GMT-14~999"):
        live_in(client, zone)
        assert client.get(f"/daily/{TOMORROW}").status_code == 404
        assert open_round(client, day=TOMORROW).status == 404


def test_a_morning_and_the_next_evening_are_two_days_in_a_row(client, clock):
    live_in(client, LOS_ANGELES)
    for now in ("2026-03-02T09:00-08:00", "2026-03-03T21:00-08:00"):
        clock.now = at(now)
        finish_today(client)
    assert streak(client) == 2


@pytest.mark.slow
@pytest.mark.parametrize("hours", [-11, -8, 1, 11, 14])
@pytest.mark.parametrize("hour", [0, 8, 23])
@pytest.mark.parametrize("next_hour", [0, 23])
def test_a_streak_of_utc_days_is_whole_on_the_next_local_day(client, clock, hours, hour, next_hour):
    for day in (1, 2, 3):
        clock.now = at(f"2026-03-0{day}T{hour:02}:30{hours:+03}:00")
        finish_today(client)
    last_played = today(client)
    live_in(client, f"~{hours * 60}")
    assert streak(client) == 3
    clock.now = at(f"2026-03-04T{next_hour:02}:30{hours:+03}:00")
    assert streak(client) == 3
    finish_today(client, "lockpick")
    # In the west, last evening's round may already have been this date's.
    expected = 3 if today(client) == last_played else 4
    assert streak(client) == expected
    clock.advance(days=1)
    finish_today(client)
    assert streak(client) == expected + 1
    clock.advance(days=2)
    assert streak(client) == 0


def test_a_released_cookie_keeps_its_streak_in_the_east_but_not_for_ever(client, clock):
    client.set_cookie("webgame.daily", PINNED["cookie"], path="/daily")
    live_in(client, SYDNEY)
    clock.now = at("2026-03-04T23:59+11:00")
    assert streak(client) == 2
    clock.advance(minutes=1)
    assert streak(client) == 0


def test_a_round_of_a_date_that_the_west_has_not_reached_goes_on(client, clock):
    finish(client)
    clock.now = at("2026-03-02T17:00-08:00")
    begun = open_round(client, day=TOMORROW).press("roll")
    live_in(client, LOS_ANGELES)
    assert today(client) == TODAY
    assert View.visit(client, "/daily").soup.select(f".month a[href$='{TOMORROW}']")
    assert View.visit(client, f"/daily/{TOMORROW}").words("h1") == "Tomorrow's daily"
    assert begun.press("giveup").outcome == "lost"
    assert streak(client) == 2


def test_a_round_begun_on_the_date_that_the_east_skips_still_adds_its_day(client, clock):
    finish(client)
    clock.now = at("2026-03-04T08:00+11:00")
    begun = open_round(client, day=TOMORROW).press("roll")
    live_in(client, SYDNEY)
    begun.press("giveup")
    finish_today(client)
    assert streak(client) == 3


@pytest.mark.parametrize(
    ("home", "away", "landed"),
    [(LOS_ANGELES, SYDNEY, date(2026, 3, 4)), (PAGO_PAGO, KIRITIMATI, date(2026, 3, 5))],
)
def test_dates_lost_over_the_date_line_break_no_streak(client, clock, home, away, landed):
    live_in(client, home)
    finish(client)
    clock.now = at("2026-03-04T10:30Z")
    live_in(client, away)
    assert (today(client), streak(client)) == (landed, 1)
    finish_today(client)
    assert streak(client) == 2


def test_a_round_begun_at_2358_counts_and_every_page_says_so(client, clock):
    live_in(client, LOS_ANGELES)
    finish(client)
    clock.now = at("2026-03-03T23:58-08:00")
    late = open_round(client, day=TOMORROW).press("roll")
    clock.advance(minutes=3)
    url = f"/daily/{TOMORROW}"
    assert "Finish 23 today, and this date still counts" in result(client, url)
    assert View.visit(client, "/daily").soup.select_one(".late a")["href"] == f"{url}/23"
    late.press("giveup")
    assert streak(client) == 2
    assert result(client, url).endswith("This date counts towards your streak.")
    assert "2 days in a row" in shared(client, url)
    assert not View.visit(client, "/daily").soup.select(".late")


def test_a_round_begun_after_its_date_does_not_count_and_its_page_says_so(client):
    yesterday = TODAY - timedelta(1)
    begun = open_round(client, day=yesterday).press("roll")
    assert not View.visit(client, "/daily").soup.select(".late")
    begun.press("giveup")
    assert streak(client) == 0
    assert "does not add to your streak" in result(client, f"/daily/{yesterday}")
