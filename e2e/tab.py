"""A Selenium browser's tab, used as a player uses it.

Taps are made at coordinates, as a driver that is given an element first scrolls to it.
"""

import math
import time

from selenium.webdriver import ActionChains
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.actions.pointer_input import PointerInput

PORTRAIT = (390, 720)
LANDSCAPE = (780, 360)

WATCH = """() => {
    if (window.errorsSeen) return;
    const seen = (window.errorsSeen = []);
    addEventListener("error", (event) => seen.push(event.message ?? event.target.outerHTML), true);
    addEventListener("unhandledrejection", (event) => seen.push(String(event.reason)));
    addEventListener("securitypolicyviolation", (event) => seen.push(event.violatedDirective));
}"""

# Each place is the page's scroll and then the panel's box. One is noted for every frame drawn.
_NOTE_PLACES = """
    window.placesSeen = new Set();
    window.notePlace = () => {
        const box = document.querySelector("[data-game]").getBoundingClientRect();
        const place = [scrollY, box.x, box.y, box.width, box.height];
        placesSeen.add(place.map(Math.round).join(" "));
    };
    (function everyFrame() { notePlace(); requestAnimationFrame(everyFrame); })();
"""

# The middle of the first such control, or else why it cannot be tapped.
_AIM = """
    const [wanted, byName] = arguments;
    const name = (control) => control.getAttribute("aria-label") ?? control.textContent.trim();
    const control = [...document.querySelectorAll(`[data-game] ${byName ? "button" : wanted}`)]
        .find((control) => !byName || name(control) === wanted);
    if (!control) return "is missing";
    const box = control.getBoundingClientRect();
    const middle = [box.x + box.width / 2, box.y + box.height / 2].map(Math.round);
    return control.contains(document.elementFromPoint(...middle)) ? middle : "is out of reach";
"""

# What any tap changes, and a late meter does not.
_STATE = """
    const panel = document.querySelector("[data-game]");
    return [...panel.querySelectorAll("[name=stamp], .prompt, [aria-pressed=true]")]
        .map((part) => part.outerHTML).join();
"""

_PATIENCE_SECONDS = 20
_DOUBLE_CLICK_SECONDS = 0.5


def wait_until(read, wanted=bool, *, failure):
    """The first value of `read()` that is wanted. `failure` may show the last one with {}."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not wanted(value := read()):
        assert time.monotonic() < deadline, failure.format(value)
        time.sleep(0.02)
    return value


class Tab:
    """Each engine adds its kind of `pointer`, and a `resize(width, height)` of the viewport."""

    def __init__(self, driver):
        self.driver = driver
        self.run = driver.execute_script
        self._last_tap = (0, 0), -math.inf

    def open(self, url, size=PORTRAIT, scroll=60):
        """Opens a game as a new visitor, scrolls, and starts to note errors and places."""
        self.driver.delete_all_cookies()
        self.resize(*size)
        self.driver.get(url)
        self.run(f"({WATCH})()")
        wait_until(
            lambda: self.run(f"scrollTo(0, {scroll}); return [innerWidth, innerHeight, scrollY]"),
            lambda found: found == [*size, scroll],
            failure="The width, height and scroll are {}.",
        )
        self.run(_NOTE_PLACES)

    @property
    def errors(self):
        """Script errors, files that did not load, and breaches of the content security policy."""
        return self.run("return errorsSeen")

    @property
    def places(self):
        return self.run("notePlace(); return [...placesSeen]")

    @property
    def status(self):
        return self.run("return document.querySelector('[data-game]').dataset.status")

    def texts(self, selector):
        """The accessible name or else the text of each such part of the panel."""
        return self.run(
            """return [...document.querySelectorAll(`[data-game] ${arguments[0]}`)]
                .map((part) => part.getAttribute("aria-label") ?? part.textContent.trim())""",
            selector,
        )

    def aim(self, name=None, *, css=None):
        """The middle of a button with this accessible name, or of what the selector finds."""
        return wait_until(
            lambda: self.run(_AIM, name or css, bool(name)),
            lambda found: isinstance(found, list),
            failure=f"{name or css} {{}}.",
        )

    def tap_at(self, *points, gap=0.25):
        """Taps each point in turn, `gap` seconds apart, and waits for nothing."""
        last_point, last_time = self._last_tap
        if math.dist(points[0], last_point) < 44:
            time.sleep(max(0, last_time + _DOUBLE_CLICK_SECONDS - time.monotonic()))
        actions = ActionBuilder(self.driver, PointerInput(self.pointer, self.pointer), duration=0)
        for number, point in enumerate(points):
            if number:
                actions.pointer_action.pause(gap)
            actions.pointer_action.move_to_location(*point).pointer_down().pointer_up()
        actions.perform()
        self._last_tap = points[-1], time.monotonic()

    def tap(self, name=None, *, css=None):
        """Taps a control, and waits until that has had its whole effect."""
        point, before = self.aim(name, css=css), self.run(_STATE)
        self.tap_at(point)
        wait_until(lambda: self.run(_STATE) != before, failure=f"{name or css} did nothing.")
        self.settle()

    def settle(self):
        busy = "return document.querySelector('[data-game]').getAttribute('aria-busy')"
        wait_until(lambda: self.run(busy) != "true", failure="A tap is still waiting.")

    def enter_dice(self, faces):
        self.tap_at(self.aim(css="[name=typed]"))
        ActionChains(self.driver).send_keys(faces).perform()
        self.tap("Enter")
