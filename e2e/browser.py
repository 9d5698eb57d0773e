"""Finding Chromium, and the checks and moves that every browser test uses."""

import shutil

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

PHONE = {"width": 360, "height": 640}
LANDSCAPE = {"width": 740, "height": 340}
DESKTOP = {"width": 1280, "height": 800}

_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


def chromium_on_path():
    names = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
    return next(filter(None, map(shutil.which, names)), None)


def launch_options(*flags):
    """The whole browser: Playwright's headless shell ignores settings such as blocked cookies."""
    path = chromium_on_path()
    return {
        **({"executable_path": path} if path else {"channel": "chromium"}),
        "args": [*_QUIET, *flags],
    }


def assert_accessible(page):
    """No axe violation, and no sideways scrolling."""
    page.evaluate("document.getAnimations().forEach(animation => animation.cancel())")
    results = Axe().run(page)
    assert not results.violations_count, f"{page.url}\n{results.generate_report()}"
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url


def box_of(page, selector):
    """In one step, as a reply may replace the element at any moment."""
    return page.evaluate("s => document.querySelector(s).getBoundingClientRect()", selector)


def middle(page, selector):
    box = box_of(page, selector)
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def click(control):
    """Clicks once the pointer reaches the control.

    For a moment after a scroll, Chromium misses a cross-site frame, and a click would be lost.
    """
    for _ in range(100):
        control.hover()
        if control.evaluate("control => control.matches(':hover')"):
            break
    control.click()


def click_and_confirm(scope, control):
    asks = control.get_attribute("data-confirm")
    click(control)
    if asks and (armed := scope.locator(".armed")).count():
        click(armed)


def tap(scope, move, typed=None):
    """Presses a move by its value, or any button by its locator, and waits for the new panel.

    It presses again if the button asks for that. A tap that only selects may bring no new panel.
    """
    stamp = scope.locator("[data-game] [name=stamp]").first
    before = stamp.get_attribute("value")
    if typed is not None:
        scope.locator("[data-game] [name=typed]").fill(typed)
    button = scope.locator(f'button[name=move][value="{move}"]') if isinstance(move, str) else move
    selects = (button.first.get_attribute("value") or "").startswith("~")
    click_and_confirm(scope, button.first)
    if not selects:
        expect(stamp).not_to_have_attribute("value", before)
    expect(scope.locator("[aria-busy]")).to_have_count(0)


def take(scope, step):
    """Types in physical dice if the step is digits, and otherwise taps it."""
    tap(scope, *(("roll", step) if step.isdigit() else (step,)))


def play_out(scope):
    """Takes hints, or else the obvious move, until the game ends. `scope` is a page or a frame."""
    panel = scope.locator("[data-game]")
    for _ in range(200):
        if (status := panel.get_attribute("data-status")) != "playing":
            return status
        for choice in ("[value=hint]", "[value=giveup]", "[data-focus]"):
            if (button := panel.locator(f"button[name=move]{choice}")).count():
                tap(scope, button)
                break
    raise AssertionError("The game did not end.")
