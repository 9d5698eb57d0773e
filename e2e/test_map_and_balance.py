"""The workshop's map and balance report, in a browser."""

import re

import pytest
from playwright.sync_api import expect

from e2e.browser import DESKTOP, PHONE, assert_accessible
from e2e.legibility import assert_legible


def new_pack(page, site, starter, tab):
    page.goto(f"{site}/workshop")
    page.locator(f"button[value={starter}]").click()
    page.get_by_role("navigation", name="The pack").get_by_role("link", name=tab).click()
    expect(page.get_by_role("heading", level=1)).to_have_text(tab)
    page.wait_for_load_state()


@pytest.mark.parametrize(("viewport", "scheme"), [(PHONE, "dark"), (DESKTOP, "light")])
def test_the_map_leads_to_each_scene_and_opens_where_it_was_left(new_page, site, viewport, scheme):
    page = new_page(viewport=viewport, color_scheme=scheme)
    new_pack(page, site, "final-notice", "Story")
    drawn = page.locator("#map")
    expect(drawn.locator(".start")).to_be_in_viewport(ratio=1)
    assert_legible(drawn)
    assert_accessible(page)

    page.get_by_role("link", name="Skip the map").focus()
    page.keyboard.press("Tab")
    expect(drawn.locator(".start")).to_be_focused()
    expect(drawn.locator("path.lit")).to_have_attribute("data-to", "bailiff")
    manager = drawn.get_by_role("link", name=re.compile("^The Manager"))
    manager.click()
    expect(page).to_have_url(re.compile("/scenes/manager$"))
    page.get_by_role("navigation", name="The pack").get_by_role("link", name="Story").click()
    page.wait_for_load_state()
    drawn.evaluate("map => map.scrollIntoView({ block: 'center' })")
    expect(manager).to_be_in_viewport()


def test_a_report_shows_its_progress_and_the_next_in_turn_follows(new_page, site):
    first, second = new_page(), new_page()
    new_pack(first, site, "long-road", "Balance")
    first.get_by_role("button", name="Run the report").click()
    expect(first.get_by_role("progressbar")).not_to_have_attribute("value", "0", timeout=90_000)
    assert_accessible(first)
    new_pack(second, site, "example", "Balance")
    expect(second.get_by_role("heading", name="Another pack’s report is running")).to_be_visible()

    first.get_by_role("button", name="Stop").click()
    expect(first.locator("[data-notice=stopped]")).to_be_visible()
    second.get_by_role("button", name="Run the report").click()
    expect(second.locator("[data-runs='100']")).to_be_visible(timeout=90_000)
    for page in (first, second):
        assert_legible(page)
        assert_accessible(page)
    second.locator("[data-table=deaths]").get_by_role("link", name="Rats").click()
    expect(second).to_have_url(re.compile("/scenes/rats$"))


def test_with_scripts_off_a_link_shows_the_progress(new_page, site):
    page = new_page(java_script_enabled=False)
    new_pack(page, site, "long-road", "Balance")
    page.get_by_role("button", name="Run the report").click()
    page.get_by_role("link", name="See how far it is").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    page.get_by_role("button", name="Stop").click()
    expect(page.locator("[data-notice=stopped]")).to_be_visible()
