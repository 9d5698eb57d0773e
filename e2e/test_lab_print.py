"""The lab on paper."""

from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

A4 = {"width": 703, "height": 1017}
"""The pixels inside the margins. Letter is wider."""

LONG_LISTS = {
    "weapons": [f"Grandfather’s two-handed sword {number}: RB" for number in range(20)],
    "opponents": [f"Neighbourhood watch of the north {number}: B1 R2" for number in range(20)],
}
PAGES = {
    "23": "23?chance=50",
    "lockpick": "lockpick?chance=70&player=casual",
    "combat": "combat?chance=20",
    "long lists": f"combat?{urlencode(LONG_LISTS, doseq=True)}",
    "mutantor": "mutantor?pushes=2",
}

_FAULTS = """() => {
    const faults = [];
    const channels = (colour) => colour.match(/[\\d.]+/g)?.slice(0, 3).map(Number) ?? [];
    for (const part of document.querySelectorAll("main *")) {
        const box = part.getBoundingClientRect(), style = getComputedStyle(part);
        if (!box.width || part.closest(".unseen")) continue;
        const fault = (kind) => faults.push(`${kind}: ${part.outerHTML.slice(0, 80)}`);
        const paints = [style.color, style.backgroundColor, style.fill, style.stroke];
        if (paints.some((paint) => new Set(channels(paint)).size > 1)) fault("coloured");
        if (!part.matches("text, th, td, .legend li, .measured")) continue;
        if (channels(part.matches("text") ? style.fill : style.color)[0] > 80) fault("pale");
        if (box.left < 0 || box.right > innerWidth) fault("off the sheet");
        if (part.matches("th, td") && part.scrollWidth > part.clientWidth + 1) fault("cut");
    }
    for (const box of document.querySelectorAll(".felt .scrolls")) {
        if (getComputedStyle(box).overflow !== "visible") faults.push("scrolls");
    }
    return faults;
}"""


@pytest.mark.parametrize("name", PAGES)
def test_every_chart_prints_whole_in_black_and_white_even_from_a_dark_screen(site, new_page, name):
    page = new_page(viewport=A4, color_scheme="dark")
    page.goto(f"{site}/odds/{PAGES[name]}")
    page.emulate_media(media="print")
    assert page.evaluate(_FAULTS) == []
    assert page.locator(".felt:visible").count() == page.locator(".felt").count() >= 3
    expect(page.locator("input:visible, select:visible, .button:visible")).to_have_count(0)


def test_the_printed_settings_follow_the_form(site, page):
    page.goto(f"{site}/odds/lockpick")
    page.get_by_label("Operation").select_option("add")
    expect(page.locator("[data-figure]")).to_have_text("60.9%")
    settings = page.locator("#printed-settings")
    expect(settings).to_be_hidden()
    page.emulate_media(media="print")
    expect(settings).to_be_visible()
    expect(settings).to_contain_text("Operation: Top plus bottom; Target: 777")
