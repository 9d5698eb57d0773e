"""Finding Chromium, and the checks and moves that every browser test uses."""

import shutil

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

PHONE = {"width": 360, "height": 640}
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


def click(control):
    """Clicks once the pointer reaches the control.

    For a moment after a scroll, Chromium misses a cross-site frame, and a click would be lost.
    """
    for _ in range(100):
        control.hover()
        if control.evaluate("control => control.matches(':hover')"):
            break
    control.click()


def tap(scope, move, typed=None):
    """Presses a move by its value, or any button by its locator, and waits for the new panel."""
    stamp = scope.locator("[data-game] [name=stamp]").first
    before = stamp.get_attribute("value")
    if typed is not None:
        scope.locator("[data-game] [name=typed]").fill(typed)
    button = scope.locator(f'button[name=move][value="{move}"]') if isinstance(move, str) else move
    click(button.first)
    expect(stamp).not_to_have_attribute("value", before)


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
