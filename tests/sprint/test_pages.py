"""A sprint as its player meets it, with htmx and with scripts off."""

import random
from dataclasses import replace

import pytest

from tests.site import View, make_app
from tests.sprint.playing import (
    answer,
    cookie,
    finish,
    link,
    puzzle,
    score,
    seconds_left,
    skip,
    solve,
    start,
    stop,
)
from webgame import odds
from webgame.rules.twentythree.answers import judge
from webgame.rules.twentythree.options import PuzzleOptions
from webgame.sprint.course import LENGTH
from webgame.sprint.history import REMEMBERED, SprintHistory
from webgame.web.middleware.sessions import token_for

both_ways = pytest.mark.parametrize("htmx", [True, False], ids=["htmx", "scripts off"])


def look(client, url="/sprint"):
    return View.visit(client, url, htmx=False)


def best(view):
    return view.words(".result .badge")


@both_ways
def test_a_solved_puzzle_leads_straight_to_the_next(client, clock, htmx):
    first = start(client, htmx=htmx)
    assert (score(first), seconds_left(first)) == (0, 180)
    clock.advance(7)
    second = solve(first)
    assert (score(second), seconds_left(second)) == (1, 173)
    assert puzzle(second)[1] != puzzle(first)[1]
    assert second.soup.select(".rolled .scoreline.solved")
    assert f"= {puzzle(first)[1]}. Now make {puzzle(second)[1]}." in second.words(".prompt")


@both_ways
def test_a_skip_costs_ten_seconds_and_the_last_of_the_time_ends_the_sprint(client, clock, htmx):
    view = skip(start(client, htmx=htmx))
    assert (score(view), seconds_left(view)) == (0, 170)
    clock.advance(161)
    view = skip(view)
    assert finish(view) == "out_of_time"
    assert [entry["class"] for entry in view.soup.select(".played li")] == [["skipped"]] * 2


def test_a_reload_keeps_the_half_made_sum_and_the_clock_runs_on(client, clock):
    view = solve(start(client)).press("~a").press("~a+").press("a+b")
    clock.advance(60)
    again = look(client)
    assert (puzzle(again), again.stamp, score(again)) == (puzzle(view), view.stamp, 1)
    assert (len(puzzle(again)[0]), seconds_left(again)) == (3, 120)
    assert len(puzzle(again.press("undo"))[0]) == 4


def test_looking_never_writes_the_session_even_when_the_time_runs_out(client, clock):
    assert "Set-Cookie" not in client.get("/sprint").headers
    solve(start(client))
    for _ in range(2):
        for url in ("/sprint", "/sprint/1-t3-00000000", "/sprint?notice=stale"):
            assert "Set-Cookie" not in client.get(url).headers
        clock.advance(180)
    assert (finish(look(client)), best(look(client))) == ("out_of_time", "Best 1")


@both_ways
@pytest.mark.parametrize(("seconds", "points", "notice"), [(181.9, 1, None), (182, 0, "late")])
def test_an_answer_on_its_way_counts_and_a_late_one_does_not(
    client, clock, htmx, seconds, points, notice
):
    view = start(client, htmx=htmx)
    clock.advance(seconds)
    view = solve(view)
    assert (finish(view), score(view), view.notice) == ("out_of_time", points, notice)
    assert len(view.soup.select(".played li")) == 1


def test_the_grace_lets_waiting_taps_finish_a_puzzle_but_begins_no_other(client, clock):
    view = start(client)
    typed = answer(view)
    clock.advance(181)
    view = view.post(move="a+b")
    assert (finish(view), seconds_left(view)) == (None, 0)
    assert score(view.press("=", typed=typed)) == 1
    seed, _, revision = view.stamp.partition(".")
    after = view.post(move="giveup", stamp=f"{seed}.{int(revision) + 1}")
    assert len(after.soup.select(".played li")) == 1


def test_a_server_clock_that_is_set_back_gives_no_extra_time(client, clock):
    view = start(client)
    clock.advance(30)
    solve(view)
    clock.advance(-3600)
    assert seconds_left(look(client)) == 150


def test_untimed_it_waits_and_ends_at_the_third_skip(client, clock):
    view = solve(start(client, "untimed"), 2)
    assert not view.soup.select("#clock, meta[http-equiv=refresh]")
    clock.advance(30 * 86400)
    assert not view.soup.select("#skip[data-confirm]")
    view = solve(skip(view, 2))
    assert view.soup.select("#skip[data-confirm]")
    view = skip(view)
    assert (finish(view), score(view), len(view.soup.select(".played li"))) == (
        "out_of_skips",
        3,
        6,
    )


@pytest.mark.parametrize("form", ["timed", "untimed"])
def test_the_last_puzzle_is_the_finish_line(client, form):
    view = solve(start(client, form), LENGTH - 1)
    assert "It takes a fraction." in view.words(".prompt")
    view = solve(view)
    assert (finish(view), score(view)) == ("cleared", LENGTH)
    assert len({entry.text for entry in view.soup.select(".played .working")}) == LENGTH


def test_the_result_has_a_right_solution_for_every_puzzle_and_shares_none(client, clock):
    view, met = start(client), []
    for step in (solve, skip, solve):
        met.append(puzzle(view))
        clock.advance(5)
        view = step(view)
    met.append(puzzle(view))
    clock.advance(180)
    view = look(client)
    for (dice, target), entry in zip(met, view.soup.select(".played .working"), strict=True):
        assert judge(entry.text.partition("=")[0], dice, PuzzleOptions.read({"target": target}))
    marks = [entry.text for entry in view.soup.select(".played small")]
    assert marks == ["Solved in 5 s", "Skipped after 5 s", "Solved in 5 s", "Unfinished"]
    assert view.soup.select_one("#share").text.splitlines() == [
        "Pips & Peril sprint: 2 in three minutes",
        "✓✗✓",
        f"Same puzzles: http://localhost{link(view)}",
    ]


def test_each_form_keeps_a_best_score_of_its_own(client):
    def sprint(form, points):
        solve(start(client, form), points)
        view = stop(client)
        return best(view), view.words(".standing")

    assert sprint("timed", 2) == ("Best 2", "Your best so far!")
    assert sprint("untimed", 1) == ("Best 1", "Your best so far!")
    assert sprint("timed", 1) == ("Best 2", "1 short of your best.")
    assert sprint("timed", 2) == ("Best 2", "That equals your best.")
    assert sprint("timed", 3) == ("Best 3", "A new best, up from 2!")


@pytest.mark.parametrize("form", ["timed", "untimed"])
def test_a_friend_on_another_server_gets_the_same_puzzles_whoever_skips(client, tmp_path, form):
    def met(view, steps):
        return [puzzle(view), *(puzzle(view := step(view)) for step in steps)]

    mine = met(start(client), [solve, skip, solve, skip])
    url = link(stop(client))
    friend = make_app(tmp_path / "other").test_client()
    offer = look(friend, url)
    assert (offer.words(".total b"), puzzle_is_shown(offer)) == ("2", False)
    assert met(start(friend, form, url), [skip, solve, solve, solve]) == mine
    result = stop(friend)
    assert best(result) == "Best 3"
    assert ("You beat your friend's 2!" in result.text) == (form == "timed")


def puzzle_is_shown(view):
    return bool(view.soup.select(".tiles"))


@pytest.mark.parametrize("form", ["timed", "untimed"])
def test_puzzles_that_were_met_before_set_no_best_score(client, form):
    solve(start(client, form))
    url = link(stop(client))
    start(client)
    stop(client)
    assert look(client, url).soup.select("[data-practice]")
    solve(start(client, form, url), 3)
    view = stop(client)
    assert (score(view), best(view), "(practice)" in view.words("#share")) == (3, "Best 1", True)
    start(client, form)
    assert best(stop(client)) == "Best 1"


def test_a_link_asks_before_it_ends_a_sprint_and_keeps_that_score(client):
    url = "/sprint/1-t3-00000000"
    opened_earlier = look(client, url)
    mine = solve(start(client), 2)
    asked = opened_earlier.press("timed")
    assert asked.notice == look(client, url).notice == "under-way"
    assert look(client).stamp == mine.stamp
    assert score(asked.press("timed")) == 0
    assert best(stop(client)) == "Best 2"


@pytest.mark.parametrize("url", ["/sprint", "/sprint/1-t3-00000000"])
def test_a_second_tap_on_start_changes_nothing(client, clock, url):
    page = look(client, url)
    first = page.press("timed")
    clock.advance(1)
    second = page.press("timed")
    assert (second.stamp, seconds_left(second)) == (first.stamp, 179)


@both_ways
def test_a_second_tap_or_an_old_tab_cannot_reach_the_next_puzzle(client, htmx):
    old = start(client, htmx=htmx)
    new = skip(old)
    for again in (skip(old), solve(old)):
        assert (again.notice, again.stamp, seconds_left(again)) == ("stale", new.stamp, 170)


def test_the_forms_of_an_earlier_sprint_do_nothing_to_a_later_one_on_the_same_puzzles(client):
    url = "/sprint/1-t3-00000000"
    old = start(client, url=url, htmx=False)
    new = start(client, url=url)
    assert skip(old).notice == "stale"
    assert old.press("Stop this sprint").stamp == new.stamp


@pytest.mark.parametrize(("typed", "notice"), [("1+1", "try-again"), ("1+(", "refused")])
def test_with_scripts_off_a_wrong_answer_redirects_and_is_still_explained(client, typed, notice):
    view = start(client, htmx=False)
    before = cookie(client)
    url, data = view.form("=", typed=typed)
    reply = client.post(url, data=data)
    assert (reply.status_code, cookie(client)) == (303, before)
    told = look(client, reply.location)
    assert (told.notice, told.soup.select_one("#answer")["value"]) == (notice, typed)
    solve(view)
    assert look(client, reply.location).notice is None


def test_an_address_cannot_play_a_move(client):
    view = start(client)
    query = {"notice": "try-again", "at": view.stamp, "typed": answer(view)}
    shown = View.visit(client, "/sprint", query_string=query)
    assert (shown.stamp, shown.outcome, score(shown)) == (view.stamp, "playing", 0)


def test_with_scripts_off_the_page_turns_to_the_result_by_itself(client, clock):
    start(client)
    clock.advance(100.5)
    assert look(client).soup.select_one("noscript meta")["content"] == "80; url=/sprint"


@both_ways
@pytest.mark.parametrize(
    "fields", [{"move": "hint"}, {"move": "none"}, {"move": "roll"}, {"do": "again", "next": "0"}]
)
def test_there_is_no_hint_and_no_other_way_past_a_puzzle(client, htmx, fields):
    view = start(client, htmx=htmx)
    refused = view.post(**fields)
    assert (refused.status, refused.notice, refused.stamp) == (422, "refused", view.stamp)


def test_a_start_that_names_no_form_is_refused(client):
    assert client.post("/sprint/start", data={"form": "fast"}).status_code == 400


def test_a_blocked_or_spoiled_cookie_is_explained(app, client):
    assert "Allow cookies" in start(app.test_client(use_cookies=False)).text
    view = start(client)
    with app.test_request_context():
        client.set_cookie("webgame.sprint", token_for("/sprint", {"version": 9}), path="/sprint")
    assert look(client).notice == "unreadable"
    assert (skip(view).status, "could not be read" in skip(view).text) == (400, True)
    assert score(start(client)) == 0


def test_the_longest_sprint_of_a_long_career_fits_its_cookie(app, clock):
    draw = random.Random(1)
    met = tuple(draw.randbytes(4).hex() for _ in range(REMEMBERED))
    history = SprintHistory(None, LENGTH, LENGTH, met).with_new_sprint(False, clock.now)
    assert len(history.met) == REMEMBERED
    sprint, sizes = history.sprint, []
    while not sprint.finish(clock.now):
        clock.advance(draw.uniform(0, 400 * 86400))
        record = sprint.progress.record
        solution = odds.solve(record.state.dice, target=record.options.target)
        sprint = sprint.after(
            replace(sprint.progress, record=record.move(f"={solution}")), clock.now
        )
        with app.test_request_context():
            sizes.append(len(token_for("/sprint", history.with_sprint(sprint).dump())))
    assert len(sizes) == LENGTH
    assert max(sizes) < 2800


@pytest.mark.parametrize(
    ("url", "leads"), [("/", True), ("/play/23", True), ("/play/combat", False)]
)
def test_the_front_page_and_23_lead_to_the_sprint(client, url, leads):
    assert bool(look(client, url).soup.select("main a[href='/sprint']")) == leads
