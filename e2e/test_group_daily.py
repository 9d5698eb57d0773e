"""A group's daily in a browser: moving to another address, choosing to play, and sharing."""

import pytest
from playwright.sync_api import expect

from e2e.browser import assert_accessible, play_out


@pytest.mark.parametrize("scripts", [True, False])
def test_a_game_master_moves_to_another_address_and_plays_there(site, new_page, scripts):
    page = new_page(java_script_enabled=scripts)
    elsewhere = site.replace("127.0.0.1", "localhost")

    def use(role, name):
        page.get_by_role(role, name=name, exact=True).first.click()

    page.goto(f"{site}/groups")
    page.get_by_label("Group name").fill("Thursday night")
    page.get_by_label("Your nickname").fill("Александра Владимировна")
    page.get_by_label("Time zone").select_option("Asia/Tokyo")
    use("button", "Create the group")
    use("link", "your private link")
    expect(page.locator("#private-link")).to_be_visible()
    link = page.locator("#private-link").input_value()

    page.goto(f"{elsewhere}/groups")
    use("link", "Sign in")
    page.get_by_label("Your private link").fill(link)
    use("button", "Open it here")
    use("button", "Sign in as Александра Владимировна")
    use("link", "Play too")
    use("switch", "I play too")
    expect(page.locator(".confirmed")).to_contain_text("You play from today")

    page.goto(f"{elsewhere}/daily")
    use("link", "Thursday night")
    page.locator(".rounds .game-lockpick a").click()
    play_out(page)
    use("link", "Replay")
    use("link", "Start")
    expect(page.locator("#step")).to_have_text("0")
    expect(page.get_by_role("heading", level=1)).to_contain_text("Александра Владимировна")
    use("link", "Thursday night")
    expect(page.locator(".streak")).to_have_text("1 day streak")
    expect(page.locator("#share")).to_contain_text("Thursday night")
    if scripts:
        assert_accessible(page)

    use("link", "You")
    page.get_by_text("Sign out on this device").click()
    page.get_by_label("I have saved this link").check()
    use("button", "Sign out")
    expect(page.locator(".confirmed")).to_contain_text("You are signed out")
