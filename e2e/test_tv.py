"""The TV in a browser: it fits and can be read, follows the game, and looks after itself."""

import pytest
from playwright.sync_api import expect

from e2e.legibility import cut_off, small_text
from tests.groups.party import Party
from tests.server import serving
from tests.site import make_app
from webgame.groups import challenges, limits, links, tv
from webgame.rules.games import GAMES

SHORTENED = "bdi, .tv-game > header p, .narration, #tv-results p"
FULL_HD = {"width": 1920, "height": 1080}


@pytest.fixture
def party(tmp_path):
    """A group in the data folder that the server uses too."""
    groups = make_app(tmp_path).extensions["groups"]
    yield Party(groups)
    groups.close()


@pytest.fixture
def server(party, tmp_path):
    with serving(tmp_path) as running:
        yield running


def open_tv(new_page, server, party, **options):
    page = new_page(viewport=FULL_HD, **options)
    secret = links.tv_link(party.groups.key, party.group)
    page.goto(f"{server.url}/groups/{party.group.id}/tv/{secret}")
    return page


def assert_fits(page):
    for width, height in (1280, 720), (3840, 2160), (1920, 1080):
        page.set_viewport_size({"width": width, "height": height})
        assert page.locator("main").bounding_box() == pytest.approx(
            {"x": 0, "y": 0, "width": width, "height": height}, abs=1
        )
        assert small_text(page, 28 * height / 1080) == []
        assert cut_off(page, SHORTENED) == []


def test_every_game_fits_with_a_full_group_and_long_names(new_page, server, party):
    players = [party.join(f"{n:02} " + "W" * 37) for n in range(limits.MEMBERS - 3)]
    party.gwen.does(tv.show_invitation, True)
    page = open_tv(new_page, server, party)
    assert_fits(page)
    for game, player in zip(GAMES.values(), players, strict=False):
        turns = "ready" if game.party else ""
        challenge = party.send(game.id, title="Wide door " * 12, story="Word " * 200, turns=turns)
        attempt = player.attempt_at(challenge)
        page.reload()
        expect(page.locator(f".tv-challenge.game-{game.id}")).to_be_visible()
        assert_fits(page)
        player.move(attempt)
        die = page.locator(f".panel.game-{game.id} .die").first
        expect(die).to_be_visible()
        assert die.bounding_box()["width"] > 120
        assert_fits(page)
        page.keyboard.press("Tab")
        assert page.evaluate("document.activeElement === document.body")
        player.finish(attempt)
        expect(page.locator(".verdict")).to_be_visible()
        assert_fits(page)
        party.gwen.does(challenges.delete, challenge.id)
    page.close()


def test_dice_tumble_once_and_a_wound_turns_to_its_page(new_page, server, party):
    last = [party.join(f"Player {n:02}") for n in range(30)][-1]
    page = open_tv(new_page, server, party, reduced_motion="no-preference")
    attempt = party.ann.attempt_at(party.send())
    party.ann.move(attempt)
    expect(page.locator(".rolled .hand .die").first).to_have_css("animation-name", "tumble")
    party.ann.move(attempt)
    expect(page.locator(".panel.moved:not(.rolled)")).to_be_visible()
    panel = page.locator(".panel").element_handle()
    party.set_sheet(last, hp=6)
    expect(page.locator(".wounded[data-change='−4']")).to_be_visible()
    assert panel.evaluate("panel => panel.isConnected")
    page.close()


def test_it_outlasts_a_restart_and_goes_blank_when_its_link_is_replaced(
    new_page, party, tmp_path, console_errors
):
    with serving(tmp_path) as first:
        page = open_tv(new_page, first, party)
    expect(page.locator("#tv-offline")).to_be_visible()
    party.ann.move(party.ann.attempt_at(party.send()))
    with serving(tmp_path, port=first.port):
        expect(page.locator(".tv-game > header h2")).to_have_text("Ann")
        expect(page.locator("#tv-offline")).to_be_hidden()
        party.gwen.does(tv.replace_link)
        expect(page.get_by_text("This link no longer works")).to_be_visible()
        assert "Ann" not in page.locator("main").text_content()
        page.close()
    assert all("Failed to load resource" in error for error in console_errors)
    console_errors.clear()
