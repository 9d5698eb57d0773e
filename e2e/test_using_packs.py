"""A published pack, used in a real browser."""

import pytest
from playwright.sync_api import expect

from tests.packs.publishing import Published, of_size
from tests.server import serving
from tests.site import make_app


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """The address of a server, and its packs: five of the largest, and a small one."""
    folder = tmp_path_factory.mktemp("data")
    app = make_app(folder)
    made = [*(Published(app, of_size(title, 100)) for title in "ABCDE"), Published(app)]
    app.extensions["packs"].database.close()
    with serving(folder) as running:
        yield running.url, made


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_pack_is_picked_from_among_hundreds_and_played_until_it_is_put_away(page, server):
    site, made = server
    for pack in made:
        page.goto(site + pack.url)
        assert fits(page)
    page.goto(f"{site}/play/combat?opponent=B1&weapon=none&hp=9")
    page.get_by_text("Your own settings").click()
    assert fits(page)
    assert page.locator("#set-weapon-set").bounding_box()["height"] < 1200
    page.get_by_label("Harpoon").check()
    page.locator("summary", has_text="D 100").click()
    page.get_by_label("D gun 99").check()
    page.get_by_label("Opponent: pick one").select_option("Eels: B1 B1 R2")
    expect(page.locator("#set-opponent-reading")).to_contain_text("Eels: black 1")
    page.get_by_role("button", name="Play these settings").click()
    expect(page.locator("[data-game]")).to_contain_text("Eels")
    expect(page.locator("[data-game] .weapon b")).to_have_text(["Harpoon", "D gun 99", "Fists"])

    page.goto(site + made[-1].url)
    page.get_by_role("button", name="Stop using").click()
    expect(page.get_by_role("link", name="Use it again")).to_be_visible()
    page.goto(f"{site}/play/combat")
    expect(page.locator("optgroup")).to_have_count(5)


def test_the_end_of_a_fight_suggests_the_packs_opponents(page, server):
    site, made = server
    page.goto(site + made[-1].url)
    page.goto(f"{site}/play/combat?opponent=B1&weapon=R&hp=9")
    with page.expect_response("**/catalogue/**"):
        while page.locator("[data-status=playing]").count():
            with page.expect_response(lambda reply: reply.request.method == "POST"):
                page.locator("button[name=move][data-focus]").click()
            expect(page.locator("[aria-busy]")).to_have_count(0)
    expect(page.locator("#catalogue option").first).to_have_attribute(
        "value", "Giant crab: B2 B3 R4"
    )
    page.get_by_role("button", name="Next fight").click()
    expect(page.locator("[data-status=playing]")).to_be_visible()


def test_the_labs_links_to_a_packs_lists_follow_the_form(page, server):
    site, made = server
    page.goto(site + made[-1].url)
    page.goto(f"{site}/odds/combat")
    page.get_by_label("Hit points", exact=True).fill("7")
    page.wait_for_url("**hp=7**")
    page.locator("#matchups-packs").get_by_role("link", name="Opponents").click()
    expect(page.locator("#matchups-answer")).to_contain_text("Giant crab")
    expect(page.get_by_label("Hit points", exact=True)).to_have_value("7")
