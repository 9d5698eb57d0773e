"""Taking a streak, scores and tallies to another device."""

import json
from datetime import date, timedelta
from random import Random

import pytest
import segno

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
)
from tests.server import ROOT
from tests.site import View, make_app
from webgame.daily import dates
from webgame.daily.history import DAYS_WITH_SCORES, DailyHistory, SavedRound
from webgame.daily.transfer import MAX_TOKEN, Transfer
from webgame.play.solo import Tally
from webgame.rules.games import GAMES
from webgame.web.middleware.cookie_check import NO_COOKIES
from webgame.web.middleware.sessions import signer_for

SYDNEY = "Australia/Sydney~660"


@pytest.fixture
def other(app):
    return app.test_client()


def link_of(client):
    link = View.visit(client, "/daily/transfer").words("#transfer-link")
    return link.removeprefix("https://example.org")


def accept(client, link):
    done = View.visit(client, link, htmx=False).press("Add to this device")
    assert (done.status, len(done.soup.select(".received"))) == (200, 1)
    return done


def contents(page):
    return {row.th.text: " ".join(row.td.text.split()) for row in page.soup.select(".contents tr")}


def cookies(client):
    return {cookie.key: cookie.value for cookie in client._cookies.values()}


def set_tally(client, game, tally):
    view = View.visit(client, f"/play/{game}")
    view.press(view.moves[0])
    with client.session_transaction(f"/play/{game}") as session:
        session["tally"] = list(tally)


def tally_of(client, game):
    with client.session_transaction(f"/play/{game}") as session:
        return Tally(*session["tally"])


def set_scores(client, scores):
    with client.session_transaction("/daily") as session:
        session["scores"] = {str(day): score for day, score in scores.items()}


def calendar(client, day):
    return View.visit(client, f"/daily/{day}").words(".month [aria-current] small")


def fill(client, seed):
    """The fullest that play makes it: scattered dates, all of today, and long tallies."""
    random = Random(seed)
    days = random.sample(range(dates.FIRST.toordinal(), TODAY.toordinal()), DAYS_WITH_SCORES + 3)
    set_scores(client, {day: [random.randint(0, 3), random.randint(3, 4)] for day in days[3:]})
    for game in GAMES:
        for day in [*map(date.fromordinal, days[:3]), TODAY]:
            finish(client, game, day)
        set_tally(client, game, [random.randrange(300, 9999) for _ in Tally._fields])
    return days


def test_streak_scores_todays_rounds_and_tallies_travel(client, other, clock):
    finish(client)
    clock.advance(days=1)
    ended = finish_today(client, "combat")
    open_round(client, "lockpick", clock.now.date()).press("roll")
    set_tally(client, "mutantor", Tally(7, 2, 3, 5))
    link = link_of(client)
    assert contents(View.visit(other, link)) == {
        "Daily streak": "2 days",
        "Daily scores": "2 dates",
        "Today's rounds": f"1 finished Match and eliminate: {ended.outcome}",
        "MUTANTOR!": "Won 7 · Lost 2 streak 3, best 5",
    }
    accept(other, link)
    assert (streak(other), calendar(other, TODAY)) == (2, "0/1")
    assert shared(other) == shared(client)
    assert record_of(open_round(other, "combat", clock.now.date())).text == record_of(ended).text
    assert open_round(other, "lockpick", clock.now.date()).stamp.endswith(".0")
    assert "You have played this date" not in View.visit(other, "/daily").text
    assert tally_of(other, "mutantor") == Tally(7, 2, 3, 5)
    assert View.visit(other, "/play/mutantor").play_out().status == 200
    assert set(cookies(other)) == {"webgame.daily", "webgame.play.mutantor"}


def test_tallies_travel_with_no_daily_and_an_empty_device_gets_no_link(client, other):
    page = View.visit(client, "/daily/transfer")
    assert (page.status, page.soup.select(".qr, #transfer-link, .contents")) == (200, [])
    View.visit(client, "/play/23").play_out()
    accept(other, link_of(client))
    assert tally_of(other, "23").lost == 1


def test_making_and_opening_a_link_change_nothing(client, other):
    finish(client)
    set_tally(client, "23", Tally(1))
    before = cookies(client)
    page = View.visit(other, link_of(client))
    assert other.get(page.soup.form["action"]).status_code == 405
    assert (cookies(client), cookies(other)) == (before, {})


def test_another_site_cannot_confirm(client, other):
    set_tally(client, "23", Tally(1))
    link = link_of(client)
    for url in (link, View.visit(other, link).soup.form["action"]):
        assert other.post(url, headers={"Sec-Fetch-Site": "cross-site"}).status_code == 403
    assert cookies(other) == {}


def test_nothing_is_lowered_and_nothing_doubles_back_and_forth(client, other, clock):
    for device in (client, client, other):
        finish_today(device)
        clock.advance(days=1)
    old = TODAY - timedelta(9)
    set_scores(client, {old.toordinal(): [0, 4]})
    set_scores(other, {old.toordinal(): [2, 2]})
    set_tally(client, "23", Tally(9, 1, 0, 4))
    set_tally(other, "23", Tally(3, 5, 2, 2))
    link = link_of(client)
    assert "Your streak here goes from 1 to 3 days." in View.visit(other, link).text
    for _ in range(2):
        accept(other, link)
        accept(client, link_of(other))
        for device in (client, other):
            assert (streak(device), calendar(device, old)) == (3, "2/4")
            assert tally_of(device, "23") == Tally(9, 5, 2, 4)


def test_games_here_go_on_and_finished_rounds_here_stay(client, other):
    for game in GAMES:
        finish(client, game)
    set_tally(client, "23", Tally(4))
    solo = View.visit(other, "/play/23?target=17").press("roll")
    begun = [open_round(other, day=TODAY - timedelta(back)).press("roll") for back in range(4)]
    accept(other, link_of(client))
    assert View.visit(other, "/play/23").stamp == solo.stamp
    assert "target=17" in View.visit(other, "/play/23").response.request.url
    for back, view in enumerate(begun):
        assert open_round(other, day=TODAY - timedelta(back)).stamp == view.stamp
    assert calendar(other, TODAY) == calendar(client, TODAY)
    assert solo.press("giveup").outcome == "lost"
    assert tally_of(other, "23")[:2] == (4, 1)


@pytest.mark.parametrize("sender_is_older", [True, False])
def test_a_streak_of_utc_days_joins_one_of_local_days(client, other, clock, sender_is_older):
    older, newer = (client, other) if sender_is_older else (other, client)
    finish(older)
    clock.advance(days=1, hours=9)
    for device in (client, other):
        live_in(device, SYDNEY)
    finish(newer, day=TODAY + timedelta(2))
    accept(other, link_of(client))
    assert streak(other) == 2


def test_the_fullest_cookie_travels_whole_in_a_code_that_a_phone_can_scan(client, other):
    fill(client, seed=1)
    page = View.visit(client, "/daily/transfer")
    link = page.words("#transfer-link")
    assert not page.soup.select(".notice")
    assert contents(page)["Daily scores"] == "124 dates"
    assert contents(page)["Today's rounds"].startswith("4 finished")
    assert page.soup.select(".qr path")[-1]["d"] in segno.make_qr(link).svg_inline()
    assert segno.make_qr("x" * (90 + MAX_TOKEN)).symbol_size(border=0) == (101, 101)
    accept(other, link_of(client))
    assert link_of(other) == link_of(client)


@pytest.mark.slow
def test_two_full_devices_keep_all_that_was_there_and_say_what_has_no_room(app, client, other):
    days = fill(other, seed=2)
    before = [calendar(other, date.fromordinal(day)) for day in days[::10]]
    for seed in (3, 4, 5):
        sender = app.test_client()
        fill(sender, seed)
        page = View.visit(other, link_of(sender))
        accept(other, link_of(sender))
    assert page.soup.select("form .notice")
    assert [calendar(other, date.fromordinal(day)) for day in days[::10]] == before
    assert open_round(other, day=date.fromordinal(days[0])).outcome == "lost"
    assert len(cookie(other).value) <= 2400


def test_a_link_that_would_be_too_long_leaves_out_the_oldest_scores_and_says_so(client, other):
    random = Random(1)
    days = sorted(random.sample(range(dates.FIRST.toordinal(), TODAY.toordinal()), 600))
    set_scores(client, {day: [random.randint(0, 3), 4] for day in days})
    assert View.visit(client, "/daily/transfer").soup.select(".contents + .notice")
    accept(other, link_of(client))
    assert [bool(calendar(other, date.fromordinal(days[n]))) for n in (0, -1)] == [False, True]


def test_a_round_too_long_for_a_link_travels_as_a_score(app):
    history = DailyHistory()
    for game, steps in (("23", Random(1).randbytes(900).hex()), ("combat", " 1")):
        history.write(9, game, SavedRound(steps, 1, "", "won", True), today=9)
    with app.test_request_context():
        signer = signer_for(":transfer")
        arrived = Transfer.read(
            Transfer().with_history(history, 9, signer).token(signer), signer
        ).history
    assert (list(arrived.entries[9]), arrived.score(9)) == (["combat"], (2, 2))
    assert list(history.entries[9]) == ["23", "combat"]


def test_a_link_that_cannot_be_read_says_why_and_changes_nothing(app, client, other, tmp_path):
    stranger = make_app(tmp_path / "elsewhere").test_client()
    for device in (client, stranger):
        finish(device)
    token = link_of(client).rpartition("/")[2]
    with app.test_request_context():
        later = signer_for(":transfer").sign("3abc").decode()
    for bad, cause in [
        (token[:-5], "is damaged"),
        (token[:5] + "é" + token[6:], "is damaged"),
        (link_of(stranger).rpartition("/")[2], "made by another site"),
        (cookie(client).value, "is damaged"),
        (later, "a later release"),
        ("x" * (MAX_TOKEN + 1), "at most 830 characters"),
    ]:
        for reply in (
            other.get(f"/daily/transfer/{bad}"),
            other.post(f"/daily/transfer/{bad}"),
            other.post(f"/play/23/tally/{bad}"),
        ):
            assert reply.status_code == 400
            assert cause in View(other, reply).text
    assert cookies(other) == {}


def test_a_browser_that_drops_cookies_is_not_told_that_it_worked(app, client):
    finish(client)
    blocked = View.visit(app.test_client(use_cookies=False), link_of(client), htmx=False)
    assert NO_COOKIES.text in blocked.press("Add to this device").text


def test_a_link_outlasts_a_change_of_signing_key(client, tmp_path, solvers):
    finish(client)
    keys = {"SECRET_KEY": "new", "OLD_SECRET_KEYS": PINNED["keys"]["SECRET_KEY"]}
    other = make_app(tmp_path, solvers, **keys).test_client()
    accept(other, link_of(client))
    assert streak(other) == 1


def test_a_released_link_and_a_cookie_with_a_zone_still_open(client, other, clock):
    kept = json.loads((ROOT / "tests/fixtures/transfer-1.json").read_text("utf-8"))
    client.set_cookie("webgame.daily", kept["cookie"], path="/daily")
    accept(other, kept["link"])
    assert tally_of(other, "combat") == Tally(7, 2, 3, 5)
    for device in (client, other):
        live_in(device, SYDNEY)
        assert (streak(device), calendar(device, "2026-03-01")) == (2, "0/1")
        assert record_of(open_round(device)).text.endswith(" 5121 giveup")
    clock.advance(days=1, hours=1)
    assert (streak(client), streak(other)) == (0, 0)  # Had the zone been lost, they would stand.
