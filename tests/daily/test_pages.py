from datetime import date, timedelta
from random import Random

import pytest

from tests.daily.playing import PINNED, TODAY, cookie, finish, open_round, record_of, shared, streak
from tests.fifth.webgame.rules.stick import GAME as FIFTH
from tests.site import View, make_app
from tests.solvers import build_solver
from webgame.daily import dates
from webgame.daily.history import DAYS_WITH_SCORES, DailyHistory, SavedRound
from webgame.odds.coach import best_move
from webgame.rules.games import GAMES
from webgame.web.middleware.cookie_check import NO_COOKIES


def test_the_daily_offers_one_round_of_each_game_and_a_visit_sets_no_cookie(client):
    links = View.visit(client, "/daily").soup.select(".rounds a")
    assert [link["href"] for link in links] == [f"/daily/{TODAY}/{game}" for game in GAMES]
    assert all(View.visit(client, link["href"]).outcome == "playing" for link in links)
    assert cookie(client) is None


@pytest.mark.parametrize("game", PINNED["records"])
@pytest.mark.parametrize("htmx", [True, False])
def test_everyone_gets_the_released_dice_on_every_start_of_the_server(client, game, htmx):
    record = record_of(open_round(client, game, htmx=htmx).play_out())
    assert record.text.split(" ")[3:] == PINNED["records"][game].split(" ")[3:]


def test_dice_differ_by_date_and_by_dice_key(client, tmp_path, solvers):
    other = make_app(tmp_path, solvers, DICE_KEY="another").test_client()
    played = [finish(client), finish(client, day=TODAY - timedelta(7)), finish(other)]
    assert len({record_of(view).state.dice for view in played}) == 3


def test_a_solo_game_cannot_borrow_the_seed_of_a_daily(client):
    stamp = open_round(client).stamp
    assert View.visit(client, "/play/23").post(stamp=stamp, move="roll").stamp.endswith(".0")


@pytest.mark.parametrize(
    ("day", "cause"),
    [
        ("2026-03-04", "Wednesday 4 March 2026 has not opened"),
        ("9999-12-31", "has not opened"),
        ("1999-12-31", "start on Saturday 1 January 2000"),
        ("0001-01-01", "start on"),
        ("2026-02-30", "is not a date"),
        ("<b>", "“<b>” is not a date"),
    ],
)
def test_a_date_with_no_daily_cannot_be_seen_or_played(client, day, cause):
    move = {"stamp": f"{day}-23.0", "move": "roll"}
    for reply in (client.get(f"/daily/{day}"), client.post(f"/daily/{day}/23", data=move)):
        assert reply.status_code == 404
        assert cause in View(client, reply).text
    assert cookie(client) is None


def test_the_next_daily_opens_at_midnight_utc(client, clock):
    clock.advance(hours=11, minutes=59, seconds=59)
    assert View.visit(client, "/daily").words("#countdown") == "1 minute"
    early = View.visit(client, "/daily/2026-03-03")
    assert (early.words("#countdown"), early.soup.select(".rounds")) == ("1 minute", [])
    assert client.get("/daily/2026-03-03/23").status_code == 404
    clock.advance(seconds=1)
    assert View.visit(client, "/daily").words("time") == "Tuesday 3 March 2026"


def test_the_calendar_leads_to_past_dates_alone(client):
    def links(url):
        return [link["href"] for link in View.visit(client, url).soup.select(".month a")]

    assert links("/daily") == ["/daily/2026-02-28#month", "/daily/2026-03-01", "/daily/2026-03-02"]
    assert links("/daily/2000-01-31")[:2] == ["/daily/2000-02-01#month", "/daily/2000-01-01"]


def test_a_round_has_one_try_and_no_hint_coach_or_own_dice(client):
    view = View.visit(client, f"/daily/{TODAY}/23?roller=own&coach=on&target=7")
    view = view.press("roll", typed="6666")
    assert "hint" not in view.moves
    assert view.post(move="hint").status == view.post(do="advise").status == 422
    ended = view.press("giveup")
    assert record_of(ended).text.split(" ")[3:] == PINNED["records"]["23"].split(" ")[3:]
    for fields in ({"move": "roll"}, {"do": "undo"}, {"do": "again"}, {"do": "new"}):
        again = view.post(stamp=f"{TODAY}-23.2", **fields)
        assert (again.status, again.outcome) == (422, "lost")
    assert not open_round(client, "lockpick").soup.select(".meter")


def test_a_form_sent_twice_moves_once(client):
    view = open_round(client, "mutantor")
    assert view.press("roll").stamp == view.press("roll").stamp


def test_each_ending_leads_to_the_next_round_and_the_last_to_the_result(client):
    url, seen = f"/daily/{TODAY}/23", []
    for _ in GAMES:
        url = View.visit(client, url).play_out().soup.select_one("a[data-focus]")["href"]
        seen.append(url.removeprefix(f"/daily/{TODAY}"))
    assert seen == ["/lockpick", "/combat", "/mutantor", "#result"]


def test_a_streak_counts_days_in_a_row_and_ends_after_a_whole_day_unplayed(client, clock):
    for expected in (1, 2, 3):
        open_round(client, day=clock.now.date()).press("roll")
        assert streak(client) == expected - 1
        finish(client, day=clock.now.date())
        finish(client, "lockpick", clock.now.date())
        assert streak(client) == expected
        clock.advance(days=1)
    assert streak(client) == 3
    clock.advance(days=1)
    finish(client, day=clock.now.date() - timedelta(1))
    assert streak(client) == 0
    finish(client, day=clock.now.date())
    assert View.visit(client, "/daily").words(".streak") == "1 day streak best 3"


def test_a_round_begun_before_midnight_goes_on_and_counts_even_if_finished_last(client, clock):
    finish(client)
    clock.advance(days=1)
    late = open_round(client, day=clock.now.date()).press("roll")
    clock.advance(days=1)
    finish(client, day=clock.now.date())
    assert streak(client) == 1
    assert late.press("giveup").outcome == "lost"
    assert streak(client) == 3


def test_the_shared_result_holds_outcomes_and_nothing_of_the_dice(client, clock):
    assert not View.visit(client, "/daily").soup.select("textarea")
    finish(client)
    clock.advance(days=1)
    finish(client, "23", "2026-03-03")
    open_round(client, "lockpick", "2026-03-03").press("roll")
    assert shared(client) == (
        "Pips & Peril 2026-03-03: 0/4\n✗ 23\n○ Columns\n○ Match and eliminate\n○ MUTANTOR!\n"
        "2 days in a row\nhttps://example.org/daily/2026-03-03"
    )
    assert "in a row" not in shared(client, f"/daily/{TODAY}")


def test_best_play_earns_a_star_whatever_the_dice_do(app, client):
    careless = app.test_client()
    seen = record_of(finish(careless, "lockpick"))
    solver, view = build_solver(seen.game, seen.options), open_round(client, "lockpick")
    state = seen.game.start(seen.options)
    for roll in (tuple(map(int, r.step)) for r in seen.history() if r.just_rolled):
        state, view = state.after_roll(roll), view.post(move="roll")
        while state.moves:
            move = best_move(solver, state).move
            state, view = state.after_move(move), view.post(move=move)
    mark = {"won": "✓", "lost": "✗"}[view.outcome]
    assert shared(client).splitlines()[2] == f"{mark} Columns ★"
    assert "★" not in shared(careless)


def test_past_dates_never_discard_today_and_finished_ones_go_first(client):
    today = open_round(client).press("roll")
    paused = open_round(client, day=TODAY - timedelta(1)).press("roll")
    for back in range(2, 9):
        finish(client, day=TODAY - timedelta(back))
    assert open_round(client, day=TODAY - timedelta(1)).stamp == paused.stamp
    for back in range(9, 15):
        open_round(client, day=TODAY - timedelta(back)).press("roll")
    assert open_round(client).stamp == today.stamp
    forgotten = View.visit(client, "/daily/2026-02-28")
    assert "You have played this date, and won 0 of 1" in forgotten.text
    assert forgotten.words(".month [aria-current]") == "28: won 0/1"


def test_a_date_played_again_keeps_its_first_score():
    history = DailyHistory()
    for status in ("lost", "won"):
        for day in range(1, 10):
            history.write(day, "23", SavedRound("", 1, "", status, False), today=99)
    assert {history.score(day) for day in range(1, 6)} == {(0, 1)}


def test_the_cookie_stays_under_3000_bytes_at_its_fullest(client):
    random = Random(1)
    days = random.sample(range(dates.FIRST.toordinal(), TODAY.toordinal()), DAYS_WITH_SCORES + 30)
    finish(client)
    with client.session_transaction("/daily") as session:
        scores = {str(day): [random.randint(0, 3), random.randint(3, 4)] for day in days}
        session["scores"] = dict(list(scores.items())[:DAYS_WITH_SCORES])
    largest = 0
    for day in [TODAY, *map(date.fromordinal, days[-6:])]:
        for game in GAMES:
            finish(client, game, day)
            largest = max(largest, len(cookie(client).value))
    with client.session_transaction("/daily") as session:
        assert (len(session["entries"]), len(session["scores"])) == (4, DAYS_WITH_SCORES)
    assert 1000 < largest < 2800


def test_a_cookie_that_would_be_too_large_gives_up_other_dates_first(client):
    today, random = open_round(client).press("roll"), Random(1)
    with client.session_transaction("/daily") as session:
        long_games = {
            str(TODAY.toordinal() - back): {
                "fifth": [random.randbytes(900).hex(), 1, "", "won", False]
            }
            for back in (1, 2)
        }
        session["entries"] = session["entries"] | long_games
    assert len(cookie(client).value) > 2800
    past = open_round(client, day="2020-01-01").press("roll")
    assert len(past.response.headers["Set-Cookie"]) < 3000
    assert 1000 < len(cookie(client).value) <= 2800
    assert open_round(client).stamp == today.stamp
    assert open_round(client, day="2020-01-01").stamp == past.stamp


def test_a_released_cookie_still_opens(client):
    client.set_cookie("webgame.daily", PINNED["cookie"], path="/daily")
    assert streak(client) == 2
    assert open_round(client).outcome == "lost"
    assert open_round(client, "lockpick").stamp.endswith(".1")
    assert View.visit(client, "/daily/2026-02-20").words(".month [aria-current]") == "20: won 0/1"


def test_a_tampered_cookie_or_one_from_a_later_release_is_a_fresh_start_that_says_so(client):
    finish(client)
    with client.session_transaction("/daily") as session:
        session["version"] = 3
    for token in (cookie(client).value, cookie(client).value + "x"):
        client.set_cookie("webgame.daily", token, path="/daily")
        assert View.visit(client, "/daily").notice == "unreadable"
        assert open_round(client).notice == "unreadable"
        assert finish(client).outcome == "lost"
        assert View.visit(client, "/daily").notice is None


@pytest.mark.parametrize("htmx", [True, False])
def test_a_browser_that_drops_the_cookie_is_told(app, htmx):
    view = open_round(app.test_client(use_cookies=False), htmx=htmx).press("roll")
    view = view.press("giveup") if htmx else view
    assert view.status == 400
    assert NO_COOKIES.text in view.text


def test_a_new_game_joins_the_daily_and_leaves_the_other_rounds_alone(app, client, monkeypatch):
    before = record_of(finish(client, "combat")).text
    monkeypatch.setitem(GAMES, FIFTH.id, FIFTH)
    assert shared(client).splitlines()[5] == "○ Stick or twist"
    assert record_of(open_round(client, "combat")).text == before
    assert record_of(finish(app.test_client(), "combat")).text == before
