"""The lab keeps what was typed, keeps its labels in view, and never shows old figures as new."""

import pytest
from playwright.sync_api import expect

from e2e.browser import assert_accessible, box_of

FAILURES = {
    "network": lambda route: route.abort(),
    "429": lambda route: route.fulfill(status=429, content_type="text/plain", body="Slow down."),
    "502": lambda route: route.fulfill(status=502, content_type="text/html", body="<h1>Bad</h1>"),
    "another page": lambda route: route.fulfill(content_type="text/html", body="<h1>Sign in</h1>"),
}


def out_of_date(page):
    """The ids of the answers that say so."""
    return page.evaluate("""() => [...document.querySelectorAll(".live")]
        .filter((part) => getComputedStyle(part, "::after").content.includes("Out of date"))
        .map((part) => part.id)""")


@pytest.mark.parametrize("failure", FAILURES)
def test_after_a_failed_request_every_answer_is_out_of_date(site, page, console_errors, failure):
    page.goto(f"{site}/odds/lockpick?chance=70")
    page.route("**/odds/lockpick?*", FAILURES[failure])
    page.get_by_role("spinbutton", name="Tolerance").fill("10")
    retry, figure = page.get_by_role("button", name="Try again"), page.locator("[data-figure]")
    expect(retry).to_be_in_viewport()
    expect(figure).to_have_css("text-decoration-line", "line-through")
    expect(page.locator(".live:not([inert])")).to_have_count(0)
    assert {"figures", "tuning-answer", "locks-answer", "presets"} <= set(out_of_date(page))
    assert_accessible(page)

    page.unroute("**/odds/lockpick?*")
    retry.click()
    expect(figure).to_have_text("47.8%")
    expect(retry).to_be_hidden()
    assert out_of_date(page) == []
    console_errors[:] = [
        e for e in console_errors if not e.startswith(("Failed to", "htmx:", "Resp"))
    ]


def test_a_field_that_cannot_be_read_outdates_only_the_answers_that_need_it(site, page):
    page.goto(f"{site}/odds/combat?opponents=B1")
    opponents = page.get_by_role("textbox", name="Opponents to compare")
    opponents.fill("B9")
    expect(page.locator("#matchups-answer")).to_have_attribute("inert", "")
    assert out_of_date(page) == ["matchups-answer", "matchups-table"]
    opponents.fill("B2")
    page.get_by_role("spinbutton", name="Hit points").fill("0")
    expect(page.locator("#figures")).to_have_attribute("inert", "")
    assert "presets" not in out_of_date(page)
    expect(page.get_by_role("button", name="Try again")).to_be_hidden()
    page.get_by_role("spinbutton", name="Hit points").fill("4")
    expect(page.locator(".live[inert]")).to_have_count(0)


def test_going_back_never_puts_unanswered_settings_beside_old_figures(site, page):
    page.goto(f"{site}/odds/lockpick")
    tolerance = page.get_by_role("spinbutton", name="Tolerance")
    tolerance.fill("9999")
    expect(page.locator("#figures")).to_have_attribute("inert", "")
    page.get_by_role("link", name="MUTANTOR!").click()
    page.wait_for_url("**/mutantor")
    page.go_back()
    expect(tolerance).to_have_value("50")


def test_a_result_and_then_a_preset_keep_the_lists_the_chance_and_the_player(site, page):
    page.goto(f"{site}/odds/combat?opponents=B1")
    weapons = page.get_by_role("textbox", name="Weapons to compare")
    weapons.fill("Musket: RR\nClub: BB")
    page.get_by_label("Player").select_option("casual")
    page.get_by_role("button", name="Tune").click()
    expect(page.locator("#tuning")).to_contain_text("70% for a casual player")
    with page.expect_navigation(url="**opponent=*"):
        page.locator(".matches th a").first.click()
    page.get_by_text("Start from a preset").click()
    with page.expect_navigation(url="**drone*"):
        page.locator("#presets").get_by_role("link", name="Military drone").click()
    expect(weapons).to_have_value("Musket: RR\nClub: BB")
    expect(page.get_by_label("I want about")).to_have_value("70%")
    expect(page.get_by_label("Player")).to_have_value("casual")


def test_the_table_of_tolerance_by_skill_follows_the_player(site, page):
    page.goto(f"{site}/odds/lockpick")
    yours = page.locator("#locks td[aria-current]")
    expect(yours).to_contain_text("63.3%")
    page.get_by_role("link", name="Change the player").click()
    expect(page.get_by_label("Player")).to_be_in_viewport()
    page.get_by_label("Player").select_option("casual")
    expect(yours).to_contain_text("43.2%")
    expect(page).to_have_url(f"{site}/odds/lockpick?player=casual")


def test_the_far_corner_of_a_heat_map_has_both_its_labels_in_view_on_a_phone(site, page):
    page.goto(f"{site}/odds/combat")
    page.locator("#matchups .scrolls").evaluate(
        "box => { box.scrollIntoView(); box.scrollTo(box.scrollWidth, box.scrollHeight); }"
    )
    assert box_of(page, ".map tbody td")["right"] < 0
    for last in ("thead th:last-child", "tbody tr:last-child th", "tr:last-child td:last-child"):
        part = page.locator(f".map {last}")
        expect(part).to_be_in_viewport(ratio=0.95)
        assert part.evaluate("""part => {
            const { x, y, width, height } = part.getBoundingClientRect();
            return part.contains(document.elementFromPoint(x + width / 2, y + height / 2));
        }""")
