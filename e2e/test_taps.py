"""Taps as a hand makes them: quick, doubled, on a scrolled page and over a poor link."""

import re
import time

import pytest
from playwright.sync_api import expect

from e2e.browser import DESKTOP, LANDSCAPE, box_of, middle, never_time_out, take, tap
from e2e.slow_link import slow_link
from e2e.test_groups import found
from e2e.turns import play_by_turns

GAMES = ["23", "lockpick", "combat", "mutantor"]
TALL_PHONE = {"width": 390, "height": 720}


def place(page):
    return page.evaluate("scrollY"), box_of(page, "[data-game]")


def revision(page):
    return int(page.locator("[name=stamp]").first.get_attribute("value").rpartition(".")[2])


def settled(page):
    expect(page.locator("[aria-busy]")).to_have_count(0)


class HeldPosts:
    """Holds each post back until it is let go, which makes a link as slow as a test likes."""

    def __init__(self, page):
        self.page, self.held = page, []
        never_time_out(page)
        page.route("**/*", lambda r: self.held.append(r) if r.request.post_data else r.continue_())

    def next(self):
        while not self.held:
            self.page.wait_for_timeout(10)
        return self.held.pop(0)

    def let_all_go(self):
        while self.page.locator("[aria-busy]").count():
            if self.held:
                self.held.pop(0).continue_()
            self.page.wait_for_timeout(10)


def at(page, url, script=""):
    """A game after some typed rolls and taps, which then goes on with the server's dice."""
    page.goto(f"{url}&roller=own")
    for step in filter(None, script.split("|")):
        take(page, step)
    page.goto(f"{url}&roller=server")


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize(
    ("size", "round_trip"),
    [(TALL_PHONE, 0), (TALL_PHONE, 400), (TALL_PHONE, 800), (LANDSCAPE, 400), (DESKTOP, 0)],
    ids=["phone-0", "phone-400", "phone-800", "landscape-400", "desktop-0"],
)
def test_quick_taps_all_count_and_a_scrolled_page_stays_put(site, new_page, game, size, round_trip):
    touch = size is not DESKTOP
    page = new_page(viewport=size, has_touch=touch, is_mobile=touch, reduced_motion="no-preference")
    with slow_link(site, 0) as link:
        page.goto(f"{link.url}/play/{game}")
        expect(page.locator(".cold")).to_have_count(0)
        link.round_trip_ms = round_trip
        page.evaluate("document.querySelector('details').open = true; scrollTo(0, 60)")
        start, due = place(page), 0
        assert start[0] == 60

        def tap_in_time(selector):
            nonlocal due
            time.sleep(max(0, due - time.monotonic()))
            assert place(page) == start
            (page.touchscreen.tap if touch else page.mouse.click)(*middle(page, selector))
            due = time.monotonic() + 0.25

        meant, kept = play_by_turns(page, game, tap_in_time)
        assert kept.text == meant.text
        assert place(page) == start
        expect(page.locator("#alert")).to_be_empty()


def test_23_selects_and_joins_with_no_word_from_the_server(site, page):
    at(page, f"{site}/play/23?target=23", "2356")
    posts = HeldPosts(page)
    for name, says in [("2", "You have 2."), ("times", "2 × what?"), ("3", "You have 2 × 3.")]:
        assert not posts.held
        page.get_by_role("button", name=name, exact=True).click()
        expect(page.locator(".prompt")).to_contain_text(says)
    page.get_by_role("button", name="plus").click()
    posts.let_all_go()
    expect(page.locator(".prompt")).to_have_text("Now tap a second number: 6 + what?")
    expect(page.get_by_role("button", name="plus")).to_have_attribute("aria-pressed", "true")


def test_columns_shows_both_placements_and_offers_the_roll_before_any_reply(site, page):
    at(page, f"{site}/play/lockpick?tolerance=50", "52")
    posts = HeldPosts(page)
    page.locator("#cell-a").click()
    page.get_by_role("button", name="Put the 2 in the bottom units").click()
    expect(page.locator(".cells .die")).to_have_count(2)
    page.get_by_role("button", name="Roll again").click()
    expect(page.locator(".prompt")).to_have_text("Rolling…")
    posts.let_all_go()
    placed = page.locator(".cells .die").evaluate_all("dice => dice.map(die => die.ariaLabel)")
    assert placed == ["top hundreds: 5", "bottom units: 2"]
    expect(page.locator(".hand button")).to_have_count(2)


def test_undo_shows_at_once_and_its_cell_can_be_tapped_again(site, page):
    at(page, f"{site}/play/lockpick?tolerance=50", "52")
    posts = HeldPosts(page)
    for selector in ("#cell-a", "#undo", "#hand-1", "#cell-a"):
        page.locator(selector).click()
    posts.let_all_go()
    expect(page.locator(".cells .die")).to_have_attribute("aria-label", "top hundreds: 2")


@pytest.mark.parametrize(
    ("game", "script", "button"),
    [
        ("mutantor?rolls=20&target=360", "", "#roll"),
        ("combat?weapon=RRRRRR&opponent=B1 B1 B2 B3 B4 B5 B6", "w0 roll|111111", "#strike"),
    ],
)
def test_a_tap_never_waits_for_dice_that_are_still_in_the_air(site, page, game, script, button):
    at(page, f"{site}/play/{game}", script)
    before, posts, spot = revision(page), HeldPosts(page), middle(page, button)
    for _ in range(3):
        page.mouse.click(*spot)
    expect(page.locator(button)).to_be_disabled()
    posts.let_all_go()
    assert revision(page) == before + (2 if script else 1)  # A strike and its roll count two.


@pytest.mark.parametrize(
    ("game", "script", "unforeseen", "then"),
    [
        ("23?target=23", "3641", "Hint", "#tile-a"),
        ("lockpick?tolerance=50", "52", "Best move?", "#cell-b"),
        ("lockpick?tolerance=50", "52|a5", "Undo", "#cell-b"),  # The reload took its preview.
    ],
)
def test_no_tap_waits_behind_one_whose_outcome_cannot_be_shown(
    site, page, game, script, unforeseen, then
):
    at(page, f"{site}/play/{game}", script)
    before, posts = revision(page), HeldPosts(page)
    page.get_by_role("button", name=unforeseen).click()
    expect(page.locator(then)).to_be_disabled()
    page.mouse.click(*middle(page, then))
    posts.let_all_go()
    assert revision(page) == before + (unforeseen != "Best move?")
    expect(page.locator(".prompt")).not_to_contain_text("You have")
    expect(page.locator("#cell-b .die")).to_have_count(0)


def test_hints_queue_and_a_confirmation_outlasts_a_reply(site, page):
    at(page, f"{site}/play/23?target=23", "3641")
    posts = HeldPosts(page)
    for _ in range(2):
        page.get_by_role("button", name="Hint").click()
    posts.let_all_go()
    for selector in ("[aria-label=minus]", ".tiles [aria-pressed=false]", "[value=giveup]"):
        page.locator(selector).click()
    posts.let_all_go()
    page.get_by_role("button", name="Tap again").click()
    posts.let_all_go()
    expect(page.locator(".tally")).to_have_text("Won 0 · Lost 1 · Hints 2")


def test_a_change_of_aim_shows_the_strike_that_will_be_made(site, page):
    at(page, f"{site}/play/combat?weapon=RB&opponent=B1 R1 B2 B6", "w0 roll|15")
    posts = HeldPosts(page)
    page.get_by_role("button", name="B1", exact=True).click()
    expect(page.locator(".aimed")).to_have_text(["B1"])
    page.locator("#strike").click()
    posts.let_all_go()
    expect(page.locator(".struck")).to_have_text(["B1 struck"])


def test_the_free_roller_offers_its_next_roll_as_soon_as_keep_is_tapped(site, page):
    at(page, f"{site}/play/mutantor?mode=free&mutations=3", "532")
    posts = HeldPosts(page)
    for name in ("Keep", "Roll again"):
        page.get_by_role("button", name=name).click()
    posts.let_all_go()
    expect(page.locator(".console > .unseen")).to_contain_text("Rolled")


def test_holding_needs_no_server_and_a_push_shakes_only_the_other_dice(site, new_page):
    page = new_page(reduced_motion="no-preference")
    at(page, f"{site}/play/mutantor?pushes=1&target=99", "612")
    posts, push = HeldPosts(page), page.locator("#push")
    for die, label in [(2, "Push 1 die"), (0, "All held"), (2, "Push 1 die")]:
        page.locator(f"#hold-{die}").click()
        expect(push).to_have_text(label)
    assert not posts.held
    push.click()
    moving = "dice => dice.map(die => die.getAnimations().length)"
    assert page.locator(".dice .die").evaluate_all(moving) == [0, 0, 1]
    posts.let_all_go()
    expect(page.locator(".badge")).to_contain_text("no push left")
    expect(page.locator(".dice .stayed")).to_have_count(2)
    expect(page.locator(".dice .die").first).to_have_attribute("aria-label", "6")


def test_a_groups_game_takes_quick_taps_though_a_reply_is_lost(site, page, console_errors):
    with slow_link(site, 0) as link:
        found(page, link.url, plays=True)
        page.locator(".rounds .game-lockpick a").click()
        tap(page, "roll")
        link.round_trip_ms = 400
        link.lose_next_reply()
        for selector in ("#cell-a", "#cell-b", "#roll"):
            page.locator(selector).click()
        settled(page)
        expect(page.locator(".cells .die")).to_have_count(2)
        expect(page.locator(".hand button")).to_have_count(2)
        page.goto("about:blank")
    assert any("sendError" in error for error in console_errors)
    console_errors.clear()


def test_an_adventures_new_scene_takes_no_tap_for_a_moment(site, page):
    page.clock.install()
    page.goto(f"{site}/adventures/final-notice")
    page.clock.pause_at(page.evaluate("Date.now() / 1000") + 1)
    page.get_by_role("button", name="Play as").first.press("Enter")
    page.clock.run_for(100)
    choice = page.locator("[name=choice]").first
    choice.scroll_into_view_if_needed()
    before = revision(page)
    page.mouse.click(*middle(page, "[name=choice]"))
    expect(page.locator("[aria-busy]")).to_have_count(0)
    assert revision(page) == before
    page.clock.resume()
    choice.click()
    expect(page.locator("[name=stamp]").first).not_to_have_value(re.compile(rf"\.{before}$"))


def test_taps_that_counted_on_a_refused_move_are_dropped_with_its_reason(site, page):
    at(page, f"{site}/play/23?fractions=no", "3641")
    posts = HeldPosts(page)
    for name in ("6", "divided by", "4", "plus", "1"):
        page.get_by_role("button", name=name, exact=True).click()
    posts.let_all_go()
    expect(page.locator(".notice")).to_contain_text("every step must be whole")
    expect(page.locator(".tiles .die")).to_have_count(4)


def test_a_reply_does_not_swallow_a_press_that_is_under_way(site, page):
    at(page, f"{site}/play/lockpick?tolerance=50", "52")
    posts = HeldPosts(page)
    page.locator("#cell-a").click()
    reply = (request := posts.next()).fetch()
    page.mouse.move(*middle(page, "#cell-b"))
    page.mouse.down()
    with page.expect_event("requestfinished"):
        request.fulfill(response=reply)
    page.wait_for_timeout(50)
    page.mouse.up()
    posts.let_all_go()
    expect(page.locator(".cells .die")).to_have_count(2)


def test_a_fingers_double_tap_is_one_move_though_the_reply_comes_between(site, new_page):
    page = new_page(has_touch=True, is_mobile=True)
    page.goto(f"{site}/play/mutantor?rolls=20&target=360")
    (x, y), browser, now = middle(page, "#roll"), page.context.new_cdp_session(page), time.time()
    for seconds, rolls in [(0, 1), (0.15, 1), (0.6, 2)]:
        for kind, points in [("touchStart", [{"x": x, "y": y}]), ("touchEnd", [])]:
            touch = {"type": kind, "touchPoints": points, "timestamp": now + seconds}
            browser.send("Input.dispatchTouchEvent", touch)
        page.wait_for_timeout(100)
        settled(page)
        expect(page.locator(".badge")).to_have_text(f"roll {rolls} of 20")


@pytest.mark.parametrize("lose", ["lose_next_request", "lose_next_reply"])
def test_a_tap_outlives_a_lost_packet_and_counts_once(site, page, lose, console_errors):
    with slow_link(site, 100) as link:
        at(page, f"{link.url}/play/lockpick?tolerance=50", "52")
        before = revision(page)
        getattr(link, lose)()
        page.locator("#cell-a").click()
        page.locator("#cell-b").click()
        settled(page)
        page.reload()
        assert revision(page) == before + 2
    assert any("sendError" in error for error in console_errors)
    console_errors.clear()


def test_a_half_typed_answer_survives_taps_and_replies(site, page):
    at(page, f"{site}/play/23?target=23", "3641")
    answer = page.get_by_label("Type your whole answer")
    answer.fill("3*6")
    tap(page, "~a")
    tap(page, "~a*")
    posts = HeldPosts(page)
    page.locator("#tile-b").click()
    answer.press("End")
    page.keyboard.type("+4")
    posts.let_all_go()
    page.keyboard.type("+1")
    expect(answer).to_have_value("3*6+4+1")


@pytest.mark.parametrize("size", [TALL_PHONE, LANDSCAPE], ids=["phone", "landscape"])
def test_a_replay_keeps_its_place_its_address_follows_and_quick_steps_add_up(site, new_page, size):
    page = new_page(viewport=size)
    at(page, f"{site}/play/lockpick?tolerance=10", "44|a4|f4|11|b1|e1|61|c6")
    review = page.locator(".review-link").get_attribute("href")
    with slow_link(site, 300) as link:
        page.goto(link.url + review)
        page.locator("#slip").click()
        expect(page).to_have_url(f"{link.url}{review}?step=3")
        expect(page.locator(".prompt")).to_contain_text("Last move: put the 4 in the bottom units")
        expect(page.locator(".prompt")).to_contain_text("Better: put the 4 in the bottom hundreds")
        expect(page.locator("#cell-f.held")).to_be_in_viewport()

        start, spot = place(page), middle(page, "#next")
        for _ in range(5):
            page.mouse.click(*spot)
        expect(page).to_have_url(f"{link.url}{review}?step=8")
        assert place(page) == start
        page.keyboard.press("ArrowLeft")
        expect(page).to_have_url(f"{link.url}{review}?step=7")
        assert place(page) == start
