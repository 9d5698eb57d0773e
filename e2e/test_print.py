"""Printed pages, as the browser's own PDF and as a preview on a phone."""

import re

import pytest
from playwright.sync_api import expect

from e2e.browser import assert_accessible
from e2e.legibility import assert_legible
from tests.printing.samples import EVERY_KEY, LONGEST_PAGES, largest_pack
from tests.server import serving
from webgame.rules.games import GAMES

PAPERS = "A4", "Letter"
PAGE_COUNTS = {
    **dict.fromkeys([f"/print/{game}" for game in GAMES], 1),
    **dict.fromkeys(LONGEST_PAGES, 1),
    "/print/lockpick/blanks": 1,
    "/print/lockpick/blanks?columns=4": 1,
    "/print/combat/blanks": 1,
    "/print/character": 1,
    "/print/difficulty": 2,
    "/print/cards": 3,
    "/print/matchups": 2,
    "/print/matchups/final-notice": 3,
    "/print/matchups/largest": 4,
}
# Readers' fonts differ, and these are as wide as any that a system would choose.
WIDE_FONTS = """papers => papers.forEach(({ style }) => {
  style.setProperty("--text", '"DejaVu Serif", Georgia');
  style.setProperty("--plain", '"DejaVu Sans", Verdana');
})"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    (folder / "adventures").mkdir()
    (folder / "adventures/lot.toml").write_text(EVERY_KEY, "utf-8")
    (folder / "adventures/largest.toml").write_text(largest_pack("B1 " * 5 + "R2 " * 5), "utf-8")
    with serving(folder) as server:
        yield server.url


def page_counts(page):
    return [len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper))) for paper in PAPERS]


@pytest.mark.parametrize(("url", "count"), PAGE_COUNTS.items(), ids=lambda value: str(value)[:40])
def test_it_prints_on_as_many_pages_as_it_shows(page, site, url, count):
    page.goto(site + url)
    assert page.locator(".paper").count() == count
    assert page_counts(page) == [count, count]
    page.locator(".paper").evaluate_all(WIDE_FONTS)
    assert page_counts(page) == [count, count]


def test_a_gamebook_prints_as_a_booklet(page, site):
    page.goto(f"{site}/print/gamebook/final-notice")
    assert all(25 <= count <= 40 for count in page_counts(page))


def test_paper_is_black_on_white_and_bare_even_in_the_dark_theme(new_page, site):
    page = new_page(color_scheme="dark")
    page.goto(f"{site}/print/gamebook/lot")
    page.emulate_media(media="print")
    for part in (".masthead", ".print-tools"):
        expect(page.locator(part)).to_be_hidden()
    inks = page.locator("body, .paper, .paper *").evaluate_all(
        """all => all.map(each => getComputedStyle(each)).flatMap((style, place) =>
             [style.backgroundColor, style.backgroundImage, place ? style.color : "none"])"""
    )
    assert set(inks) <= {"none", "rgba(0, 0, 0, 0)", "rgb(0, 0, 0)", "rgb(85, 85, 85)"}


@pytest.mark.parametrize(
    "path",
    [
        "",
        *(f"/{game}" for game in GAMES),
        *("/lockpick/blanks", "/combat/blanks", "/character", "/difficulty"),
        *("/cards", "/matchups", "/gamebook/lot"),
    ],
)
def test_the_preview_can_be_read_on_a_phone(page, site, path):
    page.goto(f"{site}/print{path}")
    assert_legible(page)
    assert_accessible(page)


def test_settings_are_changed_and_then_printed(page, site):
    page.goto(f"{site}/rules/lockpick")
    page.get_by_role("link", name="Print these rules").click()
    page.get_by_text("Change the settings").click()
    page.get_by_label("Tolerance").fill("15")
    page.get_by_role("button", name="Show these settings").click()
    expect(page.locator(".paper")).to_contain_text("within 15 of zero")
    page.wait_for_load_state()
    page.evaluate("addEventListener('beforeprint', () => document.title = 'Printing')")
    page.get_by_role("button", name="Print").click()
    expect(page).to_have_title("Printing")
