"""The time from a tap to the frame that shows it, in a real browser: `python -m bench.taps`."""

import sys
import time
from statistics import median, quantiles
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from bench.report import line
from e2e.browser import launch_options, middle
from e2e.slow_link import slow_link
from e2e.turns import play_by_turns
from tests.server import serving
from webgame.rules.games import GAMES

ROUND_TRIPS, TAPS, TARGET_MS = (0, 400, 800), 40, 50
PHONE = {"viewport": {"width": 390, "height": 720}, "has_touch": True, "is_mobile": True}

# The clock starts when the finger lifts. It stops once the browser has drawn the first frame after
# a change to the panel, so a tap that changed nothing until its reply would take the round trip.
STOPWATCH = """
    window.waits = [];
    addEventListener("pointerup", ({ timeStamp }) => {
        const observer = new MutationObserver(() => {
            observer.disconnect();
            const { port1, port2 } = new MessageChannel();
            port1.onmessage = () => waits.push(performance.now() - timeStamp);
            requestAnimationFrame(() => port2.postMessage(0));
        });
        const changes = { subtree: true, childList: true, attributes: true };
        observer.observe(document.querySelector("main"), changes);
    }, true);
"""


def waits_in_one_game(page, link, game, round_trip):
    link.round_trip_ms = 0
    page.context.clear_cookies()
    page.goto(f"{link.url}/play/{game.id}")
    page.wait_for_selector(".cold", state="detached")
    time.sleep(1)  # A player looks before the first tap.
    link.round_trip_ms = round_trip

    def tap(selector):
        page.touchscreen.tap(*middle(page, selector))
        time.sleep(0.25)

    play_by_turns(page, game.id, tap)
    return page.evaluate("waits")


def main(page, link):
    page.add_init_script(STOPWATCH)
    print(f"Milliseconds from a tap to its frame: median, 95th percentile and worst of {TAPS}+")
    met = []
    for game in GAMES.values():
        for round_trip in ROUND_TRIPS:
            waits = []
            while len(waits) < TAPS:
                waits += waits_in_one_game(page, link, game, round_trip)
            most = quantiles(waits, n=20, method="inclusive")[-1]
            measured = f"{median(waits):.0f}, {most:.0f}, {max(waits):.0f}"
            name = f"{game.name}, round trip {round_trip} ms"
            met.append(line(name, measured, f"{TARGET_MS} (95th)", most <= TARGET_MS))
    return all(met)


if __name__ == "__main__":
    with TemporaryDirectory() as data, serving(data) as server, sync_playwright() as playwright:
        phone = playwright.chromium.launch(**launch_options()).new_page(**PHONE)
        with slow_link(server.url, 0) as link:
            sys.exit(not main(phone, link))
