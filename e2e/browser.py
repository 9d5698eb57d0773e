"""Finding Chromium, and the checks and moves that every browser test uses."""

import json
import re
import shutil
from contextlib import closing

from axe_playwright_python.base import AXE_SCRIPT, AxeResults
from playwright.sync_api import Locator, Page, expect

PHONE = {"width": 360, "height": 640}
LANDSCAPE = {"width": 740, "height": 340}
DESKTOP = {"width": 1280, "height": 800}

_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]

# For each new window Chromium starts processes that no test uses: two that draw the suggestions of
# its address bar, and a spare one. They cost as much as the page does, and so does an emulated GPU.
# RenderDocument and the swap rebuild a tab's insides at each navigation, which a page cannot see.
_UNUSED_FEATURES = (
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,SpareRendererForSitePerProcess,"
    "RenderDocument,ProactivelySwapBrowsingInstance"
)
_NO_GPU = ["--disable-gpu", "--disable-software-rasterizer"]

_AXE = """async () => {
    document.getAnimations().forEach((animation) => animation.cancel());
    return (await axe.run({ resultTypes: ["violations"] })).violations;
}"""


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


class Chromium:
    """Starts browsers that do no more work than the tests need."""

    def __init__(self, playwright):
        self._engine = playwright.chromium
        # A second --disable-features replaces Playwright's own, so ours must repeat it.
        with closing(self._engine.launch(**launch_options(*_NO_GPU))) as probe:
            command = probe.new_browser_cdp_session().send("SystemInfo.getInfo")["commandLine"]
        disabled = re.search(r"--disable-features=[\w,]+", command)[0]
        self._flags = [*_NO_GPU, f"{disabled},{_UNUSED_FEATURES}"]

    def launch(self, *flags):
        return closing(self._engine.launch(**launch_options(*self._flags, *flags)))

    def with_profile(self, folder, settings, *flags, **options):
        """A context with a profile on disk. Others are incognito, and have no settings."""
        (folder / "Default").mkdir()
        (folder / "Default/Preferences").write_text(json.dumps({"profile": settings}))
        options |= launch_options(*self._flags, *flags)
        return self._engine.launch_persistent_context(folder, **options)


def assert_accessible(page):
    """No axe violation, and no sideways scrolling."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(f"() => {{ {AXE_SCRIPT} }}")
    results = AxeResults({"violations": page.evaluate(_AXE)})
    assert not results.violations_count, f"{page.url}\n{results.generate_report()}"
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url


def never_time_out(page):
    """For a test that holds a post back: on a busy machine the page would give up and resend it."""
    page.evaluate("addEventListener('htmx:configRequest', ({ detail }) => detail.timeout = 0)")


def loaded_frame(page):
    """The page's one embed, with its styles and scripts.

    A snippet's frame is lazy, so the page's own load does not wait for it.
    """
    page.frame_locator("iframe").locator("main").wait_for()
    frame = page.query_selector("iframe").content_frame()
    frame.wait_for_load_state()
    return frame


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
    press = Locator.click if isinstance(scope, Page) else click
    asks = control.get_attribute("data-confirm")
    press(control)
    if asks and (armed := scope.locator(".armed")).count():
        press(armed)


def tap(scope, move, typed=None):
    """Presses a move by its value, or any button by its locator, and waits for the new panel.

    It presses again if the button asks for that. A tap that only selects may bring no new panel.
    """
    # A roll that kills ends an adventure's run, which then has a stamp but no panel.
    stamp = scope.locator(":is([data-game], #run) [name=stamp]").first
    before = stamp.get_attribute("value")
    if typed is not None:
        scope.locator("[data-game] [name=typed]").fill(typed)
    button = scope.locator(f'button[name=move][value="{move}"]') if isinstance(move, str) else move
    value = move if isinstance(move, str) else button.first.get_attribute("value") or ""
    click_and_confirm(scope, button.first)
    if not value.startswith("~"):
        expect(stamp).not_to_have_attribute("value", before)
    expect(scope.locator("[aria-busy]")).to_have_count(0)


def take(scope, step):
    """Types in physical dice if the step is digits, and otherwise taps it."""
    tap(scope, *(("roll", step) if step.isdigit() else (step,)))


def play_out(scope):
    """Takes hints, or else the obvious move, until the game ends. `scope` is a page or a frame."""
    panel = scope.locator("[data-game]")
    for _ in range(200):
        if scope.locator("[data-ending]").count():
            return "lost"
        if (status := panel.get_attribute("data-status")) != "playing":
            return status
        for choice in ("[value=hint]", "[value=giveup]", "[data-focus]"):
            if (button := panel.locator(f"button[name=move]{choice}")).count():
                tap(scope, button)
                break
    raise AssertionError("The game did not end.")
