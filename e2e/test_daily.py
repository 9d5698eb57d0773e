import re

import pytest
from playwright.sync_api import expect

from e2e.browser import DESKTOP, PHONE, assert_accessible, play_out, tap

PAST = "/daily/2024-02-29"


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
