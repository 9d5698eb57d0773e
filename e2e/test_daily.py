import re
from pathlib import Path
from typing import NamedTuple

import pytest
from playwright.sync_api import expect

from e2e.browser import DESKTOP, PHONE, assert_accessible, play_out, tap
from e2e.legibility import assert_legible
from tests.server import serving

PAST = "/daily/2024-02-29"
WEST, EAST = "America/Los_Angeles", "Pacific/Kiritimati"


class Stopped(NamedTuple):
    """A server whose clock stands at the time in a file."""

    url: str
    now: Path


@pytest.fixture(scope="module")
def stopped_server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stopped")
    with serving(folder, program=("e2e.set_clock", "serve")) as server:
        yield Stopped(server.url, folder / "now")


@pytest.fixture
def stopped(stopped_server):
    """It is 2 March in the west, the 3rd in UTC and in the east."""
    stopped_server.now.write_text("2026-03-03T01:00Z")
    return stopped_server


def pages_asked_for(page):
    asked = []
    page.on("request", lambda request: request.is_navigation_request() and asked.append(request))
    return asked


def expect_date(page, date):
    expect(page.locator(".dateline time")).to_have_attribute("datetime", date)


@pytest.mark.parametrize(("viewport", "scheme"), [(PHONE, "light"), (DESKTOP, "dark")])
def test_a_whole_day_is_played_and_its_result_copied(site, new_page, viewport, scheme):
    page = new_page(viewport=viewport, color_scheme=scheme)
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto(f"{site}/daily")
    assert_accessible(page)
    expect(page.get_by_text("or call No solution")).to_be_visible()
    page.get_by_role("link", name="Play 23").click()
    marks = []
    for game in ("23", "lockpick", "combat", "mutantor"):
        expect(page.locator("[data-game]")).to_have_attribute("data-game", game)
        marks.append({"won": "✓", "lost": "✗"}[play_out(page)])
        expect(page.locator(".console a.primary")).to_be_focused()
        if game == "lockpick":
            assert_accessible(page)
        page.keyboard.press("Enter")

    expect(page.get_by_role("button", name="Copy")).to_be_in_viewport()
    expect(page.locator(".streak b")).to_have_text("1")
    assert_accessible(page)
    page.get_by_role("button", name="Copy").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    title, *rounds, link = page.evaluate("navigator.clipboard.readText()").splitlines()
    assert title.endswith(f": {marks.count('✓')}/4")
    assert [line[0] for line in rounds] == marks
    assert re.fullmatch(rf"{site}/daily/\d{{4}}-\d\d-\d\d", link)

    page.get_by_role("link", name="Review Columns").click()
    expect(page).to_have_url(re.compile("/replay/"))


def test_two_players_get_the_same_dice_with_scripts_on_or_off(site, new_page):
    games = []
    for scripts in (True, False):
        page = new_page(java_script_enabled=scripts)
        page.goto(site + PAST)
        page.get_by_role("link", name="Play Columns").click()
        tap(page, "roll")
        page.reload()
        play_out(page)
        games.append(page.get_by_role("link", name="Review").get_attribute("href"))
    assert games[0] == games[1]


def test_the_calendar_leads_to_a_past_date_and_todays_game_is_kept(site, page):
    page.goto(f"{site}/daily")
    page.get_by_role("link", name="Play 23").click()
    tap(page, "roll")
    page.get_by_role("link", name="Today's rounds").click()
    page.get_by_role("link", name="The month before").click()
    page.locator(".month").get_by_role("link", name="15", exact=True).click()
    page.get_by_role("link", name="Play 23").click()
    play_out(page)
    page.get_by_role("link", name="'s rounds").click()
    expect(page.locator(".month [aria-current]")).to_contain_text("0/1")
    assert_accessible(page)
    boxes = [link.bounding_box() for link in page.locator("main a").all()]
    assert min(min(box["width"], box["height"]) for box in boxes) >= 44

    page.get_by_role("link", name="Go to today").click()
    expect(page.get_by_role("link", name="Resume 23")).to_be_visible()
    expect(page.locator(".streak b")).to_have_text("0")


@pytest.mark.parametrize(
    ("zone", "now", "date"),
    [(WEST, "2026-03-03T01:00Z", "2026-03-02"), (EAST, "2026-03-03T11:00Z", "2026-03-04")],
)
def test_a_first_visit_ends_on_the_players_own_day(stopped, new_page, zone, now, date):
    stopped.now.write_text(now)
    page = new_page(timezone_id=zone)
    asked = pages_asked_for(page)
    page.goto(f"{stopped.url}/daily#month")
    expect_date(page, date)
    expect(page).to_have_url(f"{stopped.url}/daily#month")
    page.get_by_role("link", name="Play 23").click()
    play_out(page)
    page.get_by_role("link", name="Today's rounds").click()
    expect(page.locator(".streak b")).to_have_text("1")
    assert len(asked) == 4  # Only the first page was asked for twice.


def test_with_scripts_off_the_day_is_that_of_utc(stopped, new_page):
    page = new_page(timezone_id=WEST, java_script_enabled=False)
    page.goto(f"{stopped.url}/daily")
    expect_date(page, "2026-03-03")
    expect(page.locator(".result")).to_contain_text("New rounds in 23 hours, at 00:00 UTC.")


def test_with_cookies_blocked_the_day_is_right_and_nothing_loops(stopped, chromium, tmp_path):
    blocked = {"default_content_setting_values": {"cookies": 2}}
    with chromium.with_profile(tmp_path, blocked, timezone_id=WEST) as context:
        page = context.new_page()
        asked = pages_asked_for(page)
        page.goto(f"{stopped.url}/daily", wait_until="networkidle")
        expect_date(page, "2026-03-02")
        assert (len(asked), context.cookies()) == (2, [])


def test_a_zone_that_the_server_cannot_read_does_not_loop(stopped, new_page):
    page = new_page(timezone_id=WEST)
    page.add_init_script("Date.prototype.getTimezoneOffset = () => NaN")
    asked = pages_asked_for(page)
    page.goto(f"{stopped.url}/daily", wait_until="networkidle")
    expect_date(page, "2026-03-03")
    assert len(asked) == 2


def test_a_friends_link_opens_in_the_east_and_waits_in_the_west(stopped, new_page):
    stopped.now.write_text("2026-03-03T11:00Z")
    east, west = new_page(timezone_id=EAST), new_page(timezone_id=WEST)
    west.clock.install()
    for page in (east, west):
        page.goto(f"{stopped.url}/daily/2026-03-04")
    expect(east.get_by_role("heading", name="Today's daily")).to_be_visible()
    expect(west.get_by_text("It opens in 21 hours, at your midnight")).to_be_visible()
    assert_accessible(west)
    stopped.now.write_text("2026-03-04T08:00Z")
    west.clock.fast_forward("21:00:00")
    expect(west.get_by_role("heading", name="Today's daily")).to_be_visible()


def test_at_midnight_an_open_overview_turns_and_an_open_round_goes_on(stopped, new_page):
    stopped.now.write_text("2026-03-02T23:58-08:00")
    overview = new_page(timezone_id=WEST)
    overview.clock.install()
    overview.goto(f"{stopped.url}/daily")
    expect(overview.locator("#countdown")).to_have_text("2 minutes")
    game = overview.context.new_page()
    game.goto(f"{stopped.url}/daily/2026-03-02/23")
    tap(game, "roll")
    asked = pages_asked_for(game)
    overview.clock.fast_forward("01:00")
    expect(overview.locator("#countdown")).to_have_text("1 minute")
    stopped.now.write_text("2026-03-03T00:01-08:00")
    overview.clock.fast_forward("02:00")
    expect_date(overview, "2026-03-03")
    expect(overview.get_by_role("link", name="Finish it")).to_be_visible()
    play_out(game)
    assert asked == []
    game.get_by_role("link", name="'s rounds").click()
    expect(game.locator(".result")).to_contain_text("This date counts towards your streak.")
    expect(game.locator(".streak b")).to_have_text("1")


@pytest.mark.parametrize("scripts", [True, False])
def test_a_streak_and_a_tally_go_to_another_device(stopped, new_page, scripts):
    laptop, phone = (
        new_page(viewport=size, timezone_id=WEST, java_script_enabled=scripts)
        for size in (DESKTOP, PHONE)
    )
    phone.goto(f"{stopped.url}/play/23")
    tap(phone, "roll")
    stamp = phone.locator("[name=stamp]").first.get_attribute("value")
    laptop.goto(f"{stopped.url}/play/23")
    tap(laptop, "roll")
    play_out(laptop)
    tally = laptop.locator(".tally").inner_text()
    laptop.goto(f"{stopped.url}/daily")
    laptop.get_by_role("link", name="Play 23").click()
    play_out(laptop)
    laptop.get_by_role("link", name="Today's rounds").click()
    laptop.get_by_role("link", name="Take them along").click()

    phone.goto(laptop.get_by_role("textbox", name="Your link").input_value())
    expect(phone.locator(".contents")).to_have_text(laptop.locator(".contents").text_content())
    if scripts:
        assert_accessible(laptop)
        assert_accessible(phone)
    phone.get_by_role("button", name="Add to this device").click()
    expect(phone.locator(".received")).to_be_visible()
    expect(phone.locator(".streak b")).to_have_text("1")
    expect(phone.get_by_role("link", name="Review 23")).to_be_visible()
    phone.goto(f"{stopped.url}/play/23")
    expect(phone.locator(".tally")).to_have_text(tally, use_inner_text=True)
    expect(phone.locator("[name=stamp]").first).to_have_value(stamp)


def test_on_the_smallest_phone_nothing_is_tiny_or_cut_off(stopped, new_page):
    page = new_page(viewport={"width": 320, "height": 568}, timezone_id=WEST)
    page.goto(f"{stopped.url}/daily/2026-03-02/23")
    play_out(page)
    page.goto(f"{stopped.url}/daily/transfer")
    link = page.get_by_role("textbox", name="Your link").input_value()
    for url in (page.url, link, f"{stopped.url}/daily", f"{stopped.url}/daily/2026-03-03"):
        page.goto(url)
        assert_legible(page)
        assert page.evaluate("document.documentElement.scrollWidth") == 320, url
        boxes = [one.bounding_box() for one in page.locator("main :is(a, button)").all()]
        assert min(min(box["width"], box["height"]) for box in boxes) >= 44, url
