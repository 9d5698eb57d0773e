import base64
import json
import re
from pathlib import Path

import pytest

from tests.games import played
from tests.site import View, make_app

LOCK = "/play/lockpick?tolerance=50&roller=own"
KEPT = json.loads((Path(__file__).parents[1] / "fixtures/records-1.json").read_text("utf-8"))


def replay_url(record):
    return "/replay/" + base64.urlsafe_b64encode(record.text.encode()).decode().rstrip("=")


@pytest.fixture
def warm(solvers):
    record = played("lockpick")
    solvers.solver(record.game, record.options)


def test_a_cold_meter_follows_the_panel_and_a_warm_one_comes_with_it(tmp_path):
    app = make_app(tmp_path)
    try:
        view = View.visit(app.test_client(), LOCK)
        assert view.soup.select(".meter.cold")
        followed = View.visit(view.client, view.soup.select_one(".meter")["hx-get"])
        assert followed.words(".meter b") == "63%"
        assert View.visit(view.client, LOCK).words(".meter:not(.past) b") == "63%"
    finally:
        app.extensions["solvers"].close()


@pytest.mark.usefixtures("warm")
def test_the_meter_stands_as_of_the_last_roll(client):
    rolled = View.visit(client, LOCK).press("roll", typed="61")
    assert rolled.words(".meter:not(.past) b") not in ("", "63%")
    moved = rolled.press("a6").press("d1")
    assert moved.words(".meter.past b") == rolled.words(".meter b")


@pytest.mark.usefixtures("warm")
def test_best_move_names_the_move_and_its_worth_and_aims_at_it(client):
    rolled = View.visit(client, LOCK).press("roll", typed="44")
    advised = rolled.press("advise")
    assert advised.words(".prompt") == "Best: put the 4 in the top hundreds. Chance to open: 100%."
    assert (advised.stamp, advised.soup.select_one("[data-focus]")["value"]) == (rolled.stamp, "a4")


@pytest.mark.usefixtures("warm")
@pytest.mark.parametrize(
    ("coach", "meter", "advice"), [("on", True, 200), ("meter", True, 422), ("off", False, 422)]
)
def test_the_meter_and_the_advice_can_be_turned_off(client, coach, meter, advice):
    view = View.visit(client, f"{LOCK}&coach={coach}").press("roll", typed="44")
    assert (bool(view.words(".meter")), view.post(do="advise").status) == (meter, advice)
    assert bool(view.soup.select("[value=advise]")) == (advice == 200)


def test_a_fight_too_large_to_solve_still_plays_without_the_meter(client):
    weapons = "&".join(
        f"weapon={pool} 1x" for pool in ("RRRRRR", "RRRRRB", "RRRRBB", "RRRBBB", "RRBBBB")
    )
    view = View.visit(
        client, f"/play/combat?{weapons}&weapon=RRRBBB&strikes=choose&opponent=B1R1B2R2B3R3B4R4B5R6"
    )
    assert not view.soup.select(".meter")
    ended = view.play_out()
    assert View.visit(client, ended.soup.find("a", string="Review")["href"]).status == 200


def test_a_review_splits_luck_from_choices_and_names_the_costliest_move(client):
    record = played("lockpick", "44 a4 d4 61 b6 f1 31 c3")
    view = View.visit(client, replay_url(record))
    luck, choices, best = (dd.text.replace("−", "-") for dd in view.soup.select(".split dd"))
    assert float(luck) + float(choices) == pytest.approx(-63.3)
    assert float(choices) < 0
    assert " of " in best
    step, move = re.search(r"At step (\d+) the choice was to (.*?)\.", view.text).groups()
    assert view.words(f"#step-{step} span").lower() == move
    assert "Better, by" in view.text


def test_a_fight_that_could_not_have_killed_is_reviewed_in_hit_points(client):
    view = View.visit(client, replay_url(played("combat", "w0 66 dR 6 dR")))
    assert "In hit points: together they lead from 2.5 at the start to 6." in view.text
    assert [dd.text for dd in view.soup.select(".split dd")][:2] == ["−3.5", "0"]


def test_a_replay_steps_through_the_game_with_no_way_to_move(client):
    url = replay_url(played("lockpick", "44 a4 d4 61 c6 f1 25 b2"))
    views = [View.visit(client, f"{url}?step={step}") for step in (1, 2, 8)]
    assert [view.words(".prompt")[:20] for view in views] == [
        "Rolled 4 and 4.",
        "Last move: put the 4",
        "426 − 451 = −25. The",
    ]
    assert not any(view.moves for view in views)
    assert View.visit(client, f"{url}?step=9").status == 400


@pytest.mark.parametrize("kept", KEPT, ids=range(len(KEPT)))
def test_replay_links_of_version_1_still_open_at_every_step(client, kept):
    assert View.visit(client, kept["link"]).outcome == kept["status"]
    for step in range(kept["text"].count(" ") - 2):
        assert client.get(f"{kept['link']}?step={step}").status_code == 200


@pytest.mark.parametrize("token", ["x", "MSAyMw", "____", KEPT[0]["link"][8:30]])
def test_a_damaged_link_says_so(client, token):
    view = View.visit(client, f"/replay/{token}")
    assert view.status == 400
    assert "This link" in view.text
