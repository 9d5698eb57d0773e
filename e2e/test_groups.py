"""An evening at the table: a game master and two members, each in a browser of their own."""

import json

import pytest
from playwright.sync_api import expect

from e2e.browser import DESKTOP, assert_accessible, never_time_out, play_out, tap


def found(page, site, plays=False):
    """Gives the invitation."""
    page.goto(f"{site}/groups")
    page.get_by_label("Group name").fill("Thursday night")
    page.get_by_label("Your nickname").fill("Gwen")
    if not page.get_by_label("Time zone").input_value():
        page.get_by_label("Time zone").select_option("Asia/Tokyo")
    page.get_by_label("I play too").set_checked(plays)
    press(page, "Create the group")
    return page.locator("#invitation").input_value()


def join(page, invitation, nickname):
    page.goto(invitation)
    page.get_by_label("Your nickname").fill(nickname)
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Today’s daily")).to_be_visible()
    return page


def press(page, name):
    page.get_by_role("button", name=name).click()


def follow(page, name):
    page.get_by_role("link", name=name).first.click()


def send(gwen, purpose, title):
    gwen.locator(".senders").get_by_role("link", name=purpose).click()
    gwen.get_by_label("Title").fill(title)


def stamp(page):
    return page.locator("[data-game] [name=stamp]").first


def test_an_evening_with_a_game_master_and_two_members(site, new_page):
    gwen = new_page(viewport=DESKTOP, timezone_id="America/Chicago")
    invitation = found(gwen, site)
    expect(gwen.get_by_role("img", name="The invitation, as a QR code")).to_be_visible()
    expect(gwen.get_by_text("midnight, Chicago time")).to_be_visible()
    ann, bob = join(new_page(), invitation, "Ann"), join(new_page(), invitation, "Bob")
    expect(gwen.locator(".log")).to_contain_text("Bob joined the table.")

    # The game master makes Ann a locksmith, and her own screen follows.
    follow(gwen, "Party")
    follow(gwen, "Edit Ann")
    gwen.get_by_label("Lock skill").fill("5")
    press(gwen, "Save the sheet")
    expect(ann.locator(".sheet")).to_contain_text("Locks 5")

    # The odds follow the terms as they are typed.
    follow(gwen, "Table")
    send(gwen, "Pick a lock", "The vault door")
    gwen.get_by_label("Tolerance").fill("0")
    expect(gwen.locator(".prospects div", has_text="Ann")).to_contain_text("63%")
    expect(gwen.locator(".prospects div", has_text="Bob")).not_to_contain_text("63%")
    gwen.get_by_label("Same dice").check()
    press(gwen, "Send the challenge")

    # It appears by itself. The game master watches, but Bob has the same dice still to play.
    expect(ann.locator(".called")).to_contain_text("The vault door")
    expect(ann.locator("#live")).to_contain_text("The vault door")
    follow(gwen, "Watch: Ann")
    follow(ann, "Take it on")
    tap(ann, "roll")
    expect(stamp(gwen)).to_have_value(stamp(ann).input_value())
    expect(gwen.locator("button[name=move]:enabled")).to_have_count(0)
    outcome = play_out(ann)
    expect(gwen.locator("[data-game]")).to_have_attribute("data-status", outcome)
    expect(bob.locator(".log")).to_contain_text(f"Ann {outcome} “The vault door”")
    follow(bob, "See the others")
    expect(bob.locator(".entries li", has_text="Ann")).to_contain_text("hidden until you finish")
    follow(bob, "Play: Bob")
    play_out(bob)
    follow(bob, "View: Ann")
    for row in bob.locator(".turns tbody tr").all():
        assert row.locator("td").first.inner_html() == row.locator("td").last.inner_html()

    # A retry reaches Bob where he is.
    follow(gwen, "Thursday night")
    press(gwen, "Retry for Bob")
    bob.locator(".pending-challenge", has_text="The vault door").click()
    expect(bob.get_by_text("Nobody else has these dice")).to_be_visible()
    play_out(bob)

    # Fists cannot strike a red target, so this fight is sure to leave its mark on the sheet.
    send(gwen, "Fight", "The swarm")
    gwen.get_by_label("Opponent: type your own").fill("Swarm: " + "R1 R2 R3 R4 R5 " * 2)
    gwen.get_by_role("checkbox", name="Ann").check()
    press(gwen, "Send the challenge")
    ann.locator(".pending-challenge", has_text="The swarm").click()
    tap(ann, "fists roll")
    assert play_out(ann) == "lost"
    expect(ann.locator(".sheet")).to_contain_text("0 / 10")

    # A free roll, and the daily.
    follow(bob, "Back to the table")
    follow(bob, "Roll MUTANTOR! dice")
    tap(bob, "roll")
    expect(gwen.locator(".log li").first).to_contain_text("Bob rolled")
    follow(gwen, "You")
    gwen.get_by_role("switch", name="I play too").click()
    follow(gwen, "Table")
    for member in (ann, bob):
        follow(member, "Thursday night")
        member.locator(".rounds .game-lockpick a").click()
        outcome = play_out(member)
    expect(gwen.locator(f".board .mark.{outcome}")).to_have_count(2)
    expect(gwen.locator(".board .round a")).to_have_count(0)
    follow(bob, "View: Ann")
    follow(bob, "Replay")
    expect(bob.locator("[data-game]")).to_be_visible()

    # Ann moves to a tablet, and the game master takes the evening home.
    follow(ann, "Back to the table")
    ann.get_by_role("link", name="You", exact=True).click()
    tablet = new_page()
    tablet.goto(ann.locator("#private-link").input_value())
    press(tablet, "Sign in as Ann")
    expect(tablet.locator(".sheet")).to_contain_text("Locks 5")
    follow(gwen, "Manage")
    with gwen.expect_download() as download:
        follow(gwen, "Everything, as JSON")
    assert len(json.loads(download.value.path().read_bytes())["results"]) == 6


def test_polls_rest_in_a_hidden_tab_and_leave_the_focus_alone(site, new_page):
    gwen, polls = new_page(), []
    invitation = found(gwen, site)
    gwen.locator("#send-combat").focus()

    def hide(hidden):
        """Headless Chromium never hides a tab by itself."""
        gwen.evaluate(
            """hidden => {
                Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
                document.dispatchEvent(new Event("visibilitychange"));
            }""",
            hidden,
        )

    hide(True)
    gwen.wait_for_timeout(500)
    gwen.on("request", lambda request: polls.append(request.url))
    join(new_page(), invitation, "Ann")
    gwen.wait_for_timeout(3200)
    assert polls == []

    hide(False)
    expect(gwen.locator(".log")).to_contain_text("Ann joined")
    expect(gwen.locator("#send-combat")).to_be_focused()
    with gwen.expect_response(lambda response: response.status == 204):
        pass


@pytest.fixture
def pair(site, new_page):
    """Gwen, the game master, and Ann, both at the table."""
    gwen = new_page()
    return gwen, join(new_page(), found(gwen, site), "Ann")


def challenge(gwen, purpose, title):
    send(gwen, purpose, title)
    press(gwen, "Send the challenge")


def call_off(gwen, title):
    follow(gwen, f"More about {title}")
    gwen.locator("summary", has_text="Call it off").click()
    press(gwen, "Call it off")


def edit_ann(gwen, **fields):
    follow(gwen, "Party")
    follow(gwen, "Edit Ann")
    for name, value in fields.items():
        if name == "mutations":
            gwen.locator(f"[name=mutations][value='{value}']").check()
        else:
            gwen.locator(f"#set-{name}").fill(value)
    press(gwen, "Save the sheet")
    expect(gwen.locator(".notice.confirmed")).to_be_visible()
    follow(gwen, "Table")


def test_a_new_challenge_appears_whatever_else_is_pending(pair):
    gwen, ann = pair
    table, bar = ann.url, ann.locator(".pending-challenge")
    challenge(gwen, "Fight", "The swarm")
    follow(ann, "Take it on")
    challenge(gwen, "Pick a lock", "The cellar")
    expect(bar).to_contain_text("The cellar")

    ann.goto(f"{table}/members")
    edit_ann(gwen, hp="0")
    challenge(gwen, "Solve a problem", "The medkit")
    expect(bar).to_have_text("Your challenge · 2 more The medkit")
    expect(ann.locator("#live")).to_contain_text("The medkit")
    assert_accessible(ann)
    bar.click()
    tap(ann, "roll")


def test_a_game_not_yet_begun_follows_the_game_master(pair, console_errors):
    gwen, ann = pair
    game = ann.locator("#own-game")
    challenge(gwen, "Pick a lock", "One")
    follow(ann, "Take it on")
    tap(ann, "roll")
    challenge(gwen, "Fight", "Two")
    ann.locator(".pending-challenge").click()
    expect(game.locator("[data-notice=blocked]")).to_contain_text("“One”")
    call_off(gwen, "One")
    expect(game.locator("button[name=move]:enabled").first).to_be_visible()

    edit_ann(gwen, hp="0")
    expect(game).to_contain_text("Ann is down")
    expect(ann.locator("#live")).to_contain_text("Ann is down")
    ann.reload()
    assert_accessible(ann)
    ann.locator(".back").focus()
    edit_ann(gwen, hp="5")
    expect(game).to_contain_text("Sword")
    expect(ann.locator(".back")).to_be_focused()

    fists = game.locator("[value='fists roll']")
    fists.focus()
    edit_ann(gwen, weapon="Laser: RRRR")
    expect(game).to_contain_text("Laser")
    expect(fists).to_be_focused()
    with ann.expect_response(lambda reply: reply.request.method == "POST") as reply:
        tap(ann, fists)
    assert reply.value.request.headers["hx-request"]
    expect(game.locator("[data-notice=stale]")).to_have_count(0)

    # With its own challenge called off, the page says so, and still brings the next.
    challenge(gwen, "Pick a lock", "Three")
    ann.locator(".pending-challenge").click()
    call_off(gwen, "Three")
    expect(ann.get_by_text("the game master has called it off")).to_be_visible()
    challenge(gwen, "Pick a lock", "Four")
    expect(ann.locator(".pending-challenge")).to_contain_text("Four")
    assert_accessible(ann)
    assert all("404" in error for error in console_errors)
    console_errors.clear()


def test_the_free_roller_follows_the_sheet(pair):
    gwen, ann = pair
    follow(ann, "Roll MUTANTOR! dice")
    mark = ann.locator("#own-game [data-fingerprint]")
    before = mark.get_attribute("data-fingerprint")
    edit_ann(gwen, mutations="6")
    expect(mark).not_to_have_attribute("data-fingerprint", before)
    shown = ann.locator("#own-game").inner_text()
    ann.reload()
    assert ann.locator("#own-game").inner_text() == shown


def hold_a_poll(page):
    """Gives the page's next poll, which waits until the test answers it."""
    held = []
    page.route("**/*news=*", lambda route: held.append(route), times=1)
    while not held:
        page.wait_for_timeout(50)
    return held[0]


def test_a_poll_never_undoes_a_move_or_wipes_what_is_typed(pair):
    gwen, ann = pair
    challenge(gwen, "Solve a problem", "The riddle")
    follow(ann, "Take it on")

    # The answer to this poll shows the game before its first move, and arrives after it.
    poll = hold_a_poll(ann)
    edit_ann(gwen, science="2")
    late = poll.fetch()
    assert "offered-game" in late.text()
    tap(ann, "roll")  # Stale, as the poll that would have brought the edit is held back.
    tap(ann, "roll")
    answer = ann.get_by_label("Type your whole answer").element_handle()
    poll.fulfill(response=late)
    expect(ann.locator(".sheet")).to_contain_text("Science 2")
    assert answer.evaluate("field => field.isConnected")

    # Not even a move from another tab takes a half-typed answer away.
    answer = ann.get_by_label("Type your whole answer")
    answer.fill("3*6")
    other = ann.context.new_page()
    other.goto(ann.url)
    tap(other, "hint")
    challenge(gwen, "Pick a lock", "The cellar")
    expect(ann.locator(".pending-challenge")).to_contain_text("The cellar")
    expect(answer).to_have_value("3*6")
    expect(answer).to_be_focused()


def test_a_poll_leaves_the_panel_to_a_move_that_is_on_its_way(pair):
    gwen, ann = pair
    challenge(gwen, "Pick a lock", "The cellar")
    follow(ann, "Take it on")
    held = []
    expect(stamp(ann)).to_be_attached()
    never_time_out(ann)
    ann.route(ann.url, lambda route: held.append(route), times=1)
    press(ann, "Roll")
    edit_ann(gwen, skill="5")
    for _ in range(2):
        ann.wait_for_event("response", lambda response: "news=" in response.url)
    held[0].continue_()
    expect(ann.locator("#own-game [data-notice=stale]")).to_be_visible()
    expect(ann.locator(".sheet")).to_contain_text("Locks 5")


def test_a_group_plays_with_scripts_off(site, new_page):
    gwen = new_page(java_script_enabled=False)
    ann = join(new_page(java_script_enabled=False), found(gwen, site), "Ann")
    send(gwen, "Pick a lock", "The cellar")
    gwen.get_by_label("Tolerance").fill("2000")
    press(gwen, "Update the odds")
    expect(gwen.locator(".prospects div", has_text="Ann")).to_contain_text("100%")
    press(gwen, "Send the challenge")
    follow(ann, "Look for news")
    follow(ann, "Take it on")
    assert play_out(ann) == "won"
    follow(gwen, "Look for news")
    expect(gwen.locator(".log")).to_contain_text("Ann won “The cellar”")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_page_is_accessible_on_a_phone(site, new_page, scheme):
    gwen, ann = new_page(color_scheme=scheme), new_page(color_scheme=scheme)
    invitation, table = found(gwen, site), gwen.url
    for url in (f"{site}/groups", invitation):
        ann.goto(url)
        assert_accessible(ann)
    join(ann, invitation, "W" * 40)
    send(gwen, "Solve a problem", "W" * 120)
    assert_accessible(gwen)
    press(gwen, "Send the challenge")

    ann.locator(".rounds .game-combat a").click()
    play_out(ann)
    expect(ann.locator(".pending-challenge")).to_be_visible()
    assert_accessible(ann)
    ann.goto(table)
    assert_accessible(ann)
    for path, link in [
        ("", "Watch"),
        ("", "More about"),
        ("", "Standings"),
        ("", "Party"),
        ("/members", "Edit W"),
        ("/log", "Manage"),
        ("/log", "You"),
    ]:
        gwen.goto(table + path)
        follow(gwen, link)
        gwen.wait_for_load_state()
        gwen.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")
        assert_accessible(gwen)
