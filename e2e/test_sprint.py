"""The sprint in a browser, against a server whose clock the test moves."""

from datetime import datetime, timedelta

import pytest
from playwright.sync_api import expect

from e2e.browser import DESKTOP, LANDSCAPE, PHONE, assert_accessible, box_of, never_time_out
from e2e.legibility import assert_legible
from e2e.slow_link import slow_link
from tests.server import serving
from webgame import odds
from webgame.rules.twentythree.expression import Leaf, steps_in
from webgame.rules.twentythree.search import Goal, simplest

LINK = "/sprint/1-t1-00000000"


class Timekeeper:
    """A server whose clock stands still until it is moved on."""

    def __init__(self, url, file):
        self.url, self._file, self._now = url, file, datetime.fromisoformat("2026-03-03T01:00Z")
        self.advance(0)

    def advance(self, seconds):
        self._now += timedelta(seconds=seconds)
        self._file.with_suffix(".new").write_text(self._now.isoformat())
        self._file.with_suffix(".new").replace(self._file)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sprint")
    with serving(folder, program=("e2e.set_clock", "serve")) as served:
        yield Timekeeper(served.url, folder / "now")


def start(page, url, button="Start"):
    page.goto(url + LINK)
    page.get_by_role("button", name=button).click()
    expect(page.locator("#score")).to_have_text("0")


def tap(page, control):
    """Waits until a new puzzle takes taps. Playwright would scroll about, to find a way in."""
    expect(page.locator(control)).to_have_css("pointer-events", "auto")
    page.click(control)


def puzzle(page):
    dice = [int(tile.get_attribute("aria-label")) for tile in page.locator(".tiles button").all()]
    return dice, int(page.locator(".ladder .here").text_content())


def winning_taps(page):
    dice, target = puzzle(page)
    leaves = [Leaf(face) for face in dice]
    tiles = {id(leaf): f"#tile-{slot}" for leaf, slot in zip(leaves, "abcd", strict=True)}
    taps = []
    for step in steps_in(simplest(leaves, Goal(target))):
        left, tiles[id(step)] = tiles[id(step.left)], tiles[id(step.right)]
        taps += [left] * (taps[-1:] != [left]) + [f"[data-sign='{step.sign}']", tiles[id(step)]]
    return taps


def solve(page):
    before = int(page.locator("#score").text_content())
    for control in winning_taps(page):
        tap(page, control)
    expect(page.locator("#score")).to_have_text(str(before + 1))


def wake(page):
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")


def places_of(page, selector):
    return [control.bounding_box() for control in page.locator(selector).all()]


def overlap(one, other):
    return all(
        one[axis] < other[axis] + other[size] and other[axis] < one[axis] + one[size]
        for axis, size in (("x", "width"), ("y", "height"))
    )


@pytest.mark.parametrize(
    ("viewport", "scheme"), [(PHONE, "light"), (LANDSCAPE, "light"), (DESKTOP, "dark")]
)
def test_a_sprint_runs_out_and_no_way_to_start_again_is_where_the_thumb_was(
    server, new_page, viewport, scheme
):
    page = new_page(viewport=viewport, color_scheme=scheme)
    page.goto(server.url + LINK)
    assert_accessible(page)
    start(page, server.url)
    table = box_of(page, "[data-game]")
    solve(page)
    tap(page, "#skip")
    expect(page.locator(".prompt")).to_contain_text("Skipped")
    expect(page.get_by_role("timer")).to_contain_text("2:4")
    solve(page)
    assert box_of(page, "[data-game]") == table
    assert table["bottom"] <= viewport["height"]
    assert_accessible(page)
    assert_legible(page)
    played = places_of(page, "[data-game] :is(button, #answer)")

    server.advance(168)
    wake(page)
    expect(page.locator("#time-call")).to_contain_text("seconds left")
    server.advance(2)
    expect(page.locator(".verdict")).to_have_text("Time!")
    expect(page.locator("#live")).to_contain_text("2 solved, 1 skipped You beat your friend's 1!")
    expect(page.get_by_role("heading", name="Your result")).to_be_focused()
    expect(page.locator(".played li")).to_have_count(4)
    again = places_of(page, "button[name=form]")
    assert len(again) == 2
    assert not any(overlap(one, other) for one in played for other in again)
    assert_accessible(page)
    assert_legible(page)
    page.get_by_role("button", name="Sprint again").click()
    expect(page.locator(".scoreline")).to_contain_text("2 your best")


def test_taps_that_wait_behind_the_winning_one_never_reach_the_next_puzzle(server, page):
    start(page, server.url)
    never_time_out(page)
    held = []
    page.route("**/sprint", lambda route: held.append(route), times=1)
    for control in [*winning_taps(page), "#undo", "#skip"]:
        tap(page, control)
    held[0].continue_()
    expect(page.locator("#score")).to_have_text("1")
    expect(page.locator("[aria-busy]")).to_have_count(0)
    page.reload()
    expect(page.locator(".trail [class]")).to_have_count(1)
    expect(page.locator(".tiles button[aria-pressed=false]")).to_have_count(4)


def test_a_new_puzzle_and_the_result_take_no_tap_as_they_arrive(server, page):
    start(page, server.url)
    page.evaluate("""() => addEventListener("htmx:afterSwap", () => {
        window.reached = [...document.querySelectorAll("#tile-a, #skip, [name=form]")]
            .map((control) => getComputedStyle(control).pointerEvents);
    })""")
    solve(page)
    assert page.evaluate("reached") == ["none", "none"]
    page.evaluate("reached = null")
    server.advance(180)
    wake(page)
    expect(page.locator(".verdict")).to_have_text("Time!")
    assert page.evaluate("reached") == ["none", "none"]


def test_an_answer_tapped_in_time_on_a_slow_link_counts(server, page):
    start(page, server.url)
    never_time_out(page)
    page.clock.install()
    page.reload()
    held = []
    page.route("**/sprint", lambda route: held.append(route), times=1)
    for control in winning_taps(page):
        tap(page, control)
    server.advance(181)
    page.clock.fast_forward(181_000)
    expect(page.get_by_role("timer")).to_contain_text("0:00")
    expect(page.locator(".table")).to_have_attribute("inert", "")
    held[0].continue_()
    expect(page.locator(".result #score")).to_have_text("1")


def test_the_result_comes_once_a_lost_connection_is_back(server, page, console_errors):
    with slow_link(server.url, 0) as link:
        page.clock.install()
        start(page, link.url)
        link.go_down()
        server.advance(180)
        page.clock.fast_forward(180_000)
        expect(page.locator("#alert")).to_contain_text("cannot be reached")
        link.come_back()
        expect(page.locator(".verdict")).to_have_text("Time!")
        expect(page.locator("#alert")).to_be_empty()
    assert all("net::ERR" in error for error in console_errors)
    console_errors.clear()


def test_a_device_whose_clock_is_wrong_or_races_ends_nothing(server, page):
    page.clock.install(time=0)
    start(page, server.url)
    server.advance(60)
    page.clock.fast_forward(3_600_000)
    expect(page.get_by_role("timer")).to_contain_text("1:5")
    solve(page)


def test_a_tab_that_wakes_catches_up_with_another(server, page):
    start(page, server.url)
    other = page.context.new_page()
    other.goto(f"{server.url}/sprint")
    solve(other)
    wake(page)
    expect(page.locator("#score")).to_have_text("1")


def test_untimed_by_keyboard_with_a_clear_field_for_each_puzzle(server, new_page):
    page = new_page(viewport=DESKTOP)
    start(page, server.url, "No clock")
    page.click("#answer")
    for points in "12":
        dice, target = puzzle(page)
        page.keyboard.type(odds.solve(dice, target=target) + "\n")
        expect(page.locator("#score")).to_have_text(points)
    page.locator("#answer").blur()
    for left in ("2 skips left", "1 skip left"):
        page.keyboard.press("s")
        expect(page.get_by_role("img", name=left)).to_be_visible()
    tap(page, "#skip")
    expect(page.locator(".prompt")).to_contain_text("This skip ends your sprint.")
    page.wait_for_timeout(450)  # Or the two would be a double click.
    tap(page, "#skip")
    expect(page.locator(".verdict")).to_have_text("Out of skips")
    expect(page.locator(".played li")).to_have_count(5)


def test_with_scripts_off_it_is_played_and_ends_by_itself(server, new_page):
    page = new_page(java_script_enabled=False)
    start(page, server.url)
    server.advance(100)
    dice, target = puzzle(page)
    page.fill("#answer", odds.solve(dice, target=target))
    page.keyboard.press("Enter")
    expect(page.get_by_role("timer")).to_contain_text("1:20")
    server.advance(79)
    page.reload()
    server.advance(1)
    expect(page.locator(".result #score")).to_have_text("1")
